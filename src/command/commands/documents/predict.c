#include "command/commands/documents/predict.h"

#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/commands/documents/labels.h"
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
    output *labels_file, *annotated; /* NULL when not wanted */
    label_writer writer;
    glc_context *ctx;
    glc_model *model;
    char *usual_column;
    collection documents;
    labeling truth;
    labeling found; /* of the latest batch; of all documents only for --truth */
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
    static const option_id for_tables[] = {OPTION_IGNORE,   OPTION_TRANSPOSE, OPTION_MISSING,
                                           OPTION_DECIMAL,  OPTION_THOUSANDS, OPTION_NA,
                                           OPTION_BAD_ROWS, OPTION_END};
    for (const option_id *id = for_tables; *id; id++)
        if (s->given[*id])
            return io_fail_usage(error, "%s is for numbers, but %s is a model of documents",
                                 option_table[*id].flag, s->operands[0]);
    return true;
}

static bool plan_outputs(prediction *p, const char *labels_path, output_set *outputs,
                         io_error *error) {
    const settings *s = p->settings;
    return array_plan(outputs, "--labels", labels_path, &p->labels_file, error) &&
           annotation_plan(outputs, s->annotate, &p->annotated, error) &&
           json_check_stdout(s, outputs, error) &&
           output_check_input(outputs, s->operands[0], error) &&
           output_check_input(outputs, s->operands[1], error) &&
           (!p->truth.is_file || output_check_input(outputs, s->truth, error));
}

static bool read_model(prediction *p, io_error *error) {
    const settings *s = p->settings;
    collection *c = &p->documents;
    const glc_engine engine = s->given[OPTION_ENGINE] ? (glc_engine)s->engine : GLC_ENGINE_FASTEST;
    if (!library_open(s, engine, &p->ctx, error) ||
        !model_file_read(s->operands[0], p->ctx, &p->model, error))
        return false;
    p->sizes = calloc(p->model->k, sizeof *p->sizes);
    return p->sizes ? stored_restore(p->model, s->operands[0], &c->language, &c->vocabulary,
                                     &p->usual_column, error)
                    : io_fail(error, "out of memory");
}

/* Any object may bring a new field, which a table's header must already have. */
static bool survey_fields(corpus *from, io_error *error) {
    do {
        if (!corpus_read(from, error)) return false;
    } while (from->count > 0);
    return corpus_rewind(from, error);
}

static bool open_input(prediction *p, io_error *error) {
    const char *path = p->settings->operands[1];
    corpus *from = &p->documents.corpus;
    corpus_options options = collection_options(p->settings, &p->truth);
    options.usual_column = p->usual_column;
    options.table.streaming = !input_can_reopen(path);
    options.table.rewindable = false;
    options.rewinds_json =
        p->annotated && (!options.table.streaming || !annotation_is_json(p->annotated, true));
    if (!collection_open(&p->documents, path, p->settings, &options, &p->truth, error))
        return false;
    from->forgets = true;
    if (options.rewinds_json && corpus_is_json(from) && !survey_fields(from, error)) return false;
    from->keeps = labels_rows_wanted(p->annotated, from);
    return true;
}

static bool label_batch(prediction *p, io_error *error) {
    const glc_sparse_matrix *x = &p->documents.vectors;
    if (!p->truth.source) p->found.count = 0;
    int32_t *labels = labeling_extend(&p->found, x->n, error);
    if (!labels) return false;
    const glc_status status = glc_predict_sparse(p->ctx, p->model, x, NULL, labels, &p->engine);
    if (!library_check(p->ctx, status, p->settings->operands[1], error)) return false;
    for (size_t i = 0; i < x->n; i++)
        if (labels[i] >= 0) p->sizes[labels[i]]++;
    console_clear_progress();
    return labels_append(&p->writer, &p->documents.corpus, labels, error);
}

static bool label_documents(prediction *p, const output_set *outputs, io_error *error) {
    collection *c = &p->documents;
    if (!collection_read(c, &p->truth, error) ||
        !labels_begin(&p->writer, p->labels_file, p->annotated, &c->corpus, error))
        return false;
    while (c->corpus.count > 0) {
        if (!collection_weigh_batch(c, outputs, &p->truth, error) || !label_batch(p, error))
            return false;
        if (!c->corpus.options.table.streaming)
            console_progress("labelling", -1, counted(c->count, "document").text);
        if (!collection_read(c, &p->truth, error)) return false;
    }
    console_clear_progress();
    return collection_end(c, &p->truth, error) && labels_end(&p->writer, error);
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
                    read_model(&p, error) && open_input(&p, error) &&
                    label_documents(&p, outputs, error) &&
                    scores_compare(&p.scores, &p.truth, p.found.ids, p.ctx, error) &&
                    report(&p, outputs, error);
    free(p.sizes);
    labeling_free(&p.found);
    labels_free(&p.writer);
    labeling_free(&p.truth);
    collection_close(&p.documents);
    free(p.usual_column);
    glc_model_destroy(p.model);
    glc_context_destroy(p.ctx);
    return ok;
}
