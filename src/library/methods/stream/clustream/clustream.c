/* CluStream in blocks (Cao and Zhou 2007, 4.3.2).
 *
 * The engine labels a whole block against the beta x k micro-clusters as they stood before it.
 * Then, row by row: the labelled micro-cluster absorbs the row if the row is within its boundary;
 * failing that, the nearest of those born in this block does; failing that, the row founds one, for
 * which another is deleted or two are merged. With blocks of one row this is the original
 * algorithm, and the engine runs the paper's rejected design, in which the micro-clusters are the
 * points and the row is the center. */
#include "library/engines/neighbors.h"
#include "library/methods/stream/clustream/micro_clusters.h"
#include "library/methods/stream/clustream/pyramid.h"
#include "library/methods/stream/method.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_BLOCK = 1024, TICK_ROWS = 256 };

typedef struct clustream {
    const glc_stream_setting *setting;
    uint64_t time, tick_rows;
    glc_micro_clusters micro;
    glc_pyramid pyramid;

    /* Within a block. */
    int32_t *successor; /* for each label, the slot that now holds its rows, or -1 */
    size_t labelled;    /* micro-clusters before the block */
    size_t *newborn;
    size_t newborn_count;
} clustream;

/* Snapshots come between blocks, and should be this many rows apart at most. */
static uint64_t horizon_step(uint64_t horizon) {
    return horizon ? glc_max(2, horizon / GLC_SNAPSHOTS_PER_ORDER) : UINT32_MAX;
}

static glc_status prepare(glc_context *ctx, glc_stream_options *options) {
    const uint64_t slots = (uint64_t)options->beta * options->k;
    if (slots < 2 || slots > GLC_MAX_CLUSTERS)
        return glc_fail(
            ctx, GLC_ERR_ARGUMENT,
            "`beta` times k gives %u x %u micro-clusters, expected 2..%d; change either",
            options->beta, options->k, GLC_MAX_CLUSTERS);
    if (options->block == 0)
        options->block = glc_min(DEFAULT_BLOCK, horizon_step(options->horizon));
    return GLC_OK;
}

static glc_status init(const glc_stream_setting *setting, void *state) {
    glc_context *ctx = setting->ctx;
    clustream *c = state;
    const size_t slots = (size_t)setting->options.beta * setting->options.k;
    c->setting = setting;
    const uint64_t wanted = glc_min(TICK_ROWS, horizon_step(setting->options.horizon));
    c->tick_rows = setting->options.block * glc_max(1, wanted / setting->options.block);
    c->pyramid.d = setting->frame.d;
    c->pyramid.slots = slots;
    c->successor = glc_alloc(ctx, slots, sizeof *c->successor);
    c->newborn = glc_alloc(ctx, slots, sizeof *c->newborn);
    if (!c->successor || !c->newborn) return GLC_ERR_MEMORY;
    return glc_micro_init(ctx, &c->micro, setting->frame.d, slots);
}

static void clear(void *state) {
    clustream *c = state;
    glc_micro_free(&c->micro);
    glc_pyramid_free(&c->pyramid);
    free(c->successor);
    free(c->newborn);
}

static glc_status label_block(clustream *c, const glc_summaries *block, int32_t *labels) {
    glc_context *ctx = c->setting->ctx;
    const float *centers = glc_micro_centers(&c->micro);
    if (c->setting->options.block == 1) {
        const glc_rows micro = {
            .x = centers, .n = c->micro.count, .d = block->d, .stride = block->d};
        return glc_nearest_row(ctx, c->setting->engine, &micro, block->means, labels);
    }
    const glc_rows rows = glc_summaries_rows(ctx, block);
    return glc_label_rows(ctx, c->setting->engine, &rows, centers, c->micro.count, labels);
}

static size_t found_micro_cluster(clustream *c) {
    size_t slot = c->micro.count;
    if (slot == c->micro.slots) {
        const uint64_t horizon = c->setting->options.horizon;
        int32_t heir = -1;
        slot =
            glc_micro_make_room(&c->micro, horizon ? (double)c->time - (double)horizon : 0, &heir);
        glc_pyramid_vacate(&c->pyramid, slot, heir);
        for (size_t label = 0; label < c->labelled; label++)
            if (c->successor[label] == (int32_t)slot) c->successor[label] = heir;
    }
    size_t i = 0;
    while (i < c->newborn_count && c->newborn[i] != slot) i++;
    c->newborn[i] = slot;
    c->newborn_count = glc_max(c->newborn_count, i + 1);
    return slot;
}

/* `labelled` is negative if the row's micro-cluster is gone. */
static size_t choose_slot(clustream *c, const float *x, int32_t labelled) {
    glc_micro_clusters *micro = &c->micro;
    if (labelled >= 0 &&
        glc_micro_covers(micro, (size_t)labelled, glc_micro_dist2(micro, (size_t)labelled, x)))
        return (size_t)labelled;
    float least = INFINITY;
    size_t nearest = 0;
    for (size_t i = 0; i < c->newborn_count; i++) {
        const float dist2 = glc_micro_dist2(micro, c->newborn[i], x);
        if (dist2 >= least) continue;
        least = dist2;
        nearest = c->newborn[i];
    }
    return c->newborn_count > 0 && glc_micro_covers(micro, nearest, least) ? nearest
                                                                           : found_micro_cluster(c);
}

static glc_status absorb(void *state, const glc_summaries *block) {
    clustream *c = state;
    glc_context *ctx = c->setting->ctx;
    int32_t *labels = glc_alloc(ctx, block->count, sizeof *labels);
    if (!labels) return GLC_ERR_MEMORY;
    c->labelled = c->micro.count;
    c->newborn_count = 0;
    for (size_t label = 0; label < c->labelled; label++) c->successor[label] = (int32_t)label;
    const glc_status status = c->labelled > 0 ? label_block(c, block, labels) : GLC_OK;
    for (size_t i = 0; i < block->count && status == GLC_OK; i++) {
        const float *x = glc_summary_mean(block, i);
        c->time++;
        const size_t slot = choose_slot(c, x, c->labelled > 0 ? c->successor[labels[i]] : -1);
        glc_micro_add_row(&c->micro, slot, x, block->masses[i].weight, c->time);
    }
    free(labels);
    if (status != GLC_OK || c->time % c->tick_rows != 0) return status;
    return glc_pyramid_record(ctx, &c->pyramid, c->time / c->tick_rows, c->micro.features);
}

/* NULL for the stream's start. Where snapshots are too far apart to give even half the horizon, the
 * one beyond it gives a better answer than a handful of rows. */
static const glc_snapshot *snapshot_at(const clustream *c, uint64_t horizon) {
    if (horizon == 0 || horizon >= c->time) return NULL;
    return glc_pyramid_find(&c->pyramid, glc_div_up(c->time - horizon, c->tick_rows),
                            (c->time - glc_div_up(horizon, 2)) / c->tick_rows);
}

/* The offline phase: the micro-clusters now, less what they held at the horizon. */
static glc_status summarize(const void *state, uint64_t horizon, glc_summaries *out) {
    const clustream *c = state;
    const size_t d = out->d;
    const glc_snapshot *past = snapshot_at(c, horizon);
    glc_feature *recent = glc_alloc(c->setting->ctx, 1, glc_feature_bytes(d));
    glc_status status = recent ? GLC_OK : GLC_ERR_MEMORY;
    for (size_t slot = 0; slot < c->micro.count && status == GLC_OK; slot++) {
        memcpy(recent, glc_feature_at(c->micro.features, d, slot), glc_feature_bytes(d));
        if (past) glc_feature_remove(recent, glc_feature_at(past->features, d, slot), d);
        if (recent->mass.rows > 0)
            status = glc_summaries_add(c->setting->ctx, out, recent->mean, recent->mass);
    }
    free(recent);
    return status;
}

static void put(glc_writer *writer, const void *state) {
    const clustream *c = state;
    glc_put_u64(writer, c->time);
    glc_micro_put(writer, &c->micro);
    glc_pyramid_put(writer, &c->pyramid);
}

static glc_status get(glc_reader *reader, void *state) {
    clustream *c = state;
    c->time = glc_get_u64(reader);
    GLC_TRY(glc_reader_require(reader, c->time <= INT64_MAX));
    GLC_TRY(glc_micro_get(reader, &c->micro));
    return glc_pyramid_get(reader, &c->pyramid, c->time / c->tick_rows);
}

const glc_method_ops glc_clustream_method = {sizeof(clustream), prepare, init, clear, absorb,
                                             summarize,         put,     get,  NULL};
