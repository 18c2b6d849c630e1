#include "command/job/job.h"

#include "command/base/console.h"
#include "command/dataset/model_file.h"
#include "command/job/annotation.h"
#include "command/job/json_report.h"
#include "command/job/memberships.h"
#include "command/job/plot.h"
#include "command/job/precision.h"
#include "command/job/summary.h"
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
           plot_plan(j->outputs, s->plot, &j->plot, error) &&
           keeper_open(s, j->outputs, &j->keeper, error) &&
           json_check_stdout(s, j->outputs, error) &&
           output_set_spares(j->outputs, s->operands[0], error) &&
           (!truth->is_file || output_set_spares(j->outputs, truth->source, error));
}

static bool open_input(job *j, io_error *error) {
    const settings *s = j->settings;
    const labeling truth = labeling_from(s->truth, false, &s->table);
    if (!job_plan(j, &truth, error)) return false;
    table_options options = dataset_options(s);
    options.rewindable |= j->annotated != NULL || s->given[OPTION_PROFILE];
    const double start = console_clock();
    const bool opened = dataset_open(&j->input, s->operands[0], options, truth, error);
    j->read_seconds = console_clock() - start;
    return opened && (!ranks_are_several() || dataset_share(&j->input, error));
}

static bool load(job *j, io_error *error) {
    const double start = console_clock();
    if (!library_open_ranks(j->settings, &j->ctx, error)) return false;
    const double ready = console_clock();
    if (!dataset_load(&j->input, j->settings, j->ctx, error)) return false;
    j->setup_seconds = ready - start;
    j->read_seconds += console_clock() - ready;
    return true;
}

/* The rows have been checked by now, so a bad value is in the start file, if there is one. Only a
 * matrix of distances is left for the method to judge. */
bool job_check(const job *j, glc_status status, io_error *error) {
    const settings *s = j->settings;
    const bool in_start = status == GLC_ERR_DATA && j->start.values && !s->precomputed;
    return keeper_check(j->keeper, j->ctx, status, error) &&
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

/* The largest k goes first, so that one which the rows cannot give fails at once. */
static bool fit_each_k(job *j, io_error *error) {
    bool ok = sweep_create(&j->sweep, j->settings, error);
    announce(j, j->sweep.count);
    for (size_t step = j->sweep.count; ok && step-- > 0;) {
        glc_result *result = NULL;
        scores judged = {0};
        ok = j->method.fit(j, (uint32_t)j->sweep.steps[step].k, &result, error) &&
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
    return j->method.fit(j, (uint32_t)k, &j->result, error) &&
           score(j, j->result, &j->scores, error);
}

static bool write_memberships(const job *j, io_error *error) {
    memberships m =
        memberships_to(j->memberships, j->settings, j->ctx, j->result->model, j->input.path);
    if (!ranks_are_several()) return memberships_write(&m, &j->input, error);
    m.ctx = NULL; /* the other ranks take no part */
    const bool written =
        library_open(j->settings, (glc_engine)j->settings->engine, &m.ctx, error) &&
        memberships_write_from_file(&m, j->input.source, j->result, error);
    glc_context_destroy(m.ctx);
    return written;
}

static bool write_plot(const job *j, io_error *error) {
    if (j->sweep.count) return plot_sweep(j->plot, &j->input, &j->sweep, error);
    if (j->method.plot) return j->method.plot(j, error);
    return plot_clusters(j->plot, &j->input, j->result, error);
}

static bool write_files(const job *j, io_error *error) {
    const glc_result *r = j->result;
    const unsigned threads = (unsigned)j->settings->threads;
    /* Column numbers would read back as one more center, so they make no header. */
    const char *const *names = j->input.has_header ? j->input.names : NULL;
    const array labels = {j->labels, ARRAY_INT32, r->n, 0, NULL, threads};
    const array centers = {j->centers, ARRAY_FLOAT64, r->k, r->d, names, threads};
    return (!j->labels || array_write(&labels, r->labels, error)) &&
           (!j->centers || array_write(&centers, r->centers, error)) &&
           (!j->model || model_file_write(j->model, r->model, error)) &&
           (!j->annotated ||
            annotation_write(j->annotated, j->input.source, r->labels, r->n, error)) &&
           (!j->memberships || write_memberships(j, error)) && (!j->plot || write_plot(j, error)) &&
           (!j->method.write || j->method.write(j, error));
}

static bool report(job *j, io_error *error) {
    if (!ranks_is_first()) return true;
    if (ranks_are_several()) j->input.dropped = j->result->dropped;
    if (j->settings->given[OPTION_PROFILE] &&
        !precision_count_changes(&j->input, j->result, j->settings, &j->labels_changed, error))
        return false;
    console_clear_progress();
    if (!write_files(j, error) || !table_check_unchanged(j->input.source, error)) return false;
    console_clear_progress();
    if (j->settings->json) return json_print(json_of_job(j), error);
    if (!j->settings->quiet) summary_print(output_set_stdout_user(j->outputs) ? stderr : stdout, j);
    return true;
}

void job_close(job *j) {
    keeper_close(j->keeper);
    free(j->start.values);
    sweep_free(&j->sweep);
    glc_result_destroy(j->result);
    dataset_close(&j->input);
    if (!ranks_are_several()) glc_context_destroy(j->ctx);
}

/* A change to the input explains any failure of the fit. */
static bool fit_unchanged(job *j, io_error *error) {
    const bool fitted = job_fit(j, error);
    return table_check_unchanged(j->input.source, error) && fitted;
}

bool job_run(const settings *s, output_set *outputs, job_method method, io_error *error) {
    job j = {.settings = s, .outputs = outputs, .method = method};
    const bool ok = open_input(&j, error) && start_read(s, outputs, &j.input, &j.start, error) &&
                    load(&j, error) && fit_unchanged(&j, error) && report(&j, error);
    if (ok && method.advise) method.advise(&j);
    job_close(&j);
    return ok;
}
