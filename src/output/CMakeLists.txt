# Results out: whole files or none, as CSV or .npy.
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

add_library(glc_output STATIC array.c cell_writer.c csv_writer.c decimal.c extension.c npy_writer.c
                              output.c path.c temporary.c)
target_include_directories(glc_output PRIVATE ${CSV_INCLUDE_DIR})
target_link_libraries(glc_output PUBLIC glc_io PRIVATE ${CSV_LIBRARY} glc_openmp m)
