/* Window joins on an engine, which sees neither queries nor values.
 *
 * A tuple is a few 32-bit *keys*, one for each *attribute* of its stream. The host makes them so
 * that comparing keys as unsigned integers is exact, whatever the values were, and turns abs() and
 * constants into further attributes. So an engine knows one kind of test, and its matches are
 * final.
 *
 * For each batch the host loads the streams, and then asks for the matches of runs of arrivals, one
 * query and arriving stream at a time. It pages by asking again for less, and does the ordering
 * across streams and queries, and the probabilities. */
#ifndef GLC_METHODS_JOIN_JOINER_H
#define GLC_METHODS_JOIN_JOINER_H

#include "library/engines/engine.h"

#include <glcluster/join.h>

enum {
    GLC_JOIN_NO_KEY = 0,      /* a missing value: every test of it fails */
    GLC_MAX_JOIN_TESTS = 254, /* in a plan, so that a test's number fits a stencil */
    GLC_JOIN_REJECT = 255
};

/* A comparison is the set of outcomes that it accepts: <= is BELOW | SAME. */
enum { GLC_JOIN_BELOW = 1, GLC_JOIN_SAME = 2, GLC_JOIN_ABOVE = 4 };

/* The key in `attribute` of the tuple that step `step` has chosen. */
typedef struct glc_join_operand {
    uint32_t step, attribute;
} glc_join_operand;

/* `left.step` >= `right.step`. A condition on one tuple is an attribute that is compared with
 * itself. */
typedef struct glc_join_test {
    glc_join_operand left, right;
    uint32_t accepts;
    uint32_t if_true, if_false; /* a later test, the step's `end_test`, or GLC_JOIN_REJECT */
} glc_join_test;

static inline bool glc_join_holds(uint32_t accepts, uint32_t left, uint32_t right) {
    const uint32_t outcome = 1U << ((left >= right) + (left > right));
    return (accepts & outcome) && left != GLC_JOIN_NO_KEY && right != GLC_JOIN_NO_KEY;
}

/* Chooses a tuple of `stream`, and runs a branching program from `first_test`: the tuple passes on
 * reaching `end_test`, at once if they are equal. Its tests read this step and earlier ones. */
typedef struct glc_join_step {
    uint32_t stream;
    uint32_t first_test, end_test;
} glc_join_step;

/* One query, as one of its streams sees it. Step 0 is the arrival itself, and may have tests too;
 * each later step is a loop over a window, inside the loops before it. */
typedef struct glc_join_plan {
    uint32_t ways; /* steps, 2 to GLC_MAX_JOIN_WAYS */
    uint32_t window;
    glc_join_step steps[GLC_MAX_JOIN_WAYS];
    uint32_t test_count;
    glc_join_test tests[GLC_MAX_JOIN_TESTS];
} glc_join_plan;

/* A stream's live tuples: its longest window before the batch, and then the batch's arrivals. A
 * *position* counts from the oldest of them. A ring of at least `capacity` slots can keep position
 * p in slot (origin + p) % slots, and then needs only the keys from `fresh` on. */
typedef struct glc_join_keys {
    const uint32_t *const *attributes; /* attributes[l][position] */
    uint64_t origin; /* the tuple at position 0, counted from the stream's start */
    uint32_t count;
    uint32_t fresh; /* earlier keys are as in the last load; 0 if the host has made all anew */
} glc_join_keys;

/* The arrivals at positions first to first + count - 1 of step 0's stream, at least one. Arrays are
 * by step, from 1. */
typedef struct glc_join_task {
    const glc_join_plan *plan;
    uint32_t first, count;
    const uint32_t *ends[GLC_MAX_JOIN_WAYS]; /* [step][i]: the live tuples that came before arrival
                                                first + i; never decreasing */
    uint32_t from[GLC_MAX_JOIN_WAYS], to[GLC_MAX_JOIN_WAYS]; /* positions that the windows are cut
                                                                to, when one arrival fills pages */
} glc_join_task;

/* Positions begin to end - 1; none if begin >= end. */
typedef struct glc_join_span {
    uint32_t begin, end;
} glc_join_span;

/* What arrival first + i meets at `step`. */
static inline glc_join_span glc_join_window(const glc_join_task *task, uint32_t step, uint32_t i) {
    const uint32_t end = task->ends[step][i], window = task->plan->window;
    const uint32_t begin = end > window ? end - window : 0;
    return (glc_join_span){begin > task->from[step] ? begin : task->from[step],
                           end < task->to[step] ? end : task->to[step]};
}

/* Each engine's own struct begins with this one. */
typedef struct glc_joiner {
    glc_context *ctx;
    uint32_t stream_count;
    uint32_t attributes[GLC_MAX_JOIN_STREAMS]; /* may be 0 */
    uint32_t capacity[GLC_MAX_JOIN_STREAMS]; /* most live tuples; 0 if no query reads the stream */
    uint32_t batch;                          /* most arrivals in a task */
    uint32_t page;                           /* most `room`; the engine may lower it, down to 1 */
} glc_joiner;

typedef struct glc_joiner_ops {
    glc_status (*create)(const glc_joiner *wanted, glc_joiner **out);
    void (*destroy)(glc_joiner *joiner);
    /* One for each stream. They and their keys stay as they are until the next load. */
    glc_status (*load)(glc_joiner *joiner, const glc_join_keys *streams);
    /* Counts all the task's matches. If there are at most `room`, it also writes them: `ways`
     * positions each, by step. They come by ascending arrival, and within one in any order. With
     * more, `matches` may hold anything. A `room` of 0 only counts. */
    glc_status (*match)(glc_joiner *joiner, const glc_join_task *task, uint32_t *matches,
                        size_t room, uint64_t *found);
} glc_joiner_ops;

extern const glc_joiner_ops glc_cpu_joiner_ops, glc_compute_joiner_ops, glc_raster_joiner_ops;

#endif
