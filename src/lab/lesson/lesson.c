/* A page's size grows with points x centers x passes x iterations. The sample is made as large as
 * leaves room for a usual number of iterations, and the run stops when the room is used up. */
#include "lab/lesson/lesson.h"

#include "command/arguments/flag_names.h"
#include "command/plots/draw/text.h"
#include "command/plots/scatter/components.h"
#include "lab/lesson/html.h"
#include "lab/lesson/inspect.h"
#include "lab/lesson/record.h"
#include "lab/lesson/sample.h"
#include "library/data/matrix.h"
#include "library/gl/gl.h"

#include <stdlib.h>

enum {
    LEAST_SIDE = 8,
    GREATEST_SIDE = 32,
    USUAL_SWEEPS = 25,
    STEP_BYTES = 360,     /* of JSON around a step's buffers */
    FIXED_BYTES = 200000, /* scripts, shaders and names */
    NAME_BYTES = 100
};

static size_t sweeps_that_fit(const lesson_source *source, size_t pixels) {
    const size_t k = source->fit.k;
    const size_t d = source->data->rows.d;
    const size_t textures = glc_div_up(d, 4);
    const size_t units = source->data->ctx->gl->limits.texture_units;
    const size_t passes = textures <= units ? 1 : glc_div_up(textures, units - 1);
    const size_t draw_bytes = 9 + (passes - 1) * GLC_TEXEL_BYTES; /* depth, stencil and fragments */
    const size_t buffers = pixels * (k * draw_bytes + 8) + k * d * sizeof(float);
    const size_t sweep = buffers * 4 / 3 + (k * passes + 2) * STEP_BYTES;
    const size_t once = FIXED_BYTES + pixels * textures * GLC_TEXEL_BYTES * 4 / 3;
    return (LESSON_MAX_BYTES - once) / sweep;
}

static size_t pixels_to_show(const lesson_source *source) {
    size_t side = GREATEST_SIDE;
    while (side > LEAST_SIDE && sweeps_that_fit(source, side * side) < USUAL_SWEEPS) side--;
    return glc_min(side * side, source->data->rows.n);
}

static json_t *json_of_name(const char *name) {
    char start[NAME_BYTES];
    snprintf(start, sizeof start, "%s", name);
    return json_string(text_clean(start).text);
}

static json_t *describe_source(const lesson_source *source, const sample *shown) {
    const glc_data *whole = source->data;
    json_t *names = json_array();
    json_t *numbers = json_array();
    int failed = 0;
    for (size_t j = 0; j < whole->rows.d; j++)
        failed |= json_array_append_new(names, json_of_name(source->names[j]));
    for (size_t i = 0; i < shown->data->rows.n; i++)
        failed |= json_array_append_new(numbers, json_integer((json_int_t)shown->numbers[i]));
    const bool reframed = whole->frame.scaled || !glc_frame_is_identity(&whole->frame);
    json_t *recording = json_pack(
        "{si so ss? so so sI sb sb sb}", "format", 1, "title", json_of_name(source->title),
        "remark", source->remark, "names", names, "rowNumbers", numbers, "inputRows",
        (json_int_t)whole->rows.n, "reframed", reframed, "weighted", whole->rows.weights != NULL,
        "legacy", whole->ctx->options.profile == GLC_PROFILE_2007);
    if (!failed) return recording;
    json_decref(recording);
    return NULL;
}

/* More than two columns are plotted on their principal components. */
static bool add_projection(json_t *recording, glc_data *data, io_error *error) {
    const size_t d = data->rows.d;
    if (d <= 2) return true;
    components pc = {0};
    const bool added =
        components_find(data, data->rows.n, d, &pc, error) &&
        (json_object_set_new(recording, "loadings",
                             inspect_bytes(pc.loadings, d * sizeof *pc.loadings)) == 0 ||
         io_fail(error, "out of memory"));
    components_destroy(&pc);
    return added;
}

static bool add_outcome(json_t *recording, const glc_result *result, bool cut_short) {
    json_t *outcome = json_pack("{si si sb sb so}", "k", (int)result->k, "iterations",
                                (int)result->iterations, "converged", result->converged, "cutShort",
                                cut_short, "renderer", json_of_name(result->renderer));
    const bool added = json_object_update(recording, outcome) == 0;
    json_decref(outcome);
    return added;
}

static bool check(const glc_data *data, glc_status status, io_error *error) {
    if (status == GLC_OK) return true;
    io_fail(error, "%s", library_message(data->ctx));
    error->usage = status == GLC_ERR_ARGUMENT;
    return false;
}

static bool make_page(const lesson_source *source, const sample *shown,
                      const glc_kmeans_options *fit, lesson *out, io_error *error) {
    json_t *recording = describe_source(source, shown);
    if (!recording) return io_fail(error, "out of memory");
    glc_result *result = NULL;
    bool made = check(shown->data, record_run(shown->data, fit, recording, &result), error) &&
                add_projection(recording, shown->data, error);
    if (made && result) {
        out->iterations = result->iterations;
        out->cut_short = !result->converged && fit->max_iter < source->fit.max_iter;
        made = (add_outcome(recording, result, out->cut_short) &&
                html_assemble(recording, &out->html, &out->size)) ||
               io_fail(error, "out of memory while writing the page");
    }
    glc_result_destroy(result);
    json_decref(recording);
    return made;
}

/* The estimate can fall short, as when underflow makes the engine draw every center twice. */
static bool make_page_that_fits(const lesson_source *source, const sample *shown,
                                glc_kmeans_options fit, lesson *out, io_error *error) {
    const size_t sweeps = glc_max(sweeps_that_fit(source, out->shown_rows), 2);
    fit.max_iter = (uint32_t)glc_min(fit.max_iter, sweeps - 1);
    for (; fit.max_iter > 0; fit.max_iter = out->iterations * 3 / 4) {
        if (!make_page(source, shown, &fit, out, error)) return false;
        if (out->size < LESSON_MAX_BYTES) return true;
        free(out->html);
        out->html = NULL;
    }
    return io_fail(error, "even one iteration would take the page past 5 MB; lower -k, or choose "
                          "fewer --columns");
}

/* The sample is in working units, so a given start has to be too. */
static glc_status frame_start(const glc_data *whole, const glc_matrix *start, float *working) {
    double row[LESSON_MAX_COLUMNS];
    for (size_t c = 0; c < start->n; c++) {
        glc_matrix_read_row(start, c, row);
        const glc_source_row source = {row, c + 1, "the start, ", GLC_MISSING_ERROR};
        bool kept = false;
        GLC_TRY(
            glc_frame_apply_row(whole->ctx, &whole->frame, &source, working + c * start->d, &kept));
    }
    return GLC_OK;
}

bool lesson_make(const lesson_source *source, lesson *out, io_error *error) {
    const glc_data *whole = source->data;
    *out = (lesson){.rows = whole->rows.n, .shown_rows = pixels_to_show(source)};
    glc_kmeans_options fit = source->fit;
    float centers[LESSON_MAX_K * LESSON_MAX_COLUMNS];
    const glc_matrix start = {centers, fit.k, whole->rows.d, 0, GLC_FLOAT32};
    if (fit.start) {
        if (!check(whole, frame_start(whole, fit.start, centers), error)) return false;
        fit.start = &start;
    }
    sample shown = {0};
    const bool made = check(whole, sample_draw(whole, out->shown_rows, fit.seed, &shown), error) &&
                      make_page_that_fits(source, &shown, fit, out, error);
    sample_free(&shown);
    return made;
}
