#include "command/base/numbers.h"
#include "command/job/distance_matrix.h"
#include "command/job/haversine.h"
#include "command/job/plot.h"
#include "command/job/run.h"
#include "command/plots/condensed_tree.h"
#include "command/write/array.h"

typedef struct hierarchy {
    glc_hdbscan_options options;
    output *strengths, *outlier_scores, *tree; /* NULL when not asked for */
} hierarchy;

static bool fit(const job *j, uint32_t k, glc_result **out, io_error *error) {
    (void)k;
    hierarchy *h = j->method.user;
    return distance_matrix_ask(j, "use hac or kmedoids with", error) &&
           haversine_find_latitude(j, &h->options.haversine, error) &&
           job_check(j, glc_hdbscan(j->input.data, &h->options, out), error);
}

static json_t *json_of_hierarchy(const job *j) {
    const glc_hdbscan_options *options = &((const hierarchy *)j->method.user)->options;
    const glc_hdbscan_details *details = j->result->details;
    json_t *report = JSON_OBJECT_OF(
        {"min_cluster_size", json_of_count(options->min_cluster_size)},
        {"min_points", json_of_count(options->min_points)},
        {"selection", json_string(options->selection == GLC_SELECTION_EOM ? "eom" : "leaf")},
        {"noise", json_of_count(details->noise)});
    if (!options->haversine) return report;
    return json_merged(report, JSON_OBJECT_OF({"metric", json_string("haversine")}));
}

static void print_ending(FILE *to, const job *j) {
    const hierarchy *h = j->method.user;
    fprintf(to, "with %s or more in each, %s\n", counted(h->options.min_cluster_size, "row").text,
            h->options.selection == GLC_SELECTION_EOM ? "by excess of mass" : "as leaves");
}

static void print_noise(FILE *to, const job *j) {
    const glc_result *r = j->result;
    const glc_hdbscan_details *details = r->details;
    fprintf(to, "Rows      %s in clusters; %s noise, labelled -1\n",
            grouped(details->nodes[0].size - details->noise).text, grouped(details->noise).text);
    if (r->k == 0 && details->node_count == 1 && !j->settings->allow_single_cluster)
        fputs("          The rows never split. Try a lower --min-cluster-size, or "
              "--allow-single-cluster.\n",
              to);
}

static bool write_column(const job *j, output *out, const double *values, io_error *error) {
    const array column = {out, ARRAY_FLOAT64, j->result->n,
                          0,   NULL,          (unsigned)j->settings->threads};
    return !out || array_write(&column, values, error);
}

static bool write_tree(const job *j, output *out, io_error *error) {
    if (!out) return true;
    const char *label = j->settings->haversine ? "Mutual reachability distance (km)"
                                               : "Mutual reachability distance";
    picture image = picture_for(out);
    return condensed_tree_draw(short_name(&j->input), label, j->result, &image, error) &&
           picture_save(&image, out, error);
}

static bool write_files(const job *j, io_error *error) {
    const hierarchy *h = j->method.user;
    const glc_hdbscan_details *details = j->result->details;
    return write_column(j, h->strengths, details->strengths, error) &&
           write_column(j, h->outlier_scores, details->outlier_scores, error) &&
           write_tree(j, h->tree, error);
}

static bool run(const settings *given, output_set *outputs, io_error *error) {
    settings s = haversine_settings(given);
    s.keep_doubles = true;
    hierarchy h = {.tree = NULL};
    glc_hdbscan_options_init(&h.options, sizeof h.options);
    h.options.min_cluster_size = (uint32_t)s.min_cluster_size;
    h.options.min_points =
        (uint32_t)(s.given[OPTION_MIN_POINTS] ? s.min_points : s.min_cluster_size);
    h.options.max_cluster_size = (uint32_t)s.max_cluster_size;
    h.options.selection = (glc_selection)s.selection;
    h.options.selection_eps = s.selection_eps;
    h.options.allow_single_cluster = s.allow_single_cluster;
    const job_method method = {.fit = fit,
                               .user = &h,
                               .json = json_of_hierarchy,
                               .ending = print_ending,
                               .print = print_noise,
                               .write = write_files,
                               .has_own_distance = s.haversine};
    return array_plan(outputs, "--strengths", s.strengths, &h.strengths, error) &&
           array_plan(outputs, "--outlier-scores", s.outlier_scores, &h.outlier_scores, error) &&
           picture_plan(outputs, "--condensed-tree", s.condensed_tree, &h.tree, error) &&
           job_run(&s, outputs, method, error);
}

/* clang-format off */
const command hdbscan_command = {
    .name = "hdbscan",
    .summary = "Find clusters of any shape and of unequal density, and noise",
    .operand = "FILE",
    .description = "Finds the dense groups among the rows of FILE by HDBSCAN, and needs "
        "neither k nor a radius. It follows the groups through every level of density, and "
        "keeps those that last longest. All other rows are noise, and are labelled -1.",
    .examples = EXAMPLES(
        {"Clusters of 25 rows or more, and the tree that they were chosen from",
         "glcluster hdbscan data.csv --min-cluster-size 25 --condensed-tree tree.svg"},
        {"Each row's cluster, and how far out it lies",
         "glcluster hdbscan data.csv --labels labels.csv --outlier-scores outliers.csv"},
        {"Hot spots on a map",
         "glcluster hdbscan stops.csv --columns lat,lon --metric haversine --plot a.png"}),
    .groups = GROUPS(
        OWN_GROUP("Fit", OPTION_MIN_CLUSTER_SIZE, OPTION_MIN_POINTS, OPTION_METRIC,
                  OPTION_SELECTION, OPTION_SELECTION_EPS, OPTION_MAX_CLUSTER_SIZE,
                  OPTION_ALLOW_SINGLE_CLUSTER),
        OWN_GROUP("Output", OPTION_LABELS, OPTION_STRENGTHS, OPTION_OUTLIER_SCORES, OPTION_CENTERS,
                  OPTION_ANNOTATE, OPTION_PLOT, OPTION_REPORT, OPTION_CONDENSED_TREE,
                  OPTION_JSON, OPTION_QUIET),
        &score_options, &unweighted_input_options, &text_options, &pairwise_running_options),
    .variants = VARIANTS(
        METRIC_OR_HAVERSINE,
        {OPTION_MIN_POINTS, .preset = NO_PRESET,
         .help = "Judge the density at a row by the distance that takes in N rows, itself "
            "included. A larger N leaves more rows as noise. By default N is "
            "--min-cluster-size."},
        {OPTION_PLOT,
         .help = "Draw the clusters in a .svg or .png file. More than two columns are shown by "
            "their two principal components."}),
    .run = run,
};
