#include "command/job/job.h"

#include "command/base/console.h"
#include "command/dataset/model_file.h"
#include "command/job/annotation.h"
#include "command/job/recolor.h"
#include "command/plots/draw/canvas.h"
#include "command/report/report.h"
#include "command/runtime/json.h"
#include "command/runtime/library.h"
#include "command/runtime/ranks.h"
#include "command/write/array.h"

#include <stdlib.h>

bool job_plan(job *j, const labeling *truth, io_error *error) {
    const settings *s = j->settings;
    return array_plan(j->outputs, "--labels", s->labels, &j->labels, error) &&
           array_plan(j->outputs, "--centers", s->centers, &j->centers, error) &&
           array_plan(j->outputs, "--memberships", s->memberships, &j->memberships, error) &&
           model_file_plan(j->outputs, s->model, &j->model, error) &&
           annotation_plan(j->outputs, s->annotate, &j->annotated, error) &&
           recolor_plan(j->outputs, s->recolor, &j->recolored, error) &&
           picture_plan(j->outputs, "--plot", s->plot, &j->plot, error) &&
           report_plan(j->outputs, s->report, &j->report, error) &&
           fit_checkpoint_open(s, j->outputs, &j->fit_checkpoint, error) &&
           json_check_stdout(s, j->outputs, error) &&
           output_check_input(j->outputs, s->operands[0], error) &&
           (!truth->is_file || output_check_input(j->outputs, truth->source, error));
}

/* The rows have been checked by now, so a bad value is in the start file, if there is one. Only a
 * matrix of distances is left for the method to judge. */
bool job_check(const job *j, glc_status status, io_error *error) {
    const settings *s = j->settings;
    const bool in_start = status == GLC_ERR_DATA && j->start.values && !s->precomputed;
    return fit_checkpoint_check(j->fit_checkpoint, j->ctx, status, error) &&
           library_check(j->ctx, status, in_start ? s->init : j->input.path, error);
}

static bool wants_scores(const settings *s) {
    return s->k.is_range || s->truth || s->given[OPTION_SAMPLE];
}

/* So that one engine is chosen for all the fits and their scores. */
static void announce(const job *j, size_t fits) {
    const settings *s = j->settings;
    const bool scored = wants_scores(s) && !j->method.has_own_distance && !ranks_are_several();
    glc_data_expect(j->input.data, (uint32_t)fits, scored ? s->sample : 0);
}

static bool score(job *j, const glc_result *r, scores *out, io_error *error) {
    const settings *s = j->settings;
    j->fit_seconds += r->seconds->upload + r->seconds->init + r->seconds->fit;
    if (!wants_scores(s)) return true;
    if (j->method.criterion) out->own = j->method.criterion(r);
    const double start = console_clock();
    const bool measurable =
        r->k > 0 && r->k <= GLC_MAX_CLUSTERS && !j->method.has_own_distance && !ranks_are_several();
    const bool scored =
        (!measurable || scores_measure(out, &j->input, r->labels, s, j->ctx, error)) &&
        scores_compare(out, &j->input.classes, r->labels, j->ctx, error);
    j->score_seconds += console_clock() - start;
    return scored;
}

/* A picture may have fewer colors than were asked for, and even fewer pixels. */
static uint32_t possible_k(const job *j, uint64_t k) {
    const size_t pixels = j->input.rows - j->input.dropped;
    const bool is_picture = j->input.source && table_image(j->input.source);
    return (uint32_t)(is_picture && !j->start.values && k > pixels ? pixels : k);
}

/* The largest k goes first, so that one which the rows cannot give fails at once. */
static bool fit_each_k(job *j, io_error *error) {
    bool ok = sweep_create(&j->sweep, j->settings, error);
    announce(j, j->sweep.count);
    for (size_t step = j->sweep.count; ok && step-- > 0;) {
        glc_result *result = NULL;
        scores judged = {0};
        ok = j->method.fit(j, possible_k(j, j->sweep.steps[step].k), &result, error) &&
             score(j, result, &judged, error);
        if (ok && sweep_record(&j->sweep, step, result, &judged)) {
            glc_result_destroy(j->result);
            j->result = result;
            j->scores = judged;
        } else {
            glc_result_destroy(result);
        }
    }
    return ok;
}

bool job_fit(job *j, io_error *error) {
    if (j->settings->k.is_range) return fit_each_k(j, error);
    announce(j, 1);
    const uint64_t k = j->start.values ? j->start.k : j->settings->k.first;
    return j->method.fit(j, possible_k(j, k), &j->result, error) &&
           score(j, j->result, &j->scores, error);
}

void job_close(job *j) {
    fit_checkpoint_close(j->fit_checkpoint);
    free(j->start.values);
    sweep_free(&j->sweep);
    profile_free(&j->profile);
    glc_result_destroy(j->result);
    dataset_close(&j->input);
    if (!ranks_are_several()) glc_context_destroy(j->ctx);
}
