#include "command/base/numbers.h"
#include "command/job/distance_matrix.h"
#include "command/job/haversine.h"
#include "command/job/plot.h"
#include "command/job/run.h"
#include "command/plots/chart.h"

#include <glcluster/dbscan.h>
#include <stdlib.h>

enum { K_DISTANCE_ROWS = 1000 };

typedef struct density {
    glc_dbscan_options options;
    output *curve; /* NULL when not asked for */
    double distances[K_DISTANCE_ROWS];
    size_t count;
} density;

/* Through text, so that the number is the one that a user would type. */
static double round_up(double value) {
    char text[32];
    snprintf(text, sizeof text, "%.2e", value);
    const double nearest = strtod(text, NULL);
    if (nearest >= value) return nearest;
    snprintf(text, sizeof text, "%.2e", nearest + pow(10, floor(log10(value)) - 2));
    return strtod(text, NULL);
}

/* The distance where the curve lies farthest below its chord, rounded up to three digits. */
static double k_distance_knee(const double *distances, size_t count) {
    const double slope = (distances[count - 1] - distances[0]) / (double)(count - (count > 1));
    size_t knee = 0;
    for (size_t i = 1; i < count; i++)
        if (distances[i] - distances[knee] <= slope * (double)(i - knee)) knee = i;
    return round_up(distances[knee]);
}

/* Rounds up to the digits that the summary shows, so that giving those as --eps repeats the run. */
static double as_printed(double eps) {
    char text[32];
    snprintf(text, sizeof text, "%.7g", eps);
    if (strtod(text, NULL) < eps) snprintf(text, sizeof text, "%.7g", eps * (1 + 5e-7));
    return strtod(text, NULL);
}

static bool choose_eps(const job *j, density *d, io_error *error) {
    const bool given = j->settings->given[OPTION_EPS];
    if (given && !d->curve) return true;
    const glc_status status =
        glc_dbscan_k_distances(j->input.data, &d->options, d->distances, &d->count);
    if (!job_check(j, status, error)) return false;
    if (!given) d->options.eps = as_printed(k_distance_knee(d->distances, d->count));
    return true;
}

static bool fit(const job *j, uint32_t k, glc_result **out, io_error *error) {
    (void)k;
    density *d = j->method.user;
    return distance_matrix_ask(j, "use hac or kmedoids with", error) &&
           haversine_find_latitude(j, &d->options.haversine, error) && choose_eps(j, d, error) &&
           job_check(j, glc_dbscan(j->input.data, &d->options, out), error);
}

static json_t *json_of_density(const job *j) {
    const density *d = j->method.user;
    const glc_dbscan_details *details = j->result->details;
    json_t *report = JSON_OBJECT_OF(
        {"eps", json_of_real(d->options.eps)}, {"min_points", json_of_count(d->options.min_points)},
        {"core", json_of_count(details->core)}, {"border", json_of_count(details->border)},
        {"noise", json_of_count(details->noise)});
    if (!d->options.haversine) return report;
    return json_merged(report, JSON_OBJECT_OF({"metric", json_string("haversine")}));
}

static void print_ending(FILE *to, const job *j) {
    const density *d = j->method.user;
    fprintf(to, "at eps %.7g%s%s\n", d->options.eps, d->options.haversine ? " km" : "",
            j->settings->given[OPTION_EPS] ? "" : ", the knee of --k-distances");
}

static void print_kinds(FILE *to, const job *j) {
    const glc_dbscan_details *details = j->result->details;
    fprintf(to, "Rows      %s core; %s border; %s noise, labelled -1\n",
            grouped(details->core).text, grouped(details->border).text,
            grouped(details->noise).text);
    if (j->result->k == 0)
        fputs("          For clusters, raise --eps or lower --min-points; --k-distances helps.\n",
              to);
    if (j->result->k <= 1)
        fputs(
            "          'glcluster hdbscan' needs no eps, and finds clusters of unequal density.\n",
            to);
}

static bool write_curve(const job *j, io_error *error) {
    const density *d = j->method.user;
    if (!d->curve) return true;
    char label[128];
    snprintf(label, sizeof label, "Distance that takes in %s%s",
             counted(d->options.min_points, "point").text, d->options.haversine ? " (km)" : "");
    double shares[K_DISTANCE_ROWS];
    double core_share = 0;
    for (size_t i = 0; i < d->count; i++) {
        shares[i] = 100 * (double)(i + 1) / (double)d->count;
        if (d->distances[i] <= d->options.eps) core_share = shares[i];
    }
    char text[80];
    snprintf(text, sizeof text, "eps %g: about %.0f%% core", d->options.eps, core_share);
    const chart_panel panel = {
        .x = {.label = "Rows, sorted by that distance (%)", .from_zero = true},
        .y = {.label = label, .from_zero = true},
        .series =
            &(chart_series){.n = d->count, .x = shares, .y = d->distances, .style = CHART_LINE},
        .series_count = 1,
        .mark = &(chart_mark){core_share, d->options.eps, text}};
    picture image = picture_for(d->curve);
    return chart_draw(&(chart){.title = short_name(&j->input), .panels = &panel, .panel_count = 1},
                      &image, error) &&
           picture_save(&image, d->curve, error);
}

static bool run(const settings *given, output_set *outputs, io_error *error) {
    settings s = haversine_settings(given);
    s.keep_doubles = true;
    density d = {.count = K_DISTANCE_ROWS};
    glc_dbscan_options_init(&d.options, sizeof d.options);
    d.options.eps = s.eps;
    d.options.min_points = (uint32_t)s.min_points;
    d.options.haversine = s.haversine;
    const job_method method = {.fit = fit,
                               .user = &d,
                               .json = json_of_density,
                               .ending = print_ending,
                               .print = print_kinds,
                               .write = write_curve,
                               .has_own_distance = s.haversine};
    return picture_plan(outputs, "--k-distances", s.k_distances, &d.curve, error) &&
           job_run(&s, outputs, method, error);
}

/* clang-format off */
const command dbscan_command = {
    .name = "dbscan",
    .summary = "Find dense clusters of any shape, and noise",
    .operand = "FILE",
    .description = "Finds the dense regions among the rows of FILE by DBSCAN, and needs no k. "
        "A row is a core row if at least --min-points rows, itself included, lie within --eps "
        "of it. Core rows that are within --eps of each other form a cluster, together with "
        "their other neighbors. All other rows are noise, and are labelled -1.",
    .examples = EXAMPLES(
        {"A first look: eps from the knee of the k-distance plot",
         "glcluster dbscan data.csv --k-distances knee.svg --plot clusters.png"},
        {"Clusters where 10 rows lie within 0.3, and -1 for noise",
         "glcluster dbscan data.csv --eps 0.3 --min-points 10 --labels labels.csv"},
        {"Places within half a kilometer of each other",
         "glcluster dbscan stops.csv --columns lat,lon --metric haversine --eps 0.5"}),
    .groups = GROUPS(
        OWN_GROUP("Fit", OPTION_EPS, OPTION_MIN_POINTS, OPTION_METRIC),
        OWN_GROUP("Output", OPTION_LABELS, OPTION_CENTERS, OPTION_ANNOTATE, OPTION_PLOT, OPTION_REPORT,
                  OPTION_K_DISTANCES, OPTION_JSON, OPTION_QUIET),
        &score_options, &input_options, &text_options, &pairwise_running_options),
    .variants = VARIANTS(
        METRIC_OR_HAVERSINE,
        {OPTION_PLOT,
         .help = "Draw the clusters in a .svg or .png file. More than two columns are shown by "
            "their two principal components."}),
    .run = run,
};
