glc_add_test(join_reference SOURCES reference.c LIBRARIES glc_test_support
             EACH cpu compute compute-small raster)
glc_add_test(join_contract SOURCES contract.c LIBRARIES glc_test_support)
