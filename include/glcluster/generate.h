/** Synthetic data with known clusters, the same on every machine. */
#ifndef GLCLUSTER_GENERATE_H
#define GLCLUSTER_GENERATE_H

#include <glcluster/context.h>

typedef enum glc_distribution {
    GLC_DISTRIBUTION_MIXTURE = 0, /* k means uniform in the unit cube, plus Gaussian noise */
    GLC_DISTRIBUTION_UNIFORM      /* noise in the unit cube; every label is -1 */
} glc_distribution;

typedef struct glc_generate_options {
    size_t size;                   /* set by init */
    size_t d;                      /* columns, 1..GLC_MAX_COLUMNS; default 2 */
    glc_distribution distribution; /* default GLC_DISTRIBUTION_MIXTURE */
    uint32_t k;                    /* components, 1..GLC_MAX_CLUSTERS; default 8 */
    double sigma;                  /* standard deviation of the noise; default 0.1 */
    uint64_t seed;                 /* default 0 */
    uint64_t drift; /* the means are drawn anew every this many rows; default 0, never */
} glc_generate_options;

GLC_API void glc_generate_options_init(glc_generate_options *options, size_t size);

/** Writes rows `first` to `first + n - 1` of an endless, shuffled sequence into `values` (n x d)
 *  and, unless it is NULL, their components into `labels`. A row depends on its number and the
 *  options alone, so a large set can be made in pieces. */
GLC_API glc_status glc_generate(glc_context *ctx, const glc_generate_options *options,
                                uint64_t first, size_t n, float *values, int32_t *labels);

#endif
