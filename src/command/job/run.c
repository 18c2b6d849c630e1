#include "command/job/run.h"

#include "command/base/console.h"
#include "command/dataset/model_file.h"
#include "command/job/annotation.h"
#include "command/job/html_report.h"
#include "command/job/json_report.h"
#include "command/job/memberships.h"
#include "command/job/plot.h"
#include "command/job/recolor.h"
#include "command/job/summary.h"
#include "command/read/reread.h"
#include "command/runtime/library.h"
#include "command/runtime/ranks.h"
#include "command/write/array.h"

#include <stdlib.h>

static bool open_input(job *j, io_error *error) {
    const settings *s = j->settings;
    const labeling truth = labeling_from(s->truth, false, &s->table);
    if (!job_plan(j, &truth, error)) return false;
    table_options options = dataset_options(s);
    options.rewindable |= j->annotated != NULL || s->given[OPTION_PROFILE];
    options.rewindable |= j->report != NULL || profile_rereads(s);
    const double start = console_clock();
    const bool opened = dataset_open(&j->input, s->operands[0], options, truth, error);
    j->read_seconds = console_clock() - start;
    return opened && recolor_check(j->recolored, &j->input, (glc_metric)s->metric, error) &&
           (!ranks_are_several() || dataset_share(&j->input, error));
}

static bool load(job *j, io_error *error) {
    const double start = console_clock();
    if (!ranks_open_context(j->settings, &j->ctx, error)) return false;
    const double ready = console_clock();
    if (!dataset_load(&j->input, j->settings, j->ctx, error)) return false;
    j->setup_seconds = ready - start;
    j->read_seconds += console_clock() - ready;
    return true;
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
           (!j->recolored ||
            recolor_write(j->recolored, &j->input, r->centers, r->k, r->labels, error)) &&
           (!j->report || html_report_write(j, error)) &&
           (!j->method.write || j->method.write(j, error));
}

typedef struct recount {
    job *job;
    glc_context *modern;
} recount;

static bool count_changed_rows(void *user, const table_batch *batch, size_t first,
                               io_error *error) {
    const recount *c = user;
    const glc_matrix *rows = &batch->features;
    const glc_result *r = c->job->result;
    int32_t *nearest = malloc(rows->n * sizeof *nearest);
    if (!nearest) return io_fail(error, "out of memory");
    const glc_predict_options options = dataset_predict_options(r->model->missing, 0);
    const glc_status status = glc_predict(c->modern, r->model, rows, &options, nearest, NULL);
    const int32_t *labels = r->labels + first; /* a missing weight drops a row too */
    for (size_t i = 0; status == GLC_OK && i < rows->n; i++)
        c->job->labels_changed += labels[i] >= 0 && labels[i] != nearest[i];
    free(nearest);
    return library_check(c->modern, status, NULL, error);
}

/* Counts the rows whose label is not their nearest center by today's float32 rule. They are read
 * again: those of glc_data_read() would be rounded twice on their way back into the frame, and a
 * near tie that moved so would be blamed on the profile. */
static bool count_changed_labels(job *j, io_error *error) {
    const settings modern = {.threads = j->settings->threads, .profile = GLC_PROFILE_MODERN};
    recount c = {j, NULL};
    const bool ok = library_open(&modern, GLC_ENGINE_CPU, &c.modern, error) &&
                    reread_batches(j->input.source, j->result->n, count_changed_rows, &c, error);
    glc_context_destroy(c.modern);
    return ok;
}

static bool report(job *j, io_error *error) {
    if (!ranks_is_first()) return true;
    if (ranks_are_several()) j->input.dropped = j->result->dropped;
    if (j->settings->given[OPTION_PROFILE] && !count_changed_labels(j, error)) return false;
    const bool is_shown = j->settings->json || !j->settings->quiet || j->report;
    if (is_shown && !profile_compute(&j->profile, &j->input, j->settings, j->result, error))
        return false;
    console_clear_progress();
    if (!write_files(j, error) || !table_check_unchanged(j->input.source, error)) return false;
    console_clear_progress();
    if (j->settings->json)
        return json_print(json_merged(json_of_input(&j->input), json_of_fit(j)), error);
    if (!j->settings->quiet) summary_print(output_set_stdout_user(j->outputs) ? stderr : stdout, j);
    return true;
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
