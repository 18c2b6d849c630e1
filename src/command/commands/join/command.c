#include "command/arguments/command.h"
#include "command/base/console.h"
#include "command/base/interrupt.h"
#include "command/base/numbers.h"
#include "command/commands/join/merge.h"
#include "command/runtime/json.h"
#include "command/runtime/library.h"
#include "command/write/extension.h"
#include "library/os/command/process.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct join_run {
    settings settings;
    request request;
    bool has_pipe;
    output *out;
    feed *feeds[GLC_MAX_JOIN_STREAMS];
    schema schemas[GLC_MAX_JOIN_STREAMS];
    glc_context *ctx;
    joiner *joiner;
    double setup_seconds;
} join_run;

static bool plan_output(join_run *r, output_set *outputs, io_error *error) {
    settings *s = &r->settings;
    const char *own = s->json ? ".jsonl or .json" : ".csv, .tsv or .jsonl";
    if (!extension_plan(outputs, "-o", s->output, own, &r->out, error)) return false;
    s->json |= output_has_extension(r->out, ".jsonl") || output_has_extension(r->out, ".json");
    for (size_t i = 0; i < r->request.path_count; i++) {
        if (!output_check_input(outputs, r->request.paths[i], error)) return false;
        r->has_pipe |= feed_is_pipe(r->request.paths[i]);
    }
    return true;
}

/* All are opened before any is waited for: one writer may open its pipes in any order. */
static bool open_inputs(join_run *r, io_error *error) {
    table_options options = r->settings.table;
    options.note = console_hear_note;
    cell_table *tables[GLC_MAX_JOIN_STREAMS];
    for (size_t i = 0; i < r->request.path_count; i++)
        if (!feed_open(r->request.paths[i], &options, &r->feeds[i], error)) return false;
    for (size_t i = 0; i < r->request.path_count; i++) {
        if (!feed_await_header(r->feeds[i], error)) return false;
        tables[i] = feed_table(r->feeds[i]);
    }
    return schemas_settle(r->schemas, &r->request, tables, &r->settings, error);
}

static bool start_join(join_run *r, io_error *error) {
    const settings *s = &r->settings;
    const double start = console_clock();
    const bool ok = library_open(s, (glc_engine)s->engine, &r->ctx, error) &&
                    output_open(r->out, error) &&
                    joiner_create(r->ctx, &r->request, r->schemas, s, s->count ? NULL : r->out,
                                  &r->joiner, error);
    r->setup_seconds = console_clock() - start;
    return ok;
}

/* Rows that have left a pipe cannot be read again, so they get their results after a fault too. */
static bool join_all(join_run *r, io_error *error) {
    const bool prints_on_terminal =
        !r->settings.count && !output_can_rewrite(r->out) && os_is_terminal(OS_STDOUT);
    const bool merged =
        merge_run(&r->request, r->schemas, r->feeds, r->joiner, !prints_on_terminal, error);
    console_clear_progress();
    if (merged || interrupt_is_pending()) return joiner_flush(r->joiner, error);
    io_error later;
    if (r->has_pipe) joiner_flush(r->joiner, &later);
    return false;
}

static json_t *describe(const join_run *r, const glc_join_info *info) {
    uint64_t counts[GLC_MAX_JOIN_QUERIES];
    for (size_t q = 0; q < info->query_count; q++) counts[q] = info->queries[q]->results;
    json_t *seconds = JSON_OBJECT_OF(
        {"setup", json_of_real(r->setup_seconds)}, {"intake", json_of_real(info->seconds->intake)},
        {"keys", json_of_real(info->seconds->keys)}, {"load", json_of_real(info->seconds->load)},
        {"match", json_of_real(info->seconds->match)},
        {"delivery", json_of_real(info->seconds->delivery)},
        {"total", json_of_real(console_clock())});
    return JSON_OBJECT_OF({"arrivals", json_of_count(info->arrivals)},
                          {"results", json_of_count(info->results)},
                          {"counts", json_of_counts(counts, info->query_count)},
                          {"engine", json_of_text(info->engine)},
                          {"renderer", json_of_text(info->renderer)}, {"seconds", seconds});
}

static bool write_description(const join_run *r, const glc_join_info *info, io_error *error) {
    json_t *description = describe(r, info);
    char *text = json_dumps(description, 0);
    json_decref(description);
    if (!text) return io_fail(error, "out of memory while writing JSON");
    const bool ok =
        output_write(r->out, text, strlen(text), error) && output_write(r->out, "\n", 1, error);
    free(text);
    return ok;
}

static bool write_counts(const join_run *r, const glc_join_info *info, io_error *error) {
    for (size_t q = 0; q < info->query_count; q++) {
        char line[24];
        snprintf(line, sizeof line, "%" PRIu64 "\n", info->queries[q]->results);
        if (!output_write(r->out, line, strlen(line), error)) return false;
    }
    return true;
}

static bool finish(const join_run *r, io_error *error) {
    const settings *s = &r->settings;
    const glc_join_info *info = joiner_info(r->joiner);
    if ((s->count && !(s->json ? write_description : write_counts)(r, info, error)) ||
        !output_close(r->out, error))
        return false;
    joiner_warn_of_empty_streams(r->joiner);
    console_notef("%s%s from %s, by the %s engine", interrupt_is_pending() ? "stopped with " : "",
                  counted(info->results, "result").text, counted(info->arrivals, "arrival").text,
                  info->engine);
    return true;
}

static bool run(const settings *s, output_set *outputs, io_error *error) {
    if (s->min_probability > 1)
        return io_fail_usage(error, "--min-probability is %g, expected a number from 0 to 1",
                             s->min_probability);
    join_run r = {.settings = *s};
    bool ok = request_parse(&r.request, s, error) && plan_output(&r, outputs, error);
    /* A pipe may have no other end than Ctrl-C. Half the results of files are of no use. */
    if (ok && r.has_pipe) interrupt_catch();
    ok = ok && open_inputs(&r, error) && start_join(&r, error) && join_all(&r, error) &&
         finish(&r, error);
    joiner_destroy(r.joiner);
    glc_context_destroy(r.ctx);
    for (size_t i = 0; i < GLC_MAX_JOIN_STREAMS; i++) {
        feed_close(r.feeds[i]);
        schema_free(&r.schemas[i]);
    }
    request_free(&r.request);
    return ok;
}

/* clang-format off */
const command join_command = {
    .name = "join",
    .summary = "Join streams of uncertain rows over sliding windows",
    .operand = "QUERY... NAME=FILE...",
    .description = "Joins two to four streams of rows by a query in the style of SQL. Each row "
        "that arrives is compared with the latest rows of the other streams, as many as the "
        "query's window says. Every combination that meets the condition is written once. Rows "
        "may have a probability, in a column p, and a result then has the product of its rows' "
        "probabilities.\n\n"
        "A condition may hold = != < <= > >=, and, or, parentheses, numbers, 'text' and "
        "abs(R.x - S.y).\n\n"
        "Give a file or pipe for each stream as NAME=FILE, or one FILE whose rows name their "
        "stream. - is standard input. Ctrl-C ends the run on a pipe with the results so far.",
    .examples = EXAMPLES(
        {"Three streams, a row from each in turn",
         "glcluster join 'select * from R, S, T where R.a = S.d and S.e = T.f\n"
         "    window 1000' R=r.csv S=s.csv T=t.csv"},
        {"Readings that nearly agree, in the order of their times",
         "glcluster join 'select A.time, A.x, B.x from A, B\n"
         "    where abs(A.x - B.x) <= 0.5 window 100' A=a.csv B=b.csv --time time"},
        {"Likely matches in a live pipe whose rows name their stream",
         "tail -n +1 -f log.csv | glcluster join 'select * from R, S\n"
         "    where R.id = S.id window 500' - --min-probability 0.5 --json"},
        {"Count for two queries in one pass",
         "glcluster join 'select * from R, S where R.a = S.d window 500' \\\n"
         "    'select * from R, S where R.b < S.e window 10' R=r.csv S=s.csv --count"}),
    .groups = GROUPS(
        OWN_GROUP("Input", OPTION_TIME, OPTION_STREAM, OPTION_PROBABILITY, OPTION_TEXT),
        OWN_GROUP("Output", OPTION_MIN_PROBABILITY, OPTION_COUNT_ONLY, OPTION_JSON, OPTION_OUTPUT,
                  OPTION_QUIET),
        &text_options,
        OWN_GROUP("Running", OPTION_ENGINE, OPTION_DEVICE, OPTION_CONTEXT, OPTION_THREADS,
                  OPTION_MEMORY, OPTION_PRUNE, OPTION_SHADERS)),
    .variants = VARIANTS(
        {OPTION_PRUNE,
         .help = "on lets the cpu engine search the windows through an index. off makes it "
            "scan them, with the same result."},
        {OPTION_JSON,
         .help = "Write each result as a line of JSON. With --count, print one object about "
            "the whole run."},
        {OPTION_OUTPUT, .preset = "-",
         .help = "Write the results to this .csv, .tsv or .jsonl file, or to standard output "
            "for -."}),
    .run = run,
};
