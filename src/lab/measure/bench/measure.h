/* Runs the benchmark: the device's rates, then each engine up the ladder of workloads. */
#ifndef GLC_LAB_MEASURE_BENCH_MEASURE_H
#define GLC_LAB_MEASURE_BENCH_MEASURE_H

#include "command/base/error.h"
#include "lab/measure/bench/record.h"

#include <glcluster/context.h>

typedef struct measure_options {
    glc_context_options context; /* for every engine */
    bool quick;
    void (*progress)(double share, const char *detail);
} measure_options;

/* Fills a zeroed record. Tests that fail or cannot run are results, and no error. */
bool measure_all(const measure_options *options, record *r, io_error *error);

#endif
