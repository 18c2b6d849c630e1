# The manual: its examples run, and what it mentions exists.
glc_add_script_tests(manual examples references)
set_tests_properties(manual_examples manual_references PROPERTIES LABELS slow)

# Python cannot load a sanitized library.
if(NOT GLC_SANITIZE)
    glc_add_script_tests(manual python)
    set_property(TEST manual_python APPEND PROPERTY ENVIRONMENT
        PYTHONPATH=${PROJECT_SOURCE_DIR}/python GLC_LIBRARY=$<TARGET_FILE:glcluster>)
endif()
