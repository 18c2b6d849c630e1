#include "command/arguments/command.h"
#include "command/job/distance_matrix.h"
#include "command/job/job.h"
#include "command/job/plot.h"
#include "command/job/tree_plot.h"
#include "command/runtime/json.h"
#include "command/write/array.h"

#include <glcluster/hac.h>

typedef struct tree_files {
    output *tree, *dendrogram, *heat_map; /* NULL when not asked for */
} tree_files;

static bool is_cut(const settings *s) {
    return s->given[OPTION_K] || s->given[OPTION_HEIGHT];
}

static bool check_cut(const settings *s, io_error *error) {
    static const option_id of_clusters[] = {OPTION_LABELS, OPTION_CENTERS, OPTION_ANNOTATE,
                                            OPTION_PLOT,   OPTION_TRUTH,   OPTION_SAMPLE};
    static const char *const cuts = "as in -k 3 or --height 2.5";
    if (s->given[OPTION_K] && s->given[OPTION_HEIGHT])
        return io_fail_usage(error, "-k and --height each cut the tree; give one of them");
    if (is_cut(s)) return true;
    for (size_t i = 0; i < sizeof of_clusters / sizeof *of_clusters; i++)
        if (s->given[of_clusters[i]])
            return io_fail_usage(error, "%s needs the tree cut into clusters, %s",
                                 option_table[of_clusters[i]].flag, cuts);
    return s->tree || s->dendrogram || s->heat_map ||
           io_fail_usage(error, "hac needs a cut, %s, or --tree, --dendrogram or --heat-map", cuts);
}

static bool check_metric(const settings *s, io_error *error) {
    const bool has_means = s->linkage == GLC_LINKAGE_WARD || s->linkage == GLC_LINKAGE_CENTROID;
    return !has_means || s->metric == GLC_METRIC_EUCLIDEAN ||
           io_fail_usage(error,
                         "%s linkage needs Euclidean distance; with --metric %s, choose --linkage "
                         "average, complete or single",
                         option_word(OPTION_LINKAGE, s->linkage),
                         option_word(OPTION_METRIC, s->metric));
}

static bool check_precomputed(const settings *s, io_error *error) {
    if (!s->precomputed) return true;
    if (s->centers)
        return io_fail_usage(error,
                             "--centers is for coordinates, and --precomputed gives distances");
    if (s->k.is_range)
        return io_fail_usage(error, "a range of k is chosen by scores of coordinates, and "
                                    "--precomputed gives distances; give one k, or use kmedoids");
    const bool fits_engine = !s->given[OPTION_ENGINE] ||
                             (s->engine != GLC_ENGINE_RASTER && s->engine != GLC_ENGINE_COMPUTE);
    return fits_engine ||
           io_fail_usage(error,
                         "--precomputed leaves a GPU nothing to measure; leave out --engine");
}

static bool plan_files(tree_files *files, const settings *s, output_set *outputs, io_error *error) {
    return array_plan(outputs, "--tree", s->tree, &files->tree, error) &&
           plot_plan_for(outputs, "--dendrogram", s->dendrogram, &files->dendrogram, error) &&
           plot_plan_for(outputs, "--heat-map", s->heat_map, &files->heat_map, error);
}

/* In a range of k, the best result so far has the tree. */
static bool fit(const job *j, uint32_t k, glc_result **out, io_error *error) {
    const settings *s = j->settings;
    glc_hac_options options;
    glc_hac_options_init(&options, sizeof options);
    options.linkage = (glc_linkage)s->linkage;
    options.k = is_cut(s) ? k : 1;
    options.height = s->height;
    options.memory = s->memory;
    options.precomputed = s->precomputed;
    if (!j->result && !distance_matrix_ask(j, "give", error)) return false;
    const glc_status status = j->result
                                  ? glc_hac_cut(j->input.data, j->result->details, &options, out)
                                  : glc_hac(j->input.data, &options, out);
    return job_check(j, status, error);
}

/* The height of the merge that would come next. NULL when there is one cluster. */
static const double *next_height(const glc_result *result) {
    const glc_hac_details *tree = result->details;
    return result->k > 1 ? &tree->linkage[4 * (tree->leaves - result->k) + 2] : NULL;
}

static json_t *json_of_cut(const job *j) {
    const glc_hac_details *tree = j->result->details;
    const double *next = next_height(j->result);
    return JSON_OBJECT_OF(
        {"linkage", json_string(option_word(OPTION_LINKAGE, j->settings->linkage))},
        {"height", json_of_real(tree->height)},
        {"next_height", next ? json_of_real(*next) : json_null()});
}

static void print_ending(FILE *to, const job *j) {
    const glc_hac_details *tree = j->result->details;
    const double *next = next_height(j->result);
    fprintf(to, "by %s linkage\nMerges    up to height %.7g",
            option_word(OPTION_LINKAGE, j->settings->linkage), tree->height);
    if (next) fprintf(to, "; the next is at %.7g", *next);
    fputc('\n', to);
}

static bool write_files(const job *j, io_error *error) {
    const tree_files *files = j->method.user;
    const glc_hac_details *tree = j->result->details;
    const array matrix = {files->tree, ARRAY_FLOAT64, tree->leaves - 1,
                          4,           NULL,          (unsigned)j->settings->threads};
    const bool cut = is_cut(j->settings);
    return (!files->tree || array_write(&matrix, tree->linkage, error)) &&
           (!files->dendrogram || tree_plot(files->dendrogram, j, cut, false, error)) &&
           (!files->heat_map || tree_plot(files->heat_map, j, cut, true, error));
}

static bool run(const settings *given, output_set *outputs, io_error *error) {
    tree_files files = {0};
    settings s = *given;
    if (!check_cut(&s, error) || !distance_matrix_prepare(&s, error) ||
        !check_precomputed(&s, error) || !check_metric(&s, error) ||
        !plan_files(&files, &s, outputs, error))
        return false;
    s.keep_doubles = true;
    s.table.rewindable = files.dendrogram || files.heat_map; /* for the rows' names */
    const job_method method = {.fit = fit,
                               .user = &files,
                               .json = json_of_cut,
                               .ending = print_ending,
                               .write = write_files};
    return job_run(&s, outputs, method, error);
}

static const example examples[] = {
    {"Three clusters by Ward's linkage, and a picture of the tree",
     "glcluster hac data.csv -k 3 --dendrogram tree.svg"},
    {"Save the whole tree for SciPy", "glcluster hac data.csv --linkage single --tree tree.npy"},
    {"Group rows by correlation, and show their values beside the tree",
     "glcluster hac data.csv --linkage average --metric pearson --heat-map map.png"},
    {0}};

static const option_group fit_options = {"Fit", (const option_id[]){OPTION_LINKAGE, OPTION_METRIC,
                                                                    OPTION_PRECOMPUTED, OPTION_K,
                                                                    OPTION_HEIGHT, OPTION_END}};

static const option_group tree_options = {
    "The tree", (const option_id[]){OPTION_TREE, OPTION_DENDROGRAM, OPTION_HEAT_MAP, OPTION_END}};

static const option_variant variants[] = {{OPTION_METRIC, .choices = metrics_of_vectors}, {0}};

const command hac_command = {
    .name = "hac",
    .summary = "Merge rows into a tree of clusters",
    .operand = "FILE",
    .description =
        "Merges the two nearest clusters of FILE's rows until one is left, and cuts that tree by "
        "-k or --height. Single, centroid and Ward linkage take memory linear in the rows. "
        "Complete and average linkage keep half a matrix of distances, which must fit --memory "
        "or, without it, half of the machine's.",
    .examples = examples,
    .groups = (const option_group *const[]){&fit_options, &tree_options, &pairwise_result_options,
                                            &score_options, &unweighted_input_options,
                                            &text_options, &pairwise_running_options, NULL},
    .variants = variants,
    .run = run,
};
