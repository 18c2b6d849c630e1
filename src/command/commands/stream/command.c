#include "command/arguments/command.h"
#include "command/base/console.h"
#include "command/base/interrupt.h"
#include "command/commands/stream/checkpoint.h"
#include "command/commands/stream/intake.h"
#include "command/commands/stream/labeler.h"
#include "command/commands/stream/report.h"
#include "command/commands/stream/row_sample.h"
#include "command/dataset/model_file.h"
#include "command/report/report.h"
#include "command/runtime/checkpoint_file.h"
#include "command/runtime/json.h"
#include "command/runtime/library.h"
#include "command/write/array.h"
#include "library/os/command/file.h"
#include "library/os/os.h"

#include <stdlib.h>

/* The options that one method alone uses. */
static const struct {
    option_id option;
    glc_stream_method method;
} owners[] = {{OPTION_BETA, GLC_STREAM_METHOD_CLUSTREAM},
              {OPTION_HORIZON, GLC_STREAM_METHOD_CLUSTREAM},
              {OPTION_WINDOW, GLC_STREAM_METHOD_WINDOW},
              {OPTION_THRESHOLD, GLC_STREAM_METHOD_BIRCH}};

static bool check_options(const settings *s, io_error *error) {
    if (!s->given[OPTION_K])
        return io_fail_usage(error, "stream needs the number of clusters, as in -k 3");
    if (s->k.is_range) return io_fail_usage(error, "stream takes one -k, not a range");
    for (size_t i = 0; i < sizeof owners / sizeof *owners; i++)
        if (s->given[owners[i].option] && s->method != (int)owners[i].method)
            return io_fail_usage(error, "%s is for --method %s, and the method is %s",
                                 option_table[owners[i].option].flag,
                                 option_word(OPTION_METHOD, (int)owners[i].method),
                                 option_word(OPTION_METHOD, s->method));
    if (s->given[OPTION_BLOCK] && s->method == GLC_STREAM_METHOD_BIRCH)
        return io_fail_usage(error, "--block is not for --method birch, which goes row by row");
    /* A checkpoint's block cannot be changed any more. */
    if (s->horizon && s->block > 2 + s->horizon / 2 && !(s->checkpoint && os_exists(s->checkpoint)))
        return io_fail_usage(
            error, "with so large a --block the clusters would hold rows from before --horizon; "
                   "leave out --block, or make it at most an eighth of --horizon");
    return bad_rows_check(s, error);
}

static bool plan_outputs(stream_run *r, io_error *error) {
    const settings *s = r->settings;
    if (!labeler_plan(r, error) ||
        !array_plan(r->outputs, "--centers", s->centers, &r->centers, error) ||
        !array_plan(r->outputs, "--summaries", s->summaries, &r->summaries, error) ||
        !report_plan(r->outputs, s->report, &r->report, error) ||
        !model_file_plan(r->outputs, s->model, &r->model, error) || !checkpoint_plan(r, error))
        return false;
    return json_check_stdout(s, r->outputs, error) &&
           output_check_input(r->outputs, s->operands[0], error);
}

static bool open_input(stream_run *r, io_error *error) {
    table_options options = dataset_options(r->settings);
    options.streaming = true;
    options.answers_rows = r->labeler != NULL;
    /* That allows categories, whose values might differ from those behind a checkpoint. */
    options.rewindable = input_can_reopen(r->settings->operands[0]) && !r->settings->continues;
    /* A CPU quota is known on this thread, and not on the reader's. */
    options.threads = glc_max_threads(options.threads);
    options.cancelled = row_queue_is_cancelled;
    const double start = console_clock();
    const bool opened =
        dataset_open(&r->input, r->settings->operands[0], options, (labeling){0}, error);
    r->read_seconds = console_clock() - start;
    return opened;
}

static glc_stream_options stream_options(const settings *s) {
    glc_stream_options options;
    glc_stream_options_init(&options, sizeof options);
    options.method = (glc_stream_method)s->method;
    options.k = (uint32_t)s->k.first;
    options.block = s->block;
    options.window = s->window;
    options.horizon = s->horizon;
    options.threshold = s->threshold;
    options.beta = (uint32_t)s->beta;
    options.seed = s->seed;
    options.restarts = (uint32_t)s->restarts;
    return options;
}

static bool may_go_on(void *user, const char *stage, uint64_t done, uint64_t total) {
    (void)stage, (void)done, (void)total;
    const stream_run *r = user;
    return !interrupt_is_pending() || console_clock() < r->cancel_after;
}

/* A pipe's writer and our reader need a core. A block has many short parallel steps, and each would
 * wait for the thread that they had pushed aside. */
static bool open_engine(stream_run *r, io_error *error) {
    glc_context_options options = library_options(r->settings, (glc_engine)r->settings->engine);
    if (options.threads == 0 && !input_can_reopen(r->input.path) && glc_max_threads(0) > 1)
        options.threads = glc_max_threads(0) - 1;
    options.progress = may_go_on;
    options.user = r;
    return library_create(options, &r->ctx, error);
}

static bool create_stream(stream_run *r, io_error *error) {
    const settings *s = r->settings;
    const glc_stream_options options = stream_options(s);
    glc_data_options data_options;
    const double start = console_clock();
    if (!dataset_data_options(&r->input, s, &data_options, error) || !open_engine(r, error))
        return false;
    const glc_status status =
        glc_stream_create(r->ctx, r->input.d, &data_options, &options, &r->stream);
    r->info = glc_stream_describe(r->stream);
    r->setup_seconds = console_clock() - start;
    return library_check(r->ctx, status, NULL, error);
}

static bool run(const settings *s, output_set *outputs, io_error *error) {
    stream_run r = {.settings = s, .outputs = outputs};
    const bool planned = check_options(s, error) && plan_outputs(&r, error);
    if (planned) interrupt_catch();
    const bool ok = planned && open_input(&r, error) && create_stream(&r, error) &&
                    checkpoint_restore(&r, error) && intake_run(&r, error) && report_end(&r, error);
    checkpoint_file_unlock();
    labeler_free(&r);
    row_sample_free(&r);
    free(r.numbered);
    glc_result_destroy(r.clusters);
    glc_stream_destroy(r.stream);
    dataset_close(&r.input);
    glc_context_destroy(r.ctx);
    return ok;
}

/* clang-format off */
const command stream_command = {
    .name = "stream",
    .summary = "Cluster an endless pipe or a huge file in one pass",
    .operand = "FILE",
    .description = "Clusters the rows of FILE in one pass and in constant memory, so FILE may "
        "be huge, or an endless pipe. The command keeps summaries of the rows, and makes k "
        "clusters of them at the end, or as often as --every asks. A cluster keeps its number "
        "from one update to the next. Ctrl-C ends the run with the clusters so far.\n\n"
        "To cluster all the rows, use the method stream, local-search or birch. To follow "
        "clusters that move, use window, or clustream with --horizon.",
    .examples = EXAMPLES(
        {"Five clusters of a file of any size, in one pass, and a model for its labels",
         "glcluster stream data.csv -k 5 --centers centers.csv --model m"},
        {"Give each row of a feed its cluster as it comes",
         "cat data.csv | glcluster stream - -k 3 --labels -"},
        {"Watch the latest 1,000 rows, with a JSON line every 100",
         "glcluster stream data.csv -k 3 --method window --window 1000 --every 100"},
        {"Follow clusters that move, in a pipe",
         "glcluster generate -n 50000 --drift 10000 | \\\n"
         "    glcluster stream - -k 8 --method clustream --horizon 5000 --every 10000"},
        {"A long run that survives a crash: the same line starts it and resumes it",
         "glcluster stream data.csv -k 5 --checkpoint run.checkpoint --resume"},
        {"Add another day's rows to it, passing over the bad ones",
         "glcluster stream new.csv -k 5 --checkpoint run.checkpoint --continue \\\n"
         "    --bad-rows skip"},
        {"Keep BIRCH's subclusters too",
         "glcluster stream data.csv -k 5 --method birch --summaries subclusters.csv"}),
    .groups = GROUPS(
        OWN_GROUP("Method", OPTION_K, OPTION_METHOD, OPTION_BLOCK, OPTION_BETA, OPTION_HORIZON,
                  OPTION_WINDOW, OPTION_THRESHOLD, OPTION_RESTARTS),
        OWN_GROUP("Output", OPTION_LABELS, OPTION_ANNOTATE, OPTION_EVERY, OPTION_CENTERS,
                  OPTION_SUMMARIES, OPTION_MODEL, OPTION_REPORT, OPTION_JSON, OPTION_QUIET),
        OWN_GROUP("Long runs", OPTION_CHECKPOINT, OPTION_CHECKPOINT_EVERY, OPTION_RESUME,
                  OPTION_CONTINUE, OPTION_BAD_ROWS),
        &input_options, &text_options, &running_options),
    .variants = VARIANTS(
        {OPTION_K,
         .help = "Make N clusters."},
        {OPTION_LABELS,
         .help = "Write each row's cluster, counted from 0, as the rows come, to a .csv, .tsv "
            "or .npy file, or to standard output for -. A row gets the nearest cluster of that "
            "moment, and a dropped or skipped row gets -1."},
        {OPTION_NOMINAL,
         .help = "Treat these columns as categories although they hold numbers, such as postal "
            "codes. This needs a file, and does not work with a pipe or --continue."},
        {OPTION_CATEGORIES,
         .help = "onehot also uses the text columns that have few different values, with a "
            "column of 0 and 1 for each value. This needs a file, and does not work with a "
            "pipe or --continue. auto acts as onehot only for a table without numbers. none "
            "leaves all text out."},
        {OPTION_REPORT,
         .help = "At the end or at Ctrl-C, explain the clusters in one .html page, from a "
            "sample of up to 10,000 rows. The page needs no network, and never shows a column "
            "that --ignore names."},
        {OPTION_METHOD, .preset = "stream"},
        {OPTION_RESTARTS, .preset = "10",
         .help = "Make the clusters from the summaries N times, from different random starts, "
            "and keep the best."},
        {OPTION_WEIGHTS,
         .help = "Take each row's weight from this column, which is then not clustered. A row "
            "of weight 2 counts as two rows, and a row of weight 0 is dropped and labelled -1. "
            "No weight may be negative."},
        {OPTION_SCALE,
         .help = "Scale the columns so that none outweighs the others. zscore gives each "
            "column mean 0 and variance 1, and minmax brings it into the range 0 to 1. robust "
            "is refused, since it needs all the rows at once. Distances are then in scaled "
            "units, but centers stay in the input's units."},
        {OPTION_MISSING,
         .help = "Choose what happens at a missing value. error treats the row as --bad-rows "
            "says. drop leaves the row out and labels it -1, and mean fills in the column's "
            "mean. median is refused, since it needs all the rows at once."}),
    .run = run,
};
