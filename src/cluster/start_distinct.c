/* The starts that only need distinct rows: the first ones, or random ones. */
#include "cluster/draw.h"
#include "cluster/start.h"

#include <stdlib.h>

typedef struct slot {
    uint32_t center; /* its index plus one, or zero */
    uint32_t nonzeros;
} slot;

/* An open-addressed set of the centers chosen so far. */
typedef struct center_set {
    const glc_rows *rows;
    glc_start *start;
    slot *slots;
    size_t mask;
} center_set;

static glc_status create_set(const glc_points *points, glc_start *start, center_set *set) {
    const size_t slots = (size_t)2 << glc_log2_up(start->wanted);
    *set =
        (center_set){points->rows, start, glc_alloc(points->ctx, slots, sizeof(slot)), slots - 1};
    start->count = 0;
    return set->slots ? GLC_OK : GLC_ERR_MEMORY;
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
static void offer(center_set *set, size_t row) {
    if (glc_weight(set->rows, row) == 0) return;
    const glc_entries x = glc_row_entries(set->rows, row);
    uint32_t nonzeros = 0;
    size_t at = hash_row(&x, &nonzeros) & set->mask;
    for (; set->slots[at].center; at = (at + 1) & set->mask)
        if (set->slots[at].nonzeros == nonzeros &&
            agrees(&x, set->start->centers + (set->slots[at].center - 1) * set->rows->d))
            return;
    glc_start_add_row(set->start, set->rows, row);
    set->slots[at] = (slot){(uint32_t)set->start->count, nonzeros};
}

/* Offers every row once, from `first` on and round to it again, until there are enough. */
static void offer_in_order(center_set *set, size_t first) {
    const size_t n = set->rows->n;
    for (size_t i = 0; i < n && set->start->count < set->start->wanted; i++)
        offer(set, (first + i) % n);
}

glc_status glc_start_first(const glc_points *points, glc_start *start) {
    center_set set;
    GLC_TRY(create_set(points, start, &set));
    offer_in_order(&set, 0);
    free(set.slots);
    return GLC_OK;
}

glc_status glc_start_random(const glc_points *points, glc_random *random, glc_start *start) {
    center_set set;
    GLC_TRY(create_set(points, start, &set));
    glc_urn urn;
    const glc_status status = glc_urn_fill(points->ctx, points->rows, &urn);
    if (status == GLC_OK) {
        for (size_t draws = 64 + 16 * start->wanted; draws > 0 && start->count < start->wanted;
             draws--)
            offer(&set, glc_urn_draw(&urn, random));
        /* So many repeats mean that new rows are rare or gone, and only a scan can tell which. */
        offer_in_order(&set, glc_random_below(random, points->rows->n));
    }
    free(urn.segment_weights);
    free(set.slots);
    return status;
}
