glc_add_test(join_reference SOURCES reference.c LIBRARIES glc_test_support
             EACH cpu compute compute-small raster)
glc_add_test(join_contract SOURCES contract.c LIBRARIES glc_test_support)

if(NOT APPLE) # its linker cannot wrap
    glc_add_test(join_out_of_memory SOURCES out_of_memory.c LIBRARIES glc_test_support)
    target_link_options(test_join_out_of_memory PRIVATE LINKER:--wrap=calloc,--wrap=realloc)
endif()
