/* The reducers on the host, over the sweeps of the cpu, raster and sparse engines. */
#include "library/engines/distances.h"

#include "library/core/distance/metric.h"
#include "library/engines/shared/sweeps.h"

#include <math.h>

_Static_assert((int)GLC_MAX_SEGMENT_ROWS <= (int)GLC_MAX_TILE_ROWS, "a block becomes a tile");

typedef struct reduction {
    const glc_distance_query *query;
    bool squared;
    size_t first_center; /* of the sweep */
} reduction;

static void fold(const reduction *r, const glc_distance_tile *column) {
    const glc_distance_query *query = r->query;
    const float *restrict dist2 = column->dist2;
    float *restrict least = query->least + column->first_row;
    if (query->reducer == GLC_REDUCE_LEAST) {
        for (size_t i = 0; i < column->rows; i++)
            least[i] = dist2[i] < least[i] ? dist2[i] : least[i];
        return;
    }
    const float weight = query->weights[column->first_center];
    float *restrict sum = query->sum + column->first_row;
    float *restrict greatest = query->greatest + column->first_row;
    const bool squared = r->squared;
    for (size_t i = 0; i < column->rows; i++) {
        sum[i] += weight * (squared ? sqrtf(dist2[i]) : dist2[i]);
        least[i] = dist2[i] < least[i] ? dist2[i] : least[i];
        greatest[i] = dist2[i] > greatest[i] ? dist2[i] : greatest[i];
    }
}

static void reduce_block(void *user, const glc_block *block) {
    const reduction *r = user;
    const size_t first = glc_max(block->first, r->query->first_row);
    const size_t end = glc_min(block->first + block->count, r->query->end_row);
    if (first >= end) return;
    const glc_distance_tile column = {first,
                                      end - first,
                                      r->first_center + block->center,
                                      1,
                                      block->dist2 + (first - block->first),
                                      1,
                                      block->thread};
    if (r->query->reducer == GLC_REDUCE_ALL)
        r->query->visit(r->query->user, &column);
    else
        fold(r, &column);
}

glc_status glc_host_reduce_distances(glc_points *points, const glc_distance_query *query) {
    enum { FOLD_STEP = 12 }; /* whole patches for every kernel */
    const bool folds = query->reducer != GLC_REDUCE_ALL;
    const size_t step = folds ? FOLD_STEP : GLC_MAX_CANDIDATES;
    for (size_t i = query->first_row; folds && i < query->end_row; i++) query->least[i] = INFINITY;
    if (query->reducer == GLC_REDUCE_SUM)
        for (size_t i = query->first_row; i < query->end_row; i++)
            query->sum[i] = query->greatest[i] = 0;
    for (size_t first = 0; first < query->k; first += step) {
        reduction r = {query, glc_metric_is_squared(points->rows->metric), first};
        glc_sweep sweep = {.centers = query->centers + first * points->rows->d,
                           .k = glc_min(step, query->k - first),
                           .visit = reduce_block,
                           .user = &r};
        GLC_TRY(((glc_host_points *)points)->distances(points, &sweep));
    }
    return GLC_OK;
}

size_t glc_list_patches(glc_tile_pair pair, const uint64_t *bits, glc_patch *patches) {
    size_t count = 0;
    for (uint32_t p = 0; p < GLC_PAIR_PATCHES; p++)
        if (bits[p])
            patches[count++] = (glc_patch){
                pair.a * GLC_TILE_SIDE + p / GLC_PATCHES_ACROSS * GLC_PATCH_SIDE,
                pair.b * GLC_TILE_SIDE + p % GLC_PATCHES_ACROSS * GLC_PATCH_SIDE, bits[p]};
    return count;
}

const glc_distance_ops glc_sparse_distance_ops = {.reduce = glc_host_reduce_distances};
