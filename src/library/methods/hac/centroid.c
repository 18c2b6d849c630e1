/* Centroid linkage. A merged cluster may be nearer to a third than its parts were, so merges go one
 * at a time, always of the nearest pair of all (as in Muellner's generic algorithm, 2011).
 *
 * Of any two clusters, the one that searched later saw the other, so its key is at most their
 * dist2, even if its neighbor has since gone. The least key of all is therefore the nearest pair if
 * that neighbor is still there. If not, its cluster searches again: the engine or, in few
 * dimensions, the cells. The tree is the same either way. */
#include "library/methods/hac/cells.h"

#include <math.h>
#include <stdlib.h>

enum { SAMPLES = 32, REPORT_EVERY = 64 };

typedef struct job {
    glc_means means;
    glc_cells cells;
    bool partitions;
    size_t n;
    /* A tournament: cluster c enters at n + c, and place p holds the winner of 2 p and 2 p + 1. */
    uint32_t *bracket;
    uint32_t *queries;
} job;

static uint32_t winner(const glc_neighbor *neighbors, uint32_t a, uint32_t b) {
    if (a == GLC_NO_ROW || b == GLC_NO_ROW) return a == GLC_NO_ROW ? b : a;
    return glc_pair_precedes(b, neighbors[b], a, neighbors[a]) ? b : a;
}

static void enter(const job *j, uint32_t cluster, bool competes) {
    size_t place = j->n + cluster;
    j->bracket[place] = competes ? cluster : GLC_NO_ROW;
    while ((place /= 2) > 0)
        j->bracket[place] =
            winner(j->means.neighbors, j->bracket[2 * place], j->bracket[2 * place + 1]);
}

/* The queries are out of the tournament, and enter it with their answers. */
static glc_status search(job *j, size_t count) {
    glc_means *m = &j->means;
    if (!j->partitions) GLC_TRY(glc_means_search(m, j->queries, count));
    for (size_t i = 0; i < count; i++) {
        const uint32_t cluster = j->queries[i];
        if (j->partitions) {
            m->neighbors[cluster] = glc_cells_nearest(&j->cells, cluster);
            m->searched[cluster] = m->merges->count;
        }
        enter(j, cluster, true);
    }
    return GLC_OK;
}

static uint32_t merge(job *j, uint32_t a, uint32_t b) {
    enter(j, a, false);
    enter(j, b, false);
    if (!j->partitions) return glc_means_merge(&j->means, a, b);
    glc_cells_remove(&j->cells, a);
    glc_cells_remove(&j->cells, b);
    const uint32_t merged = glc_means_merge(&j->means, a, b);
    glc_cells_add(&j->cells, merged);
    return merged;
}

/* The first delta is the least distance from a few clusters to their neighbors. */
static glc_status partition(job *j, size_t alive) {
    uint32_t samples[SAMPLES];
    const size_t count = glc_min(SAMPLES, alive);
    for (size_t i = 0; i < count; i++) samples[i] = j->queries[i * alive / count];
    GLC_TRY(glc_means_search(&j->means, samples, count));
    float delta2 = INFINITY;
    for (size_t i = 0; i < count; i++) delta2 = fminf(delta2, j->means.neighbors[samples[i]].key);
    return glc_cells_init(&j->cells, &j->means, delta2);
}

/* Merges the winner if it can. The result searches, and so do the next winners that lack a
 * neighbor. */
static glc_status step(job *j) {
    const glc_means *m = &j->means;
    const uint32_t first = j->bracket[1];
    size_t count = 0;
    if (glc_means_has_neighbor(m, first))
        j->queries[count++] = merge(j, first, m->neighbors[first].row);
    else if (j->partitions && m->neighbors[first].key >= j->cells.delta2)
        glc_cells_widen(&j->cells);
    for (uint32_t next = j->bracket[1];
         next != GLC_NO_ROW && !glc_means_has_neighbor(m, next) && count < SAMPLES;
         next = j->bracket[1]) {
        if (j->partitions && m->neighbors[next].key >= j->cells.delta2) break;
        enter(j, next, false);
        j->queries[count++] = next;
    }
    return search(j, count);
}

static glc_status run(job *j) {
    const glc_means *m = &j->means;
    j->bracket = glc_alloc(m->ctx, 2 * j->n, sizeof *j->bracket);
    j->queries = glc_alloc(m->ctx, j->n, sizeof *j->queries);
    if (!j->bracket || !j->queries) return GLC_ERR_MEMORY;
    for (size_t place = 0; place < 2 * j->n; place++) j->bracket[place] = GLC_NO_ROW;
    size_t alive = 0;
    for (uint32_t cluster = 0; cluster < j->n; cluster++)
        if (glc_means_alive(m, cluster)) j->queries[alive++] = cluster;
    if (alive < 2) return GLC_OK;
    if (j->partitions) GLC_TRY(partition(j, alive));
    GLC_TRY(search(j, alive));
    for (size_t steps = 0; m->merges->count < j->n - 1; steps++) {
        GLC_TRY(step(j));
        if (steps % REPORT_EVERY == 0)
            GLC_TRY(glc_report(m->ctx, "merging", m->merges->count, j->n - 1));
    }
    return GLC_OK;
}

glc_status glc_link_centroid(glc_points *points, glc_merges *merges) {
    const glc_rows *rows = points->rows;
    job j = {.partitions = rows->d <= GLC_CELLS_MOST_COLUMNS && glc_may_prune(points->ctx),
             .n = rows->n};
    glc_status status = glc_means_init(&j.means, points, false, merges);
    if (status == GLC_OK) status = run(&j);
    glc_cells_free(&j.cells);
    glc_means_free(&j.means);
    free(j.bracket);
    free(j.queries);
    return status;
}
