#include "command/base/numbers.h"
#include "command/job/distance_matrix.h"
#include "command/job/plot.h"
#include "command/job/run.h"
#include "command/plots/dendrogram.h"
#include "command/plots/heat_map.h"
#include "command/read/reread.h"
#include "command/write/array.h"

#include <glcluster/hac.h>
#include <stdlib.h>

typedef struct tree_files {
    output *tree, *dendrogram, *heat_map; /* NULL when not asked for */
} tree_files;

static bool is_cut(const settings *s) {
    return s->given[OPTION_K] || s->given[OPTION_HEIGHT];
}

static bool check_cut(const settings *s, io_error *error) {
    static const option_id of_clusters[] = {OPTION_LABELS, OPTION_CENTERS, OPTION_ANNOTATE,
                                            OPTION_PLOT,   OPTION_REPORT,  OPTION_TRUTH,
                                            OPTION_SAMPLE};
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

static bool check_gini(const settings *s, io_error *error) {
    if (s->gini > 1) return io_fail_usage(error, "--gini is %g, expected 0 to 1", s->gini);
    return !s->given[OPTION_GINI] || s->linkage == GLC_LINKAGE_GENIE ||
           io_fail_usage(error, "--gini needs --linkage genie");
}

static bool check_precomputed(const settings *s, io_error *error) {
    if (!s->precomputed) return true;
    if (s->centers)
        return io_fail_usage(
            error, "--centers is for coordinates, and --precomputed gives distances; leave it out");
    if (s->k.is_range)
        return io_fail_usage(error, "a range of k is chosen by scores of coordinates, and "
                                    "--precomputed gives distances; give one k, or use kmedoids");
    const bool fits_engine = !s->given[OPTION_ENGINE] ||
                             (s->engine != GLC_ENGINE_RASTER && s->engine != GLC_ENGINE_COMPUTE);
    return fits_engine || io_fail_usage(error, "with --precomputed the distances are given, so a "
                                               "GPU has nothing to do; leave out --engine");
}

static bool plan_files(tree_files *files, const settings *s, output_set *outputs, io_error *error) {
    return array_plan(outputs, "--tree", s->tree, &files->tree, error) &&
           picture_plan(outputs, "--dendrogram", s->dendrogram, &files->dendrogram, error) &&
           picture_plan(outputs, "--heat-map", s->heat_map, &files->heat_map, error);
}

/* In a range of k, the best result so far has the tree. */
static bool fit(const job *j, uint32_t k, glc_result **out, io_error *error) {
    const settings *s = j->settings;
    glc_hac_options options;
    glc_hac_options_init(&options, sizeof options);
    options.linkage = (glc_linkage)s->linkage;
    options.k = is_cut(s) ? k : 1;
    options.height = s->height;
    options.gini = s->gini;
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

/* --dendrogram and --heat-map */

enum { NAME_SIZE = 256 };

typedef struct leaf_names {
    char texts[DENDROGRAM_NAMED_LEAVES][NAME_SIZE];
    const char *list[DENDROGRAM_NAMED_LEAVES];
    table *source;
    const glc_hac_details *tree;
    size_t column, done;
} leaf_names;

/* The first column that is neither clustered nor ignored; the count of columns without one. */
static size_t naming_column(const dataset *input) {
    size_t column = 0;
    while (column < table_column_count(input->source) &&
           (input->used[column] || table_column_is_ignored(input->source, column)))
        column++;
    return column;
}

static bool read_names(void *user, const table_batch *batch, size_t first, io_error *error) {
    leaf_names *names = user;
    const glc_hac_details *tree = names->tree;
    for (; names->done < tree->leaves && tree->rows[names->done] < first + batch->features.n;
         names->done++) {
        const span *cells = NULL;
        if (!table_cells(names->source, tree->rows[names->done] - first, &cells, error))
            return false;
        const span name = cells[names->column];
        if (name.length > 0)
            snprintf(names->texts[names->done], NAME_SIZE, "%.*s",
                     (int)(name.length < NAME_SIZE ? name.length : NAME_SIZE), name.text);
    }
    return true;
}

static bool name_leaves(const dataset *input, const glc_hac_details *tree, leaf_names *names,
                        io_error *error) {
    for (size_t leaf = 0; leaf < tree->leaves; leaf++) {
        snprintf(names->texts[leaf], NAME_SIZE, "row %s", grouped(tree->rows[leaf] + 1).text);
        names->list[leaf] = names->texts[leaf];
    }
    names->column = naming_column(input);
    return names->column == table_column_count(input->source) ||
           reread_batches(input->source, input->rows, read_names, names, error);
}

/* The job's table must be rewindable. */
static bool tree_plot(output *out, const job *j, bool cut, bool with_values, io_error *error) {
    const dataset *input = &j->input;
    const glc_hac_details *tree = j->result->details;
    const bool named = tree->leaves <= DENDROGRAM_NAMED_LEAVES;
    char caption[200];
    snprintf(caption, sizeof caption, "%s; %s linkage; %s distance%s%s",
             counted(tree->leaves, "row").text, option_word(OPTION_LINKAGE, j->settings->linkage),
             j->settings->precomputed ? "precomputed"
                                      : option_word(OPTION_METRIC, (int)input->metric),
             cut ? "; cut into " : "", cut ? counted(j->result->k, "cluster").text : "");
    const char **columns = plot_column_labels(input);
    if (!columns) return io_fail(error, "out of memory");
    leaf_names names = {.source = input->source, .tree = tree};
    const heat_table values = {input->data, input->d, columns, input->metric, input->scaled};
    const dendrogram plot = {.title = short_name(input),
                             .caption = caption,
                             .tree = tree,
                             .labels = cut ? j->result->labels : NULL,
                             .leaf_names = named ? names.list : NULL,
                             .values = with_values ? &values : NULL};
    picture image = picture_for(out);
    const bool written = (!named || name_leaves(input, tree, &names, error)) &&
                         dendrogram_draw(&plot, &image, error) && picture_save(&image, out, error);
    free((void *)columns);
    return written;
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
        !check_precomputed(&s, error) || !check_metric(&s, error) || !check_gini(&s, error) ||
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

/* clang-format off */
const command hac_command = {
    .name = "hac",
    .summary = "Merge rows into a tree of clusters",
    .operand = "FILE",
    .description = "Builds a tree of clusters by hierarchical agglomerative clustering. Every "
        "row of FILE starts as a cluster, and the two nearest clusters merge until one is "
        "left. Give -k or --height to cut the tree into clusters.\n\n"
        "Complete and average linkage keep a matrix of 2 n^2 bytes for n rows. The other "
        "linkages need memory only in proportion to the rows.",
    .examples = EXAMPLES(
        {"Three clusters by Ward's linkage, and a picture of the tree",
         "glcluster hac data.csv -k 3 --dendrogram tree.svg"},
        {"Five clusters of any shape, none of them a few stray rows",
         "glcluster hac data.csv -k 5 --linkage genie"},
        {"Save the whole tree for SciPy",
         "glcluster hac data.csv --linkage single --tree tree.npy"},
        {"Group rows by correlation, and show their values beside the tree",
         "glcluster hac data.csv --linkage average --metric pearson --heat-map map.png"}),
    .groups = GROUPS(
        OWN_GROUP("Fit", OPTION_LINKAGE, OPTION_GINI, OPTION_METRIC, OPTION_PRECOMPUTED,
                  OPTION_K, OPTION_HEIGHT),
        OWN_GROUP("The tree", OPTION_TREE, OPTION_DENDROGRAM, OPTION_HEAT_MAP),
        &pairwise_result_options, &score_options, &unweighted_input_options, &text_options,
        &pairwise_running_options),
    .variants = VARIANTS(
        {OPTION_METRIC, CHOICES(METRICS_OF_VECTORS)},
        {OPTION_K,
         .help = "Cut the tree into N clusters. A range such as 2:12 tries each number, "
            "compares the scores and keeps the best."},
        {OPTION_MEMORY,
         .help = "Let the engine hold at most this much, and the matrix of complete or average "
            "linkage as well. Write it as 512M or 1.5G, in powers of 1,024. By default the "
            "engine may use what is free, and the matrix half of the machine's memory."}),
    .run = run,
};
