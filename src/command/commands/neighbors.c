#include "command/arguments/command.h"
#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/dataset/model_columns.h"
#include "command/job/json_report.h"
#include "command/job/summary.h"
#include "command/runtime/library.h"
#include "command/write/array.h"
#include "library/core/fnv.h"

#include <glcluster/neighbors.h>
#include <math.h>
#include <stdlib.h>

typedef struct search {
    const settings *settings;
    output *indices_file, *distances_file; /* NULL when not asked for */
    glc_context *ctx;
    dataset input, queries;
    double *query_values;
    size_t count, k; /* the shape of the next two */
    int32_t *indices;
    double *distances;
    const char *engine;
    double setup_seconds, read_seconds, search_seconds;
} search;

/* Of the distances at one place in the lists. */
typedef struct spread {
    double least, mean, greatest;
} spread;

static bool check_options(const settings *s, io_error *error) {
    if (s->k.is_range)
        return io_fail_usage(error,
                             "neighbors takes one number for -k, such as -k 10, and not a range");
    if (s->queries && strcmp(s->queries, "-") == 0 && strcmp(s->operands[0], "-") == 0)
        return io_fail_usage(error, "FILE and --queries cannot both be standard input");
    return true;
}

static bool plan_outputs(search *n, output_set *outputs, io_error *error) {
    const settings *s = n->settings;
    return array_plan(outputs, "--indices", s->indices, &n->indices_file, error) &&
           array_plan(outputs, "--distances", s->distances, &n->distances_file, error) &&
           json_check_stdout(s, outputs, error) &&
           output_check_input(outputs, s->operands[0], error) &&
           output_check_input(outputs, s->queries, error);
}

static bool load_input(search *n, io_error *error) {
    const settings *s = n->settings;
    const double start = console_clock();
    if (!dataset_open(&n->input, s->operands[0], dataset_options(s),
                      labeling_from(NULL, false, &s->table), error))
        return false;
    const double opened = console_clock();
    if (!library_open(s, (glc_engine)s->engine, &n->ctx, error)) return false;
    n->setup_seconds = console_clock() - opened;
    const bool loaded = dataset_load(&n->input, s, n->ctx, error);
    n->read_seconds = console_clock() - start - n->setup_seconds;
    return loaded;
}

/* --columns and --ignore have chosen the data's columns, and the queries' follow from those. */
static bool open_queries(search *n, io_error *error) {
    settings s = *n->settings;
    s.table.columns = s.table.ignore = NULL;
    const glc_model columns = {.d = n->input.d,
                               .names = n->input.has_header ? n->input.names : NULL,
                               .numbers = n->input.numbers,
                               .missing = (glc_missing)s.missing,
                               .note = n->input.note};
    return model_columns_open(&n->queries, s.queries, &s, dataset_options(&s), &columns, error);
}

static bool read_queries(search *n, io_error *error) {
    const double start = console_clock();
    if (!open_queries(n, error)) return false;
    size_t used = 0;
    size_t room = 0;
    for (table_batch batch;;) {
        if (!dataset_read(&n->queries, &batch, error)) return false;
        const glc_matrix *rows = &batch.features;
        if (rows->n == 0) break;
        if (used + rows->n * rows->d > room) {
            room = 2 * used + rows->n * rows->d;
            double *values = realloc(n->query_values, room * sizeof *values);
            if (!values) return io_fail(error, "out of memory");
            n->query_values = values;
        }
        for (size_t i = 0; i < rows->n; i++)
            for (size_t j = 0; j < rows->d; j++) n->query_values[used++] = matrix_value(rows, i, j);
    }
    n->read_seconds += console_clock() - start;
    return table_check_unchanged(n->queries.source, error);
}

static bool find(search *n, io_error *error) {
    const settings *s = n->settings;
    n->count = s->queries ? n->queries.rows : n->input.rows;
    n->k = (size_t)s->k.first;
    /* The library refuses a k above the rows before it writes anything. */
    const size_t width = n->k <= n->input.rows ? n->k : 1;
    n->indices = calloc(n->count + 1, width * sizeof *n->indices);
    n->distances = calloc(n->count + 1, width * sizeof *n->distances);
    if (!n->indices || !n->distances)
        return io_fail(error, "out of memory for %s of %s; lower -k",
                       counted(n->k, "neighbor").text, counted(n->count, "row").text);
    glc_neighbors_options options;
    glc_neighbors_options_init(&options, sizeof options);
    options.k = (uint32_t)n->k;
    options.missing = dataset_rule_for_batches((glc_missing)s->missing);
    const glc_matrix queries = {n->query_values, n->count, n->input.d, .type = GLC_FLOAT64};
    const double start = console_clock();
    const glc_status status = glc_neighbors(n->input.data, s->queries ? &queries : NULL, &options,
                                            n->indices, n->distances, &n->engine);
    n->search_seconds = console_clock() - start;
    console_clear_progress();
    const char *file = s->queries && status == GLC_ERR_DATA ? s->queries : n->input.path;
    if (!table_check_unchanged(n->input.source, error) ||
        !library_check(n->ctx, status, file, error))
        return false;
    for (size_t i = 0; s->queries && i < n->count; i++)
        n->queries.dropped += n->indices[i * n->k] < 0;
    return true;
}

static bool write_files(const search *n, io_error *error) {
    const unsigned threads = (unsigned)n->settings->threads;
    const array indices = {n->indices_file, ARRAY_INT32, n->count, n->k, NULL, threads};
    const array distances = {n->distances_file, ARRAY_FLOAT64, n->count, n->k, NULL, threads};
    return (!indices.out || array_write(&indices, n->indices, error)) &&
           (!distances.out || array_write(&distances, n->distances, error));
}

static spread spread_at(const search *n, size_t place) {
    spread s = {NAN, NAN, NAN};
    double sum = 0;
    size_t kept = 0;
    for (size_t i = 0; i < n->count; i++) {
        const double distance = n->distances[i * n->k + place];
        if (isnan(distance)) continue;
        s.least = fmin(s.least, distance);
        s.greatest = fmax(s.greatest, distance);
        sum += distance;
        kept++;
    }
    if (kept > 0) s.mean = sum / (double)kept;
    return s;
}

/* The rows, or queries, whose nearest row is at distance 0. */
static size_t count_duplicates(const search *n) {
    size_t count = 0;
    for (size_t i = 0; i < n->count; i++) count += n->distances[i * n->k] == 0;
    return count;
}

static uint64_t hash_of(const search *n) {
    uint64_t hash = GLC_FNV_START;
    for (size_t i = 0; i < n->count * n->k; i++) {
        hash = glc_fnv(hash, &n->indices[i], sizeof *n->indices);
        if (n->indices[i] >= 0) hash = glc_fnv(hash, &n->distances[i], sizeof *n->distances);
    }
    return hash;
}

static json_t *json_of_spread(spread s) {
    return JSON_OBJECT_OF({"min", json_of_real(s.least)}, {"mean", json_of_real(s.mean)},
                          {"max", json_of_real(s.greatest)});
}

static json_t *json_of_search(const search *n) {
    json_t *seconds = JSON_OBJECT_OF(
        {"read", json_real(n->read_seconds)}, {"setup", json_real(n->setup_seconds)},
        {"search", json_real(n->search_seconds)}, {"total", json_real(console_clock())});
    json_t *report = JSON_OBJECT_OF({"k", json_of_count(n->k)}, {"engine", json_string(n->engine)},
                                    {"nearest", json_of_spread(spread_at(n, 0))},
                                    {"kth", json_of_spread(spread_at(n, n->k - 1))},
                                    {"duplicates", json_of_count(count_duplicates(n))},
                                    {"hash", json_of_hash(hash_of(n))}, {"seconds", seconds});
    report = json_merged(json_of_input(&n->input), report);
    if (!n->settings->queries) return report;
    return json_merged(report,
                       JSON_OBJECT_OF({"queries", json_of_count(n->count)},
                                      {"dropped_queries", json_of_count(n->queries.dropped)}));
}

static void print_spread(FILE *to, const search *n, const char *heading, size_t place) {
    const spread s = spread_at(n, place);
    if (isnan(s.mean)) return;
    fprintf(to, "%-9s %.6g to neighbor %s on average, from %.6g to %.6g\n", heading, s.mean,
            grouped(place + 1).text, s.least, s.greatest);
}

static void print_summary(FILE *to, const search *n) {
    const settings *s = n->settings;
    summary_print_input(to, &n->input, s);
    if (s->queries) {
        fputs("Queries   ", to);
        console_print_plain(to, input_name(s->queries));
        fprintf(to, ": %s, %s dropped\n", counted(n->count, "row").text,
                grouped(n->queries.dropped).text);
    }
    fprintf(to, "Engine    %s\nResult    %s of each %s; %s with one at distance 0\n", n->engine,
            counted(n->k, "neighbor").text, s->queries ? "query" : "row",
            grouped(count_duplicates(n)).text);
    print_spread(to, n, "Distance", 0);
    if (n->k > 1) print_spread(to, n, "", n->k - 1);
    fprintf(to, "Time      %.3f s, of which reading %.3f s and searching %.3f s\n", console_clock(),
            n->read_seconds, n->search_seconds);
    if (!s->indices && !s->distances)
        fputs("Nothing was saved; --indices and --distances write the neighbors.\n", to);
}

static bool report(const search *n, const output_set *outputs, io_error *error) {
    if (n->settings->json) return json_print(json_of_search(n), error);
    if (!n->settings->quiet) print_summary(output_set_stdout_user(outputs) ? stderr : stdout, n);
    return true;
}

static bool run(const settings *given, output_set *outputs, io_error *error) {
    settings s = *given;
    s.keep_doubles = true;
    search n = {.settings = &s};
    const bool ok = check_options(&s, error) && plan_outputs(&n, outputs, error) &&
                    load_input(&n, error) && (!s.queries || read_queries(&n, error)) &&
                    find(&n, error) && write_files(&n, error) && report(&n, outputs, error);
    free(n.indices);
    free(n.distances);
    free(n.query_values);
    dataset_close(&n.queries);
    dataset_close(&n.input);
    glc_context_destroy(n.ctx);
    return ok;
}

/* clang-format off */
const command neighbors_command = {
    .name = "neighbors",
    .summary = "Find each row's nearest rows",
    .operand = "FILE",
    .description = "Finds, for each row of FILE, the k other rows that are nearest to it. With "
        "--queries it does so for the rows of a second table. The search is exact, and of two "
        "equally near rows the earlier one comes first. A dropped row keeps its place in the "
        "outputs, with -1 for its neighbors.",
    .examples = EXAMPLES(
        {"Each row's 10 nearest rows, and how far they are",
         "glcluster neighbors data.csv -k 10 --indices rows.csv --distances far.csv"},
        {"The known row most like each new one",
         "glcluster neighbors data.csv -k 1 --queries new.csv --scale zscore --indices -"}),
    .groups = GROUPS(
        OWN_GROUP("Search", OPTION_K, OPTION_QUERIES, OPTION_METRIC),
        OWN_GROUP("Output", OPTION_INDICES, OPTION_DISTANCES, OPTION_JSON, OPTION_QUIET),
        &unweighted_input_options, &text_options,
        OWN_GROUP("Running", OPTION_ENGINE, OPTION_DEVICE, OPTION_CONTEXT, OPTION_THREADS,
                  OPTION_MEMORY, OPTION_PRUNE, OPTION_SHADERS)),
    .variants = VARIANTS(
        {OPTION_K, .preset = "5",
         .help = "Find N neighbors for each row."},
        {OPTION_METRIC, CHOICES(METRICS_OF_VECTORS),
         .help = "Choose how rows are compared. cosine compares their directions, pearson uses "
            "their correlation, and any other choice is a distance. A row of zeros has no "
            "direction and a constant row has no correlation, so such a row is dropped."},
        {OPTION_SCALE,
         .help = "Scale the columns so that none outweighs the others. zscore gives each "
            "column mean 0 and variance 1. minmax brings it into the range 0 to 1. robust "
            "gives it median 0 and interquartile range 1, which outliers do not sway. "
            "Distances are then in scaled units."},
        {OPTION_MISSING,
         .help = "Choose what happens at a missing value. error stops the run, and drop leaves "
            "the row out. mean and median fill in the mean or median of that column in FILE."}),
    .run = run,
};
