# join.py loads this. It is compiled as the library is, and never installed.
add_library(glc_bench_join MODULE
    join_helpers.c ${PROJECT_SOURCE_DIR}/src/experiments/jiang2014/serial.c)
