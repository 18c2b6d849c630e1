#include "command/base/numbers.h"
#include "command/job/run.h"

#include <glcluster/cast.h>

static bool has_similarity(const settings *s) {
    return s->metric == GLC_METRIC_PEARSON || s->metric == GLC_METRIC_COSINE;
}

static bool check_limit(const settings *s, io_error *error) {
    const char *metric = option_word(OPTION_METRIC, s->metric);
    if (s->given[OPTION_THRESHOLD] && s->given[OPTION_RADIUS])
        return io_fail_usage(error, "cast takes --threshold or --radius, not both");
    if (has_similarity(s) && s->given[OPTION_RADIUS])
        return io_fail_usage(
            error, "--metric %s is a similarity, so give --threshold, not --radius", metric);
    if (!has_similarity(s) && !s->given[OPTION_RADIUS])
        return io_fail_usage(
            error, "--metric %s is a distance, so it needs --radius, as in --radius 2", metric);
    return s->threshold <= 1 ||
           io_fail_usage(error, "--threshold is %g, expected 0 to 1", s->threshold);
}

static bool fit(const job *j, uint32_t k, glc_result **out, io_error *error) {
    (void)k;
    glc_cast_options options;
    glc_cast_options_init(&options, sizeof options);
    options.threshold = j->settings->threshold;
    options.radius = j->settings->radius;
    return job_check(j, glc_cast(j->input.data, &options, out), error);
}

static json_t *json_of_moves(const job *j) {
    const glc_cast_details *details = j->result->details;
    return JSON_OBJECT_OF({"additions", json_of_count(details->additions)},
                          {"removals", json_of_count(details->removals)});
}

static void print_ending(FILE *to, const job *j) {
    const glc_cast_details *details = j->result->details;
    const bool similar = has_similarity(j->settings);
    fprintf(to, "at %s %g, after %s and %s\n", similar ? "threshold" : "radius",
            similar ? j->settings->threshold : j->settings->radius,
            counted(details->additions, "addition").text,
            counted(details->removals, "removal").text);
}

static bool run(const settings *given, output_set *outputs, io_error *error) {
    settings s = *given;
    if (!s.given[OPTION_METRIC] && !s.given[OPTION_RADIUS]) s.metric = GLC_METRIC_PEARSON;
    if (!check_limit(&s, error)) return false;
    const job_method method = {.fit = fit, .json = json_of_moves, .ending = print_ending};
    return job_run(&s, outputs, method, error);
}

/* clang-format off */
const command cast_command = {
    .name = "cast",
    .summary = "Grow clusters of rows that are alike on average",
    .operand = "FILE",
    .description = "Opens one cluster at a time, and adds and removes rows of FILE until it holds "
        "those whose mean similarity to it reaches --threshold. It needs no k, and memory linear "
        "in the rows. Its default --metric is pearson, or with --radius euclidean.",
    .examples = EXAMPLES(
        {"Groups of rows whose mean correlation is at least 0.7",
         "glcluster cast data.csv --threshold 0.7 --labels labels.csv"},
        {"Groups in which each row is on average within 2 of the others",
         "glcluster cast data.csv --radius 2"}),
    .groups = GROUPS(
        OWN_GROUP("Fit", OPTION_THRESHOLD, OPTION_RADIUS, OPTION_METRIC),
        &pairwise_result_options, &score_options, &unweighted_input_options, &text_options,
        &pairwise_running_options),
    .variants = VARIANTS(
        {OPTION_METRIC, CHOICES(METRICS_OF_VECTORS), .preset = NO_PRESET},
        {OPTION_THRESHOLD, .preset = "0.8", .help = "A row's least mean correlation or cosine with "
            "its cluster, 0 to 1."},
        {OPTION_RADIUS, .help = "Under the other metrics, a row's greatest mean distance to its "
            "cluster's rows, after any scaling."}),
    .run = run,
};
