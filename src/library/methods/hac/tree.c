/* From a list of merges to SciPy's linkage matrix. */
#include "library/methods/hac/hac.h"

#include <math.h>
#include <stdlib.h>

static int by_height(const void *left, const void *right) {
    const glc_merge *a = left;
    const glc_merge *b = right;
    if (a->height != b->height) return a->height < b->height ? -1 : 1;
    return (a->turn > b->turn) - (a->turn < b->turn);
}

/* Rounding must not sort a merge before its parts. */
static glc_status lift_above_parts(const glc_data *data, glc_merges *merges) {
    uint32_t *parents = glc_alloc(data->ctx, data->rows.n, sizeof *parents);
    double *heights = glc_alloc(data->ctx, data->rows.n, sizeof *heights);
    const bool has_room = parents && heights;
    for (uint32_t row = 0; has_room && row < data->rows.n; row++) parents[row] = row;
    for (size_t i = 0; has_room && i < merges->count; i++) {
        glc_merge *merge = &merges->list[i];
        const uint32_t a = glc_root_of(parents, merge->a);
        const uint32_t b = parents[a] = glc_root_of(parents, merge->b);
        heights[b] = merge->height = fmax(merge->height, fmax(heights[a], heights[b]));
    }
    free(parents);
    free(heights);
    return has_room ? GLC_OK : GLC_ERR_MEMORY;
}

glc_status glc_merges_order(const glc_data *data, glc_linkage linkage, glc_merges *merges) {
    if (linkage == GLC_LINKAGE_CENTROID) return GLC_OK;
    /* The edges of a spanning tree make a hierarchy in any order. */
    if (linkage != GLC_LINKAGE_SINGLE) GLC_TRY(lift_above_parts(data, merges));
    for (size_t i = 0; i < merges->count; i++) merges->list[i].turn = i;
    qsort(merges->list, merges->count, sizeof *merges->list, by_height);
    return GLC_OK;
}

static double leaves_under(const double *linkage, size_t n, size_t node) {
    return node < n ? 1 : linkage[4 * (node - n) + 3];
}

glc_status glc_merges_to_linkage(const glc_data *data, const glc_merges *merges, double *linkage) {
    const size_t n = data->rows.n;
    const int exponent = glc_frame_length_exponent(&data->frame);
    uint32_t *parents = glc_alloc(data->ctx, 2 * n, sizeof *parents);
    if (!parents) return GLC_ERR_MEMORY;
    for (size_t node = 0; node < 2 * n; node++) parents[node] = (uint32_t)node;
    for (size_t i = 0; i < merges->count; i++) {
        const uint32_t a = glc_root_of(parents, merges->list[i].a);
        const uint32_t b = glc_root_of(parents, merges->list[i].b);
        parents[a] = parents[b] = (uint32_t)(n + i);
        double *line = linkage + 4 * i;
        line[0] = a < b ? a : b;
        line[1] = a < b ? b : a;
        line[2] = ldexp(merges->list[i].height, exponent);
        line[3] = leaves_under(linkage, n, a) + leaves_under(linkage, n, b);
    }
    free(parents);
    return GLC_OK;
}
