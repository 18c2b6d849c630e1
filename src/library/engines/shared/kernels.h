/* The processor's inner loops: one table for each instruction set, all with the same results.
 * They are defined in cpu/simd. */
#ifndef GLC_ENGINES_SHARED_KERNELS_H
#define GLC_ENGINES_SHARED_KERNELS_H

#include "library/core/exact/digits.h"

#include <math.h>

enum { GLC_STRIP_ROWS = 32 }; /* the most rows that any kernel transposes at once */

/* Some rows against all centers. */
typedef struct glc_tile {
    const float *x;
    size_t count, d, stride;
    const float *centers;
    size_t k;
    float *scratch; /* GLC_STRIP_ROWS x d floats, aligned to 64 bytes */
    glc_metric metric;
} glc_tile;

enum { GLC_PATCH_CENTERS = 6 }; /* that the filter scores at once */

/* The centers as the dot-product filter wants them; filter.c has the mathematics. */
typedef struct glc_filter {
    const struct glc_kernels *kernels;
    size_t d, k;
    float lowering, spread;
    float *origin;
    float *centers; /* as given */
    /* -2 (center - origin), and the lowered |center - origin|^2. Entry k is infinitely far, and
     * fills up the last patch. */
    float *factors, *norms;
} glc_filter;

/* Any rows against a list of centers. A score plus the row's norm is about their dist2. */
typedef struct glc_strip {
    const float *x[GLC_STRIP_ROWS];
    size_t count;
    const int32_t *list;
    size_t listed;
    unsigned rest;  /* strips for which the filter stands aside */
    float *scratch; /* as in a tile */
    float *copies;  /* room for the rows themselves */
    float *scores;  /* out: [place in the list][row], with room for whole patches; aligned alike */
    float norm[GLC_STRIP_ROWS];                          /* out, lowered */
    float least[GLC_STRIP_ROWS], second[GLC_STRIP_ROWS]; /* out: scores */
    int32_t place[GLC_STRIP_ROWS];                       /* out: that of the least */
} glc_strip;

enum { GLC_PANEL_CENTERS = 32, GLC_BYTE_ROWS = 8 };

/* A vector that was rounded to whole multiples of a scale; groups.c has the mathematics. */
typedef struct glc_quantized {
    float scale;
    float norm, residual; /* the square lengths of what was kept, and of what was lost */
} glc_quantized;

/* The root of a score plus the row's norm is within the two vectors' errors of their distance. */
static inline float glc_quantized_error(glc_quantized q, size_t d) {
    return sqrtf(q.residual) * (1 + (float)(d + 64) * 0x1p-25F) + sqrtf(q.norm) * 0x1p-10F +
           0x1p-50F;
}

/* Quantized rows against groups of quantized centers. A score plus the row's norm is their dist2.
 */
typedef struct glc_byte_tile {
    const uint8_t *const *x; /* each coordinate plus 128 */
    const float *scales;     /* the rows' */
    size_t words;            /* of four bytes, in a row */
    size_t size;             /* of a group; whole panels */
    const int32_t *panels;   /* [panel][word][center]: four signed bytes */
    /* For each center: where its dot products start, -2 times its scale, and its norm. */
    const int32_t *offsets;
    const float *factors, *norms;
    float *scores; /* out: [row][center], aligned to 64 bytes */
    size_t pitch;
} glc_byte_tile;

/* Outputs have room for `count` rounded up to GLC_STRIP_ROWS. */
typedef struct glc_kernels {
    const char *name;
    unsigned lanes;
    void (*nearest)(const glc_tile *tile, int32_t *labels);
    /* Writes dist2[center x pitch + row]. */
    void (*distances)(const glc_tile *tile, float *dist2, size_t pitch);
    /* This kernel and the next four only filter, and their bits differ between instruction sets. */
    void (*score)(const glc_filter *filter, glc_strip *strip);
    /* Writes the d bytes of x - origin, each plus 128; 16 <= d <= 2^16. */
    glc_quantized (*quantize)(const float *x, const float *origin, size_t d, uint8_t *bytes);
    /* Scores the listed rows against the group that begins at `first`, and gives each one's least.
     * `list` and `least` have room for GLC_BYTE_ROWS more. */
    void (*score_bytes)(const glc_byte_tile *tile, size_t first, uint16_t *list, size_t listed,
                        float *least);
    /* A bit for each of a panel's scores below the threshold. `rest` is the least of the others. */
    uint32_t (*pick_less)(const float *scores, float threshold, float *rest);
    /* The rule's terms, added in any order; d >= 16. */
    float (*estimate)(const float *x, const float *center, size_t d);
    /* Lists each i with a[i] < b[i], in order, and returns how many. */
    size_t (*list_less)(const float *a, const float *b, size_t count, uint16_t *indices);
    /* That of digits.h, compiled for this instruction set. */
    void (*add_row)(const glc_digits *digits, uint64_t *counters, const float *x, size_t d,
                    double weight);
} glc_kernels;

extern const glc_kernels glc_kernels_scalar;
extern const glc_kernels glc_kernels_sse;
extern const glc_kernels glc_kernels_avx2;
extern const glc_kernels glc_kernels_avx512;
extern const glc_kernels glc_kernels_avx512_vnni;
extern const glc_kernels glc_kernels_neon;

/* The widest that the processor has, or the one that the environment variable GLC_ISA names. */
glc_status glc_kernels_choose(glc_context *ctx, const glc_kernels **out);

/* SSE or NEON; on other processors the plain kernels, whose vectors also hold four. */
const glc_kernels *glc_kernels_four_wide(void);

#endif
