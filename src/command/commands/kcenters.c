#include "command/job/run.h"
#include "command/job/summary.h"

#include <glcluster/kcenters.h>

static bool check_goal(const settings *s, io_error *error) {
    if (!s->given[OPTION_K] && !s->given[OPTION_RADIUS])
        return io_fail_usage(error, "kcenters needs the number of clusters, as in -k 3, or their "
                                    "radius, as in --radius 0.5");
    return !s->k.is_range || !s->given[OPTION_RADIUS] ||
           io_fail_usage(error, "--radius chooses k itself, so -k cannot be a range");
}

static bool fit(const job *j, uint32_t k, glc_result **out, io_error *error) {
    const settings *s = j->settings;
    glc_kcenters_options options;
    glc_kcenters_options_init(&options, sizeof options);
    options.k = k;
    options.radius = s->radius;
    options.seed = s->seed;
    if (s->given[OPTION_FIRST_ROW]) options.first = s->first_row - 1;
    return job_check(j, glc_kcenters(j->input.data, &options, out), error);
}

static json_t *json_of_cover(const job *j) {
    const glc_kcenters_details *details = j->result->details;
    return JSON_OBJECT_OF({"radius", json_of_real(details->radius)},
                          {"center_indices", json_of_counts(details->rows, j->result->k)});
}

static void print_ending(FILE *to, const job *j) {
    const glc_kcenters_details *details = j->result->details;
    fprintf(to, "radius %.7g%s\n", details->radius, j->result->converged ? "" : ", above --radius");
}

static void print_center_rows(FILE *to, const job *j) {
    const glc_kcenters_details *details = j->result->details;
    summary_print_rows(to, "Centers", details->rows, j->result->k);
}

static bool run(const settings *given, output_set *outputs, io_error *error) {
    if (!check_goal(given, error)) return false;
    settings s = *given;
    s.keep_doubles = s.given[OPTION_RADIUS];
    const job_method method = {
        .fit = fit, .json = json_of_cover, .ending = print_ending, .print = print_center_rows};
    return job_run(&s, outputs, method, error);
}

/* clang-format off */
const command kcenters_command = {
    .name = "kcenters",
    .summary = "Cover the rows with clusters of a small radius",
    .operand = "FILE",
    .description = "Chooses rows of FILE as centers so that no row is far from one. The row "
        "that is farthest from all centers becomes the next center, until there are k of them "
        "or every row is within --radius of one.",
    .examples = EXAMPLES(
        {"Five rows that are spread as widely as can be", "glcluster kcenters data.csv -k 5"},
        {"As many clusters as it takes to bring every row within 2 of a center",
         "glcluster kcenters data.csv --radius 2 --centers centers.csv"},
        {"No column of a row may differ from its center's by more than 2",
         "glcluster kcenters data.csv --radius 2 --metric chebyshev --first-row 1"}),
    .groups = GROUPS(
        OWN_GROUP("Fit", OPTION_K, OPTION_RADIUS, OPTION_METRIC, OPTION_FIRST_ROW),
        &result_options, &score_options, &input_options, &text_options, &running_options),
    .variants = VARIANTS(
        {OPTION_METRIC,
         .help = "Choose how rows are compared. cosine compares their directions, and pearson "
            "uses their correlation. rmsd takes a row for a molecule, with x, y and z for each "
            "atom, and measures after the best rotation. Any other choice is a distance. A row "
            "that has no direction or no correlation is left out."}),
    .run = run,
};
