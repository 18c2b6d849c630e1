/* From a list of merges to SciPy's linkage matrix. */
#include "cluster/hac/hac.h"

#include <math.h>
#include <stdlib.h>

static int by_height(const void *left, const void *right) {
    const glc_merge *a = left;
    const glc_merge *b = right;
    if (a->height != b->height) return a->height < b->height ? -1 : 1;
    return (a->turn > b->turn) - (a->turn < b->turn);
}

void glc_merges_sort(glc_merges *merges) {
    qsort(merges->list, merges->count, sizeof *merges->list, by_height);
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
