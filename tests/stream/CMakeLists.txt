add_library(glc_stream_test_support STATIC support.c)
target_link_libraries(glc_stream_test_support PUBLIC glc_test_support)

glc_add_test(stream_methods SOURCES methods.c LIBRARIES glc_stream_test_support)
glc_add_test(stream_faults SOURCES faults.c LIBRARIES glc_stream_test_support)
glc_add_test(same_state SOURCES same_state.c LIBRARIES glc_stream_test_support EACH raster compute cpu)
foreach(name birch local_search)
    glc_add_test(${name} SOURCES ${name}.c LIBRARIES glc_stream_test_support)
endforeach()

if(NOT APPLE) # its linker cannot wrap
    glc_add_test(stream_out_of_memory SOURCES out_of_memory.c LIBRARIES glc_stream_test_support
                 EACH raster compute cpu)
    target_link_options(test_stream_out_of_memory PRIVATE
                        LINKER:--wrap=calloc,--wrap=realloc,--wrap=glGetError)
endif()
