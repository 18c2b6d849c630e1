#include "command/commands/documents/predict.h"
#include "command/arguments/command.h"
#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/dataset/model_columns.h"
#include "command/dataset/model_file.h"
#include "command/dataset/unseen.h"
#include "command/job/annotation.h"
#include "command/job/bad_rows.h"
#include "command/job/far_rows.h"
#include "command/job/json_report.h"
#include "command/job/memberships.h"
#include "command/job/nearest.h"
#include "command/job/recolor.h"
#include "command/job/summary.h"
#include "command/runtime/library.h"
#include "command/write/array.h"
#include "library/os/command/file.h"

#include <math.h>
#include <stdlib.h>

typedef struct prediction {
    const settings *settings;
    array labels; /* labels.out is NULL when they are not wanted */
    output *annotated, *recolored;
    memberships shares; /* likewise shares.table.out */
    nearest closest;
    cell_writer annotation;
    glc_context *ctx;
    glc_model *model;
    dataset input;
    labeling found; /* of the latest batch; of all rows only for --truth and --recolor */
    uint64_t *sizes;
    const char *engine;
    scores scores;
    far_rows outliers;
    bool is_feed; /* the input is a pipe, which may be slow or endless */
    uint64_t skipped;
    double *no_values; /* what stands for a skipped row */
} prediction;

/* With nothing else asked for, the labels are the answer. */
static const char *labels_path(const settings *s) {
    return s->labels || s->memberships || s->distances || s->annotate || s->recolor || s->json
               ? s->labels
               : "-";
}

static bool plan_outputs(prediction *p, output_set *outputs, io_error *error) {
    const settings *s = p->settings;
    p->labels = (array){.type = ARRAY_INT32, .threads = (unsigned)s->threads};
    return array_plan(outputs, "--labels", s->top ? NULL : labels_path(s), &p->labels.out, error) &&
           nearest_plan(&p->closest, s, labels_path(s), outputs, error) &&
           array_plan(outputs, "--memberships", s->memberships, &p->shares.table.out, error) &&
           annotation_plan(outputs, s->annotate, &p->annotated, error) &&
           recolor_plan(outputs, s->recolor, &p->recolored, error) &&
           json_check_stdout(s, outputs, error) &&
           output_check_input(outputs, s->operands[0], error) &&
           output_check_input(outputs, s->operands[1], error) &&
           output_check_input(outputs, s->truth, error);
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

static bool check_recolor(const settings *s, io_error *error) {
    return !s->recolor ||
           io_fail_usage(error, "--recolor needs a model of numbers, but %s is one of documents",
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

static bool open_table(prediction *p, io_error *error) {
    const settings *s = p->settings;
    const os_kind kind = os_argument_info(s->operands[1], OS_STDIN).kind;
    p->is_feed = kind != OS_PLAIN && !s->table.transpose;
    table_options options = dataset_options(s);
    options.streaming = options.answers_rows = p->is_feed || s->bad_rows == BAD_ROWS_SKIP;
    const bool opened = model_columns_open(&p->input, s->operands[1], s, options, p->model, error);
    p->input.is_stream = false;
    return opened;
}

static bool prepare_for_bad_rows(prediction *p, io_error *error) {
    p->no_values = malloc(p->input.d * sizeof *p->no_values);
    if (!p->no_values) return io_fail(error, "out of memory");
    for (size_t j = 0; j < p->input.d; j++) p->no_values[j] = NAN;
    return true;
}

static bool open_inputs(prediction *p, io_error *error) {
    const settings *s = p->settings;
    if (!library_open(s, (glc_engine)s->engine, &p->ctx, error) ||
        !model_file_read(s->operands[0], p->ctx, &p->model, error) || !check_options(s, error) ||
        !check_memberships(p, error) || !check_nearest(p, error) || !bad_rows_check(s, error) ||
        !open_table(p, error) || !prepare_for_bad_rows(p, error) ||
        !far_rows_open(&p->outliers, p->model, &p->input, error) ||
        !recolor_check(p->recolored, &p->input, p->model->metric, error))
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

static glc_predict_options predict_options(const prediction *p, uint64_t first_row) {
    return dataset_predict_options(missing_in_effect(p), first_row);
}

/* All outputs but --annotate. */
static bool write_answers(prediction *p, const glc_matrix *rows, glc_predict_options options,
                          const int32_t *labels, io_error *error) {
    console_clear_progress();
    return (!p->labels.out || array_append(&p->labels, labels, rows->n, error)) &&
           (!p->shares.table.out || memberships_append(&p->shares, rows, options, error)) &&
           nearest_append(&p->closest, rows, options, error);
}

/* A skipped row keeps its place in the outputs, as a row without values. */
static bool skip_row(prediction *p, int32_t *label, io_error *error) {
    if (!error->bad_row) return false;
    const io_error fault = *error;
    *error = (io_error){0};
    if (p->settings->bad_rows == BAD_ROWS_STOP)
        return io_fail(error, p->settings->table.transpose ? "%s" : "%s. " SKIP_ADVICE,
                       fault.message);
    bad_row_warn(p->skipped++, &fault);
    *label = -1;
    glc_predict_options options = predict_options(p, 0);
    options.missing = GLC_MISSING_DROP;
    return write_answers(p, &(glc_matrix){p->no_values, 1, p->input.d, 0, GLC_FLOAT64}, options,
                         label, error);
}

/* Labels the batch's rows from `*next` on, up to and including one that the model refuses. */
static bool label_run(prediction *p, const glc_matrix *batch, size_t *next, int32_t *labels,
                      io_error *error) {
    const uint64_t before = p->input.rows - batch->n;
    const glc_predict_options options = predict_options(p, before + *next);
    glc_matrix rows = matrix_part(batch, *next, batch->n - *next);
    labels += *next;
    io_error fault = {0};
    glc_status status = glc_predict(p->ctx, p->model, &rows, &options, labels, &p->engine);
    const size_t good =
        status == GLC_ERR_DATA ? bad_row_find(p->ctx, p->model, &rows, options) : rows.n;
    if (good < rows.n) {
        fault = bad_row_locate(p->ctx, p->input.path, table_line(p->input.source, *next + good),
                               before + *next + good + 1);
        rows.n = good;
        status = glc_predict(p->ctx, p->model, &rows, &options, labels, &p->engine);
    }
    if (!library_check(p->ctx, status, p->input.path, error)) return false;
    for (size_t i = 0; i < rows.n; i++) {
        if (labels[i] < 0)
            p->input.dropped++;
        else
            p->sizes[labels[i]]++;
    }
    if (rows.n > 0 && !write_answers(p, &rows, options, labels, error)) return false;
    *next += rows.n + fault.bad_row;
    if (fault.bad_row) *error = fault;
    return !fault.bad_row || skip_row(p, labels + rows.n, error);
}

static int32_t *room_for_labels(prediction *p, size_t count, io_error *error) {
    if (!p->settings->truth && !p->recolored) p->found.count = 0;
    return labeling_extend(&p->found, count, error);
}

static bool label_batch(prediction *p, const glc_matrix *rows, io_error *error) {
    int32_t *labels = room_for_labels(p, rows->n, error);
    if (!labels) return false;
    for (size_t next = 0; next < rows->n;)
        if (!label_run(p, rows, &next, labels, error)) return false;
    far_rows_count(&p->outliers, rows, labels);
    if (p->is_feed) far_rows_warn(&p->outliers, false);
    return !p->annotated ||
           annotation_append(&p->annotation, p->input.source, labels, rows->n, error);
}

/* After the reader's fault in `error`. */
static bool pass_unreadable_row(prediction *p, io_error *error) {
    int32_t *label = room_for_labels(p, 1, error);
    if (!label || !skip_row(p, label, error)) return false;
    p->input.rows++;
    if (labeling_column(&p->input.classes)) {
        int32_t *truth = labeling_extend(&p->input.classes, 1, error);
        if (!truth) return false;
        *truth = -1;
    }
    return !p->annotated ||
           (annotation_append_row(&p->annotation, p->input.source, NULL, -1, error) &&
            cell_flush(&p->annotation, error));
}

static bool take_rows(prediction *p, io_error *error) {
    for (table_batch batch;;) {
        if (dataset_read(&p->input, &batch, error)) {
            if (batch.features.n == 0) return true;
            if (!unseen_settle(&p->input, p->ctx, p->model, missing_in_effect(p), &batch, error) ||
                !label_batch(p, &batch.features, error))
                return false;
        } else if (!pass_unreadable_row(p, error)) {
            return false;
        }
    }
}

static bool label_rows(prediction *p, io_error *error) {
    if (!nearest_begin(&p->closest, p->ctx, p->model, p->input.path, 0, error) ||
        (p->labels.out && !array_begin_uncounted(&p->labels, error)) ||
        (p->shares.table.out && !array_begin_uncounted(&p->shares.table, error)) ||
        (p->annotated && !annotation_begin(&p->annotation, p->annotated, p->input.source, error)))
        return false;
    if (!take_rows(p, error)) return false;
    far_rows_warn(&p->outliers, true);
    p->labels.rows = p->shares.table.rows = p->input.rows;
    return nearest_end(&p->closest, p->input.rows, error) &&
           (!p->labels.out || array_end_uncounted(&p->labels, error)) &&
           (!p->shares.table.out || array_end_uncounted(&p->shares.table, error)) &&
           (!p->annotated || annotation_end(&p->annotation, error)) &&
           (!p->recolored || recolor_write(p->recolored, &p->input, p->model->centers, p->model->k,
                                           p->found.ids, error));
}

static json_t *json_of_prediction(const prediction *p) {
    json_t *rows = JSON_OBJECT_OF({"skipped", json_of_count(p->skipped)});
    rows = json_merged(json_merged(json_of_input(&p->input), rows), json_of_far_rows(&p->outliers));
    return json_merged(rows, json_of_labeling(p->model->k, p->engine, p->sizes, &p->scores));
}

static void print_summary(FILE *to, const prediction *p) {
    settings in_effect = *p->settings;
    in_effect.missing = (int)missing_in_effect(p);
    summary_print_input(to, &p->input, &in_effect);
    if (p->settings->bad_rows == BAD_ROWS_SKIP)
        fprintf(to, "Skipped   %s\n", counted(p->skipped, "bad row").text);
    far_rows_print(to, &p->outliers);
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
    prediction p = {.settings = s, .engine = "cpu"};
    if (predict_has_documents_model(s))
        return check_memberships(&p, error) && check_nearest(&p, error) &&
               check_recolor(s, error) && predict_documents(s, labels_path(s), outputs, error);
    const bool ok = plan_outputs(&p, outputs, error) && open_inputs(&p, error) &&
                    label_rows(&p, error) &&
                    scores_compare(&p.scores, &p.input.classes, p.found.ids, p.ctx, error) &&
                    table_check_unchanged(p.input.source, error) && report(&p, outputs, error);
    free(p.sizes);
    free(p.no_values);
    far_rows_close(&p.outliers);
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
    .description = "Labels each row of FILE with its cluster in MODEL, a file that another "
        "command saved with --model. The labels go to standard output, unless you ask for "
        "another output or for --json.\n\n"
        "Columns are found by name, in any order. In a file without a header they are found by "
        "their numbers in the fit. The metric, the scaling and the rule for missing values "
        "come from the model. A warning tells of rows that lie far outside the values of the "
        "fit. With a model of documents, FILE is anything that 'glcluster documents' reads, "
        "and the default engine is fastest.\n\n"
        "Memory use is constant, and each row of a pipe is answered as it comes. A named "
        "output appears only when the input ends, so send the answers for an endless feed to "
        "standard output.",
    .examples = EXAMPLES(
        {"Fit today, and save the model",
         "glcluster kmeans data.csv -k 3 --scale zscore --model clusters.model"},
        {"Label tomorrow's rows", "glcluster predict clusters.model new.csv > labels.csv"},
        {"Label a live feed, and give -1 to a row that cannot be read",
         "cat new.csv | glcluster predict clusters.model - --bad-rows skip"},
        {"The rows again, with a cluster column; those with gaps get -1",
         "glcluster predict clusters.model new.csv --missing drop --annotate out.csv"},
        {"How far each row lies from its center, to find those that fit no cluster",
         "glcluster predict clusters.model new.csv --distances far.csv"},
        {"Compare with known classes, for a script",
         "glcluster predict clusters.model new.csv --truth species --json"}),
    .groups = GROUPS(
        OWN_GROUP("Output", OPTION_LABELS, OPTION_DISTANCES, OPTION_TOP, OPTION_MEMBERSHIPS,
                  OPTION_ANNOTATE, OPTION_RECOLOR, OPTION_JSON, OPTION_QUIET),
        OWN_GROUP("Input", OPTION_COLUMNS, OPTION_IGNORE, OPTION_TRANSPOSE, OPTION_MISSING,
                  OPTION_BAD_ROWS, OPTION_TRUTH),
        OWN_GROUP("Documents", OPTION_ID),
        &text_options,
        OWN_GROUP("Running", OPTION_ENGINE, OPTION_DEVICE, OPTION_CONTEXT, OPTION_THREADS,
                  OPTION_MEMORY)),
    .variants = VARIANTS(
        NEAREST_VARIANTS,
        {OPTION_BAD_ROWS,
         .help = "Choose what happens at a row that cannot be used. stop ends the run. skip "
            "labels the row -1 and goes on."},
        {OPTION_COLUMNS,
         .help = "Use these columns in place of the model's, in the model's order. With a "
            "model of documents, name the columns that hold the text. By default the columns "
            "of the fit are used."},
        {OPTION_MISSING, .preset = NO_PRESET,
         .help = "Choose what happens at a missing value. error stops the run, and drop labels "
            "the row -1. mean and median fill in the value from the fit, which must have had "
            "the same rule. By default the rule of the fit holds."},
        {OPTION_MEMBERSHIPS,
         .help = "With a model of fcm or gmm, write how much each row belongs to each cluster "
            "to a .csv, .tsv or .npy file. Each row has k values, which add up to 1."}),
    .run = run,
};
