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
set_tests_properties(cli_reference cli_surroundings cli_gmm cli_kmedoids cli_kcenters cli_verify
                     PROPERTIES LABELS slow)
set_tests_properties(cli_verify PROPERTIES COST 100) # the longest starts first
