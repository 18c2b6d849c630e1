glc_add_test(checkpoint SOURCES resume.c LIBRARIES glc_test_support EACH cpu-pruned ranks raster compute-pruned)
