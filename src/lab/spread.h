/* What the lab keeps of repeated timings. */
#ifndef GLC_LAB_SPREAD_H
#define GLC_LAB_SPREAD_H

#include <stdlib.h>

typedef struct spread {
    double median, low, high;
} spread;

static inline int compare_runs(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Sorts the runs. */
static inline spread spread_of(double *runs, size_t n) {
    qsort(runs, n, sizeof *runs, compare_runs);
    return (spread){(runs[(n - 1) / 2] + runs[n / 2]) / 2, runs[0], runs[n - 1]};
}

#endif
