/* A *pass* walks the tree against itself, and sends the engine each pair of tiles once, unless
 * their boxes are too far apart or they are settled: wholly core, and in one cluster. In many
 * dimensions that becomes tiled brute force.
 *
 * For each *patch* of 8 x 8 rows the engine returns 64 bits, which mark the pairs within eps,
 * widened by the rounding. A patch is a fragment's color on raster, and an invocation's registers
 * on compute. The host measures in double each pair that would change a count or a cluster.
 *
 * The first pass counts neighbors, and links the rows that are known to be core by then. Other
 * pairs must wait for the final counts. They are usually few, since each has a row that still
 * lacked neighbors, and then one pass is all. If they outgrow their room, they are measured again:
 * in one pass to link, and in one to attach the border rows. */
#include "library/methods/dbscan/search.h"

#include "library/engines/distances.h"
#include "library/os/threads.h"

#include <stdlib.h>

enum {
    BATCH_PAIRS = 8192,
    WAITING_PER_ROW = 4, /* patches, and more for wide rows, which cost more to measure again */
    WIDE_COLUMNS = 16, /* above this, boxes seldom part, and small ones cost more than they save */
    WIDE_LEAF_TILES = 4
};

typedef void (*patch_step)(const glc_graph *graph, glc_patch *patch);

typedef struct search {
    glc_context *ctx;
    const glc_graph *graph;
    const glc_kd_tree *tree;
    const glc_radius_search_ops *ops;
    glc_radius_search *on_engine;
    patch_step step; /* of this pass */
    glc_tile_pair *pairs;
    size_t pair_count;
    glc_patch *patches, *waiting;
    size_t waiting_count, waiting_room;
    bool overflowed;
    bool *touched;    /* for each tile, by this batch */
    uint64_t covered; /* ordered pairs of tiles, for the progress */
} search;

typedef struct pass {
    const glc_graph *graph;
    patch_step step;
    glc_patch *patches;
} pass;

static void apply_to_patches(void *user, size_t first, size_t end) {
    const pass job = *(const pass *)user;
    for (size_t p = first; p < end; p++) job.step(job.graph, &job.patches[p]);
}

static void apply(const search *s, patch_step step, glc_patch *patches, size_t count) {
    glc_parallel_for(glc_threads_for(s->ctx, 64 * count), count, GLC_ANY_CHUNK, apply_to_patches,
                     &(pass){s->graph, step, patches});
}

/* Keeps the pairs of a lower place with a higher one that is no filler. */
static void trim(const glc_graph *graph, glc_patch *patch) {
    const size_t n = graph->space->tree.n;
    if (patch->a == patch->b) patch->bits &= 0x0080C0E0F0F8FCFEU;
    if (patch->a > patch->b || patch->b >= n)
        patch->bits = 0;
    else if (n - patch->b < GLC_PATCH_SIDE)
        patch->bits &= 0x0101010101010101U * ((1U << (n - patch->b)) - 1);
}

static void keep_waiting(search *s, size_t count) {
    for (size_t p = 0; p < count && !s->overflowed; p++) {
        if (!s->patches[p].bits) continue;
        s->overflowed = s->waiting_count == s->waiting_room;
        if (!s->overflowed) s->waiting[s->waiting_count++] = s->patches[p];
    }
}

static void review_tiles(const search *s) {
    for (size_t p = 0; p < s->pair_count; p++)
        s->touched[s->pairs[p].a] = s->touched[s->pairs[p].b] = true;
    for (size_t tile = 0; tile < s->tree->tiles; tile++) {
        if (s->touched[tile]) glc_graph_review(s->graph, tile);
        s->touched[tile] = false;
    }
}

static glc_status run_batch(search *s) {
    if (s->pair_count == 0) return GLC_OK;
    size_t found = 0;
    GLC_TRY(s->ops->find(s->on_engine, s->pairs, s->pair_count, s->patches, &found));
    apply(s, trim, s->patches, found);
    apply(s, s->step, s->patches, found);
    if (s->step == glc_graph_count) {
        apply(s, glc_graph_link, s->patches, found);
        keep_waiting(s, found);
    }
    review_tiles(s);
    s->pair_count = 0;
    return glc_report(s->ctx, "finding neighbors", s->covered, s->tree->tiles * s->tree->tiles);
}

static glc_status queue(search *s, size_t a, size_t b) {
    const glc_tile_pair pair = {(uint32_t)a, (uint32_t)b};
    if (glc_graph_is_settled(s->graph, pair)) return GLC_OK;
    s->pairs[s->pair_count++] = pair;
    return s->pair_count == s->on_engine->most_pairs ? run_batch(s) : GLC_OK;
}

/* Queues the pairs of tiles that are two or more apart. Node `a` is `b`, or lies before it.
 * NOLINTNEXTLINE(misc-no-recursion): twice as deep as the tree, which is balanced */
static glc_status walk(search *s, glc_kd_node a, glc_kd_node b) {
    const bool same = a.number == b.number;
    const bool apart = glc_kd_tree_gap(s->tree, a, b) > s->on_engine->limit;
    const size_t leaf_tiles = s->tree->rows.d > WIDE_COLUMNS ? WIDE_LEAF_TILES : 1;
    if (apart || glc_max(a.count, b.count) <= leaf_tiles) {
        s->covered += (same ? 1 : 2) * a.count * b.count;
        for (size_t i = a.first; !apart && i < a.first + a.count; i++)
            for (size_t j = glc_max(b.first, i + 2); j < b.first + b.count; j++)
                GLC_TRY(queue(s, i, j));
        return GLC_OK;
    }
    if (same) {
        GLC_TRY(walk(s, glc_kd_left(a), glc_kd_left(a)));
        GLC_TRY(walk(s, glc_kd_right(a), glc_kd_right(a)));
        return walk(s, glc_kd_left(a), glc_kd_right(a));
    }
    if (a.count > b.count) {
        GLC_TRY(walk(s, glc_kd_left(a), b));
        return walk(s, glc_kd_right(a), b);
    }
    GLC_TRY(walk(s, a, glc_kd_left(b)));
    return walk(s, a, glc_kd_right(b));
}

/* Each tile meets itself and the next one first. Where rows are dense, that settles the rest. */
static glc_status run_pass(search *s, patch_step step, uint32_t *passes) {
    s->step = step;
    s->covered = 0;
    ++*passes;
    for (size_t tile = 0; tile < s->tree->tiles; tile++) {
        GLC_TRY(queue(s, tile, tile));
        if (tile + 1 < s->tree->tiles) GLC_TRY(queue(s, tile, tile + 1));
    }
    GLC_TRY(run_batch(s));
    GLC_TRY(walk(s, glc_kd_tree_root(s->tree), glc_kd_tree_root(s->tree)));
    return run_batch(s);
}

static glc_status follow_up(search *s, patch_step step, uint32_t *passes) {
    if (s->overflowed) return run_pass(s, step, passes);
    apply(s, step, s->waiting, s->waiting_count);
    return GLC_OK;
}

static glc_status run(search *s, uint32_t *passes) {
    s->waiting_room = s->tree->n * (WAITING_PER_ROW + s->tree->rows.d / 2);
    s->waiting = glc_alloc(s->ctx, s->waiting_room, sizeof *s->waiting);
    s->pairs = glc_alloc(s->ctx, s->on_engine->most_pairs, sizeof *s->pairs);
    s->patches = glc_alloc(s->ctx, s->on_engine->most_pairs, GLC_PAIR_PATCHES * sizeof *s->patches);
    s->touched = glc_alloc(s->ctx, s->tree->tiles, sizeof *s->touched);
    if (!s->waiting || !s->pairs || !s->patches || !s->touched) return GLC_ERR_MEMORY;
    GLC_TRY(run_pass(s, glc_graph_count, passes));
    GLC_TRY(follow_up(s, glc_graph_link, passes));
    glc_graph_lead(s->graph);
    return follow_up(s, glc_graph_attach, passes);
}

glc_status glc_search_neighbors(const glc_engine_ops *engine, const glc_graph *graph,
                                uint32_t *passes, double *upload_seconds) {
    const glc_kd_tree *tree = &graph->space->tree;
    search s = {graph->space->data->ctx, graph, tree, .ops = engine->distances->radius_search};
    const glc_radius_search wanted = {engine, s.ctx, &tree->rows,
                                      glc_space_widen(graph->space, graph->space->limit),
                                      glc_min(BATCH_PAIRS, tree->tiles * tree->tiles)};
    const double begun = glc_now();
    glc_status status = s.ops->create(&wanted, &s.on_engine);
    *upload_seconds = glc_now() - begun;
    if (status == GLC_OK) status = run(&s, passes);
    s.ops->destroy(s.on_engine);
    free(s.pairs);
    free(s.patches);
    free(s.waiting);
    free(s.touched);
    return status;
}
