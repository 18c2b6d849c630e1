/* The starts that only need distinct rows: the first ones, or random ones. */
#include "library/methods/draw.h"
#include "library/methods/start/start.h"

#include <stdlib.h>

typedef struct slot {
    uint32_t center; /* its index plus one, or zero */
    uint32_t nonzeros;
} slot;

/* An open-addressed set of the centers chosen so far. */
typedef struct center_set {
    const glc_points *points;
    glc_start *start;
    slot *slots;
    size_t mask;
    float *arrivals; /* room for rows from other ranks; NULL with one rank */
} center_set;

static glc_status create_set(const glc_points *points, glc_start *start, center_set *set) {
    const size_t slots = (size_t)2 << glc_log2_up(start->wanted);
    *set =
        (center_set){points, start, glc_alloc(points->ctx, slots, sizeof(slot)), slots - 1, NULL};
    start->count = 0;
    if (!set->slots) return GLC_ERR_MEMORY;
    if (!glc_has_ranks(points->ctx)) return GLC_OK;
    set->arrivals = glc_alloc(points->ctx, start->wanted * points->rows->d, sizeof(float));
    return set->arrivals ? GLC_OK : GLC_ERR_MEMORY;
}

static void free_set(center_set *set) {
    free(set->slots);
    free(set->arrivals);
}

/* Zeros of either sign are passed over, as a sparse row may or may not hold them. */
static uint64_t hash_row(const glc_entries *x, uint32_t *nonzeros) {
    uint64_t hash = 0;
    for (size_t e = 0; e < x->count; e++) {
        if (x->values[e] == 0) continue;
        uint32_t bits = 0;
        memcpy(&bits, &x->values[e], sizeof bits);
        hash += glc_mix((uint64_t)glc_entry_column(x, e) << 32 | bits); /* no term waits */
        ++*nonzeros;
    }
    return hash;
}

static bool agrees(const glc_entries *x, const float *center) {
    for (size_t e = 0; e < x->count; e++)
        if (x->values[e] != center[glc_entry_column(x, e)]) return false;
    return true;
}

/* Makes the row a center, unless it has no weight or equals one. */
static void offer(center_set *set, const glc_rows *rows, size_t row) {
    if (glc_weight(rows, row) == 0) return;
    const glc_entries x = glc_row_entries(rows, row);
    uint32_t nonzeros = 0;
    size_t at = hash_row(&x, &nonzeros) & set->mask;
    for (; set->slots[at].center; at = (at + 1) & set->mask)
        if (set->slots[at].nonzeros == nonzeros &&
            agrees(&x, set->start->centers + (set->slots[at].center - 1) * rows->d))
            return;
    glc_start_add_row(set->start, rows, row);
    set->slots[at] = (slot){(uint32_t)set->start->count, nonzeros};
}

static void offer_arrivals(center_set *set, size_t count) {
    const size_t d = set->points->rows->d;
    const glc_rows arrivals = {.x = set->arrivals, .n = count, .d = d, .stride = d};
    for (size_t i = 0; i < count; i++) offer(set, &arrivals, i);
}

static size_t lacking(const center_set *set) {
    return set->start->wanted - set->start->count;
}

/* The other ranks take the centers that `owner` has added since there were `before`. */
static glc_status pass_on(center_set *set, uint32_t owner, size_t before) {
    glc_context *ctx = set->points->ctx;
    const size_t d = set->points->rows->d;
    uint64_t count = set->start->count - before;
    GLC_TRY(glc_group_broadcast(ctx, &count, sizeof count, owner));
    const bool own = glc_rank(ctx) == owner;
    GLC_TRY(glc_group_broadcast(ctx, own ? set->start->centers + before * d : set->arrivals,
                                count * d * sizeof(float), owner));
    if (!own) offer_arrivals(set, count);
    return GLC_OK;
}

/* Offers rows `from` to `to - 1` of the whole, until there are enough. The ranks take turns. */
static glc_status offer_in_order(center_set *set, size_t from, size_t to) {
    const glc_points *points = set->points;
    const glc_split own = glc_points_split(points);
    const size_t end = glc_min(to, own.first + own.count);
    for (uint32_t turn = 0; turn < glc_rank_count(points->ctx) && lacking(set); turn++) {
        const size_t before = set->start->count;
        if (turn == glc_rank(points->ctx))
            for (size_t i = glc_max(from, own.first); i < end && lacking(set); i++)
                offer(set, points->rows, i - own.first);
        GLC_TRY(pass_on(set, turn, before));
    }
    return GLC_OK;
}

/* Over ranks, they travel together. */
static glc_status offer_draws(center_set *set, const glc_sampler *sampler, glc_random *random,
                              size_t count) {
    const glc_rows *rows = set->points->rows;
    for (size_t i = 0; i < count; i++)
        if (set->arrivals)
            glc_copy_drawn_row(rows, glc_sampler_draw(sampler, random),
                               set->arrivals + i * rows->d);
        else
            offer(set, rows, glc_sampler_draw(sampler, random));
    if (!set->arrivals) return GLC_OK;
    GLC_TRY(glc_group_merge(set->points->ctx, set->arrivals, count * rows->d * sizeof(float)));
    offer_arrivals(set, count);
    return GLC_OK;
}

static glc_status offer_at_random(center_set *set, glc_sampler *sampler, glc_random *random) {
    GLC_TRY(glc_sampler_init(set->points->ctx, set->points->rows, sampler));
    for (size_t draws = 64 + 16 * set->start->wanted; draws > 0 && lacking(set);) {
        const size_t count = glc_min(draws, lacking(set));
        GLC_TRY(offer_draws(set, sampler, random, count));
        draws -= count;
    }
    /* So many repeats mean that new rows are rare or gone, and only a scan can tell which. */
    const size_t first = glc_random_below(random, sampler->split.total);
    GLC_TRY(offer_in_order(set, first, SIZE_MAX));
    return offer_in_order(set, 0, first);
}

glc_status glc_start_first(const glc_points *points, glc_start *start) {
    center_set set;
    glc_status status = create_set(points, start, &set);
    if (status == GLC_OK) status = offer_in_order(&set, 0, SIZE_MAX);
    free_set(&set);
    return status;
}

glc_status glc_start_random(const glc_points *points, glc_random *random, glc_start *start) {
    center_set set;
    glc_sampler sampler = {0};
    glc_status status = create_set(points, start, &set);
    if (status == GLC_OK) status = offer_at_random(&set, &sampler, random);
    free(sampler.segment_weights);
    free_set(&set);
    return status;
}
