#include "library/methods/som/quality.h"

#include "library/core/distance/rule.h"
#include "library/engines/neighbors.h"

#include <glcluster/som.h>

#include <stdlib.h>

typedef struct details {
    glc_som_details view;
    double u_matrix[];
} details;

static double in_users_units(const glc_data *data, double length) {
    return ldexp(length, glc_frame_length_exponent(&data->frame));
}

static double mean_distance(const glc_rows *rows, const float *dist2) {
    double sum = 0;
    double weight = 0;
    for (size_t i = 0; i < rows->n; i++) {
        sum += glc_weight(rows, i) * glc_rule_length(rows->metric, dist2[i]);
        weight += glc_weight(rows, i);
    }
    return sum / weight;
}

static double share_apart(const glc_rows *rows, const glc_grid *grid, const int32_t *first,
                          const uint32_t *second) {
    double apart = 0;
    double weight = 0;
    for (size_t i = 0; i < rows->n; i++) {
        if (!glc_grid_touch(grid, (size_t)first[i], second[i])) apart += glc_weight(rows, i);
        weight += glc_weight(rows, i);
    }
    return apart / weight;
}

/* A row's second nearest node is the nearest outside its group, if each node is a group of its own
 * and a row's is its label. */
static glc_status find_topographic_error(const glc_data *data, const glc_grid *grid,
                                         const glc_full_result *result, double *error) {
    const glc_rows *rows = &data->rows;
    const size_t k = glc_grid_nodes(grid);
    *error = 0;
    if (k == 1) return GLC_OK;
    uint32_t *groups = glc_alloc(data->ctx, k + rows->n, sizeof *groups);
    if (!groups) return GLC_ERR_MEMORY;
    for (uint32_t node = 0; node < k; node++) groups[node] = node;
    const glc_rows nodes = {.x = result->model.working_centers,
                            .n = k,
                            .d = rows->d,
                            .stride = rows->d,
                            .metric = rows->metric};
    const glc_queries all = {rows->n, .points = data->points,
                             .tags.groups = (const uint32_t *)result->labels, .rows = groups + k};
    const glc_status status = glc_search_rows(data->ctx, data->points->engine, &nodes,
                                              (glc_index){.k = 1, .tags.groups = groups}, &all);
    if (status == GLC_OK) *error = share_apart(rows, grid, result->labels, all.rows);
    free(groups);
    return status;
}

static double height_of(const glc_rows *rows, const glc_grid *grid, const float *nodes,
                        size_t node) {
    size_t neighbors[8];
    const size_t count = glc_grid_neighbors(grid, node, neighbors);
    const size_t d = rows->d;
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += glc_rule_length(rows->metric, glc_distance(rows->metric, nodes + node * d,
                                                          nodes + neighbors[i] * d, d));
    return count ? sum / (double)count : 0;
}

glc_status glc_som_judge(const glc_data *data, const glc_grid *grid, const float *dist2,
                         glc_full_result *result) {
    const size_t k = glc_grid_nodes(grid);
    details *out = glc_result_add_details(data->ctx, result, sizeof *out + k * sizeof(double));
    if (!out) return GLC_ERR_MEMORY;
    out->view = (glc_som_details){
        .columns = (uint32_t)grid->columns,
        .rows = (uint32_t)grid->rows,
        .topology = grid->hexagonal ? GLC_TOPOLOGY_HEXAGONAL : GLC_TOPOLOGY_RECTANGULAR,
        .quantization_error = in_users_units(data, mean_distance(&data->rows, dist2)),
        .u_matrix = out->u_matrix};
    for (size_t node = 0; node < k; node++)
        out->u_matrix[node] =
            in_users_units(data, height_of(&data->rows, grid, result->model.working_centers, node));
    return find_topographic_error(data, grid, result, &out->view.topographic_error);
}
