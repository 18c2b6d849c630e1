!!ARBfp1.0
# flat.fp: a quad at one depth. The twin of raster/flat.frag.
# In:      program.local[0].x, the depth.
PARAM level = program.local[0];
MOV result.depth.z, level.x;
END
