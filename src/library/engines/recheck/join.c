/* Rechecks of a join: the cpu engine matches a run of the arrivals again. */
#include "library/engines/other.h"
#include "library/engines/recheck/recheck.h"

#include <stdlib.h>

typedef struct checked_joiner {
    glc_joiner base;
    const glc_joiner_ops *ops;
    glc_joiner *inner;
    const glc_join_keys *streams;
} checked_joiner;

/* Matches come in any order, so they are compared by their count and the sum of their hashes. */
typedef struct digest {
    uint64_t count, hash;
} digest;

static glc_status create(const glc_joiner_ops *ops, const glc_joiner *wanted, glc_joiner **out) {
    checked_joiner *joiner = glc_alloc(wanted->ctx, 1, sizeof *joiner);
    if (!joiner) return GLC_ERR_MEMORY;
    *out = &joiner->base;
    joiner->ops = ops;
    GLC_TRY(ops->create(wanted, &joiner->inner));
    joiner->base = *joiner->inner;
    return GLC_OK;
}

static glc_status create_raster(const glc_joiner *wanted, glc_joiner **out) {
    return create(&glc_raster_joiner_ops, wanted, out);
}

static glc_status create_compute(const glc_joiner *wanted, glc_joiner **out) {
    return create(&glc_compute_joiner_ops, wanted, out);
}

static void destroy(glc_joiner *base) {
    checked_joiner *joiner = (checked_joiner *)base;
    if (joiner) joiner->ops->destroy(joiner->inner);
    free(joiner);
}

static glc_status load(glc_joiner *base, const glc_join_keys *streams) {
    checked_joiner *joiner = (checked_joiner *)base;
    joiner->streams = streams;
    return joiner->ops->load(joiner->inner, streams);
}

/* Of those matches whose arrivals are the task's. */
static digest digest_of(const glc_join_task *task, const uint32_t *matches, size_t count) {
    const size_t ways = task->plan->ways;
    digest all = {0, 0};
    for (const uint32_t *match = matches; match < matches + count * ways; match += ways) {
        if (match[0] - task->first >= task->count) continue;
        uint64_t hash = 0;
        for (size_t step = 0; step < ways; step++)
            hash = ((hash ^ hash >> 32) + match[step] + 1) * 0x9E3779B97F4A7C15U;
        all = (digest){all.count + 1, all.hash + (hash ^ hash >> 32)};
    }
    return all;
}

/* The hash is 0 unless there are 1 to `room` matches. */
static glc_status match_on_host(const checked_joiner *joiner, const glc_join_task *task,
                                size_t room, digest *own) {
    const glc_joiner_ops *ops = &glc_cpu_joiner_ops;
    glc_joiner *host = NULL;
    uint32_t *matches = glc_alloc(joiner->base.ctx, room + 1, task->plan->ways * sizeof *matches);
    glc_status status = matches ? ops->create(&joiner->base, &host) : GLC_ERR_MEMORY;
    if (status == GLC_OK) status = ops->load(host, joiner->streams);
    if (status == GLC_OK) status = ops->match(host, task, matches, room, &own->count);
    if (status == GLC_OK && own->count <= room) *own = digest_of(task, matches, own->count);
    ops->destroy(host);
    free(matches);
    return status;
}

/* At worst, for one arrival. */
static double arrival_steps(const glc_join_task *task) {
    double steps = 4;
    for (uint32_t step = 1; step < task->plan->ways; step++)
        steps *= 1 + (double)glc_min(task->plan->window, task->ends[step][task->count - 1]);
    return steps;
}

static glc_join_task sample_run(const glc_recheck *r, const glc_join_task *task, double steps) {
    const size_t least = (size_t)fmin(GLC_LEAST_SAMPLE, ceil(0x1p24 / steps));
    const glc_sample sample = glc_recheck_sample(r, task->count, least, steps);
    const size_t skipped =
        glc_min(glc_sample_at(&sample, 0) * sample.count, task->count - sample.count);
    glc_join_task run = *task;
    run.first += (uint32_t)skipped;
    run.count = (uint32_t)sample.count;
    for (uint32_t step = 1; step < task->plan->ways; step++) run.ends[step] += skipped;
    return run;
}

static glc_status match(glc_joiner *base, const glc_join_task *task, uint32_t *matches, size_t room,
                        uint64_t *found) {
    const checked_joiner *joiner = (checked_joiner *)base;
    glc_recheck r = glc_recheck_begin(base->ctx, NULL, GLC_ANSWER_MATCHES);
    GLC_TRY(joiner->ops->match(joiner->inner, task, matches, room, found));
    const double steps = arrival_steps(task);
    if (!glc_recheck_due(&r, task->count * steps, 0)) return GLC_OK;
    const glc_join_task run = sample_run(&r, task, steps);
    const bool written = *found > 0 && *found <= room;
    digest claimed = written ? digest_of(&run, matches, *found) : (digest){*found, 0};
    if (*found > room && run.count < task->count)
        GLC_TRY(joiner->ops->match(joiner->inner, &run, matches, 0, &claimed.count));
    digest own = {0, 0};
    GLC_TRY(match_on_host(joiner, &run, written ? claimed.count : 0, &own));
    const bool stray = written && digest_of(task, matches, *found).count != *found;
    return glc_recheck_judge(&r, stray || own.count != claimed.count || own.hash != claimed.hash, 1,
                             "runs of matches");
}

const glc_joiner_ops glc_rechecked_raster_joiner_ops = {create_raster, destroy, load, match};
const glc_joiner_ops glc_rechecked_compute_joiner_ops = {create_compute, destroy, load, match};
