/* Each rank's engine sums its own rows, and the ranks add those sums in rank order. All then take
 * the same step from the same bits, so no parameters need to travel. */
#include "library/engines/soft.h"

#include "library/engines/ranks/ranks.h"

#include <stdlib.h>

typedef struct ranks_soft {
    glc_soft base;
    glc_soft *inner; /* NULL on a rank without rows */
} ranks_soft;

static glc_status create(glc_points *points, const glc_soft_plan *plan, glc_soft **out) {
    ranks_soft *soft = glc_alloc(points->ctx, 1, sizeof *soft);
    if (!soft) return GLC_ERR_MEMORY;
    *out = &soft->base;
    soft->base = (glc_soft){points, *plan};
    glc_points *own = glc_as_rank_points(points)->inner;
    return own ? glc_soft_create(own, plan, &soft->inner) : GLC_OK;
}

static void destroy(glc_soft *base) {
    if (base) glc_soft_destroy(((ranks_soft *)base)->inner);
    free(base);
}

static glc_status run(glc_soft *base, const glc_soft_query *query) {
    glc_soft *inner = ((ranks_soft *)base)->inner;
    if (inner) GLC_TRY(glc_soft_run(inner, query));
    const size_t count = query->sums ? base->plan.k * glc_sum_count(&base->plan) : 0;
    return glc_group_sum_doubles(base->points->ctx, query->sums, count);
}

const glc_soft_ops glc_ranks_soft_ops = {create, destroy, run, NULL};
