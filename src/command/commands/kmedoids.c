#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/job/distance_matrix.h"
#include "command/job/run.h"
#include "command/job/summary.h"

#include <glcluster/kmedoids.h>

static bool fit(const job *j, uint32_t k, glc_result **out, io_error *error) {
    const settings *s = j->settings;
    glc_kmedoids_options options;
    glc_kmedoids_options_init(&options, sizeof options);
    options.k = k;
    options.init = start_method(s);
    options.start = start_centers(&j->start);
    options.restarts = (uint32_t)s->restarts;
    options.max_iter = (uint32_t)s->max_iter;
    options.seed = s->seed;
    options.clara_rows = s->clara_rows;
    options.clara_samples = (uint32_t)s->clara_samples;
    options.precomputed = s->precomputed;
    return distance_matrix_ask(j, "give", error) &&
           job_check(j, glc_kmedoids(j->input.data, &options, out), error);
}

static score_entry bic_of(const glc_result *result) {
    const glc_kmedoids_details *details = result->details;
    return (score_entry){"bic", "BIC", "BIC", "lower is better", -1, details->bic, 0};
}

static score_entry silhouette_of(const glc_result *result) {
    const glc_kmedoids_details *details = result->details;
    return (score_entry){"medoid_silhouette",
                         "Medoid sil.",
                         "Medoid silhouette",
                         "higher is better, up to 1",
                         1,
                         details->medoid_silhouette,
                         0};
}

static json_t *json_of_medoids(const job *j) {
    const glc_kmedoids_details *details = j->result->details;
    const score_entry criterion = j->method.criterion(j->result);
    return JSON_OBJECT_OF({"center_indices", json_of_counts(details->rows, j->result->k)},
                          {"loss", json_of_real(details->loss)},
                          {criterion.key, json_of_real(criterion.value)},
                          {"swaps", json_of_count(details->swaps)},
                          {"clara_rows", json_of_count(details->clara_rows)});
}

static void print_medoids(FILE *to, const job *j) {
    const glc_kmedoids_details *details = j->result->details;
    fprintf(to, "Loss      %.10g, the sum of distances, after %s", details->loss,
            counted(details->swaps, "swap").text);
    if (details->clara_rows)
        fprintf(to, " in a sample of %s", counted(details->clara_rows, "row").text);
    fputc('\n', to);
    summary_print_rows(to, "Medoids", details->rows, j->result->k);
}

static void note_unused_samples(const job *j) {
    const glc_kmedoids_details *details = j->result->details;
    if (j->settings->given[OPTION_CLARA_SAMPLES] && details->clara_rows == 0)
        console_note("--clara-samples had no effect, since all rows were searched; a smaller "
                     "--clara-rows makes CLARA search samples");
}

static bool run(const settings *given, output_set *outputs, io_error *error) {
    settings s = *given;
    if (!start_check(given, "kmedoids", error) || !distance_matrix_prepare(&s, error)) return false;
    if (s.precomputed && s.criterion == CRITERION_BIC)
        return io_fail_usage(error, "--criterion bic is for coordinates, and --precomputed gives "
                                    "distances; use --criterion silhouette");
    sweep_note_unused_criterion(&s);
    const job_method method = {.fit = fit,
                               .json = json_of_medoids,
                               .print = print_medoids,
                               .criterion = s.precomputed ? silhouette_of : bic_of,
                               .advise = note_unused_samples};
    return job_run(&s, outputs, method, error);
}

/* clang-format off */
const command kmedoids_command = {
    .name = "kmedoids",
    .summary = "Split rows into k clusters around typical rows",
    .operand = "FILE",
    .description = "Splits the rows of FILE into k clusters, each around one of its own rows, "
        "which is called the medoid. The medoids are chosen by FasterPAM, to make the sum of "
        "the rows' distances to them small. Outliers sway them less than they sway means. A "
        "large table is searched in samples.",
    .examples = EXAMPLES(
        {"Three clusters, each around one of the rows", "glcluster kmedoids data.csv -k 3"},
        {"Use Manhattan distance, and save the medoids",
         "glcluster kmedoids data.csv -k 3 --metric manhattan --centers medoids.csv"},
        {"Choose among 2 to 8 clusters", "glcluster kmedoids data.csv -k 2:8"},
        {"CLARA: search ten samples, and keep the medoids that suit all rows best",
         "glcluster kmedoids data.csv -k 3 --clara-rows 100 --clara-samples 10"}),
    .groups = GROUPS(
        OWN_GROUP("Fit", OPTION_K, OPTION_METRIC, OPTION_PRECOMPUTED, OPTION_INIT, OPTION_RESTARTS,
                  OPTION_MAX_ITER, OPTION_CLARA_ROWS, OPTION_CLARA_SAMPLES, OPTION_CRITERION),
        &result_options, &score_options, &input_options, &text_options, &running_options),
    .variants = VARIANTS(
        {OPTION_METRIC, CHOICES(METRICS_OF_VECTORS)},
        {OPTION_CRITERION, .preset = "silhouette",
         CHOICES({"silhouette", CRITERION_SILHOUETTE}, {"bic", CRITERION_BIC})}),
    .run = run,
};
