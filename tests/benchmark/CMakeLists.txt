# The larger workloads take the scalar rule minutes: run test_benchmark_workloads without arguments.
glc_add_test(benchmark_workloads SOURCES test_workloads.c LIBRARIES glc_benchmark
             EACH tiny small medium)
