#include "command/commands/stream/report.h"

#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/commands/stream/answer.h"
#include "command/commands/stream/checkpoint.h"
#include "command/commands/stream/labeler.h"
#include "command/commands/stream/page.h"
#include "command/commands/stream/row_sample.h"
#include "command/dataset/model_file.h"
#include "command/job/json_report.h"
#include "command/job/summary.h"
#include "command/runtime/library.h"
#include "command/write/array.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* After an interrupt, the full answer gets this many seconds before a quick one is taken. */
static const double patience = 0.4;

static void warn_of_fewer_clusters(const stream_run *r, const glc_result *c) {
    const settings *s = r->settings;
    if (c->k >= s->k.first) return;
    char cause[128] = "the rows so far hold no more distinct points";
    if (s->method == GLC_STREAM_METHOD_BIRCH && s->threshold > 0 && c->inertia > 0)
        snprintf(cause, sizeof cause, "--threshold %g merges the rest; lower it, or leave it out",
                 s->threshold);
    else if (s->method == GLC_STREAM_METHOD_CLUSTREAM && c->inertia > 0)
        snprintf(cause, sizeof cause, "no more micro-clusters hold rows; raise --beta%s",
                 s->horizon ? " or --horizon" : "");
    else if (s->horizon || s->method == GLC_STREAM_METHOD_WINDOW)
        snprintf(cause, sizeof cause, "the rows within %s hold no more distinct points",
                 s->horizon ? "--horizon" : "--window");
    console_warningf("%s gives %s, and -k asks for %s: %s", input_name(r->input.path),
                     counted(c->k, "cluster").text, grouped(s->k.first).text, cause);
}

static const double *radii_of(const glc_result *clusters) {
    const glc_stream_details *own = clusters->details;
    return own ? own->radii : NULL;
}

static json_t *json_of_clusters(const glc_result *c, uint64_t hash) {
    json_t *centers = json_array();
    for (size_t i = 0; i < c->k; i++)
        centers = json_appended(centers, json_of_reals(c->centers + i * c->d, c->d));
    return JSON_OBJECT_OF({"clustered", json_of_count(c->n)}, {"k", json_of_count(c->k)},
                          {"engine", c->k ? json_string(c->engine) : json_null()},
                          {"renderer", c->k ? json_of_text(c->renderer) : json_null()},
                          {"inertia", json_of_real(c->inertia)},
                          {"hash", c->k ? json_of_hash(hash) : json_null()},
                          {"sizes", json_of_counts(c->sizes, c->k)},
                          {"radii", json_of_reals(radii_of(c), c->k)}, {"centers", centers});
}

static json_t *json_of_stream(const stream_run *r, const glc_result *clusters, bool is_final) {
    json_t *line = JSON_OBJECT_OF(
        {"rows", json_of_count(r->info->rows)}, {"skipped", json_of_count(r->info->skipped)},
        {"final", json_boolean(is_final)},
        {"interrupted", json_boolean(is_final && r->was_interrupted)},
        {"method", json_string(option_word(OPTION_METHOD, r->settings->method))},
        {"block", json_of_count(r->info->options->block)});
    return json_merged(json_merged(line, json_of_input(&r->input)),
                       json_of_clusters(clusters, r->hash));
}

static json_t *json_of_seconds(const stream_run *r) {
    json_t *seconds =
        JSON_OBJECT_OF({"read", json_real(r->read_seconds)}, {"setup", json_real(r->setup_seconds)},
                       {"fit", json_real(r->fit_seconds)}, {"total", json_real(console_clock())});
    return JSON_OBJECT_OF({"seconds", seconds});
}

static bool print_line(json_t *line, io_error *error) {
    console_clear_progress();
    return json_print(line, error) &&
           ((fflush(stdout) == 0 && !ferror(stdout)) ||
            io_fail(error, "cannot write standard output: %s", strerror(errno)));
}

bool report_line(stream_run *r, io_error *error) {
    static const glc_result none = {0}; /* before the first usable row */
    const glc_status status = answer_update(r);
    if (status == GLC_ERR_CANCELED) return true;
    return (status == GLC_ERR_DATA || library_check(r->ctx, status, r->input.path, error)) &&
           print_line(json_of_stream(r, status == GLC_OK ? r->clusters : &none, false), error);
}

/* A row for each summary: its center, its count of rows and its radius. */
static bool write_summary_table(const stream_run *r, const glc_result *s, io_error *error) {
    const size_t d = s->d;
    const char **names = (const char **)malloc((d + 2) * sizeof *names);
    double *values = malloc(s->k * (d + 2) * sizeof *values);
    bool written = false;
    if (names && values) {
        for (size_t j = 0; j < d; j++) names[j] = r->input.names[j];
        names[d] = "summary_rows";
        names[d + 1] = "summary_radius";
        for (size_t i = 0; i < s->k; i++) {
            double *row = memcpy(values + i * (d + 2), s->centers + i * d, d * sizeof *row);
            row[d] = (double)s->sizes[i];
            row[d + 1] = radii_of(s)[i];
        }
        const array all = {r->summaries,
                           ARRAY_FLOAT64,
                           s->k,
                           d + 2,
                           r->input.has_header ? names : NULL,
                           (unsigned)r->settings->threads};
        written = array_write(&all, values, error);
    } else {
        io_fail(error, "cannot write %s: out of memory", output_path(r->summaries));
    }
    free((void *)names);
    free(values);
    return written;
}

static bool write_summaries(stream_run *r, io_error *error) {
    glc_result *summaries = NULL;
    const bool written =
        library_check(r->ctx, answer_summaries(r, &summaries), r->input.path, error) &&
        write_summary_table(r, summaries, error);
    glc_result_destroy(summaries);
    return written;
}

static bool write_files(stream_run *r, const glc_result *c, io_error *error) {
    const array centers = {r->centers,
                           ARRAY_FLOAT64,
                           c->k,
                           c->d,
                           r->input.has_header ? r->input.names : NULL,
                           (unsigned)r->settings->threads};
    return (!r->centers || array_write(&centers, c->centers, error)) &&
           (!r->model || model_file_write(r->model, c->model, error)) &&
           (!r->summaries || write_summaries(r, error));
}

static void print_summary(FILE *to, const stream_run *r, const glc_result *c) {
    summary_print_input(to, &r->input, r->settings);
    if (r->settings->bad_rows == BAD_ROWS_SKIP || r->info->skipped > 0)
        fprintf(to, "Skipped   %s\n", counted(r->info->skipped, "bad row").text);
    fprintf(to, "Method    %s, %s at a time\n", option_word(OPTION_METHOD, r->settings->method),
            counted(r->info->options->block, "row").text);
    fprintf(to, "Engine    %s on %s\n", c->engine, c->renderer);
    fprintf(to, "Result    %s of %s, inertia %.10g%s\n", counted(c->k, "cluster").text,
            counted(c->n, "row").text, c->inertia, r->was_interrupted ? ", when interrupted" : "");
    fprintf(to, "Time      %.3f s, of which waiting for rows %.3f s and clustering %.3f s\n",
            console_clock(), r->read_seconds, r->fit_seconds);
    if (row_sample_profile(r)) summary_print_profiles(to, row_sample_profile(r));
    summary_print_clusters(to, c, r->input.names, r->centers != NULL);
}

static bool print_end(const stream_run *r, const glc_result *clusters, io_error *error) {
    const settings *s = r->settings;
    if (s->json)
        return print_line(json_merged(json_of_stream(r, clusters, true), json_of_seconds(r)),
                          error);
    if (s->every && !print_line(json_of_stream(r, clusters, true), error)) return false;
    if (!s->quiet)
        print_summary(s->every || output_set_stdout_user(r->outputs) ? stderr : stdout, r,
                      clusters);
    return true;
}

/* A file's run that was only interrupted is to resume as if it had not been. */
static bool numbers_must_last(const stream_run *r) {
    return !r->was_interrupted || !input_can_reopen(r->input.path) || r->labeler ||
           r->settings->every;
}

bool report_end(stream_run *r, io_error *error) {
    r->cancel_after = console_clock() + patience;
    const glc_status status = answer_insist(r);
    console_clear_progress();
    if (!library_check(r->ctx, status, r->input.path, error)) return false;
    warn_of_fewer_clusters(r, r->clusters);
    return labeler_end(r, error) && (!numbers_must_last(r) || checkpoint_save(r, error)) &&
           write_files(r, r->clusters, error) && row_sample_describe(r, r->clusters, error) &&
           stream_page_write(r, r->clusters, error) && print_end(r, r->clusters, error);
}
