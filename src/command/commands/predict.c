#include "command/commands/documents/predict.h"
#include "command/arguments/command.h"
#include "command/base/console.h"
#include "command/dataset/model_columns.h"
#include "command/dataset/model_file.h"
#include "command/job/annotation.h"
#include "command/job/json_report.h"
#include "command/job/memberships.h"
#include "command/job/nearest.h"
#include "command/job/summary.h"
#include "command/runtime/library.h"
#include "command/write/array.h"

#include <stdlib.h>

typedef struct prediction {
    const settings *settings;
    array labels; /* labels.out is NULL when they are not wanted */
    output *annotated;
    memberships shares; /* likewise shares.table.out */
    nearest closest;
    cell_writer annotation;
    glc_context *ctx;
    glc_model *model;
    dataset input;
    labeling found; /* of the latest batch; of all rows only for --truth */
    uint64_t *sizes;
    const char *engine;
    scores scores;
} prediction;

/* With nothing else asked for, the labels are the answer. */
static const char *labels_path(const settings *s) {
    return s->labels || s->memberships || s->distances || s->annotate || s->json ? s->labels : "-";
}

static bool plan_outputs(prediction *p, output_set *outputs, io_error *error) {
    const settings *s = p->settings;
    p->labels = (array){.type = ARRAY_INT32, .threads = (unsigned)s->threads};
    return array_plan(outputs, "--labels", s->top ? NULL : labels_path(s), &p->labels.out, error) &&
           nearest_plan(&p->closest, s, labels_path(s), outputs, error) &&
           array_plan(outputs, "--memberships", s->memberships, &p->shares.table.out, error) &&
           annotation_plan(outputs, s->annotate, &p->annotated, error) &&
           json_check_stdout(s, outputs, error) &&
           output_set_spares(outputs, s->operands[0], error) &&
           output_set_spares(outputs, s->operands[1], error) &&
           (!s->truth || output_set_spares(outputs, s->truth, error));
}

static bool check_options(const settings *s, io_error *error) {
    return !s->id || io_fail_usage(error, "--id is for documents, but %s is a model of numbers",
                                   s->operands[0]);
}

static bool has_memberships(const glc_model *model) {
    return model->algorithm == GLC_ALGORITHM_FCM || model->algorithm == GLC_ALGORITHM_GMM;
}

static bool check_memberships(const prediction *p, io_error *error) {
    const settings *s = p->settings;
    return !s->memberships || (p->model && has_memberships(p->model)) ||
           io_fail_usage(
               error,
               "--memberships needs a model of fcm or gmm, but %s puts each row in one cluster",
               s->operands[0]);
}

static bool check_nearest(const prediction *p, io_error *error) {
    const settings *s = p->settings;
    const char *flag = nearest_flag(s);
    if (!flag) return true;
    if (!p->model)
        return io_fail_usage(error, "%s needs a model of numbers, but %s is one of documents", flag,
                             s->operands[0]);
    return !has_memberships(p->model) ||
           io_fail_usage(error,
                         "%s does not suit %s, whose clusters share their rows; use --memberships",
                         flag, s->operands[0]);
}

static bool open_inputs(prediction *p, io_error *error) {
    const settings *s = p->settings;
    if (!library_open(s, (glc_engine)s->engine, &p->ctx, error) ||
        !model_file_read(s->operands[0], p->ctx, &p->model, error) || !check_options(s, error) ||
        !check_memberships(p, error) || !check_nearest(p, error) ||
        !model_columns_open(&p->input, s->operands[1], s, dataset_options(s), p->model, error))
        return false;
    p->input.metric = p->model->metric;
    p->shares = memberships_to(p->shares.table.out, s, p->ctx, p->model, p->input.path);
    p->sizes = calloc(p->model->k, sizeof *p->sizes);
    return p->sizes || io_fail(error, "out of memory");
}

static glc_missing missing_in_effect(const prediction *p) {
    const settings *s = p->settings;
    return s->given[OPTION_MISSING] ? (glc_missing)s->missing : p->model->missing;
}

static bool label_batch(prediction *p, const glc_matrix *rows, io_error *error) {
    if (!p->settings->truth) p->found.count = 0;
    int32_t *labels = labeling_extend(&p->found, rows->n, error);
    if (!labels) return false;
    glc_predict_options options;
    glc_predict_options_init(&options, sizeof options);
    options.first_row = p->input.rows - rows->n;
    options.missing = dataset_rule_for_batches(missing_in_effect(p));
    const glc_status status = glc_predict(p->ctx, p->model, rows, &options, labels, &p->engine);
    if (!library_check(p->ctx, status, p->input.path, error)) return false;
    for (size_t i = 0; i < rows->n; i++) {
        if (labels[i] < 0)
            p->input.dropped++;
        else
            p->sizes[labels[i]]++;
    }
    console_clear_progress();
    return (!p->labels.out || array_append(&p->labels, labels, rows->n, error)) &&
           (!p->shares.table.out || memberships_append(&p->shares, rows, options, error)) &&
           nearest_append(&p->closest, rows, options, error) &&
           (!p->annotated ||
            annotation_append(&p->annotation, p->input.source, labels, rows->n, error));
}

static bool label_rows(prediction *p, io_error *error) {
    if (!nearest_begin(&p->closest, p->ctx, p->model, p->input.path, 0, error) ||
        (p->labels.out && !array_begin_uncounted(&p->labels, error)) ||
        (p->shares.table.out && !array_begin_uncounted(&p->shares.table, error)) ||
        (p->annotated && !annotation_begin(&p->annotation, p->annotated, p->input.source, error)))
        return false;
    for (table_batch batch;;) {
        if (!dataset_read(&p->input, &batch, error)) return false;
        if (batch.features.n == 0) break;
        if (!label_batch(p, &batch.features, error)) return false;
    }
    p->labels.rows = p->shares.table.rows = p->input.rows;
    return nearest_end(&p->closest, p->input.rows, error) &&
           (!p->labels.out || array_end_uncounted(&p->labels, error)) &&
           (!p->shares.table.out || array_end_uncounted(&p->shares.table, error)) &&
           (!p->annotated || annotation_end(&p->annotation, error));
}

static json_t *json_of_prediction(const prediction *p) {
    return json_merged(json_of_input(&p->input),
                       json_of_labeling(p->model->k, p->engine, p->sizes, &p->scores));
}

static void print_summary(FILE *to, const prediction *p) {
    settings in_effect = *p->settings;
    in_effect.missing = (int)missing_in_effect(p);
    summary_print_input(to, &p->input, &in_effect);
    summary_print_labeling(to, "Truth", &p->input.classes);
    summary_print_prediction(to, p->settings->operands[0], p->model, p->engine, p->sizes);
    summary_print_scores(to, &p->scores);
}

static bool report(const prediction *p, const output_set *outputs, io_error *error) {
    console_clear_progress();
    if (p->settings->json) return json_print(json_of_prediction(p), error);
    if (!p->settings->quiet) print_summary(output_set_stdout_user(outputs) ? stderr : stdout, p);
    return true;
}

static bool run(const settings *s, output_set *outputs, io_error *error) {
    prediction p = {.settings = s};
    if (predict_has_documents_model(s))
        return check_memberships(&p, error) && check_nearest(&p, error) &&
               predict_documents(s, labels_path(s), outputs, error);
    const bool ok = plan_outputs(&p, outputs, error) && open_inputs(&p, error) &&
                    label_rows(&p, error) &&
                    scores_compare(&p.scores, &p.input.classes, p.found.ids, p.ctx, error) &&
                    table_check_unchanged(p.input.source, error) && report(&p, outputs, error);
    free(p.sizes);
    labeling_free(&p.found);
    cell_writer_free(&p.annotation);
    dataset_close(&p.input);
    glc_model_destroy(p.model);
    glc_context_destroy(p.ctx);
    return ok;
}

/* clang-format off */
const command predict_command = {
    .name = "predict",
    .summary = "Label new rows with a saved model",
    .operand = "MODEL FILE",
    .description = "Gives each row of FILE the nearest cluster of MODEL, which --model saved, in "
        "constant memory. Columns are found by name, in any order; without a header, by their "
        "numbers in the fit. The metric, scaling and the rule for missing values come from the "
        "model.\n\n"
        "With a model of documents, FILE is whatever 'glcluster documents' reads, and the default "
        "engine is fastest.\n\n"
        "The labels go to standard output unless another output or --json is given.",
    .examples = EXAMPLES(
        {"Fit today, and save the model",
         "glcluster kmeans data.csv -k 3 --scale zscore --model clusters.model"},
        {"Label tomorrow's rows", "glcluster predict clusters.model new.csv > labels.csv"},
        {"The rows again, with a cluster column; those with gaps get -1",
         "glcluster predict clusters.model new.csv --missing drop --annotate out.csv"},
        {"How far each row lies from its center, to find those that fit no cluster",
         "glcluster predict clusters.model new.csv --distances far.csv"},
        {"Compare with known classes, for a script",
         "glcluster predict clusters.model new.csv --truth species --json"}),
    .groups = GROUPS(
        OWN_GROUP("Output", OPTION_LABELS, OPTION_DISTANCES, OPTION_TOP, OPTION_MEMBERSHIPS,
                  OPTION_ANNOTATE, OPTION_JSON, OPTION_QUIET),
        OWN_GROUP("Input", OPTION_COLUMNS, OPTION_IGNORE, OPTION_TRANSPOSE, OPTION_MISSING,
                  OPTION_TRUTH),
        OWN_GROUP("Documents", OPTION_ID),
        &text_options,
        OWN_GROUP("Running", OPTION_ENGINE, OPTION_DEVICE, OPTION_CONTEXT, OPTION_THREADS,
                  OPTION_MEMORY)),
    .variants = VARIANTS(
        NEAREST_VARIANTS,
        {OPTION_COLUMNS, .help = "The columns that hold the model's, in its order; or those that "
            "hold a document's text. Without it, the fit's."},
        {OPTION_MISSING, .preset = NO_PRESET, .help = "At a missing value, stop, label its row -1, "
            "or use the column's mean in the fit. Without it, as the fit did."}),
    .run = run,
};
