#include "library/engines/neighbors.h"

#include "library/engines/cpu/simd/kernels.h"
#include "library/engines/partners.h"
#include "library/engines/raster/raster.h"
#include "library/engines/recheck/recheck.h"
#include "library/engines/runner_up.h"

static glc_status cpu_closest_row(glc_context *ctx, const glc_rows *rows, const float *x,
                                  int32_t *row) {
    (void)ctx;
    /* One row would leave most of a strip empty, so this is the plain kernel with its four lanes.
     */
    const glc_tile tile = {.x = x, .count = 1, .d = rows->d, .centers = rows->x, .k = rows->n};
    glc_kernels_scalar.nearest(&tile, row);
    return GLC_OK;
}

static glc_status compute_closest_row(glc_context *ctx, const glc_rows *rows, const float *x,
                                      int32_t *row) {
    glc_rows one = {.x = x, .n = 1, .d = rows->d, .stride = rows->d};
    (void)glc_find_range(ctx, x, 1, one.d, one.d, &one.x_range);
    return glc_label_rows(ctx, &glc_compute_engine, &one, rows->x, rows->n, row);
}

static glc_status rechecked_raster_closest_row(glc_context *ctx, const glc_rows *rows,
                                               const float *x, int32_t *row) {
    return glc_rechecked_closest_row(&glc_unchecked_raster_engine, ctx, rows, x, row);
}

static glc_status rechecked_compute_closest_row(glc_context *ctx, const glc_rows *rows,
                                                const float *x, int32_t *row) {
    return glc_rechecked_closest_row(&glc_unchecked_compute_engine, ctx, rows, x, row);
}

const glc_neighbor_ops glc_cpu_neighbor_ops = {
    .closest_row = cpu_closest_row, .field = &glc_cpu_field_ops, .runners_up = glc_host_runners_up};

const glc_neighbor_ops glc_raster_neighbor_ops = {.closest_row = glc_raster_closest_row,
                                                  .field = &glc_raster_field_ops,
                                                  .runners_up = glc_host_runners_up};

const glc_neighbor_ops glc_compute_neighbor_ops = {.closest_row = compute_closest_row,
                                                   .field = &glc_compute_field_ops,
                                                   .runners_up = glc_compute_runners_up};

const glc_neighbor_ops glc_blocks_neighbor_ops = {.closest_row = compute_closest_row};

const glc_neighbor_ops glc_rechecked_raster_neighbor_ops = {
    .closest_row = rechecked_raster_closest_row,
    .field = &glc_rechecked_raster_field_ops,
    .runners_up = glc_rechecked_runners_up};

const glc_neighbor_ops glc_rechecked_compute_neighbor_ops = {
    .closest_row = rechecked_compute_closest_row,
    .field = &glc_rechecked_compute_field_ops,
    .runners_up = glc_rechecked_runners_up};
