foreach(name numbers pictures)
    glc_add_test(report_${name} SOURCES test_${name}.c LIBRARIES glc_command)
endforeach()
set_tests_properties(report_numbers PROPERTIES LABELS slow)

find_program(GLC_PYTHON python3 HINTS /usr/bin)
add_test(NAME report_svg COMMAND ${GLC_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/test_svg.py
                                 $<TARGET_FILE:glcluster_command>)
set_tests_properties(report_svg PROPERTIES SKIP_RETURN_CODE 77)
