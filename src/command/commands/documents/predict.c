#include "command/commands/documents/predict.h"

#include "command/base/console.h"
#include "command/commands/documents/report.h"
#include "command/dataset/model_file.h"
#include "command/job/json_report.h"
#include "command/job/summary.h"
#include "command/runtime/library.h"
#include "command/text/stored.h"
#include "command/write/array.h"

#include <stdlib.h>

typedef struct prediction {
    const settings *settings;
    output *labels_file; /* NULL when not wanted */
    glc_context *ctx;
    glc_model *model;
    char *usual_column;
    collection documents;
    labeling truth;
    int32_t *labels;
    uint64_t *sizes;
    const char *engine;
    scores scores;
} prediction;

bool predict_has_documents_model(const settings *s) {
    glc_context *ctx = NULL;
    glc_model *model = NULL;
    io_error ignored;
    const bool found = library_open(&(settings){0}, GLC_ENGINE_CPU, &ctx, &ignored) &&
                       model_file_read(s->operands[0], ctx, &model, &ignored) &&
                       stored_is_of_documents(model);
    glc_model_destroy(model);
    glc_context_destroy(ctx);
    return found;
}

static bool check_options(const settings *s, io_error *error) {
    static const option_id for_tables[] = {OPTION_ANNOTATE, OPTION_IGNORE,  OPTION_TRANSPOSE,
                                           OPTION_MISSING,  OPTION_DECIMAL, OPTION_THOUSANDS,
                                           OPTION_NA,       OPTION_END};
    for (const option_id *id = for_tables; *id; id++)
        if (s->given[*id])
            return io_fail_usage(error,
                                 "%s is for numbers, but %s is a model of documents; see --labels",
                                 option_table[*id].flag, s->operands[0]);
    return true;
}

static bool plan_outputs(prediction *p, const char *labels_path, output_set *outputs,
                         io_error *error) {
    const settings *s = p->settings;
    return array_plan(outputs, "--labels", labels_path, &p->labels_file, error) &&
           json_check_stdout(s, outputs, error) &&
           output_set_spares(outputs, s->operands[0], error) &&
           output_set_spares(outputs, s->operands[1], error) &&
           (!p->truth.is_file || output_set_spares(outputs, s->truth, error));
}

static bool read_inputs(prediction *p, const output_set *outputs, io_error *error) {
    const settings *s = p->settings;
    collection *c = &p->documents;
    const glc_engine engine = s->given[OPTION_ENGINE] ? (glc_engine)s->engine : GLC_ENGINE_FASTEST;
    return library_open(s, engine, &p->ctx, error) &&
           model_file_read(s->operands[0], p->ctx, &p->model, error) &&
           stored_restore(p->model, s->operands[0], &c->language, &c->vocabulary, &p->usual_column,
                          error) &&
           collection_open(c, s->operands[1], s, p->usual_column, &p->truth, error) &&
           collection_count(c, outputs, &p->truth, error) && collection_weigh(c, error);
}

static bool label_documents(prediction *p, io_error *error) {
    const glc_sparse_matrix *x = &p->documents.vectors;
    p->labels = malloc(x->n * sizeof *p->labels);
    p->sizes = calloc(p->model->k, sizeof *p->sizes);
    if (!p->labels || !p->sizes) return io_fail(error, "out of memory");
    const glc_status status = glc_predict_sparse(p->ctx, p->model, x, NULL, p->labels, &p->engine);
    if (!library_check(p->ctx, status, p->settings->operands[1], error)) return false;
    for (size_t i = 0; i < x->n; i++)
        if (p->labels[i] >= 0) p->sizes[p->labels[i]]++;
    console_clear_progress();
    return !p->labels_file ||
           report_write_labels(p->labels_file, &p->documents.corpus, p->labels, error);
}

static json_t *json_of_prediction(const prediction *p) {
    return json_merged(report_json_of_input(&p->documents),
                       json_of_labeling(p->model->k, p->engine, p->sizes, &p->scores));
}

static bool report(const prediction *p, const output_set *outputs, io_error *error) {
    if (p->settings->json) return json_print(json_of_prediction(p), error);
    if (p->settings->quiet) return true;
    FILE *to = output_set_stdout_user(outputs) ? stderr : stdout;
    report_print_input(to, &p->documents);
    summary_print_prediction(to, p->settings->operands[0], p->model, p->engine, p->sizes);
    summary_print_scores(to, &p->scores);
    return true;
}

bool predict_documents(const settings *s, const char *labels_path, output_set *outputs,
                       io_error *error) {
    prediction p = {.settings = s, .truth = labeling_from(s->truth, false, &s->table)};
    const bool ok = check_options(s, error) && plan_outputs(&p, labels_path, outputs, error) &&
                    read_inputs(&p, outputs, error) && label_documents(&p, error) &&
                    scores_compare(&p.scores, &p.truth, p.labels, p.ctx, error) &&
                    report(&p, outputs, error);
    free(p.sizes);
    free(p.labels);
    labeling_free(&p.truth);
    collection_close(&p.documents);
    free(p.usual_column);
    glc_model_destroy(p.model);
    glc_context_destroy(p.ctx);
    return ok;
}
