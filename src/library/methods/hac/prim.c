/* Single linkage of some clusters in double, by Prim's spanning tree. Merges of equal height stay
 * in the order in which Prim's method takes them, as they do in SciPy.
 *
 * Measuring every pair takes quadratic time, and a region can hold nearly all rows, as it does when
 * many lie in one column. So for a large region a k-d tree first finds the spanning tree of its
 * rows, which holds that of its clusters, and Prim's method follows those edges alone. The
 * heights are the same, though on a grid another of the tied edges may be taken. */
#include "library/methods/hac/hac.h"
#include "library/methods/spatial/exact_tree.h"
#include "library/os/threads.h"

#include <stdlib.h>

typedef struct edge {
    uint32_t from, to;
    double length;
    bool taken;
} edge;

/* Single linkage keeps the first of tied edges, as SciPy does. Genie's clusters depend on the
 * choice, so it goes by the rows, as it does among floats. */
static bool is_shorter(const glc_relinking *r, const edge *x, const edge *y) {
    if (x->length != y->length || r->linkage != GLC_LINKAGE_GENIE) return x->length < y->length;
    return glc_merge_precedes(&(glc_merge){.a = x->from, .b = x->to},
                              &(glc_merge){.a = y->from, .b = y->to});
}

static void shorten(const glc_relinking *r, glc_leaves from, glc_leaves to, edge *best) {
    for (size_t a = 0; a < glc_distinct_leaves(from); a++)
        for (size_t b = 0; b < glc_distinct_leaves(to); b++) {
            const edge pair = {from.rows[a], to.rows[b],
                               glc_between_rows(r, from.rows[a], to.rows[b]), false};
            if (is_shorter(r, &pair, best)) *best = pair;
        }
}

static unsigned threads_for_step(const glc_relinking *r, size_t cluster) {
    return glc_threads_for(r->data->ctx, 4 * glc_distinct_leaves(r->clusters[cluster]) * r->count *
                                             r->data->rows.d);
}

typedef struct frontier {
    const glc_relinking *region;
    size_t last; /* the cluster that the tree took last */
    edge *edges;
} frontier;

static void shorten_edges(void *user, size_t first, size_t end) {
    const frontier *f = user;
    const glc_relinking *r = f->region;
    for (size_t c = first; c < end; c++)
        if (!f->edges[c].taken) shorten(r, r->clusters[f->last], r->clusters[c], &f->edges[c]);
}

static glc_status take(const glc_relinking *r, edge *shortest, glc_merges *merges) {
    shortest->taken = true;
    glc_merges_add(merges, shortest->from, shortest->to, shortest->length);
    return glc_report(r->data->ctx, "checking merges", merges->count, r->data->rows.n - 1);
}

/* Of two clusters, the one that the tree would take first. */
static uint32_t sooner(const glc_relinking *r, const edge *edges, uint32_t a, uint32_t b) {
    if (edges[a].taken || edges[b].taken) return edges[a].taken ? b : a;
    if (is_shorter(r, &edges[a], &edges[b])) return a;
    return is_shorter(r, &edges[b], &edges[a]) || b < a ? b : a;
}

static glc_status span_all_pairs(const glc_relinking *r, edge *edges, glc_merges *merges) {
    for (uint32_t last = 0, step = 1; step < r->count; step++) {
        glc_parallel_for(threads_for_step(r, last), r->count, GLC_ANY_CHUNK, shorten_edges,
                         &(frontier){r, last, edges});
        for (uint32_t c = 1; c < r->count; c++) last = sooner(r, edges, last, c);
        GLC_TRY(take(r, &edges[last], merges));
    }
    return GLC_OK;
}

typedef struct member {
    uint32_t row, cluster;
} member;

/* The region's distinct rows, and their spanning tree. Edge i has the ends 2 i and 2 i + 1. */
typedef struct graph {
    const glc_relinking *region;
    size_t n;
    member *members; /* by row, so that edges tie as they do among all rows */
    glc_exact_edge *edges;
    uint32_t *first_ends, *next_ends; /* each cluster's ends, as a linked list */
    uint32_t *winners; /* a tournament of the clusters: i is the sooner of 2 i and 2 i + 1 */
} graph;

static int by_row(const void *left, const void *right) {
    const member *a = left;
    const member *b = right;
    return (a->row > b->row) - (a->row < b->row);
}

/* An angle grows with the Euclidean distance of the unit vectors. */
static void copy_row(const glc_data *data, uint32_t row, double *copy) {
    double squares = 0;
    for (size_t j = 0; j < data->rows.d; j++) {
        copy[j] = glc_exact_value(data, row, j);
        squares += copy[j] * copy[j];
    }
    if (!glc_metric_is_angular(data->rows.metric)) return;
    for (size_t j = 0; j < data->rows.d; j++) copy[j] /= sqrt(squares);
}

static glc_status find_edges(const graph *g) {
    const glc_relinking *r = g->region;
    glc_rows rows = {.n = g->n, .d = r->data->rows.d, .metric = r->data->rows.metric};
    if (glc_metric_is_angular(rows.metric)) rows.metric = GLC_METRIC_EUCLIDEAN;
    double *values = glc_alloc(r->data->ctx, g->n, rows.d * sizeof *values);
    if (!values) return GLC_ERR_MEMORY;
    member *next = g->members;
    for (uint32_t c = 0; c < r->count; c++)
        for (size_t i = 0; i < glc_distinct_leaves(r->clusters[c]); i++)
            *next++ = (member){r->clusters[c].rows[i], c};
    qsort(g->members, g->n, sizeof *g->members, by_row);
    for (size_t i = 0; i < g->n; i++) copy_row(r->data, g->members[i].row, values + i * rows.d);
    const glc_status status =
        glc_exact_tree(r->data->ctx, &(glc_doubles){.values = values}, &rows, 0, g->edges);
    free(values);
    return status;
}

static member member_at(const graph *g, uint32_t end) {
    return g->members[end % 2 ? g->edges[end / 2].high : g->edges[end / 2].low];
}

static void replay(const graph *g, const edge *edges, uint32_t cluster) {
    for (size_t i = (g->region->count + cluster) / 2; i > 0; i /= 2)
        g->winners[i] = sooner(g->region, edges, g->winners[2 * i], g->winners[2 * i + 1]);
}

static glc_status follow_edges(const graph *g, edge *edges, glc_merges *merges) {
    const glc_relinking *r = g->region;
    for (uint32_t c = 0; c < r->count; c++) {
        g->first_ends[c] = GLC_NO_ROW;
        g->winners[r->count + c] = c;
    }
    for (uint32_t end = 0; end < 2 * (g->n - 1); end++) {
        uint32_t *first = &g->first_ends[member_at(g, end).cluster];
        g->next_ends[end] = *first;
        *first = end;
    }
    for (uint32_t last = 0, step = 1; step < r->count; step++) {
        replay(g, edges, last);
        for (uint32_t end = g->first_ends[last]; end != GLC_NO_ROW; end = g->next_ends[end]) {
            const member from = member_at(g, end);
            const member to = member_at(g, end ^ 1);
            if (edges[to.cluster].taken) continue;
            shorten(r, (glc_leaves){&from.row, 1, true}, (glc_leaves){&to.row, 1, true},
                    &edges[to.cluster]);
            replay(g, edges, to.cluster);
        }
        last = g->winners[1];
        GLC_TRY(take(r, &edges[last], merges));
    }
    return GLC_OK;
}

static glc_status span_by_tree(const glc_relinking *r, size_t n, edge *edges, glc_merges *merges) {
    glc_context *ctx = r->data->ctx;
    const graph g = {r,
                     n,
                     .members = glc_alloc(ctx, n, sizeof *g.members),
                     .edges = glc_alloc(ctx, n, sizeof *g.edges),
                     .first_ends = glc_alloc(ctx, r->count, sizeof *g.first_ends),
                     .next_ends = glc_alloc(ctx, 2 * n, sizeof *g.next_ends),
                     .winners = glc_alloc(ctx, 2 * r->count, sizeof *g.winners)};
    glc_status status = g.members && g.edges && g.first_ends && g.next_ends && g.winners
                            ? find_edges(&g)
                            : GLC_ERR_MEMORY;
    if (status == GLC_OK) status = follow_edges(&g, edges, merges);
    free(g.members);
    free(g.edges);
    free(g.first_ends);
    free(g.next_ends);
    free(g.winners);
    return status;
}

/* The k-d tree's cost for a row about doubles with each column. A small tree of refine.c never has
 * enough pairs, so its ties fall exactly as SciPy's do. */
static bool tree_pays(const glc_relinking *r, uint64_t pairs, uint64_t rows) {
    const size_t d = r->data->rows.d;
    return !r->precomputed && d <= GLC_EXACT_TREE_COLUMNS &&
           pairs > rows * glc_max(2048, (size_t)8 << d);
}

glc_status glc_relink_by_prim(const glc_relinking *region, glc_merges *merges) {
    edge *edges = glc_alloc(region->data->ctx, region->count, sizeof *edges);
    if (!edges) return GLC_ERR_MEMORY;
    uint64_t rows = 0;
    uint64_t pairs = 0;
    for (size_t c = 0; c < region->count; c++) {
        edges[c] = (edge){.length = INFINITY, .taken = c == 0};
        pairs += rows * glc_distinct_leaves(region->clusters[c]);
        rows += glc_distinct_leaves(region->clusters[c]);
    }
    const glc_status status = tree_pays(region, pairs, rows)
                                  ? span_by_tree(region, (size_t)rows, edges, merges)
                                  : span_all_pairs(region, edges, merges);
    free(edges);
    return status;
}
