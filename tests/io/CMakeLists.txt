add_executable(table_dump dump.c)
target_link_libraries(table_dump PRIVATE glc_io)
set_target_properties(table_dump PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
