/* The engine's part in fuzzy c-means: the sums behind one step's weighted means.
 *
 *     dist2(i, j) = |x_i - c_j|^2, or with shapes |W_j (x_i - c_j)|^2
 *     ratio(i, j) = the row's least dist2 / dist2(i, j), and 1 where both are 0
 *     u(i, j)     = ratio^(1 / (m - 1)), divided by the row's sum of those
 *     share(i, j) = weight_i u^m
 *
 * No ratio exceeds 1, so no power overflows, however near m is to 1. Means are taken of offsets
 * from the center, which float32 sums well wherever the cluster lies. Engines add in a fixed order
 * of their own, so they agree within rounding, and each repeats its own bits.
 *
 * The conventions of engine.h hold here too. shaders/common/fuzzy.glsl is this file's twin. */
#ifndef GLC_ENGINES_FUZZY_H
#define GLC_ENGINES_FUZZY_H

#include "library/engines/engine.h"

#include <math.h>

enum { GLC_FUZZY_TABLE_VEC4S = 1 << 20 }; /* fits the least texture and the least storage block */

/* Tables have *lines* of d values, padded with zeros to whole vec4s. A cluster has one line, which
 * a square of further lines may follow, of which only the lower triangle counts. */
typedef struct glc_fuzzy_plan {
    size_t d, k;
    double m;
    bool shaped;  /* in the clusters' table, W follows each center */
    bool scatter; /* in the means' table, that of (x - c)(x - c)' follows that of x - c */
} glc_fuzzy_plan;

static inline size_t glc_fuzzy_line(size_t d) {
    return 4 * glc_div_up(d, 4);
}

static inline size_t glc_fuzzy_cluster_size(const glc_fuzzy_plan *plan) {
    return glc_fuzzy_line(plan->d) * (plan->shaped ? 1 + glc_fuzzy_line(plan->d) : 1);
}

static inline size_t glc_fuzzy_mean_size(const glc_fuzzy_plan *plan) {
    return glc_fuzzy_line(plan->d) * (plan->scatter ? 1 + plan->d : 1);
}

/* Sums are laid out like the means, and each cluster's total share follows them all. */
static inline size_t glc_fuzzy_sum_count(const glc_fuzzy_plan *plan) {
    return plan->k * (glc_fuzzy_mean_size(plan) + 1);
}

/* Brings the weights to at most 1, so that their sums stay in range. */
static inline float glc_fuzzy_weight_scale(const glc_rows *rows) {
    return ldexpf(1, -rows->weight_range.high);
}

/* Each engine's own struct begins with this one. */
typedef struct glc_fuzzy {
    glc_points *points;
    glc_fuzzy_plan plan;
} glc_fuzzy;

typedef struct glc_fuzzy_ops {
    glc_status (*create)(glc_points *points, const glc_fuzzy_plan *plan, glc_fuzzy **out);
    void (*destroy)(glc_fuzzy *fuzzy);
    /* Adds the rows' terms to glc_fuzzy_sum_count() `sums`, which an algorithm zeroes first. */
    glc_status (*add)(glc_fuzzy *fuzzy, const float *clusters, double *sums);
} glc_fuzzy_ops;

extern const glc_fuzzy_ops glc_raster_fuzzy_ops, glc_compute_fuzzy_ops, glc_cpu_fuzzy_ops;

/* Sums over the rows, each term times the row's weight. */
typedef struct glc_fuzzy_totals {
    double objective; /* of u^m dist2 */
    double least;     /* of the least dist2 */
    double inertia;   /* of the Euclidean dist2 to that cluster's center */
    double squares;   /* of u^2 */
} glc_fuzzy_totals;

/* What clusters say of rows. It always runs on the processor, so that a model gives the same bits
 * anywhere. Each output may be NULL; `memberships` is n x k. */
glc_status glc_fuzzy_survey(glc_context *ctx, const glc_rows *rows, const glc_fuzzy_plan *plan,
                            const float *clusters, int32_t *labels, float *memberships,
                            glc_fuzzy_totals *totals);

#endif
