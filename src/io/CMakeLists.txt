# Tables in. File formats and their libraries belong to the command, not to the library.
add_library(glc_io STATIC error.c)
