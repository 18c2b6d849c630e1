/* Which rows are near each other. Rows come in *tiles*. An engine takes pairs of tiles, and returns
 * only the *patches* of 8 x 8 rows in which some dist2 is within the limit, the same on each. */
#ifndef GLC_ENGINES_NEAR_H
#define GLC_ENGINES_NEAR_H

#include "library/engines/engine.h"

enum {
    GLC_NEAR_TILE = 128,
    GLC_PATCH_SIDE = 8,
    GLC_PATCHES_ACROSS = GLC_NEAR_TILE / GLC_PATCH_SIDE,
    GLC_PAIR_PATCHES = GLC_PATCHES_ACROSS * GLC_PATCHES_ACROSS
};

typedef struct glc_tile_pair {
    uint32_t a, b;
} glc_tile_pair;

/* Bit 8 i + j tells that rows a + i and b + j are near. */
typedef struct glc_patch {
    uint32_t a, b;
    uint64_t bits;
} glc_patch;

/* Each engine's own struct begins with this one. */
typedef struct glc_near {
    glc_context *ctx;
    const glc_rows *rows; /* dense, without gaps, in whole tiles, and fewer than 2^31 */
    float limit;          /* finite */
    size_t most_pairs;    /* in one call; the engine may lower it */
} glc_near;

typedef struct glc_near_ops {
    glc_status (*create)(const glc_near *wanted, glc_near **out);
    void (*destroy)(glc_near *near);
    /* `patches` has room for all of every pair's. They come in any order, and may be empty. */
    glc_status (*find)(glc_near *near, const glc_tile_pair *pairs, size_t count, glc_patch *patches,
                       size_t *found);
} glc_near_ops;

extern const glc_near_ops glc_cpu_near_ops, glc_compute_near_ops, glc_raster_near_ops;

/* Writes the patches that are not empty, from a pair's bits in row-major order. Returns how many.
 */
static inline size_t glc_list_patches(glc_tile_pair pair, const uint64_t *bits, glc_patch *out) {
    size_t count = 0;
    for (uint32_t p = 0; p < GLC_PAIR_PATCHES; p++)
        if (bits[p])
            out[count++] = (glc_patch){
                pair.a * GLC_NEAR_TILE + p / GLC_PATCHES_ACROSS * GLC_PATCH_SIDE,
                pair.b * GLC_NEAR_TILE + p % GLC_PATCHES_ACROSS * GLC_PATCH_SIDE, bits[p]};
    return count;
}

#endif
