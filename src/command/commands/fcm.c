#include "command/job/run.h"

#include <glcluster/fcm.h>

static bool fit(const job *j, uint32_t k, glc_result **out, io_error *error) {
    const settings *s = j->settings;
    glc_fcm_options options;
    glc_fcm_options_init(&options, sizeof options);
    options.k = k;
    options.init = start_method(s);
    options.start = start_centers(&j->start);
    options.restarts = (uint32_t)s->restarts;
    options.max_iter = (uint32_t)s->max_iter;
    options.tol = s->tol;
    options.seed = s->seed;
    options.fuzzifier = s->fuzzifier;
    options.distance = (glc_fcm_distance)s->distance;
    options.checkpoint = fit_checkpoint_begin(j->fit_checkpoint);
    return job_check(j, glc_fcm(j->input.data, &options, out), error);
}

static json_t *json_of_details(const job *j) {
    const glc_fcm_details *details = j->result->details;
    return JSON_OBJECT_OF(
        {"fuzzifier", json_of_real(j->settings->fuzzifier)},
        {"distance", json_string(option_word(OPTION_DISTANCE, j->settings->distance))},
        {"objective", json_of_real(details->objective)},
        {"partition_coefficient", json_of_real(details->partition_coefficient)},
        {"mdl", json_of_real(details->mdl)});
}

static void print_details(FILE *to, const job *j) {
    const glc_fcm_details *details = j->result->details;
    fprintf(to, "Fuzzy     m = %g, objective %.6g, partition coefficient %.3f (1 is crisp)\n",
            j->settings->fuzzifier, details->objective, details->partition_coefficient);
}

static score_entry description_length(const glc_result *result) {
    const glc_fcm_details *details = result->details;
    return (score_entry){"mdl",        "MDL", "description length", "bits; lower is better", -1,
                         details->mdl, 0};
}

static bool check_fuzzifier(const settings *s, io_error *error) {
    return s->fuzzifier > 1 ||
           io_fail_usage(error,
                         "--fuzzifier is %g, expected more than 1; for crisp clusters, use kmeans",
                         s->fuzzifier);
}

static bool run(const settings *s, output_set *outputs, io_error *error) {
    if (!start_check(s, "fcm", error) || !check_fuzzifier(s, error)) return false;
    sweep_note_unused_criterion(s);
    const job_method method = {.fit = fit,
                               .json = json_of_details,
                               .print = print_details,
                               .criterion = description_length};
    return job_run(s, outputs, method, error);
}

/* clang-format off */
const command fcm_command = {
    .name = "fcm",
    .summary = "Let rows belong to several clusters, by fuzzy c-means",
    .operand = "FILE",
    .description = "Finds k overlapping clusters in FILE by fuzzy c-means. Each row gets a "
        "membership from 0 to 1 in every cluster, and its label is the cluster in which that "
        "membership is greatest.",
    .examples = EXAMPLES(
        {"Three fuzzy clusters, and how much each row belongs to each",
         "glcluster fcm data.csv -k 3 --memberships memberships.csv"},
        {"Crisper clusters, for a table of many columns", "glcluster fcm data.csv -k 3 -m 1.3"},
        {"Let each cluster find its own ellipsoid", "glcluster fcm data.csv -k 3 --distance gk"},
        {"Choose k by the least description length",
         "glcluster fcm data.csv -k 1:8 --criterion mdl"}),
    .groups = GROUPS(
        OWN_GROUP("Fit", OPTION_K, OPTION_FUZZIFIER, OPTION_DISTANCE, OPTION_METRIC, OPTION_INIT,
                  OPTION_RESTARTS, OPTION_MAX_ITER, OPTION_TOL, OPTION_CRITERION),
        &soft_result_options, &score_options, &input_options, &text_options, &running_options,
        &checkpoint_options),
    .variants = VARIANTS(
        {OPTION_CRITERION, .preset = "silhouette",
         CHOICES({"silhouette", CRITERION_SILHOUETTE}, {"mdl", CRITERION_MDL})},
        {OPTION_METRIC, CHOICES(METRICS_WITH_MEANS)},
        {OPTION_TOL, .preset = "1e-8",
         .help = "Stop when the squares of the centers' moves in one iteration add up to at "
            "most X times the mean variance of the columns. Under --distance gk, the clusters' "
            "shapes must settle as well."}),
    .run = run,
};
