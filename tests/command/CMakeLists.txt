# The command, run as a user runs it. Each script also runs by hand:
#     GLCLUSTER=build/glcluster python3 tests/command/test_kmeans.py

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

file(GLOB topics CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
list(TRANSFORM topics REPLACE "^test_(.*)\\.py$" "\\1")
glc_add_script_tests(cli ${topics})
set(slow cli_auto cli_devices cli_edge_cases cli_faulty_driver cli_glfw cli_mpi cli_precise
         cli_reference cli_surroundings cli_verify)
set_tests_properties(${slow} PROPERTIES LABELS slow)
# Loading a driver makes each sanitized process three times as slow, and the library's own tests
# take the GPU engines through the sanitizers.
if(GLC_SANITIZE)
    list(TRANSFORM topics PREPEND cli_)
    list(REMOVE_ITEM topics ${slow} cli_profile)
    set_property(TEST ${topics} APPEND PROPERTY ENVIRONMENT
                 GLC_TEST_CPU_ONLY=1 __EGL_VENDOR_LIBRARY_FILENAMES=none)
endif()
set_property(TEST cli_faulty_driver cli_mpi cli_verify APPEND PROPERTY LABELS long)
