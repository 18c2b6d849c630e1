/* A row whose lead has expired (drift.h) is measured against as few centers as can be shown enough:
 *
 *     none        if no other center is within twice its distance from its own;
 *     neighbors   if only a few are (neighbors.h), as where two centers split one cloud;
 *     movers      if its lead outlasts the steps of all but a few centers, as when one jumps;
 *     all         otherwise.
 *
 * The filter wants a strip of rows and one list of centers, so each thread lets rows wait in a
 * queue for each list. Choosing among these, *triage*, costs one distance a row, and rests when it
 * saves less than that. */
#include "engine/cpu/pruner.h"

#include "core/os.h"
#include "core/rule.h"
#include "engine/cpu/drift.h"
#include "engine/cpu/neighbors.h"

#include <stdlib.h>

enum {
    BLOCK_ROWS = 4096,
    LINE = 64,
    TIERS = 10,       /* tier t lists the GLC_PATCH_CENTERS << t centers that moved most */
    TRIAGE_RESTS = 3, /* iterations */
};

typedef struct queue {
    size_t count;
    size_t row[GLC_STRIP_ROWS];
    float ceiling[GLC_STRIP_ROWS]; /* to the row's own center, after triage */
} queue;

typedef struct worker {
    glc_pruner *pruner;
    unsigned thread;
    uint64_t moved;
    uint64_t triaged, spared; /* rows, and the centers that they did not meet */
    glc_strip strip;
    queue all, movers[TIERS];
    queue *neighbors; /* one for each center */
    unsigned char *memory;
    char apart[LINE]; /* from the next thread's */
} worker;

struct glc_pruner {
    const glc_context *ctx;
    const glc_rows *rows;
    size_t k;
    int32_t *labels;
    glc_cluster_sums *sums;
    float *expiry;
    glc_filter filter;
    glc_drift drift;
    int32_t *every_center;
    glc_neighbors *neighbors; /* NULL where triage could never pay */
    float stale;              /* no two centers are closer by more since the lists were made */
    float stale_limit;
    size_t most_neighbors, tiers;
    unsigned assignments, next_triage;
    worker *workers;
};

/* Triage of one row takes about as long as the filter takes for this many centers. */
static size_t triage_cost(size_t d) {
    return 6 + 256 / (d + 5);
}

bool glc_pruner_suits(const glc_context *ctx, const glc_rows *rows, size_t k) {
    if (!glc_may_prune(ctx) || rows->n == 0) return false;
    return ctx->always_prune || (k > 2 && k * rows->d >= 32 && rows->n >= glc_max(1024, 4 * k));
}

static glc_status create_worker(glc_context *ctx, glc_pruner *pruner, unsigned thread) {
    worker *w = &pruner->workers[thread];
    const size_t d = pruner->rows->d;
    const size_t floats = GLC_STRIP_ROWS * (d + pruner->k + GLC_PATCH_CENTERS);
    *w = (worker){.pruner = pruner, .thread = thread};
    w->memory = glc_alloc(ctx, 1, floats * sizeof(float) + LINE);
    w->neighbors = glc_alloc(ctx, pruner->neighbors ? pruner->k : 0, sizeof(queue));
    if (!w->memory || !w->neighbors) return GLC_ERR_MEMORY;
    w->strip.scratch = (float *)(w->memory + -(uintptr_t)w->memory % LINE);
    w->strip.scores = w->strip.scratch + GLC_STRIP_ROWS * d;
    return GLC_OK;
}

glc_status glc_pruner_create(glc_context *ctx, const glc_rows *rows, size_t k, int32_t *labels,
                             glc_cluster_sums *sums, glc_pruner **out) {
    glc_pruner *pruner = *out = glc_alloc(ctx, 1, sizeof *pruner);
    if (!pruner) return GLC_ERR_MEMORY;
    *pruner = (glc_pruner){.ctx = ctx, .rows = rows, .k = k, .sums = sums, .next_triage = 1};
    pruner->labels = labels;
    pruner->stale = INFINITY;
    const size_t patches = glc_max(1, k / 2 / GLC_PATCH_CENTERS);
    pruner->most_neighbors = glc_min(GLC_NEIGHBORS, patches * GLC_PATCH_CENTERS);
    while (pruner->tiers < TIERS && (size_t)GLC_PATCH_CENTERS << pruner->tiers <= k * 3 / 4)
        pruner->tiers++;

    pruner->expiry = glc_alloc(ctx, rows->n, sizeof *pruner->expiry);
    pruner->every_center = glc_alloc(ctx, k, sizeof *pruner->every_center);
    pruner->workers = glc_alloc(ctx, ctx->threads, sizeof *pruner->workers);
    if (!pruner->expiry || !pruner->every_center || !pruner->workers) return GLC_ERR_MEMORY;
    for (size_t c = 0; c < k; c++) pruner->every_center[c] = (int32_t)c;
    if (ctx->always_prune || (k > 3 * triage_cost(rows->d) / 2 && rows->n >= 16 * k)) {
        pruner->neighbors = glc_alloc(ctx, k, sizeof *pruner->neighbors);
        if (!pruner->neighbors) return GLC_ERR_MEMORY;
    }
    for (unsigned thread = 0; thread < ctx->threads; thread++)
        GLC_TRY(create_worker(ctx, pruner, thread));
    GLC_TRY(glc_drift_create(ctx, k, &pruner->drift));
    return glc_filter_create(ctx, rows, k, &pruner->filter);
}

void glc_pruner_destroy(glc_pruner *pruner) {
    if (!pruner) return;
    for (unsigned thread = 0; pruner->workers && thread < pruner->ctx->threads; thread++) {
        free(pruner->workers[thread].memory);
        free(pruner->workers[thread].neighbors);
    }
    glc_filter_destroy(&pruner->filter);
    glc_drift_destroy(&pruner->drift);
    free(pruner->workers);
    free(pruner->neighbors);
    free(pruner->every_center);
    free(pruner->expiry);
    free(pruner);
}

void glc_pruner_forget(glc_pruner *pruner, size_t row) {
    pruner->expiry[row] = 0;
}

/* True when the queue is full. */
static bool enqueue(queue *q, size_t row, float ceiling) {
    q->row[q->count] = row;
    q->ceiling[q->count] = ceiling;
    return ++q->count == GLC_STRIP_ROWS;
}

/* Empties the queue into the worker's strip, and returns its length. */
static size_t load_strip(worker *w, queue *q, const int32_t *list, size_t listed) {
    const glc_rows rows = *w->pruner->rows;
    const size_t count = q->count;
    for (size_t i = 0; i < count; i++) w->strip.x[i] = glc_row(&rows, q->row[i]);
    w->strip.count = count;
    w->strip.list = list;
    w->strip.listed = listed;
    w->spared += count * (w->pruner->k - listed);
    q->count = 0;
    return count;
}

static void record(worker *w, const size_t *rows, size_t count, const glc_verdict *verdict) {
    const glc_pruner *p = w->pruner;
    uint32_t moved = 0;
    for (size_t i = 0; i < count; i++) {
        const int32_t label = verdict->label[i];
        const float lead = verdict->floor[i] - verdict->ceiling[i];
        p->expiry[rows[i]] = glc_expiry(p->drift.clock[label], lead);
        moved |= (uint32_t)(label != p->labels[rows[i]]) << i;
    }
    for (; moved; moved &= moved - 1, w->moved++) {
        const size_t i = (size_t)__builtin_ctz(moved);
        glc_cluster_sums_move(p->sums, w->thread, rows[i], p->labels[rows[i]], verdict->label[i]);
        p->labels[rows[i]] = verdict->label[i];
    }
}

static void meet_all(worker *w) {
    const glc_pruner *p = w->pruner;
    glc_verdict verdict;
    const size_t count = load_strip(w, &w->all, p->every_center, p->k);
    glc_filter_decide(&p->filter, &w->strip, &verdict);
    record(w, w->all.row, count, &verdict);
}

static void send_to_all(worker *w, size_t row) {
    if (enqueue(&w->all, row, 0)) meet_all(w);
}

/* How far from a row's center the others must be to be left out: twice the row's ceiling, and a
 * little more, so that the lead which this leaves lasts a few iterations. */
static float horizon(const glc_pruner *p, float ceiling) {
    const float wanted = 8 * p->drift.movers[0].step;
    return 2 * ceiling + (wanted < ceiling / 8 ? wanted : ceiling / 8) + p->stale;
}

static void meet_neighbors(worker *w, size_t center) {
    const glc_pruner *p = w->pruner;
    const glc_neighbors *neighbors = &p->neighbors[center];
    queue *q = &w->neighbors[center];
    float widest = 0;
    for (size_t i = 0; i < q->count; i++) widest = q->ceiling[i] > widest ? q->ceiling[i] : widest;
    size_t listed = GLC_PATCH_CENTERS;
    while (neighbors->floor[listed] <= horizon(p, widest)) listed += GLC_PATCH_CENTERS;
    const float unlisted = neighbors->floor[listed] - p->stale;

    glc_verdict verdict;
    const size_t count = load_strip(w, q, neighbors->center, glc_min(listed, p->k));
    glc_filter_decide(&p->filter, &w->strip, &verdict);
    for (size_t i = 0; i < count; i++) {
        const float floor = unlisted - q->ceiling[i];
        verdict.floor[i] = floor < verdict.floor[i] ? floor : verdict.floor[i];
    }
    record(w, q->row, count, &verdict);
}

/* The lead that a row had before the last move, less its own center's step. The factor covers the
 * rounding here and in taking off one more step. */
static float lead_left(const glc_pruner *p, size_t row) {
    const int32_t own = p->labels[row];
    return (p->expiry[row] - p->drift.before[own]) * (1 - 0x1p-21F) - p->drift.step[own];
}

/* The longest step among the centers that a tier leaves out. */
static float step_beyond(const glc_pruner *p, size_t tier) {
    return p->drift.movers[(size_t)GLC_PATCH_CENTERS << tier].step;
}

/* This can only confirm a label. A row that a mover may have taken meets all centers. */
static void meet_movers(worker *w, size_t tier) {
    const glc_pruner *p = w->pruner;
    queue *q = &w->movers[tier];
    const size_t count = load_strip(w, q, p->drift.order, (size_t)GLC_PATCH_CENTERS << tier);
    int32_t own[GLC_STRIP_ROWS] = {0};
    float floors[GLC_STRIP_ROWS];
    for (size_t i = 0; i < count; i++) own[i] = p->labels[q->row[i]];
    glc_filter_rivals(&p->filter, &w->strip, own, floors);
    for (size_t i = 0; i < count; i++) {
        const float over_listed = floors[i] - q->ceiling[i];
        const float over_rest = lead_left(p, q->row[i]) - step_beyond(p, tier);
        const float lead = over_listed < over_rest ? over_listed : over_rest;
        if (lead > 0)
            p->expiry[q->row[i]] = glc_expiry(p->drift.clock[own[i]], lead);
        else
            send_to_all(w, q->row[i]);
    }
}

static void triage(worker *w, size_t row) {
    const glc_pruner *p = w->pruner;
    const size_t d = p->rows->d;
    const size_t own = (size_t)p->labels[row];
    const float dist2 = glc_dist2(glc_row(p->rows, row), p->filter.centers + own * d, d);
    const float ceiling = glc_ceiling(dist2, glc_margin(d));
    const float far = horizon(p, ceiling);
    const float *floors = p->neighbors[own].floor;
    if (floors[1] > far) {
        p->expiry[row] = glc_expiry(p->drift.clock[own], floors[1] - p->stale - 2 * ceiling);
        w->spared += p->k;
        return;
    }
    if (floors[p->most_neighbors] > far) {
        if (enqueue(&w->neighbors[own], row, ceiling)) meet_neighbors(w, own);
        return;
    }
    /* Spending the whole lead would only put off meeting all centers by one iteration. */
    const float allowance = lead_left(p, row) / 2;
    size_t tier = 0;
    for (size_t t = 0; t < p->tiers; t++) tier += step_beyond(p, t) >= allowance;
    if (tier == p->tiers)
        send_to_all(w, row);
    else if (enqueue(&w->movers[tier], row, ceiling))
        meet_movers(w, tier);
}

static void prefetch_row(const glc_rows *rows, size_t row) {
    const char *x = (const char *)glc_row(rows, row);
    const size_t bytes = glc_min(rows->d * sizeof(float), (size_t)8 * LINE);
    for (size_t byte = 0; byte < bytes; byte += LINE) __builtin_prefetch(x + byte);
    __builtin_prefetch(x + bytes - 1);
}

static void visit_block(worker *w, size_t first, size_t count, bool with_triage) {
    enum { AHEAD = 16 };
    const glc_pruner *p = w->pruner;
    const glc_rows rows = *p->rows;
    const int32_t *labels = p->labels + first;
    float clocks[BLOCK_ROWS];
    uint16_t expired[BLOCK_ROWS];
    for (size_t i = 0; i < count; i++) clocks[i] = p->drift.clock[labels[i]];
    const size_t found = p->ctx->kernels->list_less(p->expiry + first, clocks, count, expired);
    for (size_t i = 0; i < glc_min(AHEAD, found); i++) prefetch_row(&rows, first + expired[i]);
    for (size_t i = 0; i < found; i++) {
        if (i + AHEAD < found) prefetch_row(&rows, first + expired[i + AHEAD]);
        if (with_triage && labels[expired[i]] >= 0)
            triage(w, first + expired[i]);
        else
            send_to_all(w, first + expired[i]);
    }
    w->triaged += found;
}

static void drain(worker *w) {
    const glc_pruner *p = w->pruner;
    for (size_t center = 0; p->neighbors && center < p->k; center++)
        if (w->neighbors[center].count) meet_neighbors(w, center);
    for (size_t tier = 0; tier < p->tiers; tier++)
        if (w->movers[tier].count) meet_movers(w, tier);
    if (w->all.count) meet_all(w);
}

static void follow_centers(glc_pruner *p, const float *centers) {
    const size_t d = p->rows->d;
    const bool first = p->assignments == 0;
#pragma omp parallel for num_threads(glc_threads_for(p->ctx, 2 * p->k * d))
    for (size_t c = 0; c < p->k; c++) {
        const float dist2 = first ? 0 : glc_dist2(centers + c * d, p->filter.centers + c * d, d);
        p->drift.step[c] = glc_ceiling(dist2, glc_margin(d));
        if (first || dist2 > 0) glc_filter_set_center(&p->filter, c, centers + c * d);
    }
    glc_drift_advance(&p->drift);
    p->stale = (p->stale + 2 * p->drift.movers[0].step) * (1 + 0x1p-22F);
}

/* The lists cost k x k distances, so where that counts they serve until noticeably stale. */
static void refresh_neighbors(glc_pruner *p) {
    if (p->stale <= p->stale_limit) return;
    const size_t operations = p->k * p->k * (p->rows->d + 64);
#pragma omp parallel for num_threads(glc_threads_for(p->ctx, operations / 4))
    for (size_t first = 0; first < p->k; first += GLC_STRIP_ROWS)
        glc_neighbors_find(&p->filter, first, &p->workers[glc_thread_index()].strip, p->neighbors);
    float tightest = FLT_MAX;
    for (size_t c = 0; c < p->k; c++)
        tightest = fminf(tightest, p->neighbors[c].floor[p->most_neighbors]);
    p->stale = 0;
    p->stale_limit = operations < p->rows->n ? 0 : tightest / 8;
}

static void sweep(glc_pruner *p, bool with_triage) {
    const size_t n = p->rows->n;
    const unsigned threads = glc_threads_for(p->ctx, n * p->rows->d * glc_div_up(p->k, 4));
    /* Many shares for each thread even out their work, however the hard rows are spread. */
    const size_t share = glc_div_up(n, (size_t)16 * threads * GLC_STRIP_ROWS) * GLC_STRIP_ROWS;
#pragma omp parallel num_threads(threads)
    {
        worker *w = &p->workers[glc_thread_index()];
#pragma omp for schedule(dynamic) nowait
        for (size_t begin = 0; begin < n; begin += share) {
            const size_t end = glc_min(begin + share, n);
            for (size_t first = begin; first < end; first += BLOCK_ROWS)
                visit_block(w, first, glc_min(BLOCK_ROWS, end - first), with_triage);
        }
        drain(w);
    }
}

uint64_t glc_pruner_assign(glc_pruner *pruner, const float *centers) {
    follow_centers(pruner, centers);
    const bool with_triage = pruner->neighbors && pruner->assignments >= pruner->next_triage;
    if (with_triage) refresh_neighbors(pruner);
    sweep(pruner, with_triage);
    pruner->assignments++;

    uint64_t moved = 0;
    uint64_t triaged = 0;
    uint64_t spared = 0;
    for (unsigned thread = 0; thread < pruner->ctx->threads; thread++) {
        worker *w = &pruner->workers[thread];
        moved += w->moved;
        triaged += w->triaged;
        spared += w->spared;
        w->moved = w->triaged = w->spared = 0;
    }
    if (with_triage && !pruner->ctx->always_prune &&
        spared < triaged * triage_cost(pruner->rows->d))
        pruner->next_triage = pruner->assignments + TRIAGE_RESTS;
    return moved;
}
