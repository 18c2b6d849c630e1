/* Runs the benchmark: the device's rates, then each engine up the ladder of workloads. */
#ifndef GLC_BENCHMARK_MEASURE_H
#define GLC_BENCHMARK_MEASURE_H

#include "benchmark/record.h"
#include "io/error.h"

#include <glcluster/context.h>

typedef struct measure_options {
    glc_context_options context; /* for every engine */
    bool quick;
    void (*progress)(double share, const char *detail);
} measure_options;

/* Fills a zeroed record. Tests that fail or cannot run are results, and no error. */
bool measure_all(const measure_options *options, record *r, io_error *error);

#endif
