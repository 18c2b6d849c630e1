/* A row whose margin is used up (drift.h) first has its upper bound *tightened*, by measuring it
 * against its own center. Then it is measured against as few others as can be shown enough:
 *
 *     none        if no other center is within twice its distance from its own (Elkan, 2003);
 *     neighbors   if only some are (neighbors.h), as where the rows fill few dimensions;
 *     groups      if it is *crowded* by more, and has group bounds (groups.h);
 *     all         otherwise.
 *
 * The filter wants a strip of rows and one list of centers, so each thread's *worker* lets rows
 * wait in a queue for each list. */
#include "library/engines/cpu/pruning/bounds.h"

#include "library/core/distance/rule.h"

#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_ROWS = 512,
    BATCH_ROWS = 64, /* a bit for each */
    AHEAD = 32,      /* rows between fetching one and using it */
    LINE = 64,
    REST_BATCHES = 60,
};

typedef struct queue {
    size_t count;
    size_t row[GLC_STRIP_ROWS];
    float upper[GLC_STRIP_ROWS]; /* to the row's own center, once tightened */
} queue;

struct glc_worker {
    const glc_bounds *bounds;
    unsigned thread;
    glc_bounds_counts counts;
    /* Rows whose bounds have failed. Those past `waiting` are old ones, harmless to prefetch. */
    size_t waiting, failed[BLOCK_ROWS + BATCH_ROWS + 2 * AHEAD];
    size_t crowd, crowded[GLC_BATCH_ROWS + AHEAD]; /* rows for the group bounds, likewise */
    unsigned rest;                                 /* batches that go there untightened */
    glc_strip strip;
    queue all;
    queue neighbors[]; /* for each center, if there are lists: for few, and for more */
};

glc_worker *glc_worker_create(glc_context *ctx, const glc_bounds *bounds, unsigned thread) {
    const size_t head =
        sizeof(glc_worker) + (bounds->neighbors ? 2 * bounds->k : 0) * sizeof(queue);
    glc_worker *worker = glc_alloc(ctx, 1, head + glc_strip_bytes(&bounds->filter));
    if (!worker) return NULL;
    worker->bounds = bounds;
    worker->thread = thread;
    glc_strip_place(&bounds->filter, (unsigned char *)worker + head, &worker->strip);
    return worker;
}

const glc_strip *glc_worker_strip(const glc_worker *worker) {
    return &worker->strip;
}

static size_t take_lowest(uint64_t *bits) {
    const size_t lowest = (size_t)glc_trailing_zeros(*bits);
    *bits &= *bits - 1;
    return lowest;
}

/* True when the queue is full. */
static bool enqueue(queue *q, size_t row, float upper) {
    q->row[q->count] = row;
    q->upper[q->count] = upper;
    return ++q->count == GLC_STRIP_ROWS;
}

static inline void prefetch_row(const glc_rows *rows, size_t row) {
    const char *x = (const char *)glc_row(rows, row);
    const size_t last = glc_min(rows->d * sizeof(float), (size_t)8 * LINE) - 1;
    GLC_PREFETCH(x);
    for (size_t byte = LINE; byte < last; byte += LINE) GLC_PREFETCH(x + byte);
    GLC_PREFETCH(x + last);
}

/* Empties the queue into the worker's strip, and returns its length. */
static size_t load_strip(glc_worker *s, queue *q, const int32_t *list, size_t listed) {
    const glc_rows rows = *s->bounds->rows;
    const size_t count = q->count;
    for (size_t i = 0; i < count; i++) s->strip.x[i] = glc_row(&rows, q->row[i]);
    s->strip.count = count;
    s->strip.list = list;
    s->strip.listed = listed;
    s->counts.spared += count * (s->bounds->k - listed);
    q->count = 0;
    return count;
}

static void record(glc_worker *s, const size_t *rows, size_t count, const int32_t *labels,
                   const float *upper, const float *lower) {
    const glc_bounds *b = s->bounds;
    uint64_t moved = 0;
    for (size_t i = 0; i < count; i++) {
        b->limit[rows[i]] = glc_drift_limit(b->drift.total[labels[i]], lower[i] - upper[i]);
        moved |= (uint64_t)(labels[i] != b->labels[rows[i]]) << i;
    }
    for (; moved; s->counts.moved++) {
        const size_t i = take_lowest(&moved);
        glc_cluster_sums_move(b->sums, s->thread, rows[i], b->labels[rows[i]], labels[i]);
        b->labels[rows[i]] = labels[i];
    }
}

/* A row that the filter moves loses its group bounds, for they leave out its old center. */
static void record_winners(glc_worker *s, const size_t *rows, size_t count,
                           const glc_winners *winners) {
    const glc_bounds *b = s->bounds;
    for (size_t i = 0; b->groups && i < count; i++)
        if (winners->label[i] != b->labels[rows[i]]) glc_group_bounds_forget(b->groups, rows[i]);
    record(s, rows, count, winners->label, winners->upper, winners->lower);
}

static void scan_all(glc_worker *s) {
    const glc_bounds *b = s->bounds;
    glc_winners winners;
    const size_t count = load_strip(s, &s->all, b->every_center, b->k);
    glc_filter_decide(&b->filter, &s->strip, &winners);
    record_winners(s, s->all.row, count, &winners);
}

static void send_to_all(glc_worker *s, const size_t *row, size_t count) {
    const glc_rows rows = *s->bounds->rows;
    queue *all = &s->all;
    for (size_t i = 0; i < count;) {
        const size_t end = glc_min(count, i + GLC_STRIP_ROWS - all->count);
        size_t *out = all->row + all->count;
        all->count += end - i;
        for (; i < end; i++) {
            prefetch_row(&rows, row[i + AHEAD]);
            *out++ = row[i];
        }
        if (all->count == GLC_STRIP_ROWS) scan_all(s);
    }
}

static void check_groups(glc_worker *s) {
    const glc_bounds *b = s->bounds;
    glc_batch batch;
    batch.row = s->crowded;
    batch.count = s->crowd;
    s->crowd = 0;
    if (!glc_group_bounds_decide(b->groups, s->thread, b->labels, &batch)) {
        s->rest = 0;
        send_to_all(s, batch.row, batch.count);
        return;
    }
    for (size_t i = 0; i < batch.count; i += BATCH_ROWS)
        record(s, batch.row + i, glc_min(BATCH_ROWS, batch.count - i), batch.label + i,
               batch.upper + i, batch.lower + i);
}

static inline void send_crowded(glc_worker *s, size_t row) {
    const glc_bounds *b = s->bounds;
    if (b->groups) {
        s->crowded[s->crowd++] = row;
        if (s->crowd == b->group_batch) check_groups(s);
    } else if (enqueue(&s->all, row, 0)) {
        scan_all(s);
    }
}

/* How far from a row's center the others must be to be left out: twice the row's upper bound, and a
 * little more, so that the margin which this leaves lasts a few iterations. */
static float search_radius(const glc_bounds *b, float upper) {
    const float wanted = 16 * b->drift.longest;
    return 2 * upper + (wanted < upper / 8 ? wanted : upper / 8) + b->stale;
}

static void scan_neighbors(glc_worker *s, size_t index) {
    const glc_bounds *b = s->bounds;
    const glc_center_neighbors *neighbors = &b->neighbors[index / 2];
    queue *q = &s->neighbors[index];
    for (size_t i = 0; i < q->count; i++) prefetch_row(b->rows, q->row[i]); /* they waited long */
    float widest = 0;
    for (size_t i = 0; i < q->count; i++) widest = q->upper[i] > widest ? q->upper[i] : widest;
    size_t listed = GLC_PATCH_CENTERS;
    while (neighbors->lower[listed] <= search_radius(b, widest)) listed += GLC_PATCH_CENTERS;
    const float unlisted = neighbors->lower[listed] - b->stale;

    glc_winners winners;
    const size_t count = load_strip(s, q, neighbors->center, glc_min(listed, b->k));
    glc_filter_decide(&b->filter, &s->strip, &winners);
    for (size_t i = 0; i < count; i++) {
        const float lower = unlisted - q->upper[i];
        winners.lower[i] = lower < winners.lower[i] ? lower : winners.lower[i];
    }
    record_winners(s, q->row, count, &winners);
}

/* Each step is a loop of its own, without branches on the data: those could not be predicted, and
 * would make every row wait for its distance and root. */
static void tighten(glc_worker *s, const size_t *row, size_t count) {
    const glc_bounds *b = s->bounds;
    const glc_rows rows = *b->rows;
    size_t own[BATCH_ROWS];
    float upper[BATCH_ROWS];
    float far[BATCH_ROWS];
    for (size_t i = 0; i < count; i++) {
        prefetch_row(&rows, row[i + AHEAD]);
        own[i] = (size_t)b->labels[row[i]];
        const float *x = glc_row(&rows, row[i]);
        const float *center = b->filter.centers + own[i] * rows.d;
        upper[i] = rows.d < 32 ? glc_dist2(x, center, rows.d)
                               : b->filter.kernels->estimate(x, center, rows.d);
    }
    for (size_t i = 0; i < count; i++) {
        upper[i] = glc_upper_bound(upper[i], glc_rounding_slack(rows.d));
        far[i] = search_radius(b, upper[i]);
    }
    uint64_t alone = 0;
    uint64_t crowded = 0;
    for (size_t i = 0; i < count; i++) {
        const float *lowers = b->neighbors[own[i]].lower;
        alone |= (uint64_t)(lowers[1] > far[i]) << i;
        crowded |= (uint64_t)(lowers[b->most_neighbors] <= far[i]) << i;
    }
    uint64_t between = ~(alone | crowded) & UINT64_MAX >> (BATCH_ROWS - count);
    while (alone) {
        const size_t i = take_lowest(&alone);
        const float margin = b->neighbors[own[i]].lower[1] - b->stale - 2 * upper[i];
        b->limit[row[i]] = glc_drift_limit(b->drift.total[own[i]], margin);
        s->counts.spared += b->k;
    }
    while (between) {
        const size_t i = take_lowest(&between);
        const size_t index = 2 * own[i] + (b->neighbors[own[i]].lower[b->few_neighbors] <= far[i]);
        if (enqueue(&s->neighbors[index], row[i], upper[i])) scan_neighbors(s, index);
    }
    /* Group bounds need no floats of a row, so where most are crowded, tightening rests. */
    for (size_t sent = 0; crowded; sent++) {
        if (b->groups && sent == BATCH_ROWS * 3 / 4) s->rest = REST_BATCHES;
        send_crowded(s, row[take_lowest(&crowded)]);
    }
}

static void serve_batch(glc_worker *s, const size_t *row, size_t count) {
    if (s->bounds->tightens && s->rest == 0) {
        tighten(s, row, count);
    } else if (s->bounds->groups) {
        s->rest -= s->rest > 0;
        for (size_t i = 0; i < count; i++) send_crowded(s, row[i]);
    } else {
        send_to_all(s, row, count);
    }
}

/* Works off the rows whose bounds failed, but for about `keep` that may still be on their way from
 * memory. */
static void serve(glc_worker *s, size_t keep) {
    size_t done = 0;
    while (s->waiting - done > keep) {
        const size_t count = glc_min(BATCH_ROWS, s->waiting - done);
        serve_batch(s, s->failed + done, count);
        done += count;
    }
    s->counts.failed += done;
    s->waiting -= done;
    if (done) memmove(s->failed, s->failed + done, s->waiting * sizeof *s->failed);
}

/* Where few bounds have failed, fetching their rows overlaps with scanning the next blocks. */
static void check_block(glc_worker *s, size_t first, size_t count) {
    const glc_bounds *b = s->bounds;
    const glc_rows rows = *b->rows;
    const int32_t *labels = b->labels + first;
    const float *total = b->drift.total;
    float totals[BLOCK_ROWS];
    uint16_t offset[BLOCK_ROWS];
    glc_pace_rows(b->rows, count);
    /* Fresh pages that were read before being written would fault twice. */
    if (b->first) memset(b->limit + first, 0, count * sizeof(float));
    if (b->first && b->groups) glc_group_bounds_admit(b->groups, first, count);
    GLC_UNROLL(8)
    for (size_t i = 0; i < count; i++) totals[i] = total[labels[i]];
    const size_t found = b->filter.kernels->list_less(b->limit + first, totals, count, offset);
    size_t *failed = s->failed + s->waiting;
    for (size_t i = 0; i < found; i++) failed[i] = first + offset[i];
    for (size_t i = 0; !b->groups && i < glc_min(found, AHEAD); i++) prefetch_row(&rows, failed[i]);
    s->waiting += found;
    serve(s, BATCH_ROWS + AHEAD);
}

void glc_worker_check_bounds(glc_worker *worker, size_t first, size_t count) {
    for (size_t done = 0; done < count; done += BLOCK_ROWS)
        check_block(worker, first + done, glc_min(BLOCK_ROWS, count - done));
}

glc_bounds_counts glc_worker_finish(glc_worker *worker) {
    const glc_bounds *b = worker->bounds;
    serve(worker, 0);
    for (size_t index = 0; b->tightens && index < 2 * b->k; index++) {
        queue *q = &worker->neighbors[index];
        /* A strip costs the same however few its rows. */
        if (index % 2 && q->count < GLC_STRIP_ROWS / 4)
            while (q->count) send_crowded(worker, q->row[--q->count]);
        if (q->count) scan_neighbors(worker, index);
    }
    if (worker->crowd) check_groups(worker);
    worker->rest = 0;
    if (worker->all.count) scan_all(worker);
    const glc_bounds_counts counts = worker->counts;
    worker->counts = (glc_bounds_counts){0};
    return counts;
}
