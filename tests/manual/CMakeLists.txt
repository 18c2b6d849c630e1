# The manual: its examples run, and what it mentions exists.
glc_add_script_tests(manual examples references)
set_tests_properties(manual_examples manual_references PROPERTIES LABELS slow)
