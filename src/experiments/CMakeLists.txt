# Papers' experiments, rerun through the library. The papers' own shaders go straight to src/gl.
find_package(GLEW REQUIRED)
add_library(glc_experiments STATIC
    lab.c paper.c plot.c runner.c sentence.c study.c trial.c verdict.c write_csv.c write_html.c
    write_text.c
    cao2007/batch.c cao2007/evidence.c cao2007/experiments.c cao2007/figures.c cao2007/kdd.c
    cao2007/streaming.c
    drobiazko2012/experiments.c drobiazko2012/figures.c drobiazko2012/model.c drobiazko2012/race.c
    geduldig2014/corpus.c geduldig2014/device.c geduldig2014/experiments.c geduldig2014/figures.c
    geduldig2014/race.c
    jiang2014/device.c jiang2014/experiments.c jiang2014/figures.c jiang2014/library.c
    jiang2014/race.c jiang2014/serial.c jiang2014/streams.c)
target_link_libraries(glc_experiments PUBLIC glcluster_static glc_io glc_output glc_report
                                      PRIVATE GLEW::GLEW glc_openmp m)
