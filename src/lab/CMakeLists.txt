# The commands that teach, rerun papers and measure devices. They may look inside the library.
set(root ${CMAKE_CURRENT_SOURCE_DIR}/lesson/page)
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*.css ${root}/*.js)
glc_embed_page(lesson_page_files ${root} index.html ${files})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS lesson/*.c measure/*.c papers/*.c systems/*.c)
file(GLOB shared CONFIGURE_DEPENDS *.c)
list(APPEND sources ${shared}) # web/ is for Emscripten; see cmake/web
add_library(glc_lab STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/lesson_page_files.c)
target_link_libraries(glc_lab PUBLIC glc_command glc_gl_headers)
target_link_libraries(glc_command INTERFACE glc_lab) # for the list of commands
