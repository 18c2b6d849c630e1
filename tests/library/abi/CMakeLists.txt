# What programs that were built against an earlier or later version count on.
glc_add_test(abi_sizes SOURCES sizes.c LIBRARIES glcluster)

find_program(GLC_PYTHON python3 HINTS /usr/bin)
set(surface ${GLC_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_surface.py ${CMAKE_C_COMPILER}
            ${PROJECT_SOURCE_DIR}/include $<TARGET_FILE:glcluster>)
add_test(NAME abi_surface COMMAND ${surface})
# Its plain program cannot load a sanitized library.
set_tests_properties(abi_surface PROPERTIES SKIP_RETURN_CODE 77 DISABLED ${GLC_SANITIZE})
add_custom_target(record_surface COMMAND ${surface} --record DEPENDS glcluster)
