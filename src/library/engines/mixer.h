/* The engine's part in a Gaussian mixture: the E step, and the sums that the M step needs.
 *
 * Unlike those of engine.h, these operations round: engines agree closely, and each repeats its own
 * bits, since its sums have a fixed order. The other conventions of engine.h hold here too. */
#ifndef GLC_ENGINES_MIXER_H
#define GLC_ENGINES_MIXER_H

#include "library/engines/engine.h"

/* A whitened coordinate is clamped to this, so that no square overflows. */
#define GLC_WHITE_LIMIT 0x1p40F
/* A share below this is left out of the sums, which spares most of their work. */
#define GLC_LEAST_SHARE 0x1p-36F

/* k Gaussians. A row's *whitened* form for one is z = W (x - mean), where W is the inverse of the
 * covariance's Cholesky factor, and the log of proportion x density is log_peak - |z|^2 / 2. */
typedef struct glc_gaussians {
    float *means;     /* k x d */
    float *whiteners; /* k x d x d, lower triangular; or k x d, the diagonals */
    float *log_peaks; /* k */
} glc_gaussians;

/* A component's sums over the rows, each term times the row's weight and its share in that
 * component: of 1, of the row's log-likelihood, of z, and of z z^T. The last has d lines of which
 * the lower triangle counts, or one line for the diagonal. Lines are padded to whole vec4s. */
enum { GLC_SUM_WEIGHT, GLC_SUM_LIKELIHOOD, GLC_SUM_FIRST = 4 };

static inline size_t glc_sum_line(size_t d) {
    return 4 * glc_div_up(d, 4);
}

static inline size_t glc_sum_count(size_t d, bool full) {
    return GLC_SUM_FIRST + (1 + (full ? d : 1)) * glc_sum_line(d);
}

/* One pass over the rows. Each output may be NULL. */
typedef struct glc_expectation {
    const glc_gaussians *mixture; /* which gives the shares */
    const glc_gaussians *basis;   /* which gives the z that are summed; usually the same */
    bool hard;                    /* in the sums, a row belongs to its likeliest component alone */
    double *sums;                 /* k x glc_sum_count(), zeroed by the caller */
    int32_t *labels;              /* n: the likeliest component, the lowest on ties */
    float *shares;                /* n x k */
} glc_expectation;

/* Each engine's own struct begins with this one. */
typedef struct glc_mixer {
    glc_points *points;
    size_t k;
    bool full;
} glc_mixer;

typedef struct glc_mixer_ops {
    glc_status (*create)(glc_mixer shape, glc_mixer **out);
    void (*destroy)(glc_mixer *mixer);
    glc_status (*expect)(glc_mixer *mixer, const glc_expectation *pass);
    /* How many of these rows can be opened at once, and leave room for a mixer: at least 1. NULL
     * where that sets no limit. */
    size_t (*most_rows)(const glc_context *ctx, const glc_rows *rows);
} glc_mixer_ops;

extern const glc_mixer_ops glc_raster_mixer_ops, glc_compute_mixer_ops, glc_cpu_mixer_ops;

#endif
