#include "library/engines/distances.h"

#include "library/engines/affinity.h"
#include "library/engines/blocks/blocks.h"
#include "library/engines/compute/compute.h"
#include "library/engines/half_matrix.h"
#include "library/engines/near.h"
#include "library/engines/recheck/recheck.h"
#include "library/engines/shared/host.h"
#include "library/engines/swaps.h"

typedef struct reaching {
    glc_points *window;
    const float *run, *weights;
    size_t count;
    const glc_reach *reach;
} reaching;

static glc_status reach_block(void *user, size_t first) {
    const reaching *r = user;
    const glc_reach part = {r->reach->sum + first, r->reach->least + first,
                            r->reach->greatest + first};
    return glc_compute_reach(r->window, r->run, r->weights, r->count, &part);
}

static glc_status blocks_reach(glc_points *points, const float *run, const float *weights,
                               size_t count, const glc_reach *out) {
    glc_blocks *blocks = (glc_blocks *)points;
    if (blocks->head) GLC_TRY(glc_compute_reach(blocks->head, run, weights, count, out));
    return glc_blocks_each(blocks, reach_block,
                           &(reaching){blocks->window, run, weights, count, out});
}

const glc_distance_ops glc_cpu_distance_ops = {.reach = glc_host_reach,
                                               .affinity = &glc_host_affinity_ops,
                                               .near = &glc_cpu_near_ops,
                                               .pricer = &glc_host_pricer_ops,
                                               .half_matrix = glc_host_half_matrix};

const glc_distance_ops glc_raster_distance_ops = {.reach = glc_host_reach,
                                                  .affinity = &glc_host_affinity_ops,
                                                  .near = &glc_raster_near_ops,
                                                  .pricer = &glc_host_pricer_ops,
                                                  .half_matrix = glc_host_half_matrix};

const glc_distance_ops glc_compute_distance_ops = {.reach = glc_compute_reach,
                                                   .affinity = &glc_compute_affinity_ops,
                                                   .near = &glc_compute_near_ops,
                                                   .pricer = &glc_compute_pricer_ops,
                                                   .half_matrix = glc_compute_half_matrix};

const glc_distance_ops glc_blocks_distance_ops = {.reach = blocks_reach};

const glc_distance_ops glc_sparse_distance_ops = {.reach = glc_host_reach};

const glc_distance_ops glc_rechecked_raster_distance_ops = {.reach = glc_rechecked_reach,
                                                            .affinity = &glc_rechecked_affinity_ops,
                                                            .near = &glc_rechecked_raster_near_ops,
                                                            .pricer = &glc_rechecked_pricer_ops,
                                                            .half_matrix =
                                                                glc_rechecked_half_matrix};

const glc_distance_ops glc_rechecked_compute_distance_ops = {
    .reach = glc_rechecked_reach,
    .affinity = &glc_rechecked_affinity_ops,
    .near = &glc_rechecked_compute_near_ops,
    .pricer = &glc_rechecked_pricer_ops,
    .half_matrix = glc_rechecked_half_matrix};
