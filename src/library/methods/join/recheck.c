/* Rechecks of a join: the cpu engine matches a run of the arrivals again. */
#include "library/engines/recheck/recheck.h"
#include "library/methods/join/join.h"

#include <stdlib.h>

/* Matches come in any order, so they are compared by their count and the sum of their hashes. */
typedef struct digest {
    uint64_t count, hash;
} digest;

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
static glc_status match_on_host(const glc_join *join, const glc_join_task *task, size_t room,
                                digest *own) {
    const glc_joiner_ops *ops = &glc_cpu_joiner_ops;
    glc_joiner *host = NULL;
    uint32_t *matches = glc_alloc(join->ctx, room + 1, task->plan->ways * sizeof *matches);
    glc_status status = matches ? ops->create(join->joiner, &host) : GLC_ERR_MEMORY;
    if (status == GLC_OK) status = ops->load(host, join->keys);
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

glc_status glc_join_match(const glc_join *join, const glc_join_task *task, uint32_t *matches,
                          size_t room, uint64_t *found) {
    glc_recheck r = glc_recheck_begin(join->ctx, NULL, "matches");
    GLC_TRY(join->ops->match(join->joiner, task, matches, room, found));
    if (join->ops == &glc_cpu_joiner_ops) return GLC_OK;
    const double steps = arrival_steps(task);
    if (!glc_recheck_due(&r, task->count * steps, 0)) return GLC_OK;
    const glc_join_task run = sample_run(&r, task, steps);
    const bool written = *found > 0 && *found <= room;
    digest claimed = written ? digest_of(&run, matches, *found) : (digest){*found, 0};
    if (*found > room && run.count < task->count)
        GLC_TRY(join->ops->match(join->joiner, &run, matches, 0, &claimed.count));
    digest own = {0, 0};
    GLC_TRY(match_on_host(join, &run, written ? claimed.count : 0, &own));
    const bool misplaced = written && digest_of(task, matches, *found).count != *found;
    return glc_recheck_judge(&r,
                             misplaced || own.count != claimed.count || own.hash != claimed.hash, 1,
                             "runs of matches");
}
