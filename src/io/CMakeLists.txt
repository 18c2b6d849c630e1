# Tables in. File formats and their libraries belong to the command, not to the library.
find_package(ZLIB REQUIRED)
find_package(Iconv REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

add_library(glc_io STATIC
    cells.c classes.c columns.c dictionary.c error.c fields.c format.c fvecs.c instant.c labels.c
    libsvm.c lines.c
    message.c missing.c number.c reading.c source.c table.c transposed.c tray.c unicode.c
    arff/arff.c arff/token.c
    delimited/cell.c delimited/decimal.c delimited/delimited.c delimited/foreign.c
    delimited/haste.c
    delimited/layout.c delimited/names.c delimited/records.c delimited/row.c delimited/sample.c
    delimited/separator.c delimited/shape.c delimited/syntax.c
    npy/header.c npy/npy.c)
target_include_directories(glc_io PRIVATE ${CSV_INCLUDE_DIR})
target_link_libraries(glc_io PRIVATE ZLIB::ZLIB Iconv::Iconv ${CSV_LIBRARY} glc_openmp m)
