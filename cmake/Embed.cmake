# Makes TABLE.c, whose page_file array TABLE holds the named files of the folder `root`.
function(glc_embed_page table root)
    list(JOIN ARGN "," names)
    list(TRANSFORM ARGN PREPEND ${root}/ OUTPUT_VARIABLE files)
    add_custom_command(
        OUTPUT ${table}.c
        COMMAND ${CMAKE_COMMAND} -DROOT=${root} -DFILES=${names} -DTABLE=${table}
                -P ${PROJECT_SOURCE_DIR}/cmake/EmbedPage.cmake
        DEPENDS ${files} ${PROJECT_SOURCE_DIR}/cmake/EmbedPage.cmake
        COMMENT "Embedding ${table}"
        VERBATIM)
endfunction()
