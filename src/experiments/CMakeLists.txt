# Papers' experiments, rerun through the library's public headers.
add_library(glc_experiments STATIC
    lab.c paper.c plot.c runner.c sentence.c study.c trial.c verdict.c write_csv.c write_html.c
    write_text.c
    cao2007/batch.c cao2007/evidence.c cao2007/experiments.c cao2007/figures.c cao2007/kdd.c
    cao2007/streaming.c)
target_link_libraries(glc_experiments PUBLIC glcluster_static glc_io glc_output glc_report
                                      PRIVATE glc_openmp m)
