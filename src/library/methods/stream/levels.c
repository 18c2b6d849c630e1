#include "library/methods/stream/levels.h"

#include <inttypes.h>
#include <stdlib.h>

enum { DEFAULT_BLOCK = 8192, MAX_LEVELS = 64 }; /* each level at least halves what it takes */

typedef struct levels {
    const glc_stream_setting *setting;
    glc_reducer reduce;
    uint64_t reductions;
    glc_summaries level[MAX_LEVELS];
} levels;

glc_status glc_levels_prepare(glc_context *ctx, glc_stream_options *options) {
    const uint64_t centers = (uint64_t)GLC_CENTERS_PER_CLUSTER * options->k;
    if (centers > GLC_MAX_CLUSTERS)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "k is %u, expected at most %d for this method",
                        options->k, GLC_MAX_CLUSTERS / GLC_CENTERS_PER_CLUSTER);
    if (options->block == 0) options->block = glc_max(DEFAULT_BLOCK, 16 * centers);
    if (options->block >= 2 * centers) return GLC_OK;
    return glc_fail(ctx, GLC_ERR_ARGUMENT,
                    "block is %" PRIu64 ", expected at least %" PRIu64 " for k = %u",
                    options->block, 2 * centers, options->k);
}

glc_status glc_levels_create(const glc_stream_setting *setting, glc_reducer reduce, void **state) {
    levels *l = *state = glc_alloc(setting->ctx, 1, sizeof *l);
    if (!l) return GLC_ERR_MEMORY;
    l->setting = setting;
    l->reduce = reduce;
    for (size_t i = 0; i < MAX_LEVELS; i++) l->level[i].d = setting->frame.d;
    return GLC_OK;
}

void glc_levels_destroy(void *state) {
    levels *l = state;
    for (size_t i = 0; l && i < MAX_LEVELS; i++) glc_summaries_free(&l->level[i]);
    free(l);
}

static glc_status reduce_upward(levels *l, const glc_summaries *block) {
    GLC_TRY(l->reduce(l->setting, ++l->reductions, block, &l->level[0]));
    for (size_t i = 0; i + 1 < MAX_LEVELS && l->level[i].count >= l->setting->options.block; i++) {
        GLC_TRY(l->reduce(l->setting, ++l->reductions, &l->level[i], &l->level[i + 1]));
        l->level[i].count = 0;
    }
    return GLC_OK;
}

/* A reduction only appends, so the counts are enough to undo it. */
glc_status glc_levels_absorb(void *state, const glc_summaries *block) {
    levels *l = state;
    const uint64_t reductions = l->reductions;
    size_t counts[MAX_LEVELS];
    for (size_t i = 0; i < MAX_LEVELS; i++) counts[i] = l->level[i].count;
    const glc_status status = reduce_upward(l, block);
    if (status == GLC_OK) return GLC_OK;
    l->reductions = reductions;
    for (size_t i = 0; i < MAX_LEVELS; i++) l->level[i].count = counts[i];
    return status;
}

glc_status glc_levels_summarize(const void *state, uint64_t horizon, glc_summaries *out) {
    (void)horizon;
    const levels *l = state;
    for (size_t i = MAX_LEVELS; i-- > 0;)
        GLC_TRY(glc_summaries_append(l->setting->ctx, out, &l->level[i]));
    return GLC_OK;
}

void glc_levels_put(glc_writer *writer, const void *state) {
    const levels *l = state;
    glc_put_u64(writer, l->reductions);
    for (size_t i = 0; i < MAX_LEVELS; i++) glc_summaries_put(writer, &l->level[i]);
}

glc_status glc_levels_get(glc_reader *reader, void *state) {
    levels *l = state;
    l->reductions = glc_get_u64(reader);
    for (size_t i = 0; i < MAX_LEVELS; i++)
        GLC_TRY(glc_summaries_get(reader, &l->level[i], l->setting->options.block));
    return GLC_OK;
}
