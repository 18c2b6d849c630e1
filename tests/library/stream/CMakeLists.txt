add_library(glc_stream_test_support STATIC support.c)
target_link_libraries(glc_stream_test_support PUBLIC glc_test_support)

glc_add_test(stream_methods SOURCES methods.c LIBRARIES glc_stream_test_support)
set_tests_properties(stream_methods PROPERTIES LABELS slow)
glc_add_test(stream_faults SOURCES faults.c LIBRARIES glc_stream_test_support)
glc_add_test(same_state SOURCES same_state.c LIBRARIES glc_stream_test_support EACH raster compute cpu)
foreach(name birch cancel local_search shortcuts)
    glc_add_test(${name} SOURCES ${name}.c LIBRARIES glc_stream_test_support)
endforeach()

if(GLC_BUILD_COMMAND AND GLC_TEST_PYTHON)
    add_test(NAME stream_quality
             COMMAND ${GLC_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_quality.py)
    set_tests_properties(stream_quality PROPERTIES SKIP_RETURN_CODE 77 LABELS slow ENVIRONMENT
        "GLCLUSTER=$<TARGET_FILE:glcluster_command>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/command")
endif()
