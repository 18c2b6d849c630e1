# `glcluster explain`: the recording, and the page in a browser. Each script also runs by hand:
#     GLCLUSTER=build/glcluster python3 tests/lesson/test_recording.py
find_package(GLEW REQUIRED)
foreach(topic recording page)
    if(GLC_TEST_PYTHON)
        add_test(NAME lesson_${topic}
                 COMMAND ${GLC_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py)
    else()
        add_test(NAME lesson_${topic} COMMAND sh -c "echo no python3 has NumPy && exit 77")
    endif()
    set_tests_properties(lesson_${topic} PROPERTIES SKIP_RETURN_CODE 77
                         ENVIRONMENT GLCLUSTER=$<TARGET_FILE:glcluster_command>)
endforeach()

glc_add_test(raster_names SOURCES raster_names.c LIBRARIES glcluster_static GLEW::GLEW glc_openmp
             EACH modern 2007)
