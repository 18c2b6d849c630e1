# `glcluster explain`: the recording, and the page in a browser. Each script also runs by hand:
#     GLCLUSTER=build/glcluster python3 tests/lab/lesson/test_recording.py
glc_add_script_tests(lesson recording page)
set_tests_properties(lesson_page PROPERTIES LABELS "slow;long")

glc_add_test(raster_names SOURCES raster_names.c LIBRARIES glcluster_static glc_gl_headers
             EACH modern 2007)
glc_add_test(lesson_settings SOURCES test_settings.c LIBRARIES glc_command glc_gl_headers
             EACH gl gles)
