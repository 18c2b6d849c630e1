# `glcluster bench` and `glcluster compare`: workloads, the result file, and comparisons of it.
add_library(glc_benchmark STATIC
    comparison.c comparison_html.c comparison_text.c file_read.c file_write.c measure.c record.c
    screen.c workload.c)
target_include_directories(glc_benchmark PRIVATE ${JANSSON_INCLUDE_DIR})
target_link_libraries(glc_benchmark PUBLIC glcluster_static glc_experiments glc_io glc_output
                                           glc_report
                                    PRIVATE ${JANSSON_LIBRARY} m)
