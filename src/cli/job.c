#include "cli/job.h"

#include "cli/console.h"
#include "cli/json.h"
#include "cli/library.h"
#include "cli/summary.h"
#include "output/array.h"

static bool plan_outputs(job *j, io_error *error) {
    const settings *s = j->settings;
    if (!array_plan(j->outputs, "--labels", s->labels, &j->labels, error) ||
        !array_plan(j->outputs, "--centers", s->centers, &j->centers, error))
        return false;
    const char *rival = output_set_stdout_user(j->outputs);
    if (s->json && rival)
        return io_fail_usage(
            error, "--json and %s would both write standard output; give %s a file", rival, rival);
    return output_set_spares(j->outputs, s->operand, error);
}

bool job_open(job *j, const settings *s, output_set *outputs, io_error *error) {
    *j = (job){.settings = s, .outputs = outputs};
    if (!plan_outputs(j, error)) return false;
    const double start = console_clock();
    const bool opened = dataset_open(&j->input, s, error);
    j->read_seconds = console_clock() - start;
    return opened;
}

bool job_load(job *j, io_error *error) {
    const double start = console_clock();
    if (!library_open(j->settings, (glc_engine)j->settings->engine, &j->ctx, error)) return false;
    const double ready = console_clock();
    if (!dataset_load(&j->input, j->settings, j->ctx, error)) return false;
    j->setup_seconds = ready - start;
    j->read_seconds += console_clock() - ready;
    return true;
}

static bool write_files(const job *j, io_error *error) {
    const glc_result *r = j->result;
    const unsigned threads = (unsigned)j->settings->threads;
    /* Column numbers would read back as one more center, so they make no header. */
    const char *const *names = j->input.has_header ? j->input.names : NULL;
    const array labels = {j->labels, ARRAY_INT32, r->n, 0, NULL, threads};
    const array centers = {j->centers, ARRAY_FLOAT64, r->k, r->d, names, threads};
    return (!j->labels || array_write(&labels, r->labels, error)) &&
           (!j->centers || array_write(&centers, r->centers, error));
}

bool job_report(job *j, io_error *error) {
    console_clear_progress();
    if (!write_files(j, error)) return false;
    if (j->settings->json) return json_print(json_of_job(j), error);
    if (!j->settings->quiet) summary_print(output_set_stdout_user(j->outputs) ? stderr : stdout, j);
    return true;
}

void job_close(job *j) {
    glc_result_destroy(j->result);
    dataset_close(&j->input);
    glc_context_destroy(j->ctx);
}
