/* Links some clusters on the host, in double. Single linkage and Genie go to prim.c. The others
 * keep half a matrix, which follows each merge by the formulas of Lance and Williams (1967), with
 * their operations in SciPy's order, so that ties between decimals fall as they do there. */
#include "library/core/distance/rule.h"
#include "library/methods/hac/hac.h"
#include "library/methods/hac/half_matrix.h"
#include "library/os/threads.h"

#include <stdlib.h>

enum { MOST_CLUSTERS = 16384 }; /* whose matrix takes 1 GiB */

typedef struct job {
    const glc_relinking *region;
    double *half;
    double *means; /* counted from one of the rows, so that an offset costs no digits */
    double *sizes; /* 0 once merged away */
    uint32_t *neighbors;
} job;

static double *pair(const job *j, size_t a, size_t b) {
    return j->half + glc_half_line(glc_max(a, b)) + glc_min(a, b);
}

static void find_means(const job *j) {
    const glc_relinking *r = j->region;
    const size_t d = r->data->rows.d;
    for (size_t c = 0; c < r->count; c++) {
        const size_t count = glc_distinct_leaves(r->clusters[c]);
        for (size_t i = 0; i < count; i++)
            for (size_t column = 0; column < d; column++)
                j->means[c * d + column] +=
                    (glc_exact_value(r->data, r->clusters[c].rows[i], column) -
                     glc_exact_value(r->data, r->clusters[0].rows[0], column)) /
                    (double)count;
    }
}

static double between_means(const job *j, size_t a, size_t b) {
    const size_t d = j->region->data->rows.d;
    double dist2 = 0;
    for (size_t column = 0; column < d; column++) {
        const double step = j->means[a * d + column] - j->means[b * d + column];
        dist2 += step * step;
    }
    if (j->region->linkage == GLC_LINKAGE_CENTROID) return sqrt(dist2);
    return sqrt(2 * j->sizes[a] * j->sizes[b] / (j->sizes[a] + j->sizes[b]) * dist2);
}

static double between_clusters(const job *j, size_t a, size_t b) {
    const glc_relinking *r = j->region;
    const glc_leaves x = r->clusters[a];
    const glc_leaves y = r->clusters[b];
    if (j->means && x.count + y.count > 2) return between_means(j, a, b);
    double sum = 0;
    double greatest = 0;
    for (size_t p = 0; p < glc_distinct_leaves(x); p++)
        for (size_t q = 0; q < glc_distinct_leaves(y); q++) {
            const double length = glc_between_rows(r, x.rows[p], y.rows[q]);
            sum += length;
            greatest = length > greatest ? length : greatest;
        }
    if (r->linkage == GLC_LINKAGE_COMPLETE) return greatest;
    return sum / (double)(glc_distinct_leaves(x) * glc_distinct_leaves(y));
}

/* From the union of clusters x and y to cluster i. */
static double after_merging(const job *j, size_t x, size_t y, size_t i) {
    const double xi = *pair(j, x, i);
    const double yi = *pair(j, y, i);
    const double xy = *pair(j, x, y);
    const double nx = j->sizes[x];
    const double ny = j->sizes[y];
    const double ni = j->sizes[i];
    if (j->region->linkage == GLC_LINKAGE_COMPLETE) return fmax(xi, yi);
    if (j->region->linkage == GLC_LINKAGE_AVERAGE) return (nx * xi + ny * yi) / (nx + ny);
    const double t = 1 / (nx + ny + ni);
    const double square =
        j->region->linkage == GLC_LINKAGE_WARD
            ? (ni + nx) * t * xi * xi + (ni + ny) * t * yi * yi - ni * t * xy * xy
            : (nx * xi * xi + ny * yi * yi - nx * ny * xy * xy / (nx + ny)) / (nx + ny);
    return sqrt(fmax(0, square));
}

/* The higher of the two stands for both from now on. */
static glc_status merge(const job *j, size_t a, size_t b, glc_merges *merges) {
    const glc_relinking *r = j->region;
    const size_t gone = glc_min(a, b);
    const size_t kept = glc_max(a, b);
    glc_merges_add(merges, r->clusters[gone].rows[0], r->clusters[kept].rows[0], *pair(j, a, b));
    for (size_t i = 0; i < r->count; i++)
        if (j->sizes[i] > 0 && i != a && i != b)
            *pair(j, kept, i) = after_merging(j, gone, kept, i);
    j->sizes[kept] += j->sizes[gone];
    j->sizes[gone] = 0;
    return glc_report(r->data->ctx, "checking merges", merges->count, r->data->rows.n - 1);
}

/* Among the clusters from `first` on. Ties go to `favorite`, and then to the lowest. */
static uint32_t nearest(const job *j, uint32_t cluster, uint32_t first, uint32_t favorite) {
    for (uint32_t i = first; i < j->region->count; i++)
        if (j->sizes[i] > 0 && i != cluster &&
            (favorite == GLC_NO_ROW || *pair(j, cluster, i) < *pair(j, cluster, favorite)))
            favorite = i;
    return favorite;
}

/* The nearest-neighbor chain, as in matrix.c. */
static glc_status follow_chains(const job *j, glc_merges *merges) {
    uint32_t *chain = j->neighbors;
    size_t length = 0;
    uint32_t lowest = 0;
    for (size_t left = j->region->count; left > 1;) {
        while (j->sizes[lowest] == 0) lowest++;
        if (length == 0) chain[length++] = lowest;
        const uint32_t before = length > 1 ? chain[length - 2] : GLC_NO_ROW;
        const uint32_t next = nearest(j, chain[length - 1], 0, before);
        if (next != before) {
            chain[length++] = next;
            continue;
        }
        GLC_TRY(merge(j, chain[length - 1], before, merges));
        length -= 2;
        left--;
    }
    return GLC_OK;
}

/* Centroids may come nearer by merging, so each step takes the nearest pair of all. Each cluster
 * knows its nearest among the higher ones, of which the last is always there. */
static glc_status take_nearest_pairs(const job *j, glc_merges *merges) {
    const uint32_t last = (uint32_t)j->region->count - 1;
    uint32_t *neighbors = j->neighbors;
    for (uint32_t c = 0; c < last; c++) neighbors[c] = nearest(j, c, c, GLC_NO_ROW);
    for (uint32_t step = 0; step < last; step++) {
        uint32_t a = GLC_NO_ROW;
        for (uint32_t c = 0; c < last; c++)
            if (j->sizes[c] > 0 &&
                (a == GLC_NO_ROW || *pair(j, c, neighbors[c]) < *pair(j, a, neighbors[a])))
                a = c;
        const uint32_t b = neighbors[a];
        GLC_TRY(merge(j, a, b, merges));
        for (uint32_t c = 0; c <= b && c < last; c++) {
            if (j->sizes[c] == 0) continue;
            if (c == b || neighbors[c] == a || neighbors[c] == b)
                neighbors[c] = nearest(j, c, c, GLC_NO_ROW);
            else if (*pair(j, c, b) < *pair(j, c, neighbors[c]))
                neighbors[c] = b;
        }
    }
    return GLC_OK;
}

static void fill_lines(void *user, size_t first, size_t end) {
    job *j = user;
    for (size_t a = first; a < end; a++)
        for (size_t b = 0; b < a; b++) *pair(j, a, b) = between_clusters(j, a, b);
}

static glc_status link_by_matrix(job *j, glc_merges *merges) {
    const glc_relinking *r = j->region;
    glc_context *ctx = r->data->ctx;
    const size_t d = r->data->rows.d;
    if (!r->precomputed && r->count > MOST_CLUSTERS)
        return glc_rounding_refuse(r->data->rounding, "the order of so many merges",
                                   "use single linkage");
    j->half = glc_alloc(ctx, glc_half_line(r->count), sizeof *j->half);
    j->sizes = glc_alloc(ctx, r->count, sizeof *j->sizes);
    j->neighbors = glc_alloc(ctx, r->count, sizeof *j->neighbors);
    if (!j->half || !j->sizes || !j->neighbors) return GLC_ERR_MEMORY;
    for (size_t c = 0; c < r->count; c++) j->sizes[c] = (double)r->clusters[c].count;
    if (!r->precomputed && r->linkage >= GLC_LINKAGE_CENTROID) {
        j->means = glc_alloc(ctx, r->count * d, sizeof *j->means);
        if (!j->means) return GLC_ERR_MEMORY;
        find_means(j);
    }
    glc_parallel_for(glc_threads_for(ctx, r->count * r->count * d), r->count, 1, fill_lines, j);
    return r->linkage == GLC_LINKAGE_CENTROID ? take_nearest_pairs(j, merges)
                                              : follow_chains(j, merges);
}

glc_status glc_relink(const glc_relinking *region, glc_merges *merges) {
    if (glc_linkage_spans(region->linkage)) return glc_relink_by_prim(region, merges);
    job j = {.region = region};
    const glc_status status = link_by_matrix(&j, merges);
    free(j.half);
    free(j.means);
    free(j.sizes);
    free(j.neighbors);
    return status;
}
