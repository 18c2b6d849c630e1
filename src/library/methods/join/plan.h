/* From a query's tree to the plan for the arrivals of one of its streams. */
#ifndef GLC_METHODS_JOIN_PLAN_H
#define GLC_METHODS_JOIN_PLAN_H

#include "library/methods/join/attributes.h"
#include "library/methods/join/joiner.h"

typedef struct glc_route {
    glc_join_plan plan;
    uint32_t step_of[GLC_MAX_JOIN_WAYS]; /* by place in FROM */
} glc_route;

/* The tests in any of the query's plans, with bands of that many parts. */
uint32_t glc_plan_size(const glc_query *query, uint32_t parts);

/* `from` is the arriving stream's place in FROM. The plan must fit GLC_MAX_JOIN_TESTS. */
void glc_plan_route(const glc_query *query, const glc_attributes *attributes,
                    const glc_leaf *leaves, uint32_t from, glc_route *route);

#endif
