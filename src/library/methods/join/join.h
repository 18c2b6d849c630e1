/* A join's inside. Arrivals are copied into the windows (push.c) until a batch is full. Then the
 * engine is given their keys (batch.c) and asked for matches a page at a time (pages.c), which
 * become results in their promised order (results.c). */
#ifndef GLC_METHODS_JOIN_JOIN_H
#define GLC_METHODS_JOIN_JOIN_H

#include "library/methods/join/keys.h"
#include "library/methods/join/plan.h"

/* The matches of one query, for arrivals of one stream. */
typedef struct glc_match_list {
    size_t query;
    const glc_route *route;
    const uint32_t *matches;
    size_t count;
} glc_match_list;

typedef struct glc_join_query {
    glc_join_query_info info;
    glc_join_output *outputs;
    glc_route routes[GLC_MAX_JOIN_WAYS]; /* by the arriving stream's place in FROM */
    uint32_t *page;
} glc_join_query;

typedef struct glc_kept_column {
    size_t stream, column;
} glc_kept_column;

struct glc_join {
    glc_context *ctx;
    glc_join_options options; /* with the batch and page that were chosen */
    glc_join_info info;
    glc_join_seconds seconds;
    bool failed;

    size_t stream_count, query_count;
    glc_window windows[GLC_MAX_JOIN_STREAMS];
    size_t kept_count;
    glc_kept_column *kept;
    glc_query *trees[GLC_MAX_JOIN_QUERIES];
    glc_join_query *queries;
    const glc_join_query_info *query_infos[GLC_MAX_JOIN_QUERIES];

    /* The batch. Its arrivals are counted from 0, over all streams or within one. */
    uint32_t waiting;
    uint8_t *order;
    uint32_t *turns[GLC_MAX_JOIN_STREAMS]; /* [s][i]: the place of s's arrival i among all */
    /* [s][t][i]: the live tuples of t before s's arrival i; NULL unless a query has both */
    uint32_t *ends[GLC_MAX_JOIN_STREAMS][GLC_MAX_JOIN_STREAMS];

    glc_attributes attributes;
    glc_ranker ranker;
    const uint32_t **attribute_keys; /* what `keys` points into */
    glc_join_keys keys[GLC_MAX_JOIN_STREAMS];
    const glc_joiner_ops *ops;
    glc_joiner *joiner; /* NULL until a batch needs one */
    bool may_move;      /* from the processor to a GPU */

    uint32_t stride; /* the arrivals whose matches are expected to fit the pages */
    uint32_t *places;
    size_t result_capacity;
    glc_join_result *results;
};

/* Whether matches must become results, and cannot just be counted. */
static inline bool glc_join_lists(const glc_join *join) {
    return join->options.results || join->options.min_probability > 0;
}

/* Takes the context's engine, and plans the queries. */
glc_status glc_join_prepare(glc_join *join);
void glc_join_drop_joiner(glc_join *join);

/* Whether a join should leave the processor, which has spent `seconds` on matching `arrivals`, and
 * now has a batch of `batch`. */
bool glc_join_suits_gpu(double seconds, uint64_t arrivals, size_t batch);

/* Calls the joiner's `match`, and rechecks a sample of what a GPU answers. */
glc_status glc_join_match(const glc_join *join, const glc_join_task *task, uint32_t *matches,
                          size_t room, uint64_t *found);

/* Joins the arrivals that wait. */
glc_status glc_join_run_batch(glc_join *join);

/* Counts or delivers the results of a batch that the engine has loaded. */
glc_status glc_join_match_batch(glc_join *join);

/* Delivers lists that are in the order of their queries, and hold arrivals `first` to `end` - 1. */
glc_status glc_join_deliver(glc_join *join, const glc_match_list *lists, size_t list_count,
                            uint32_t first, uint32_t end);

#endif
