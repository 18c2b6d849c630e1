/* Complete and average linkage, by the nearest-neighbor chain (Benzecri 1982) on half a matrix.
 * The chain steps from each cluster to its nearest until two choose each other. They merge, and
 * their distances to the rest follow from their parts' (Lance and Williams 1967). Ties go as in
 * SciPy: to the cluster before in the chain, and then to the lowest, by its highest row. */
#include "library/core/distance/rule.h"
#include "library/engines/distances.h"
#include "library/methods/hac/hac.h"
#include "library/methods/hac/half_matrix.h"
#include "library/os/os.h"

#include <stdlib.h>

enum { LOOKAHEAD = 24, PAGE_LINES = 256 };

typedef struct job {
    bool averages;
    float *half; /* distances for average linkage; dist2 has the same order for complete */
    uint32_t *alive, *chain, *sizes;
    size_t alive_count, length;
} job;

static float *pair(const job *j, size_t a, size_t b) {
    return j->half + glc_half_line(glc_max(a, b)) + glc_min(a, b);
}

/* Down a column, every value is a cache miss. */
static void prefetch(const job *j, uint32_t cluster, size_t i) {
    if (i + LOOKAHEAD < j->alive_count) GLC_PREFETCH(pair(j, cluster, j->alive[i + LOOKAHEAD]));
}

static uint32_t nearest(const job *j, uint32_t cluster, uint32_t favorite) {
    float least = favorite == GLC_NO_ROW ? INFINITY : *pair(j, cluster, favorite);
    for (size_t i = 0; i < j->alive_count; i++) {
        prefetch(j, cluster, i);
        const uint32_t other = j->alive[i];
        if (other == cluster || *pair(j, cluster, other) >= least) continue;
        least = *pair(j, cluster, other);
        favorite = other;
    }
    return favorite;
}

static void merge(job *j, uint32_t gone, uint32_t kept) {
    const double share = (double)j->sizes[gone] / (j->sizes[gone] + j->sizes[kept]);
    size_t count = 0;
    for (size_t i = 0; i < j->alive_count; i++) {
        prefetch(j, gone, i);
        prefetch(j, kept, i);
        const uint32_t other = j->alive[i];
        if (other != gone) j->alive[count++] = other;
        if (other == gone || other == kept) continue;
        const double from = *pair(j, gone, other);
        float *to = pair(j, kept, other);
        *to = (float)(j->averages ? *to + share * (from - *to) : (from > *to ? from : *to));
    }
    j->alive_count = count;
    j->sizes[kept] += j->sizes[gone];
}

/* Extends the chain until its last two are each other's nearest. */
static void extend(job *j) {
    if (j->length == 0) j->chain[j->length++] = j->alive[0];
    for (;;) {
        const uint32_t before = j->length > 1 ? j->chain[j->length - 2] : GLC_NO_ROW;
        const uint32_t next = nearest(j, j->chain[j->length - 1], before);
        if (next == before) return;
        j->chain[j->length++] = next;
    }
}

/* The matrix being filled, and the line of the first center. */
typedef struct page {
    float *half;
    size_t first;
    bool takes_roots;
} page;

static void store_tile(void *user, const glc_distance_tile *tile) {
    const page *p = user;
    for (size_t c = 0; c < tile->centers; c++) {
        const size_t line = p->first + tile->first_center + c;
        if (line <= tile->first_row) continue;
        const size_t count = glc_min(tile->rows, line - tile->first_row);
        float *to = p->half + glc_half_line(line) + tile->first_row;
        for (size_t i = 0; i < count; i++) to[i] = tile->dist2[i * tile->pitch + c];
        for (size_t i = 0; p->takes_roots && i < count; i++) to[i] = sqrtf(to[i]);
    }
}

/* A page of rows at a time plays the centers, against all the rows before. */
static glc_status fill_matrix(const job *j, glc_points *points) {
    const glc_rows *rows = points->rows;
    float *centers = glc_alloc(points->ctx, glc_min(PAGE_LINES, rows->n) * rows->d, sizeof(float));
    glc_status status = centers ? GLC_OK : GLC_ERR_MEMORY;
    page p = {j->half, rows->n, j->averages && glc_metric_is_squared(rows->metric)};
    while (p.first > 1 && status == GLC_OK) {
        const size_t k = glc_min(PAGE_LINES, p.first - 1);
        p.first -= k;
        for (size_t c = 0; c < k; c++) glc_copy_row(rows, p.first + c, centers + c * rows->d);
        status =
            glc_reduce_distances(points, &(glc_distance_query){GLC_REDUCE_ALL, 0, p.first + k - 1,
                                                               centers, k, store_tile, .user = &p});
        if (status == GLC_OK)
            status = glc_report(points->ctx, "measuring pairs", rows->n - p.first + 1, rows->n);
    }
    free(centers);
    return status;
}

static glc_status run(job *j, glc_points *points, glc_merges *merges) {
    const size_t n = points->rows->n;
    const glc_metric metric = points->rows->metric;
    glc_prefer_huge_pages(j->half, glc_half_line(n) * sizeof *j->half);
    GLC_TRY(fill_matrix(j, points));
    for (uint32_t row = 0; row < n; row++) {
        j->alive[row] = row;
        j->sizes[row] = 1;
    }
    while (j->alive_count > 1) {
        extend(j);
        const uint32_t a = j->chain[--j->length];
        const uint32_t b = j->chain[--j->length];
        const float apart = *pair(j, a, b);
        glc_merges_add(merges, a, b, j->averages ? apart : glc_rule_length(metric, apart));
        merge(j, a < b ? a : b, a < b ? b : a);
        GLC_TRY(glc_report(points->ctx, "merging", merges->count, n - 1));
    }
    return GLC_OK;
}

glc_status glc_link_by_matrix(glc_points *points, glc_linkage linkage, glc_merges *merges) {
    const size_t n = points->rows->n;
    uint32_t *words = glc_alloc(points->ctx, 3 * n, sizeof *words);
    if (!words) return GLC_ERR_MEMORY;
    job j = {.averages = linkage == GLC_LINKAGE_AVERAGE,
             .half = glc_alloc(points->ctx, glc_half_line(n), sizeof *j.half),
             .alive = words,
             .chain = words + n,
             .sizes = words + 2 * n,
             .alive_count = n};
    const glc_status status = j.half ? run(&j, points, merges) : GLC_ERR_MEMORY;
    free(j.half);
    free(words);
    return status;
}
