#include "command/arguments/command.h"
#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/job/json_report.h"
#include "command/job/summary.h"
#include "command/runtime/library.h"
#include "library/os/command/file.h"

#include <stdlib.h>
#include <string.h>

/* A table gives one column of labels a reading. That is LABELS if it is a column, and otherwise the
 * truth. The other of the two is a file, or a column that takes a second reading. */
typedef struct scoring {
    const settings *settings;
    glc_context *ctx;
    dataset input;
    labeling other;
    const labeling *labels, *truth;
    char *ignore; /* --ignore, and the other column */
    scores scores;
} scoring;

static bool leave_out_other_column(scoring *c, table_options *options, io_error *error) {
    const char *path = c->settings->operands[0];
    const bool is_absent = strcmp(path, "-") != 0 && !os_exists(path); /* opening says so */
    if (!is_absent && !input_can_reopen(path))
        return io_fail_usage(error,
                             "with both LABELS and --truth as columns, %s is read twice; save it "
                             "to a file first",
                             input_name(path));
    const char *before = options->ignore ? options->ignore : "";
    const size_t size = strlen(before) + strlen(c->other.source) + 2;
    c->ignore = malloc(size);
    if (!c->ignore) return io_fail(error, "out of memory");
    snprintf(c->ignore, size, "%s%s%s", before, *before ? "," : "", c->other.source);
    options->ignore = c->ignore;
    return true;
}

static bool read_other_column(scoring *c, io_error *error) {
    table_options options = dataset_options(c->settings);
    options.note = NULL;
    dataset again;
    bool ok = dataset_open(&again, c->settings->operands[0], options, c->other, error);
    for (table_batch batch; ok && (ok = dataset_read(&again, &batch, error));)
        if (batch.features.n == 0) break;
    c->other = again.classes;
    again.classes = (labeling){0};
    dataset_close(&again);
    return ok;
}

/* A pipe cannot be looked at beforehand, so dataset_open() settles its one column. */
static void prefer_columns(const settings *s, labeling *labels, labeling *truth) {
    if (!(labels->is_file || truth->is_file) || !input_can_reopen(s->operands[0])) return;
    table_options options = dataset_options(s);
    options.note = NULL;
    table *t = NULL;
    io_error told_later;
    if (!table_open(s->operands[0], &options, &t, &told_later)) return;
    labeling_prefer_column(labels, t);
    labeling_prefer_column(truth, t);
    table_close(t);
}

static bool check_other_is_file(const scoring *c, io_error *error) {
    const char *name = labeling_possible_column(&c->other);
    return !c->other.is_file || !name || !table_has_column(c->input.source, name) ||
           io_fail_usage(error,
                         "'%s' is both a file and a column; write ./%s for the file, or save %s to "
                         "a file for the column",
                         name, name, input_name(c->input.path));
}

static bool read_all(scoring *c, io_error *error) {
    const settings *s = c->settings;
    labeling labels = labeling_from(s->operands[1], true, &s->table);
    labeling truth = labeling_from(s->truth, false, &s->table);
    prefer_columns(s, &labels, &truth);
    const bool truth_first = labels.is_file && labeling_column(&truth);
    c->other = truth_first ? labels : truth;
    c->labels = truth_first ? &c->other : &c->input.classes;
    c->truth = truth_first ? &c->input.classes : &c->other;

    table_options options = dataset_options(s);
    const bool two_columns = labeling_column(&c->other) != NULL;
    if (two_columns && !(leave_out_other_column(c, &options, error) && read_other_column(c, error)))
        return false;
    if (!dataset_open(&c->input, s->operands[0], options, truth_first ? truth : labels, error) ||
        !check_other_is_file(c, error) || !library_open(s, (glc_engine)s->engine, &c->ctx, error) ||
        !dataset_load(&c->input, s, c->ctx, error))
        return false;
    if (!two_columns) return labeling_finish(&c->other, NULL, c->input.path, c->input.rows, error);
    return c->other.count == c->input.rows ||
           io_fail(error, "%s changed while it was being read", c->input.path);
}

static json_t *json_of_scoring(const scoring *c) {
    const glc_scores *in = &c->scores.internal;
    return json_merged(json_of_input(&c->input),
                       json_of_labeling(in->k, in->engine, NULL, &c->scores));
}

static bool report(const scoring *c, io_error *error) {
    const glc_scores *in = &c->scores.internal;
    console_clear_progress();
    if (c->settings->json) return json_print(json_of_scoring(c), error);
    if (!c->settings->quiet) {
        summary_print_input(stdout, &c->input, c->settings);
        summary_print_labeling(stdout, "Labels", c->labels);
        summary_print_labeling(stdout, "Truth", c->truth);
        printf("Engine    %s\nScored    %s in %s", in->engine, counted(in->n, "row").text,
               counted(in->k, "cluster").text);
        puts(in->n < c->input.rows ? "; the rest have no cluster or no weight" : "");
    }
    summary_print_scores(stdout, &c->scores);
    return true;
}

static bool run(const settings *s, output_set *outputs, io_error *error) {
    (void)outputs;
    const char *const inputs[] = {s->operands[0], s->operands[1], s->truth};
    int from_stdin = 0;
    for (size_t i = 0; i < 3; i++) from_stdin += inputs[i] && strcmp(inputs[i], "-") == 0;
    if (from_stdin > 1)
        return io_fail_usage(error, "only one of FILE, LABELS and --truth can read standard input");
    settings exact = *s;
    exact.keep_doubles = s->metric != GLC_METRIC_COSINE && s->metric != GLC_METRIC_PEARSON;
    scoring c = {.settings = &exact};
    const bool ok = read_all(&c, error) &&
                    scores_measure(&c.scores, &c.input, c.labels->ids, s, c.ctx, error) &&
                    scores_compare(&c.scores, c.truth, c.labels->ids, c.ctx, error) &&
                    table_check_unchanged(c.input.source, error) && report(&c, error);
    labeling_free(&c.other);
    dataset_close(&c.input);
    glc_context_destroy(c.ctx);
    free(c.ignore);
    return ok;
}

/* clang-format off */
const command score_command = {
    .name = "score",
    .summary = "Judge clusters by the data, and against known classes",
    .operand = "FILE LABELS",
    .description = "Judges existing clusters of the rows of FILE by their inertia, silhouette, "
        "and Davies-Bouldin, Calinski-Harabasz and Dunn indices. LABELS is a file with one "
        "label for each row, or a column of FILE. Rows that are labelled -1 are passed over. "
        "Give the same --columns, --metric, --scale and --missing as in the fit.",
    .examples = EXAMPLES(
        {"How well do saved labels fit the rows?", "glcluster score data.csv labels.csv"},
        {"How well do they match the known classes in a column?",
         "glcluster score data.csv labels.csv --truth species"},
        {"Score a column of the table itself, exactly, for a script",
         "glcluster score data.csv species --scale zscore --sample all --json"}),
    .groups = GROUPS(
        &score_options,
        OWN_GROUP("Distance", OPTION_METRIC),
        OWN_GROUP("Output", OPTION_JSON, OPTION_QUIET),
        &input_options, &text_options, &running_options),
    .variants = VARIANTS(
        {OPTION_METRIC,
         .help = "Choose how rows are compared. cosine compares their directions, and pearson "
            "uses their correlation. rmsd takes a row for a molecule, with x, y and z for each "
            "atom, and measures after the best rotation. Any other choice is a distance. A row "
            "that has no direction or no correlation is left out."},
        {OPTION_SAMPLE,
         .help = "Compute the silhouette and the Dunn index from at most N random rows, since "
            "these two compare every pair of rows. 0 leaves the two out."},
        {OPTION_QUIET,
         .help = "Print the scores alone, without notes or a progress bar. Warnings and errors "
            "remain."}),
    .run = run,
};
