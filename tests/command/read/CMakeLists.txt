add_executable(table_dump dump.c)
target_link_libraries(table_dump PRIVATE glc_command)
set_target_properties(table_dump PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
add_library(table_fixture STATIC fixture.c)
target_include_directories(table_fixture PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(table_fixture PUBLIC glc_command PRIVATE Threads::Threads ZLIB::ZLIB)

glc_add_test(io_number SOURCES test_number.c LIBRARIES glc_command)
foreach(name delimited large npy)
    glc_add_test(io_${name} SOURCES test_${name}.c LIBRARIES table_fixture)
endforeach()

# The system's Python comes first: it is the one that has NumPy from the distribution.
find_program(GLC_PYTHON python3 HINTS /usr/bin)
add_test(NAME io_formats COMMAND ${GLC_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/test_formats.py
         $<TARGET_FILE:table_dump>)
foreach(part arrays data)
    add_test(NAME io_numpy_${part} COMMAND ${GLC_PYTHON}
             ${CMAKE_CURRENT_SOURCE_DIR}/test_against_numpy.py $<TARGET_FILE:table_dump> ${part})
    set_tests_properties(io_numpy_${part} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
