add_library(glc_stream_test_support STATIC support.c)
target_link_libraries(glc_stream_test_support PUBLIC glc_test_support)

glc_add_test(stream_methods SOURCES methods.c LIBRARIES glc_stream_test_support)
glc_add_test(stream_faults SOURCES faults.c LIBRARIES glc_stream_test_support)
glc_add_test(same_state SOURCES same_state.c LIBRARIES glc_stream_test_support EACH raster compute cpu)
