#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/job/plot.h"
#include "command/job/run.h"
#include "command/plots/u_matrix.h"
#include "command/write/array.h"

#include <glcluster/som.h>
#include <string.h>

typedef struct request {
    uint64_t columns, rows; /* from --grid; else 0 */
    output *u_matrix;
} request;

static bool parse_grid(const char *text, request *r) {
    char range[48];
    if (snprintf(range, sizeof range, "%s", text) >= (int)sizeof range) return false;
    char *times = strpbrk(range, "xX");
    if (!times) return false;
    *times = '\0';
    return parse_integer(range, &r->columns) && parse_integer(times + 1, &r->rows) &&
           r->columns > 0 && r->rows > 0 && r->columns <= GLC_MAX_CLUSTERS / r->rows;
}

static bool check_options(const settings *s, request *r, io_error *error) {
    if (s->grid && s->given[OPTION_K])
        return io_fail_usage(error, "--grid and -k both give the number of nodes; leave out one");
    if (s->grid && !parse_grid(s->grid, r))
        return io_fail_usage(error,
                             "--grid is '%s', expected columns and rows, as in 12x8, with 1 to %s "
                             "nodes in all",
                             s->grid, grouped(GLC_MAX_CLUSTERS).text);
    const bool sized_without_k = !s->given[OPTION_K] && start_method(s) != GLC_INIT_GIVEN;
    return sized_without_k || start_check(s, "som", error);
}

/* The squarest grid of exactly so many nodes. */
static void shape_grid(uint32_t nodes, glc_som_options *options) {
    for (uint32_t rows = 1; rows * rows <= nodes; rows++)
        if (nodes % rows == 0) {
            options->rows = rows;
            options->columns = nodes / rows;
        }
}

static bool fit(const job *j, uint32_t k, glc_result **out, io_error *error) {
    const request *r = j->method.user;
    const settings *s = j->settings;
    glc_som_options options;
    glc_som_options_init(&options, sizeof options);
    shape_grid(k, &options);
    if (s->grid) {
        options.columns = (uint32_t)r->columns;
        options.rows = (uint32_t)r->rows;
    }
    options.topology = (glc_topology)s->topology;
    options.init = start_method(s);
    options.start = start_centers(&j->start);
    options.restarts = (uint32_t)s->restarts;
    options.epochs = (uint32_t)s->epochs;
    options.first_width = s->first_width;
    options.last_width = s->last_width;
    options.seed = s->seed;
    return job_check(j, glc_som(j->input.data, &options, out), error);
}

static json_t *json_of_map(const job *j) {
    const glc_som_details *map = j->result->details;
    json_t *grid =
        JSON_OBJECT_OF({"columns", json_of_count(map->columns)}, {"rows", json_of_count(map->rows)},
                       {"topology", json_string(option_word(OPTION_TOPOLOGY, (int)map->topology))});
    return JSON_OBJECT_OF({"grid", grid},
                          {"quantization_error", json_of_real(map->quantization_error)},
                          {"topographic_error", json_of_real(map->topographic_error)});
}

static void print_ending(FILE *to, const job *j) {
    fprintf(to, "after %s\n", counted(j->result->iterations, "epoch").text);
}

static void print_map(FILE *to, const job *j) {
    const glc_som_details *map = j->result->details;
    fprintf(to, "Map       %u x %u, %s; quantization error %.6g, topographic error %.4f\n",
            (unsigned)map->columns, (unsigned)map->rows,
            option_word(OPTION_TOPOLOGY, (int)map->topology), map->quantization_error,
            map->topographic_error);
}

static bool plot_map(const job *j, io_error *error) {
    const glc_result *r = j->result;
    picture image = picture_for(j->plot);
    return u_matrix_draw(short_name(&j->input), r->details, r->sizes, &image, error) &&
           picture_save(&image, j->plot, error);
}

static bool write_u_matrix(const job *j, io_error *error) {
    const request *r = j->method.user;
    const glc_som_details *map = j->result->details;
    const array heights = {r->u_matrix, ARRAY_FLOAT64, map->rows, map->columns, NULL, 1};
    return !r->u_matrix || array_write(&heights, map->u_matrix, error);
}

/* The default width reaches across much of a small grid, and draws all its nodes together. */
static void note_small_grid(const job *j) {
    enum { SMALL_GRID = 16 };
    const size_t nodes = j->result->k;
    if (!j->settings->given[OPTION_LAST_WIDTH] && nodes > 1 && nodes <= SMALL_GRID)
        console_note("on so small a grid, neighboring nodes pull each other away from their rows; "
                     "--last-width 0.5 fits the rows more closely, and --last-width 0 as closely "
                     "as k-means");
}

static bool run(const settings *s, output_set *outputs, io_error *error) {
    request r = {0};
    if (!check_options(s, &r, error) ||
        !array_plan(outputs, "--u-matrix", s->u_matrix, &r.u_matrix, error))
        return false;
    const job_method method = {.fit = fit,
                               .user = &r,
                               .json = json_of_map,
                               .ending = print_ending,
                               .print = print_map,
                               .plot = plot_map,
                               .write = write_u_matrix,
                               .advise = note_small_grid};
    return job_run(s, outputs, method, error);
}

/* clang-format off */
const command som_command = {
    .name = "som",
    .summary = "Lay the rows out on a self-organizing map",
    .operand = "FILE",
    .description = "Trains a self-organizing map (Kohonen's batch map) on the rows of FILE. "
        "The map is a grid of centers, called nodes, in which neighboring nodes are alike. A "
        "row's cluster is its nearest node, and the nodes are numbered from 0, row by row.",
    .examples = EXAMPLES(
        {"A map of 10 x 10 nodes, and a picture whose dark ridges part the groups",
         "glcluster som data.csv --plot map.svg"},
        {"A hexagonal map, and each row's node",
         "glcluster som data.csv --grid 8x6 --topology hexagonal --labels nodes.csv"},
        {"Fit the rows more closely, at some cost in order",
         "glcluster som data.csv --grid 6x6 --last-width 0.5 --centers nodes.csv"}),
    .groups = GROUPS(
        OWN_GROUP("Map", OPTION_GRID, OPTION_TOPOLOGY, OPTION_K, OPTION_METRIC, OPTION_INIT,
                  OPTION_RESTARTS, OPTION_EPOCHS, OPTION_FIRST_WIDTH, OPTION_LAST_WIDTH,
                  OPTION_U_MATRIX),
        &result_options, &score_options, &input_options, &text_options, &running_options),
    .variants = VARIANTS(
        {OPTION_METRIC, CHOICES(METRICS_OF_VECTORS)},
        {OPTION_INIT, .preset = "random"},
        {OPTION_K,
         .help = "Use the squarest grid of exactly N nodes, in place of --grid. A range such "
            "as 4:9 tries each number, compares the scores and keeps the best."},
        {OPTION_PLOT,
         .help = "Draw the map in a .svg or .png file, darker where neighboring nodes lie far "
            "apart (the U-matrix). For a range of k, the scores are drawn instead."}),
    .run = run,
};
