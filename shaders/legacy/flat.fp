!!ARBfp1.0
# flat.fp: a quad at one depth. The twin of raster/flat.frag.
# In:      program.local[0].x, the depth.
PARAM depth = program.local[0];
MOV result.depth.z, depth.x;
END
