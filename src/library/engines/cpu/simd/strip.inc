/* The SIMD kernels, written once. The including file defines `floats` and `ints` (vectors of
 * LANES), broadcast(), CENTERS, keep_less(), less_bits(), transpose_4_columns(), and what
 * score.inc and bytes.inc need.
 *
 * A vector holds one coordinate of LANES different rows. The rule then needs no work across lanes,
 * and neither does the search for the least. Rows are transposed a strip at a time. */

#include "library/core/distance/rule.h"

enum { VECTORS = 2, STRIP = VECTORS * LANES };

#define UNROLL _Pragma("GCC unroll 8")

/* Compiles a kernel once for each metric, which is then a constant in its loops. RMSD has no
 * terms to vectorize, and takes the plain kernel. */
#define SPECIALIZE(kernel, plain, tile, ...)                                                       \
    switch ((tile)->metric) {                                                                      \
    case GLC_METRIC_EUCLIDEAN: kernel(GLC_METRIC_EUCLIDEAN, tile, __VA_ARGS__); break;             \
    case GLC_METRIC_MANHATTAN: kernel(GLC_METRIC_MANHATTAN, tile, __VA_ARGS__); break;             \
    case GLC_METRIC_CHEBYSHEV: kernel(GLC_METRIC_CHEBYSHEV, tile, __VA_ARGS__); break;             \
    case GLC_METRIC_RMSD: glc_kernels_scalar.plain(tile, __VA_ARGS__); break;                      \
    case GLC_METRIC_PEARSON:                                                                       \
    case GLC_METRIC_COSINE: kernel(GLC_METRIC_COSINE, tile, __VA_ARGS__); break;                   \
    }

/* The distances of one strip to CENTERS centers: sums that stay in registers. */
typedef struct patch {
    floats at[CENTERS][VECTORS];
} patch;

GLC_INLINE void transpose_rows(const float *const *rows, size_t d, float *out) {
    if (d < 4) {
        for (size_t j = 0; j < d; j++)
            for (size_t i = 0; i < STRIP; i++) out[j * STRIP + i] = rows[i][j];
        return;
    }
    for (size_t i = 0; i < STRIP; i += 8)
        for (size_t j = 0; j < d; j += 4) {
            const size_t column = glc_min(j, d - 4); /* the last four may overlap those before */
            transpose_4_columns(rows + i, column, out + column * STRIP + i, STRIP);
        }
}

/* Rows beyond the tile repeat its last. */
static void transpose_strip(const glc_tile *tile, size_t first) {
    const size_t d = tile->d;
    const float *rows[STRIP];
    for (size_t i = 0; i < STRIP; i++)
        rows[i] = tile->x + glc_min(first + i, tile->count - 1) * tile->stride;
    /* Rows are read across, which the processor's own prefetching follows badly. */
    if (d <= 128)
        for (size_t byte = 0; byte < STRIP * d * sizeof(float); byte += 64)
            GLC_PREFETCH((const char *)(rows[STRIP - 1] + d) + byte);
    transpose_rows(rows, d, tile->scratch);
}

GLC_INLINE patch terms(glc_metric metric, const floats *strip, const float *const *centers,
                       size_t j) {
    patch result;
    UNROLL for (size_t c = 0; c < CENTERS; c++) {
        const floats center = broadcast(centers[c][j]);
        UNROLL for (size_t v = 0; v < VECTORS; v++) {
            result.at[c][v] = GLC_RULE_TERM(metric, strip[j * VECTORS + v], center);
        }
    }
    return result;
}

GLC_INLINE patch join(glc_metric metric, patch a, patch b) {
    UNROLL for (size_t c = 0; c < CENTERS; c++) {
        UNROLL for (size_t v = 0; v < VECTORS; v++) {
            if (metric == GLC_METRIC_CHEBYSHEV)
                a.at[c][v] = greater(a.at[c][v], b.at[c][v]);
            else
                a.at[c][v] += b.at[c][v];
        }
    }
    return a;
}

/* One of the rule's four lanes: dimensions lane, lane + 4, and so on. */
GLC_INLINE patch lane_sum(glc_metric metric, const floats *strip, const float *const *centers,
                          size_t lane, size_t d) {
    patch sum = terms(metric, strip, centers, lane);
    for (size_t j = lane + 4; j < d; j += 4)
        sum = join(metric, sum, terms(metric, strip, centers, j));
    return sum;
}

/* glc_rule_finish() on vectors. */
GLC_INLINE patch finish(glc_metric metric, patch sum) {
    if (!glc_metric_is_angular(metric)) return sum;
    UNROLL for (size_t c = 0; c < CENTERS; c++) {
        UNROLL for (size_t v = 0; v < VECTORS; v++) {
            sum.at[c][v] = greater(broadcast(1) - sum.at[c][v], broadcast(0));
        }
    }
    return sum;
}

/* Centers beyond the last repeat it. Lanes beyond d would add zero, and are left out. */
GLC_INLINE patch measure_patch(glc_metric metric, const glc_tile *tile, size_t first_center) {
    const floats *strip = (const floats *)tile->scratch;
    const size_t d = tile->d;
    const float *centers[CENTERS];
    UNROLL for (size_t c = 0; c < CENTERS; c++) {
        centers[c] = tile->centers + glc_min(first_center + c, tile->k - 1) * d;
    }
    patch xy = lane_sum(metric, strip, centers, 0, d);
    if (d > 1) xy = join(metric, xy, lane_sum(metric, strip, centers, 1, d));
    if (d <= 2) return finish(metric, xy);
    patch zw = lane_sum(metric, strip, centers, 2, d);
    if (d > 3) zw = join(metric, zw, lane_sum(metric, strip, centers, 3, d));
    return finish(metric, join(metric, xy, zw));
}

GLC_INLINE void nearest_by(glc_metric metric, const glc_tile *tile, int32_t *labels) {
    for (size_t first = 0; first < tile->count; first += STRIP) {
        transpose_strip(tile, first);
        floats least[VECTORS];
        ints label[VECTORS] = {{0}};
        for (size_t v = 0; v < VECTORS; v++) least[v] = broadcast(INFINITY);
        for (size_t center = 0; center < tile->k; center += CENTERS) {
            const patch dist2 = measure_patch(metric, tile, center);
            UNROLL for (size_t c = 0; c < CENTERS; c++) {
                UNROLL for (size_t v = 0; v < VECTORS; v++) {
                    keep_less(&least[v], &label[v], dist2.at[c][v], (int32_t)(center + c));
                }
            }
        }
        memcpy(labels + first, label, sizeof label);
    }
}

GLC_INLINE void distances_by(glc_metric metric, const glc_tile *tile, float *dist2, size_t pitch) {
    for (size_t first = 0; first < tile->count; first += STRIP) {
        transpose_strip(tile, first);
        for (size_t center = 0; center < tile->k; center += CENTERS) {
            const patch found = measure_patch(metric, tile, center);
            for (size_t c = 0; c < CENTERS && center + c < tile->k; c++)
                memcpy(dist2 + (center + c) * pitch + first, found.at[c], sizeof found.at[c]);
        }
    }
}

static void nearest(const glc_tile *tile, int32_t *labels) {
    SPECIALIZE(nearest_by, nearest, tile, labels)
}

static void distances(const glc_tile *tile, float *dist2, size_t pitch) {
    SPECIALIZE(distances_by, distances, tile, dist2, pitch)
}

static size_t list_less(const float *a, const float *b, size_t count, uint16_t *indices) {
    size_t found = 0;
    size_t i = 0;
    for (; i + 64 <= count; i += 64) {
        uint64_t bits = 0;
        for (size_t j = 0; j < 64; j += LANES) bits |= less_bits(a + i + j, b + i + j) << j;
        for (; bits; bits &= bits - 1)
            indices[found++] = (uint16_t)(i + (size_t)glc_trailing_zeros(bits));
    }
    for (; i < count; i++)
        if (a[i] < b[i]) indices[found++] = (uint16_t)i;
    return found;
}

#include "library/engines/cpu/simd/score.inc"

#include "library/engines/cpu/simd/bytes.inc"

/* A table of this file's kernels, with a choice of the two that must agree on BYTE_RANGE. */
#define KERNELS(name, quantize, score_bytes)                                                       \
    {                                                                                              \
        name, LANES, nearest, distances, score, quantize, score_bytes, pick_less, estimate,        \
            list_less, glc_digits_add_row                                                          \
    }
