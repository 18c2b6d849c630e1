# The command, run as a user runs it. Each script also runs by hand:
#     GLCLUSTER=build/glcluster python3 tests/cli/test_kmeans.py

# The first python3 on PATH is often a private one without NumPy.
if(NOT GLC_TEST_PYTHON)
    find_program(GLC_PATH_PYTHON python3)
    foreach(candidate /usr/bin/python3 ${GLC_PATH_PYTHON})
        execute_process(COMMAND ${candidate} -c "import numpy" RESULT_VARIABLE status
                        OUTPUT_QUIET ERROR_QUIET)
        if(status EQUAL 0)
            set(GLC_TEST_PYTHON ${candidate} CACHE FILEPATH "A python3 that has NumPy")
            break()
        endif()
    endforeach()
endif()

foreach(topic annotate bad_input cosine devices documents edge_cases flock generate glfw kmeans no_opengl outputs predict
              profile progress reference scores start_file stream stream_faults usage verify precise)
    if(GLC_TEST_PYTHON)
        add_test(NAME cli_${topic}
                 COMMAND ${GLC_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py)
    else()
        add_test(NAME cli_${topic} COMMAND sh -c "echo no python3 has NumPy && exit 77")
    endif()
    set_tests_properties(cli_${topic} PROPERTIES SKIP_RETURN_CODE 77
                         ENVIRONMENT GLCLUSTER=$<TARGET_FILE:glcluster_command>)
endforeach()
