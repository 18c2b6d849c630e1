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
    ALL = 0, /* the queue for all centers */
    REST_BATCHES = 60,
};

typedef struct queue {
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
    uint8_t *lengths; /* of the queues; together, they stay in cache */
    queue queues[];   /* for all centers; then, if there are lists, two for each center */
};

glc_worker *glc_worker_create(glc_context *ctx, const glc_bounds *bounds, unsigned thread) {
    const size_t queues = 1 + (bounds->neighbors ? 2 * bounds->k : 0);
    const size_t head = sizeof(glc_worker) + queues * (sizeof(queue) + 1);
    glc_worker *worker = glc_alloc(ctx, 1, head + glc_strip_bytes(&bounds->filter));
    if (!worker) return NULL;
    worker->bounds = bounds;
    worker->thread = thread;
    worker->lengths = (uint8_t *)(worker->queues + queues);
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
static bool enqueue(glc_worker *s, size_t index, size_t row, float upper) {
    const size_t at = s->lengths[index]++;
    s->queues[index].row[at] = row;
    s->queues[index].upper[at] = upper;
    return at + 1 == GLC_STRIP_ROWS;
}

static inline void prefetch_row(const glc_rows *rows, size_t row) {
    const char *x = (const char *)glc_row(rows, row);
    const size_t last = glc_min(rows->d * sizeof(float), (size_t)8 * LINE) - 1;
    GLC_PREFETCH(x);
    for (size_t byte = LINE; byte < last; byte += LINE) GLC_PREFETCH(x + byte);
    GLC_PREFETCH(x + last);
}

/* Empties the queue into the worker's strip, and returns its length. */
static size_t load_strip(glc_worker *s, size_t index, const int32_t *list, size_t listed) {
    const glc_rows rows = *s->bounds->rows;
    const queue *q = &s->queues[index];
    const size_t count = s->lengths[index];
    for (size_t i = 0; i < count; i++) s->strip.x[i] = glc_row(&rows, q->row[i]);
    s->strip.count = count;
    s->strip.list = list;
    s->strip.listed = listed;
    s->counts.spared += count * (s->bounds->k - listed);
    s->lengths[index] = 0;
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
    const size_t count = load_strip(s, ALL, b->every_center, b->k);
    glc_filter_decide(&b->filter, &s->strip, &winners);
    record_winners(s, s->queues[ALL].row, count, &winners);
}

static void send_to_all(glc_worker *s, const size_t *row, size_t count) {
    const glc_rows rows = *s->bounds->rows;
    for (size_t i = 0; i < count;) {
        const size_t end = glc_min(count, i + GLC_STRIP_ROWS - s->lengths[ALL]);
        size_t *out = s->queues[ALL].row + s->lengths[ALL];
        s->lengths[ALL] += (uint8_t)(end - i);
        for (; i < end; i++) {
            prefetch_row(&rows, row[i + AHEAD]);
            *out++ = row[i];
        }
        if (s->lengths[ALL] == GLC_STRIP_ROWS) scan_all(s);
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
    } else if (enqueue(s, ALL, row, 0)) {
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
    const glc_center_neighbors *neighbors = &b->neighbors[(index - 1) / 2];
    const queue *q = &s->queues[index];
    float widest = 0;
    for (size_t i = 0; i < s->lengths[index]; i++) {
        if (b->rows->d >= 32) prefetch_row(b->rows, q->row[i]); /* it may have left the cache */
        GLC_PREFETCH(b->labels + q->row[i]);
        GLC_PREFETCH(b->limit + q->row[i]);
        widest = q->upper[i] > widest ? q->upper[i] : widest;
    }
    size_t listed = GLC_PATCH_CENTERS;
    while (neighbors->lower[listed] <= search_radius(b, widest)) listed += GLC_PATCH_CENTERS;
    const float unlisted = neighbors->lower[listed] - b->stale;

    glc_winners winners;
    const size_t count = load_strip(s, index, neighbors->center, glc_min(listed, b->k));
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
        alone |= (uint64_t)(b->gaps[own[i]].nearest > far[i]) << i;
        crowded |= (uint64_t)(b->gaps[own[i]].most <= far[i]) << i;
    }
    uint64_t between = ~(alone | crowded) & UINT64_MAX >> (BATCH_ROWS - count);
    while (alone) {
        const size_t i = take_lowest(&alone);
        const float margin = b->gaps[own[i]].nearest - b->stale - 2 * upper[i];
        b->limit[row[i]] = glc_drift_limit(b->drift.total[own[i]], margin);
        s->counts.spared += b->k;
    }
    while (between) {
        const size_t i = take_lowest(&between);
        const size_t index = 1 + 2 * own[i] + (b->gaps[own[i]].few <= far[i]);
        if (enqueue(s, index, row[i], upper[i])) scan_neighbors(s, index);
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
    for (size_t index = 1; b->tightens && index <= 2 * b->k; index++) {
        uint8_t *length = &worker->lengths[index];
        /* A strip with a long list costs the same however few its rows. */
        if (index % 2 == 0 && *length < GLC_STRIP_ROWS / 4)
            while (*length) send_crowded(worker, worker->queues[index].row[--*length]);
        if (*length) scan_neighbors(worker, index);
    }
    if (worker->crowd) check_groups(worker);
    worker->rest = 0;
    if (worker->lengths[ALL]) scan_all(worker);
    const glc_bounds_counts counts = worker->counts;
    worker->counts = (glc_bounds_counts){0};
    return counts;
}
