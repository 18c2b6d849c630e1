#include "library/reference.h"

#include "library/support.h"

#include <float.h>
#include <math.h>

static double dist2(const float *x, const double *center, size_t d) {
    double sum = 0;
    for (size_t j = 0; j < d; j++) sum += (x[j] - center[j]) * (x[j] - center[j]);
    return sum;
}

void check_labels_and_inertia(const float *x, const double *weights, const glc_result *result) {
    const size_t d = result->d;
    /* A float32 distance has d / 4 + 5 roundings of half an epsilon, and two are compared. */
    const double tolerance = ((double)d / 4 + 6) * FLT_EPSILON;
    uint64_t *sizes = zeroed(result->k, sizeof *sizes);
    double inertia = 0;
    for (size_t i = 0; i < result->n; i++) {
        const size_t label = (size_t)result->labels[i];
        CHECK(label < result->k);
        double least = INFINITY;
        for (size_t c = 0; c < result->k; c++)
            least = fmin(least, dist2(x + i * d, result->centers + c * d, d));
        const double own = dist2(x + i * d, result->centers + label * d, d);
        CHECK(own <= least * (1 + tolerance));
        inertia += (weights ? weights[i] : 1) * own;
        sizes[label]++;
    }
    CHECK(fabs(result->inertia - inertia) <= inertia * tolerance);
    CHECK(memcmp(sizes, result->sizes, result->k * sizeof *sizes) == 0);
    free(sizes);
}

void check_centers_are_means(const float *x, const double *weights, const glc_result *result) {
    typedef struct {
        double sum, size, weight;
    } tally;
    const size_t d = result->d;
    tally *tallies = zeroed(result->k * d, sizeof *tallies);
    for (size_t i = 0; i < result->n; i++)
        for (size_t j = 0; j < d; j++) {
            tally *t = &tallies[(size_t)result->labels[i] * d + j];
            const double weight = weights ? weights[i] : 1;
            t->sum += weight * x[i * d + j];
            t->size += weight * fabsf(x[i * d + j]);
            t->weight += weight;
        }
    for (size_t i = 0; i < result->k * d; i++) {
        if (tallies[i].weight == 0) continue;
        const double mean = tallies[i].sum / tallies[i].weight;
        const double own_error =
            (double)result->n * DBL_EPSILON * tallies[i].size / tallies[i].weight;
        const double flushed = fabs(mean) < 0x1p-40 + own_error ? 0x1p-40 : 0;
        CHECK(fabs(result->centers[i] - mean) <=
              fabs(mean) * FLT_EPSILON / 2 + own_error + flushed);
    }
    free(tallies);
}
