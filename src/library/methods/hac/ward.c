/* Ward linkage by reciprocal nearest neighbors (de Rham 1980, Murtagh 1983). A merged cluster is
 * never nearer to a third than the nearer of its parts was. So any two clusters that are each
 * other's neighbors may merge at once, many in a round, and other clusters' neighbors stay right.
 *
 * Those that lost their neighbor search again. If one hub is everyone's neighbor, that would be all
 * of them after every merge. So only the ends of chains of neighbors always search, and the rest
 * within an allowance that grows with the merges. */
#include "library/methods/hac/means.h"

#include <stdlib.h>

enum { LEAST_ALLOWANCE = 8, ALLOWANCE_PER_MERGE = 4 };

typedef struct rounds {
    glc_means means;
    uint32_t *alive, *queries;
    size_t alive_count;
    bool *wanted; /* as a neighbor */
} rounds;

static size_t list_queries(rounds *r, size_t allowance) {
    const glc_means *m = &r->means;
    size_t count = 0;
    for (size_t i = 0; i < r->alive_count; i++) {
        const uint32_t cluster = r->alive[i];
        if (!glc_means_alive(m, cluster)) continue;
        r->alive[count++] = cluster;
        if (glc_means_has_neighbor(m, cluster)) r->wanted[m->neighbors[cluster].row] = true;
    }
    r->alive_count = count;
    count = 0;
    for (size_t i = 0; i < r->alive_count; i++) {
        const uint32_t cluster = r->alive[i];
        const bool wanted = r->wanted[cluster];
        r->wanted[cluster] = false;
        if (glc_means_has_neighbor(m, cluster) || (!wanted && allowance == 0)) continue;
        allowance -= !wanted;
        r->queries[count++] = cluster;
    }
    return count;
}

/* By a tie or by rounding, a new cluster may beat an old neighbor after all. Unless it then takes
 * that one's place, a chain could close into a cycle. */
static void take_better_offers(const rounds *r, size_t count) {
    const glc_means *m = &r->means;
    for (size_t i = 0; i < count; i++) {
        const uint32_t chosen = m->neighbors[r->queries[i]].row;
        const glc_neighbor offer = {m->neighbors[r->queries[i]].key, r->queries[i]};
        if (!glc_means_has_neighbor(m, chosen) ||
            !glc_pair_precedes(chosen, offer, chosen, m->neighbors[chosen]))
            continue;
        m->neighbors[chosen] = offer;
        m->searched[chosen] = m->merges->count;
    }
}

static size_t merge_reciprocal_pairs(rounds *r) {
    glc_means *m = &r->means;
    const size_t before = m->merges->count;
    for (size_t i = 0; i < r->alive_count; i++) {
        const uint32_t a = r->alive[i];
        const uint32_t b = m->neighbors[a].row;
        if (glc_means_has_neighbor(m, a) && glc_means_has_neighbor(m, b) &&
            m->neighbors[b].row == a)
            (void)glc_means_merge(m, a, b);
    }
    return m->merges->count - before;
}

static glc_status run(rounds *r, size_t n) {
    glc_means *m = &r->means;
    r->alive = glc_alloc(m->ctx, n, sizeof *r->alive);
    r->queries = glc_alloc(m->ctx, n, sizeof *r->queries);
    r->wanted = glc_alloc(m->ctx, n, sizeof *r->wanted);
    if (!r->alive || !r->queries || !r->wanted) return GLC_ERR_MEMORY;
    for (uint32_t cluster = 0; cluster < n; cluster++) r->alive[cluster] = cluster;
    r->alive_count = n;
    size_t allowance = n;
    while (m->merges->count < n - 1) {
        const size_t count = list_queries(r, allowance);
        GLC_TRY(glc_means_search(m, r->queries, count));
        take_better_offers(r, count);
        allowance = LEAST_ALLOWANCE + ALLOWANCE_PER_MERGE * merge_reciprocal_pairs(r);
        GLC_TRY(glc_report(m->ctx, "merging", m->merges->count, n - 1));
    }
    return GLC_OK;
}

glc_status glc_link_ward(glc_points *points, glc_merges *merges) {
    rounds r = {.alive = NULL};
    glc_status status = glc_means_init(&r.means, points, true, merges);
    if (status == GLC_OK) status = run(&r, points->rows->n);
    glc_means_free(&r.means);
    free(r.alive);
    free(r.queries);
    free(r.wanted);
    return status;
}
