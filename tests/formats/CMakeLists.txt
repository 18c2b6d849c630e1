glc_add_script_tests(formats stored)
set_property(TEST formats_stored APPEND PROPERTY ENVIRONMENT
             PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/command)
set_tests_properties(formats_stored PROPERTIES LABELS slow)
