# Tables in. File formats and their libraries belong to the command, not to the library.
find_package(ZLIB REQUIRED)
find_package(Iconv REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

file(GLOB_RECURSE io_sources CONFIGURE_DEPENDS *.c)
add_library(glc_io STATIC ${io_sources})
target_include_directories(glc_io PRIVATE ${CSV_INCLUDE_DIR})
target_link_libraries(glc_io PRIVATE ZLIB::ZLIB Iconv::Iconv ${CSV_LIBRARY} glc_openmp m)
