#include "command/base/numbers.h"
#include "command/job/run.h"

#include <glcluster/cast.h>

static bool check_limit(const settings *s, io_error *error) {
    const char *metric = option_word(OPTION_METRIC, s->metric);
    if (s->given[OPTION_THRESHOLD] && s->given[OPTION_RADIUS])
        return io_fail_usage(error, "cast takes --threshold or --radius, not both");
    if (metric_is_angular(s->metric) && s->given[OPTION_RADIUS])
        return io_fail_usage(
            error, "--metric %s is a similarity, so give --threshold, not --radius", metric);
    if (!metric_is_angular(s->metric) && !s->given[OPTION_RADIUS])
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
    const bool similar = metric_is_angular(j->settings->metric);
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
    .description = "Groups the rows of FILE by the cluster affinity search technique (CAST), "
        "and needs no k. It opens one cluster at a time, and adds and removes rows until the "
        "cluster holds those that are similar enough to it on average. Rows are compared by "
        "correlation, or by Euclidean distance if you give --radius, unless --metric says "
        "otherwise.",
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
        {OPTION_THRESHOLD, .preset = "0.8",
         .help = "Under the metrics pearson and cosine, require that a row's mean correlation "
            "or cosine with the rows of its cluster is at least X, from 0 to 1."},
        {OPTION_RADIUS,
         .help = "Under a metric that is a distance, require that a row's mean distance to the "
            "rows of its cluster is at most X, after any scaling."},
        {OPTION_PLOT,
         .help = "Draw the clusters in a .svg or .png file. More than two columns are shown by "
            "their two principal components."}),
    .run = run,
};
