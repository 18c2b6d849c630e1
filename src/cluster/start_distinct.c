/* The starts that only need distinct rows: the first ones, or random ones. */
#include "cluster/draw.h"
#include "cluster/start.h"

#include <stdlib.h>

/* An open-addressed set of the centers chosen so far. */
typedef struct center_set {
    const glc_rows *rows;
    glc_start *start;
    uint32_t *slots; /* a center's index plus one, or zero */
    size_t mask;
} center_set;

static glc_status create_set(const glc_points *points, glc_start *start, center_set *set) {
    const size_t slots = (size_t)2 << glc_log2_up(start->wanted);
    *set = (center_set){points->rows, start, glc_alloc(points->ctx, slots, sizeof(uint32_t)),
                        slots - 1};
    start->count = 0;
    return set->slots ? GLC_OK : GLC_ERR_MEMORY;
}

static uint64_t hash_row(const float *x, size_t d) {
    uint64_t hash = 0;
    for (size_t j = 0; j < d; j++) {
        const float value = x[j] + 0.0F; /* -0 becomes 0 */
        uint32_t bits = 0;
        memcpy(&bits, &value, sizeof bits);
        hash += glc_mix((uint64_t)j << 32 | bits); /* no term waits for another */
    }
    return hash;
}

static bool same_row(const float *a, const float *b, size_t d) {
    for (size_t j = 0; j < d; j++)
        if (a[j] != b[j]) return false;
    return true;
}

/* Makes the row a center, unless it has no weight or equals one. */
static void offer(center_set *set, size_t row) {
    if (glc_weight(set->rows, row) == 0) return;
    const size_t d = set->rows->d;
    const float *x = glc_row(set->rows, row);
    size_t slot = hash_row(x, d) & set->mask;
    for (; set->slots[slot]; slot = (slot + 1) & set->mask)
        if (same_row(x, set->start->centers + (set->slots[slot] - 1) * d, d)) return;
    glc_start_add(set->start, x, d);
    set->slots[slot] = (uint32_t)set->start->count;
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
