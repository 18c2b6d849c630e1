/* The fixed k-means jobs of `glcluster bench`. */
#ifndef GLC_LAB_MEASURE_BENCH_WORKLOAD_H
#define GLC_LAB_MEASURE_BENCH_WORKLOAD_H

#include <glcluster/glcluster.h>

enum { WORKLOAD_COUNT = 5 };

/* Whatever changes a workload's work or its hash needs a new version. */
typedef struct workload {
    const char *name;
    uint32_t version, n, d, k, iterations;
    uint64_t hash; /* by the scalar rule: tests/lab/measure/test_workloads.c derives it */
} workload;

/* From small to large. */
extern const workload workloads[WORKLOAD_COUNT];

/* Row-center-column steps in one assignment. */
double workload_steps(const workload *w);

/* `values` has room for n x d. */
glc_status workload_generate(const workload *w, glc_context *ctx, float *values);
glc_status workload_load(const workload *w, glc_context *ctx, const float *values, glc_data **out);
glc_status workload_fit(const workload *w, glc_data *data, glc_result **out);

#endif
