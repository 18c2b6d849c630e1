/* Each rank's engine sums its own rows, and the ranks add those sums in rank order. All then take
 * the same step from the same bits, so no parameters need to travel. */
#include "library/engines/ranks/soft.h"

#include "library/engines/ranks/ranks.h"
#include "library/engines/soft.h"

#include <stdlib.h>

typedef struct ranks_fuzzy {
    glc_fuzzy base;
    glc_fuzzy *inner; /* NULL on a rank without rows; so too below */
} ranks_fuzzy;

typedef struct ranks_mixer {
    glc_mixer base;
    glc_mixer *inner;
} ranks_mixer;

static glc_status create_fuzzy(glc_points *points, const glc_fuzzy_plan *plan, glc_fuzzy **out) {
    ranks_fuzzy *fuzzy = glc_alloc(points->ctx, 1, sizeof *fuzzy);
    if (!fuzzy) return GLC_ERR_MEMORY;
    *out = &fuzzy->base;
    fuzzy->base = (glc_fuzzy){points, *plan};
    glc_points *own = glc_as_rank_points(points)->inner;
    return own ? own->engine->soft->fuzzy->create(own, plan, &fuzzy->inner) : GLC_OK;
}

static void destroy_fuzzy(glc_fuzzy *base) {
    ranks_fuzzy *fuzzy = (ranks_fuzzy *)base;
    if (fuzzy && fuzzy->inner) fuzzy->inner->points->engine->soft->fuzzy->destroy(fuzzy->inner);
    free(fuzzy);
}

/* Nothing lies over the ranks, so the sums arrive as zeros. */
static glc_status add(glc_fuzzy *base, const float *clusters, double *sums) {
    glc_fuzzy *inner = ((ranks_fuzzy *)base)->inner;
    if (inner) GLC_TRY(inner->points->engine->soft->fuzzy->add(inner, clusters, sums));
    return glc_group_sum_doubles(base->points->ctx, sums, glc_fuzzy_sum_count(&base->plan));
}

const glc_fuzzy_ops glc_ranks_fuzzy_ops = {create_fuzzy, destroy_fuzzy, add};

glc_status glc_ranks_survey(glc_context *ctx, const glc_rows *rows, const glc_fuzzy_plan *plan,
                            const float *clusters, int32_t *labels, glc_fuzzy_totals *totals) {
    glc_fuzzy_totals own = {0};
    if (rows->n > 0) GLC_TRY(glc_fuzzy_survey(ctx, rows, plan, clusters, labels, NULL, &own));
    double sums[] = {own.objective, own.least, own.inertia, own.squares};
    GLC_TRY(glc_group_sum_doubles(ctx, sums, GLC_COUNT(sums)));
    *totals = (glc_fuzzy_totals){sums[0], sums[1], sums[2], sums[3]};
    return GLC_OK;
}

static glc_status create_mixer(glc_mixer shape, glc_mixer **out) {
    ranks_mixer *mixer = glc_alloc(shape.points->ctx, 1, sizeof *mixer);
    if (!mixer) return GLC_ERR_MEMORY;
    *out = &mixer->base;
    mixer->base = shape;
    shape.points = glc_as_rank_points(shape.points)->inner;
    return shape.points ? shape.points->engine->soft->mixer->create(shape, &mixer->inner) : GLC_OK;
}

static void destroy_mixer(glc_mixer *base) {
    ranks_mixer *mixer = (ranks_mixer *)base;
    if (mixer && mixer->inner) mixer->inner->points->engine->soft->mixer->destroy(mixer->inner);
    free(mixer);
}

static glc_status expect(glc_mixer *base, const glc_expectation *pass) {
    glc_mixer *inner = ((ranks_mixer *)base)->inner;
    if (inner) GLC_TRY(inner->points->engine->soft->mixer->expect(inner, pass));
    const size_t count = base->k * glc_sum_count(base->points->rows->d, base->full);
    return glc_group_sum_doubles(base->points->ctx, pass->sums, pass->sums ? count : 0);
}

const glc_mixer_ops glc_ranks_mixer_ops = {create_mixer, destroy_mixer, expect, NULL};
