/* The distances of some rows to others. An engine measures them a tile at a time, by the rule, and
 * a *reducer* says what is kept of each tile, as with the result handlers of Faiss. */
#ifndef GLC_ENGINES_DISTANCES_H
#define GLC_ENGINES_DISTANCES_H

#include "library/core/distance/rule.h"
#include "library/engines/engine.h"

/* As in shaders/compute/distances.comp. */
typedef enum glc_reducer {
    GLC_REDUCE_ALL,   /* every dist2 is handed to `visit` */
    GLC_REDUCE_LEAST, /* each row's least dist2 */
    GLC_REDUCE_SUM    /* that, the greatest, and the sum of weight x distance */
} glc_reducer;

enum { GLC_MAX_TILE_ROWS = 1024 };

/* The dist2 of row `first_row + i` to center `first_center + c` is at [i * pitch + c]. */
typedef struct glc_distance_tile {
    size_t first_row, rows, first_center, centers;
    const float *dist2;
    size_t pitch;
    unsigned thread; /* below the context's thread count */
} glc_distance_tile;

typedef struct glc_distance_query {
    glc_reducer reducer;
    size_t first_row, end_row; /* at least one */
    const float *centers;      /* any k > 0 dense rows */
    size_t k;

    /* Gets each pair once, in tiles of any shape and in any order, on several threads at once. */
    void (*visit)(void *user, const glc_distance_tile *tile);
    void *user;

    /* These are indexed by row. The sum is float32, in the centers' order. A distance is the
     * correctly rounded root of dist2, or dist2 itself where glc_metric_is_squared() is false. */
    float *least, *greatest, *sum;
    const float *weights; /* of the centers */
} glc_distance_query;

/* The reducer that marks the pairs within a radius. A search has many batches, so it is an object.
 * It takes any pairs of tiles, and returns the *patches* of 8 x 8 rows in which a pair is marked.
 */
enum {
    GLC_TILE_SIDE = 128,
    GLC_PATCH_SIDE = 8,
    GLC_PATCHES_ACROSS = GLC_TILE_SIDE / GLC_PATCH_SIDE,
    GLC_PAIR_PATCHES = GLC_PATCHES_ACROSS * GLC_PATCHES_ACROSS
};

typedef struct glc_tile_pair {
    uint32_t a, b;
} glc_tile_pair;

/* Bit 8 i + j marks rows a + i and b + j. */
typedef struct glc_patch {
    uint32_t a, b;
    uint64_t bits;
} glc_patch;

/* Each engine's own struct begins with this one. */
typedef struct glc_radius_search {
    const glc_engine_ops *engine;
    glc_context *ctx;
    const glc_rows *rows; /* dense, without gaps, in whole tiles, and fewer than 2^31 */
    float limit;          /* the greatest dist2 that is marked; finite */
    size_t most_pairs;    /* in one batch; the engine may lower it */
} glc_radius_search;

typedef struct glc_radius_search_ops {
    glc_status (*create)(const glc_radius_search *wanted, glc_radius_search **out);
    void (*destroy)(glc_radius_search *search);
    /* `patches` has room for all of every pair's. They come in any order, and may be empty. */
    glc_status (*find)(glc_radius_search *search, const glc_tile_pair *pairs, size_t count,
                       glc_patch *patches, size_t *found);
} glc_radius_search_ops;

typedef struct glc_distance_ops {
    glc_status (*reduce)(glc_points *points, const glc_distance_query *query);
    const glc_radius_search_ops *radius_search; /* NULL for sparse and streamed rows */
} glc_distance_ops;

static inline glc_status glc_reduce_distances(glc_points *points, const glc_distance_query *query) {
    return points->engine->distances->reduce(points, query);
}

/* Every row's least dist2 to the centers. */
static inline glc_status glc_least_distances(glc_points *points, const float *centers, size_t k,
                                             float *least) {
    glc_distance_query query = {GLC_REDUCE_LEAST, 0, points->rows->n, centers, .k = k};
    query.least = least;
    return glc_reduce_distances(points, &query);
}

/* The rest is for the engines themselves. */
extern const glc_distance_ops glc_cpu_distance_ops, glc_raster_distance_ops,
    glc_compute_distance_ops, glc_blocks_distance_ops, glc_sparse_distance_ops,
    glc_rechecked_distance_ops;
extern const glc_radius_search_ops glc_compute_radius_search_ops;

/* The reducers of every engine whose distances come to the host. */
glc_status glc_host_reduce_distances(glc_points *points, const glc_distance_query *query);

/* Writes the patches that are not empty, from a pair's bits in row-major order, and counts them. */
size_t glc_list_patches(glc_tile_pair pair, const uint64_t *bits, glc_patch *patches);

#endif
