/* From a stream's summaries to clusters. The stream itself is left as it was. */
#include "library/core/options.h"
#include "library/methods/result.h"
#include "library/methods/stream/fit.h"
#include "library/methods/stream/stream.h"
#include "library/os/os.h"

#include <math.h>
#include <string.h>

static const glc_stream_query defaults = {0};

void glc_stream_query_init(glc_stream_query *query, size_t size) {
    glc_options_init(query, size, &defaults, sizeof defaults);
}

static glc_status check_query(const glc_stream *stream, glc_stream_query *query) {
    glc_context *ctx = stream->setting.ctx;
    GLC_TRY(glc_options_check_enum(ctx, "summaries", query->summaries, 1));
    GLC_TRY(glc_options_check_enum(ctx, "k", query->k, GLC_MAX_CLUSTERS));
    if (query->quick > 1) return glc_fail(ctx, GLC_ERR_ARGUMENT, "quick must be 0 or 1");
    if (query->horizon > 0 && stream->setting.options.method != GLC_STREAM_METHOD_CLUSTREAM)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "only CluStream can answer for a horizon");
    if (query->k == 0) query->k = stream->setting.options.k;
    if (stream->state || stream->waiting_count > 0) return GLC_OK;
    return glc_fail(ctx, GLC_ERR_DATA, "the stream has had no usable row yet");
}

/* Sets `*out` as engines do. Returns the clusters' radius, all together, in working units. */
static glc_status make_result(const glc_stream *stream, const glc_summaries *clusters,
                              glc_full_result **out, double *radius) {
    glc_context *ctx = stream->setting.ctx;
    const glc_frame *frame = &stream->setting.frame;
    GLC_TRY(glc_result_create(ctx, frame, stream->setting.engine, clusters->count, out));
    glc_full_result *result = *out;
    glc_stream_details *details =
        glc_result_add_details(ctx, result, sizeof *details + clusters->count * sizeof(double));
    if (!details) return GLC_ERR_MEMORY;
    double *radii = (double *)(details + 1);
    details->radii = radii;
    result->view.algorithm = GLC_ALGORITHM_STREAM;
    memcpy(result->model.working_centers, clusters->means,
           clusters->count * frame->d * sizeof(float));
    glc_stream_widen_extremes(stream, &stream->block, result->model.frame.extremes);
    glc_model_complete(ctx, &result->model, clusters->count, stream->info.scale,
                       stream->info.missing);

    const double unit = frame->scaled ? 1 : 1 / frame->columns[0].inverse_unit;
    glc_mass total = {0, 0, 0};
    for (size_t c = 0; c < clusters->count; c++) {
        const glc_mass *mass = &clusters->masses[c];
        result->sizes[c] = mass->rows;
        radii[c] = sqrt(mass->ssq / mass->weight) * unit;
        total =
            (glc_mass){total.rows + mass->rows, total.weight + mass->weight, total.ssq + mass->ssq};
    }
    result->view.n = total.rows;
    result->view.inertia = glc_frame_undo_inertia(frame, total.ssq);
    result->view.converged = true;
    result->seconds = (glc_seconds){.assign = -1, .readback = -1, .update = -1};
    *radius = sqrt(total.ssq / total.weight);
    return GLC_OK;
}

static glc_status answer(const glc_stream *drained, const glc_stream_query *query,
                         glc_full_result **out, double *radius) {
    const glc_stream_setting *setting = &drained->setting;
    glc_summaries summaries = {.d = setting->frame.d};
    glc_summaries clusters = summaries;
    glc_status status = drained->method->summarize(drained->state, query->horizon, &summaries);
    /* Only a quick query leaves rows in the block. A window's last fit stands without them. */
    if (status == GLC_OK &&
        (setting->options.method != GLC_STREAM_METHOD_WINDOW || !summaries.count))
        status = glc_summaries_append(setting->ctx, &summaries, &drained->block);
    if (status == GLC_OK && summaries.count == 0)
        status =
            glc_fail(setting->ctx, GLC_ERR_DATA,
                     "the stream remembers no row within this horizon; use a longer `horizon`");
    const bool reducing = !query->summaries && summaries.count > query->k;
    const glc_random random = glc_random_stream(setting->options.seed, GLC_RANDOM_STREAM, 0);
    if (status == GLC_OK && reducing)
        status = query->quick ? glc_stream_reduce_quickly(setting, &summaries, query->k, 1, random,
                                                          &clusters)
                              : glc_stream_finish(setting, &summaries, query->k, &clusters);
    if (status == GLC_OK)
        status = make_result(drained, reducing ? &clusters : &summaries, out, radius);
    glc_summaries_free(&summaries);
    glc_summaries_free(&clusters);
    return status;
}

/* First rows that are all alike say nothing of the unit, and values far below it become zero. */
static glc_status check_unit(const glc_stream *stream, const glc_full_result *result,
                             double radius) {
    const double tiny = 0x1p-30;
    const glc_frame *frame = &stream->setting.frame;
    bool lost = !frame->scaled && stream->greatest > 0 && stream->greatest < tiny && radius < tiny;
    for (size_t i = 0; i < result->view.k * frame->d && lost; i++)
        lost = fabsf(result->model.working_centers[i]) < tiny;
    if (!lost) return GLC_OK;
    const double size = stream->greatest / frame->columns[0].inverse_unit;
    return glc_fail(
        stream->setting.ctx, GLC_ERR_UNSUPPORTED,
        "%s varies by only %.2g, too little for the unit %g; start again with `unit` %.0e",
        glc_frame_label(frame, stream->greatest_column).text, size,
        1 / frame->columns[0].inverse_unit, size);
}

/* Whether a shift rounds some column's values near zero by steps that are not small beside
 * `radius`. */
static bool has_costly_shift(const glc_stream *stream, double radius) {
    if (!stream->shifted_away) return false;
    const glc_frame_column *column = &stream->setting.frame.columns[stream->shifted_away - 1];
    return fabs(glc_frame_in(column, 0)) * column->gain * 0x1p-24 > radius / 16;
}

/* GLC_ERR_DATA would mean that there are no rows yet, so it fails with GLC_ERR_UNSUPPORTED. */
static glc_status check_rounding(glc_stream *stream, const glc_rounding *rounding,
                                 const glc_full_result *result, size_t k, double radius) {
    const glc_frame *frame = &stream->setting.frame;
    if (has_costly_shift(stream, radius) && glc_rounding_warn_of_merging(rounding, radius))
        return glc_fail(stream->setting.ctx, GLC_ERR_UNSUPPORTED,
                        "%s: the first rows' shift of %.15g no longer fits, and blurs the later "
                        "values near zero; start again with no `shift`",
                        glc_frame_label(frame, stream->shifted_away - 1).text,
                        frame->columns[stream->shifted_away - 1].shift);
    if (result->view.k < k && radius == 0 && glc_rounding_check_distinct(rounding) != GLC_OK)
        return GLC_ERR_UNSUPPORTED;
    if (glc_rounding_check_centers(rounding, result->model.working_centers, result->view.k) !=
        GLC_OK)
        return GLC_ERR_UNSUPPORTED;
    if (!stream->has_warned_of_rounding)
        stream->has_warned_of_rounding = glc_rounding_warn_of_merging(rounding, radius);
    return GLC_OK;
}

glc_status glc_stream_clusters(glc_stream *stream, const glc_stream_query *query,
                               glc_result **out) {
    if (!out) return GLC_ERR_ARGUMENT;
    *out = NULL;
    GLC_TRY(glc_stream_check(stream));
    glc_stream_query chosen = defaults;
    GLC_TRY(glc_options_read(stream->setting.ctx, &chosen, sizeof chosen, query));
    GLC_TRY(check_query(stream, &chosen));

    glc_stream_expect(stream, stream->info.rows,
                      3.0 * stream->setting.options.restarts); /* and swaps */
    const double begun = glc_now();
    glc_stream *copy = NULL;
    glc_full_result *result = NULL;
    double radius = 0;
    glc_status status = GLC_OK;
    if (stream->waiting_count > 0 || (stream->block.count > 0 && !chosen.quick))
        status = glc_stream_copy(stream, &copy);
    if (copy && !copy->state) status = glc_stream_settle_on_waiting(copy);
    if (copy && status == GLC_OK && !chosen.quick) status = glc_stream_drain(copy);
    if (status == GLC_OK) status = answer(copy ? copy : stream, &chosen, &result, &radius);
    if (status == GLC_OK) status = check_unit(stream, result, radius);
    if (status == GLC_OK && !chosen.summaries)
        status = check_rounding(stream, copy && !stream->state ? copy->rounding : stream->rounding,
                                result, chosen.k, radius);
    if (status == GLC_OK) {
        result->seconds.fit = glc_now() - begun;
        *out = &result->view;
    } else {
        glc_result_destroy((glc_result *)result);
    }
    glc_stream_destroy(copy);
    return status;
}
