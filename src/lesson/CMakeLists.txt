# `glcluster explain`: a recording of the raster engine, and the page that plays it.
set(root ${CMAKE_CURRENT_SOURCE_DIR}/page)
set(files index.html style.css recording.js words.js calls.js scatter.js figure.js controls.js)
list(JOIN files "," file_list)
list(TRANSFORM files PREPEND ${root}/)
add_custom_command(
    OUTPUT page_files.c
    COMMAND ${CMAKE_COMMAND} -DROOT=${root} -DFILES=${file_list} -DOUTPUT=page_files.c
            -P ${CMAKE_CURRENT_SOURCE_DIR}/EmbedPage.cmake
    DEPENDS ${files} EmbedPage.cmake
    COMMENT "Embedding the lesson's page"
    VERBATIM)

find_package(GLEW REQUIRED)
add_library(glc_lesson STATIC example.c html.c inspect.c lesson.c record.c sample.c
                              ${CMAKE_CURRENT_BINARY_DIR}/page_files.c)
target_include_directories(glc_lesson PRIVATE ${JANSSON_INCLUDE_DIR})
target_link_libraries(glc_lesson PUBLIC glc_report PRIVATE GLEW::GLEW ${JANSSON_LIBRARY} glc_openmp)
