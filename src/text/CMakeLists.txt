# Documents in, sparse tf-idf rows out. Like the table readers, this belongs to the command.
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
find_path(STEMMER_INCLUDE_DIR libstemmer.h REQUIRED)
find_library(STEMMER_LIBRARY stemmer REQUIRED)

add_library(glc_text STATIC
    bags.c corpus.c folder.c json_lines.c language.c reference.c rows.c rows_guess.c stop_words.c
    stored.c text_file.c topics.c vectors.c vocabulary.c words.c)
target_include_directories(glc_text PRIVATE ${UTF8PROC_INCLUDE_DIR} ${STEMMER_INCLUDE_DIR}
                                            ${JANSSON_INCLUDE_DIR})
target_link_libraries(glc_text PRIVATE glc_io ${UTF8PROC_LIBRARY} ${STEMMER_LIBRARY}
                                       ${JANSSON_LIBRARY} glc_openmp m)
