/* A row whose lead has expired (drift.h) is measured against as few centers as can be shown enough:
 *
 *     none        if no other center is within twice its distance from its own;
 *     neighbors   if only a few are (neighbors.h), as where two centers split one cloud;
 *     movers      if its lead outlasts the steps of all but a few centers, as when one jumps;
 *     all         otherwise.
 *
 * The filter wants a strip of rows and one list of centers, so each thread lets rows wait in a
 * queue for each list. Choosing among these, *triage*, costs one distance a row. */
#include "library/engines/cpu/pruning/sifter.h"

#include "library/core/distance/rule.h"

#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_ROWS = 512,
    TRIAGE_ROWS = 64, /* a bit for each */
    AHEAD = 32,       /* rows between fetching one and using it */
    LINE = 64,
};

typedef struct queue {
    size_t count;
    size_t row[GLC_STRIP_ROWS];
    float ceiling[GLC_STRIP_ROWS]; /* to the row's own center, after triage */
} queue;

struct glc_sifter {
    const glc_bounds *bounds;
    unsigned thread;
    glc_sifter_tally tally;
    /* Rows whose leads have run out. Those past `waiting` are old ones, harmless to prefetch. */
    size_t waiting, expired[BLOCK_ROWS + TRIAGE_ROWS + 2 * AHEAD];
    glc_strip strip;
    queue tier[GLC_MAX_TIERS + 1]; /* the one after the last tier is for all centers */
    queue neighbors[];             /* one for each center, if there are lists */
};

glc_sifter *glc_sifter_create(glc_context *ctx, const glc_bounds *bounds, unsigned thread) {
    const size_t head = sizeof(glc_sifter) + (bounds->neighbors ? bounds->k : 0) * sizeof(queue);
    glc_sifter *sifter = glc_alloc(ctx, 1, head + glc_strip_bytes(&bounds->filter));
    if (!sifter) return NULL;
    sifter->bounds = bounds;
    sifter->thread = thread;
    glc_strip_place(&bounds->filter, (unsigned char *)sifter + head, &sifter->strip);
    return sifter;
}

const glc_strip *glc_sifter_strip(const glc_sifter *sifter) {
    return &sifter->strip;
}

static size_t take_lowest(uint64_t *bits) {
    const size_t lowest = (size_t)glc_trailing_zeros(*bits);
    *bits &= *bits - 1;
    return lowest;
}

static queue *queue_for_all(glc_sifter *s) {
    return &s->tier[s->bounds->tiers];
}

/* True when the queue is full. */
static bool enqueue(queue *q, size_t row, float ceiling) {
    q->row[q->count] = row;
    q->ceiling[q->count] = ceiling;
    return ++q->count == GLC_STRIP_ROWS;
}

/* Empties the queue into the worker's strip, and returns its length. */
static size_t load_strip(glc_sifter *s, queue *q, const int32_t *list, size_t listed) {
    const glc_rows rows = *s->bounds->rows;
    const size_t count = q->count;
    for (size_t i = 0; i < count; i++) s->strip.x[i] = glc_row(&rows, q->row[i]);
    s->strip.count = count;
    s->strip.list = list;
    s->strip.listed = listed;
    s->tally.spared += count * (s->bounds->k - listed);
    q->count = 0;
    return count;
}

static void record(glc_sifter *s, const size_t *rows, size_t count, const glc_verdict *verdict) {
    const glc_bounds *b = s->bounds;
    uint64_t moved = 0;
    for (size_t i = 0; i < count; i++) {
        const int32_t label = verdict->label[i];
        const float lead = verdict->floor[i] - verdict->ceiling[i];
        b->expiry[rows[i]] = glc_expiry(b->drift.clock[label], lead);
        moved |= (uint64_t)(label != b->labels[rows[i]]) << i;
    }
    for (; moved; s->tally.moved++) {
        const size_t i = take_lowest(&moved);
        glc_cluster_sums_move(b->sums, s->thread, rows[i], b->labels[rows[i]], verdict->label[i]);
        b->labels[rows[i]] = verdict->label[i];
    }
}

static void meet_all(glc_sifter *s) {
    const glc_bounds *b = s->bounds;
    glc_verdict verdict;
    const size_t count = load_strip(s, queue_for_all(s), b->every_center, b->k);
    glc_filter_decide(&b->filter, &s->strip, &verdict);
    record(s, queue_for_all(s)->row, count, &verdict);
}

static void send_to_all(glc_sifter *s, size_t row) {
    if (enqueue(queue_for_all(s), row, 0)) meet_all(s);
}

/* How far from a row's center the others must be to be left out: twice the row's ceiling, and a
 * little more, so that the lead which this leaves lasts a few iterations. */
static float horizon(const glc_bounds *b, float ceiling) {
    const float wanted = 16 * b->drift.movers[0].step;
    return 2 * ceiling + (wanted < ceiling / 8 ? wanted : ceiling / 8) + b->stale;
}

static void meet_neighbors(glc_sifter *s, size_t center) {
    const glc_bounds *b = s->bounds;
    const glc_neighbors *neighbors = &b->neighbors[center];
    queue *q = &s->neighbors[center];
    float widest = 0;
    for (size_t i = 0; i < q->count; i++) widest = q->ceiling[i] > widest ? q->ceiling[i] : widest;
    size_t listed = GLC_PATCH_CENTERS;
    while (neighbors->floor[listed] <= horizon(b, widest)) listed += GLC_PATCH_CENTERS;
    const float unlisted = neighbors->floor[listed] - b->stale;

    glc_verdict verdict;
    const size_t count = load_strip(s, q, neighbors->center, glc_min(listed, b->k));
    glc_filter_decide(&b->filter, &s->strip, &verdict);
    for (size_t i = 0; i < count; i++) {
        const float floor = unlisted - q->ceiling[i];
        verdict.floor[i] = floor < verdict.floor[i] ? floor : verdict.floor[i];
    }
    record(s, q->row, count, &verdict);
}

/* The lead that a row had before the last move, less its own center's step. The factor covers the
 * rounding here and in taking off one more step. */
static float lead_left(const glc_bounds *b, size_t row) {
    const int32_t own = b->labels[row];
    return (b->expiry[row] - b->drift.before[own]) * (1 - 0x1p-21F) - b->drift.step[own];
}

/* The longest step among the centers that a tier leaves out. */
static float step_beyond(const glc_bounds *b, size_t tier) {
    return b->drift.movers[(size_t)GLC_PATCH_CENTERS << tier].step;
}

/* This can only confirm a label. A row that a mover may have taken meets all centers. */
static void meet_movers(glc_sifter *s, size_t tier) {
    const glc_bounds *b = s->bounds;
    queue *q = &s->tier[tier];
    const size_t count = load_strip(s, q, b->drift.order, (size_t)GLC_PATCH_CENTERS << tier);
    int32_t own[GLC_STRIP_ROWS] = {0};
    float floors[GLC_STRIP_ROWS];
    for (size_t i = 0; i < count; i++) own[i] = b->labels[q->row[i]];
    glc_filter_rivals(&b->filter, &s->strip, own, floors);
    for (size_t i = 0; i < count; i++) {
        const float over_listed = floors[i] - q->ceiling[i];
        const float over_rest = lead_left(b, q->row[i]) - step_beyond(b, tier);
        const float lead = over_listed < over_rest ? over_listed : over_rest;
        if (lead > 0)
            b->expiry[q->row[i]] = glc_expiry(b->drift.clock[own[i]], lead);
        else
            send_to_all(s, q->row[i]);
    }
}

/* The first tier that leaves the row most of its lead, or `tiers`. A lead that is small anyway is
 * better renewed, by meeting all centers, than patched up in every iteration. */
static size_t tier_for(const glc_bounds *b, size_t row, float ceiling) {
    const float lead = lead_left(b, row);
    const float allowance = lead > ceiling / 32 ? lead / 4 : 0;
    size_t tier = 0;
    for (size_t t = 0; t < b->tiers; t++) tier += step_beyond(b, t) >= allowance;
    return tier;
}

static inline void prefetch_row(const glc_rows *rows, size_t row) {
    const char *x = (const char *)glc_row(rows, row);
    const size_t last = glc_min(rows->d * sizeof(float), (size_t)8 * LINE) - 1;
    GLC_PREFETCH(x);
    for (size_t byte = LINE; byte < last; byte += LINE) GLC_PREFETCH(x + byte);
    GLC_PREFETCH(x + last);
}

/* Each step is a loop of its own, without branches on the data: those could not be predicted, and
 * would make every row wait for its distance and root. */
static void triage(glc_sifter *s, const size_t *row, size_t count) {
    const glc_bounds *b = s->bounds;
    const glc_rows rows = *b->rows;
    size_t own[TRIAGE_ROWS];
    float ceiling[TRIAGE_ROWS];
    float far[TRIAGE_ROWS];
    for (size_t i = 0; i < count; i++) {
        prefetch_row(&rows, row[i + AHEAD]);
        own[i] = (size_t)b->labels[row[i]];
        ceiling[i] = glc_dist2(glc_row(&rows, row[i]), b->filter.centers + own[i] * rows.d, rows.d);
    }
    for (size_t i = 0; i < count; i++) {
        ceiling[i] = glc_ceiling(ceiling[i], glc_margin(rows.d));
        far[i] = horizon(b, ceiling[i]);
    }
    uint64_t alone = 0;
    uint64_t crowded = 0;
    for (size_t i = 0; i < count; i++) {
        const float *floors = b->neighbors[own[i]].floor;
        alone |= (uint64_t)(floors[1] > far[i]) << i;
        crowded |= (uint64_t)(floors[b->most_neighbors] <= far[i]) << i;
    }
    uint64_t between = ~(alone | crowded) & UINT64_MAX >> (TRIAGE_ROWS - count);
    while (alone) {
        const size_t i = take_lowest(&alone);
        const float lead = b->neighbors[own[i]].floor[1] - b->stale - 2 * ceiling[i];
        b->expiry[row[i]] = glc_expiry(b->drift.clock[own[i]], lead);
        s->tally.spared += b->k;
    }
    while (between) {
        const size_t i = take_lowest(&between);
        if (enqueue(&s->neighbors[own[i]], row[i], ceiling[i])) meet_neighbors(s, own[i]);
    }
    while (crowded) {
        const size_t i = take_lowest(&crowded);
        const size_t tier = tier_for(b, row[i], ceiling[i]);
        if (!enqueue(&s->tier[tier], row[i], ceiling[i])) continue;
        if (tier < b->tiers)
            meet_movers(s, tier);
        else
            meet_all(s);
    }
}

static void skip_triage(glc_sifter *s, const size_t *row, size_t count) {
    const glc_rows rows = *s->bounds->rows;
    queue *all = queue_for_all(s);
    for (size_t i = 0; i < count;) {
        const size_t end = glc_min(count, i + GLC_STRIP_ROWS - all->count);
        size_t *out = all->row + all->count;
        all->count += end - i;
        for (; i < end; i++) {
            prefetch_row(&rows, row[i + AHEAD]);
            *out++ = row[i];
        }
        if (all->count == GLC_STRIP_ROWS) meet_all(s);
    }
}

/* Works off the expired rows, but for about `keep` that may still be on their way from memory. */
static void serve(glc_sifter *s, size_t keep) {
    size_t done = 0;
    while (s->waiting - done > keep) {
        const size_t count = glc_min(TRIAGE_ROWS, s->waiting - done);
        (s->bounds->with_triage ? triage : skip_triage)(s, s->expired + done, count);
        done += count;
    }
    s->tally.expired += done;
    s->waiting -= done;
    if (done) memmove(s->expired, s->expired + done, s->waiting * sizeof *s->expired);
}

/* Where few rows have expired, fetching them overlaps with scanning the next blocks. */
static void scan_block(glc_sifter *s, size_t first, size_t count) {
    const glc_bounds *b = s->bounds;
    const glc_rows rows = *b->rows;
    const int32_t *labels = b->labels + first;
    const float *clock = b->drift.clock;
    float clocks[BLOCK_ROWS];
    uint16_t offset[BLOCK_ROWS];
    glc_pace_rows(b->rows, count);
    GLC_UNROLL(8)
    for (size_t i = 0; i < count; i++) clocks[i] = clock[labels[i]];
    const size_t found = b->filter.kernels->list_less(b->expiry + first, clocks, count, offset);
    size_t *expired = s->expired + s->waiting;
    for (size_t i = 0; i < found; i++) expired[i] = first + offset[i];
    for (size_t i = 0; i < glc_min(found, AHEAD); i++) prefetch_row(&rows, expired[i]);
    s->waiting += found;
    serve(s, TRIAGE_ROWS + AHEAD);
}

void glc_sifter_take(glc_sifter *sifter, size_t first, size_t count) {
    for (size_t done = 0; done < count; done += BLOCK_ROWS)
        scan_block(sifter, first + done, glc_min(BLOCK_ROWS, count - done));
}

glc_sifter_tally glc_sifter_finish(glc_sifter *sifter) {
    const glc_bounds *b = sifter->bounds;
    serve(sifter, 0);
    for (size_t center = 0; b->with_triage && center < b->k; center++)
        if (sifter->neighbors[center].count) meet_neighbors(sifter, center);
    for (size_t tier = 0; tier < b->tiers; tier++)
        if (sifter->tier[tier].count) meet_movers(sifter, tier);
    if (queue_for_all(sifter)->count) meet_all(sifter);
    const glc_sifter_tally tally = sifter->tally;
    sifter->tally = (glc_sifter_tally){0};
    return tally;
}
