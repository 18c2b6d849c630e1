/* k-means of the last W rows. Each step's fit starts from the centers of the one before, so that a
 * cluster keeps its number as it drifts. After a sudden change that start can be a trap, so each
 * step also tries a fresh one, which takes over only if it is clearly better. */
#include "library/methods/stream/fit.h"
#include "library/methods/stream/method.h"

#include <inttypes.h>

#define CLEARLY_BETTER 1.05

typedef struct window {
    const glc_stream_setting *setting;
    glc_summaries rows;     /* oldest first */
    glc_summaries clusters; /* of the last fit */
    uint64_t steps;
} window;

static glc_status prepare(glc_context *ctx, glc_stream_options *options) {
    if (options->window < options->k)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "window is %" PRIu64 ", expected at least k = %u",
                        options->window, options->k);
    if (options->block == 0) options->block = glc_div_up(options->window, 4);
    if (options->block <= options->window) return GLC_OK;
    return glc_fail(ctx, GLC_ERR_ARGUMENT,
                    "block is %" PRIu64 ", expected at most the window's %" PRIu64 " rows",
                    options->block, options->window);
}

static glc_status init(const glc_stream_setting *setting, void *state) {
    window *w = state;
    *w = (window){setting, {.d = setting->frame.d}, {.d = setting->frame.d}, 0};
    return GLC_OK;
}

static void clear(void *state) {
    window *w = state;
    glc_summaries_free(&w->rows);
    glc_summaries_free(&w->clusters);
}

static double total_ssq(const glc_summaries *clusters) {
    double sum = 0;
    for (size_t c = 0; c < clusters->count; c++) sum += clusters->masses[c].ssq;
    return sum;
}

/* The first fit has nothing to go on from, nor has one after too few distinct rows. */
static glc_status fit_both(const window *w, const glc_summaries *rows, glc_summaries *warm,
                           glc_summaries *fresh) {
    const glc_stream_options *options = &w->setting->options;
    const bool continuing = w->clusters.count == options->k;
    glc_kmeans_options fit = glc_stream_fit_options(options->k, options->seed, w->steps + 1);
    fit.restarts = continuing ? 1 : options->restarts;
    GLC_TRY(glc_stream_reduce(w->setting, rows, fit, fresh));
    if (!continuing) return GLC_OK;
    fit.init = GLC_INIT_GIVEN;
    fit.start =
        &(const glc_matrix){w->clusters.means, w->clusters.count, w->rows.d, 0, GLC_FLOAT32};
    return glc_stream_reduce(w->setting, rows, fit, warm);
}

static glc_status absorb(void *state, const glc_summaries *block) {
    window *w = state;
    const size_t before = w->rows.count;
    GLC_TRY(glc_summaries_append(w->setting->ctx, &w->rows, block));
    const size_t kept = glc_min(w->rows.count, w->setting->options.window);
    const glc_summaries rows = glc_summaries_part(&w->rows, w->rows.count - kept, kept);

    glc_summaries warm = {.d = rows.d};
    glc_summaries fresh = warm;
    const glc_status status = fit_both(w, &rows, &warm, &fresh);
    if (status == GLC_OK) {
        const bool stay = warm.count > 0 && total_ssq(&warm) <= CLEARLY_BETTER * total_ssq(&fresh);
        glc_summaries *better = stay ? &warm : &fresh;
        const glc_summaries old = w->clusters;
        w->clusters = *better;
        *better = old;
        glc_summaries_remove_first(&w->rows, w->rows.count - kept);
        w->steps++;
    } else {
        w->rows.count = before;
    }
    glc_summaries_free(&warm);
    glc_summaries_free(&fresh);
    return status;
}

static void rescale(void *state, const glc_frame_column *old) {
    window *w = state;
    glc_summaries_rescale(&w->rows, old, w->setting->frame.columns);
    glc_summaries_rescale(&w->clusters, old, w->setting->frame.columns);
}

static glc_status summarize(const void *state, uint64_t horizon, glc_summaries *out) {
    (void)horizon;
    const window *w = state;
    return glc_summaries_append(w->setting->ctx, out, &w->clusters);
}

static void put(glc_writer *writer, const void *state) {
    const window *w = state;
    glc_put_u64(writer, w->steps);
    glc_summaries_put(writer, &w->rows);
    glc_summaries_put(writer, &w->clusters);
}

static glc_status get(glc_reader *reader, void *state) {
    window *w = state;
    w->steps = glc_get_u64(reader);
    GLC_TRY(glc_summaries_get(reader, &w->rows, w->setting->options.window));
    return glc_summaries_get(reader, &w->clusters, glc_min(w->setting->options.k, w->rows.count));
}

const glc_method_ops glc_window_method = {sizeof(window), prepare, init, clear,  absorb,
                                          summarize,      put,     get,  rescale};
