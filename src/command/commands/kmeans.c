#include "command/job/nearest.h"
#include "command/job/run.h"
#include "command/job/subspaces.h"

/* Each split along a category is a local optimum, so one start often ends in a poor one. */
enum { RESTARTS_WITH_CATEGORIES = 20 };

static bool fit(const job *j, uint32_t k, glc_result **out, io_error *error) {
    glc_kmeans_options options = start_kmeans_options(j->settings, k, &j->start);
    const bool is_random = options.init != GLC_INIT_GIVEN && options.init != GLC_INIT_FIRST;
    if (j->input.categories && is_random && !j->settings->given[OPTION_RESTARTS])
        options.restarts = RESTARTS_WITH_CATEGORIES;
    options.checkpoint = fit_checkpoint_begin(j->fit_checkpoint);
    return job_check(j, glc_kmeans(j->input.data, &options, out), error);
}

static bool write_nearest(const job *j, io_error *error) {
    return nearest_write(j->method.user, j->ctx, &j->input, j->result, error);
}

static bool run_with_nearest(const settings *given, output_set *outputs, io_error *error) {
    if (given->profile == GLC_PROFILE_2007)
        return io_fail_usage(error,
                             "%s cannot go with --profile 2007; save --model, and give it "
                             "to 'glcluster predict'",
                             nearest_flag(given));
    if (given->given[OPTION_K] && given->top > given->k.first)
        return io_fail_usage(error, "--top is %u, expected at most %u, which is %s-k",
                             (unsigned)given->top, (unsigned)given->k.first,
                             given->k.is_range ? "the least of " : "");
    settings s = *given;
    s.table.rewindable = true;
    if (s.top) s.labels = NULL;
    nearest n;
    return nearest_plan(&n, given, given->labels, outputs, error) &&
           job_run(&s, outputs, (job_method){.fit = fit, .user = &n, .write = write_nearest},
                   error);
}

static bool run(const settings *s, output_set *outputs, io_error *error) {
    if (!start_check(s, "kmeans", error)) return false;
    if (s->subspaces) return subspaces_run(s, outputs, error);
    if (nearest_flag(s)) return run_with_nearest(s, outputs, error);
    return job_run(s, outputs, (job_method){.fit = fit}, error);
}

/* clang-format off */
const command kmeans_command = {
    .name = "kmeans",
    .summary = "Split the rows of a table into k clusters",
    .operand = "FILE",
    .description = "Splits the rows of FILE into k clusters by k-means (Lloyd's algorithm), "
        "and prints what sets each cluster apart. Try this command first. It suits round "
        "clusters of similar spread.",
    .examples = EXAMPLES(
        {"Three clusters of all the numeric columns", "glcluster kmeans data.csv -k 3"},
        {"Save each row's cluster, and the centers",
         "glcluster kmeans data.csv -k 3 --labels labels.csv --centers centers.csv"},
        {"Not sure how many? Compare 2 to 8 clusters, and draw their scores",
         "glcluster kmeans data.csv -k 2:8 --plot scores.svg"},
        {"The table again with a cluster column, a picture, and a model for new rows",
         "glcluster kmeans data.csv -k 3 --annotate out.csv --plot out.png --model m"},
        {"A page that explains the clusters, to hand on",
         "glcluster kmeans data.csv -k 3 --scale zscore --report clusters.html"},
        {"Check the clusters against known classes",
         "glcluster kmeans data.csv -k 3 --truth species"},
        {"Columns in different units, with gaps: scale them, and drop those rows",
         "glcluster kmeans data.csv -k 4 --ignore id --scale zscore --missing drop"},
        {"Group rows by their proportions, whatever their size",
         "glcluster kmeans data.csv -k 3 --metric cosine"},
        {"The best of ten starts, for a script",
         "glcluster kmeans data.csv -k 8 --restarts 10 --json"},
        {"Many clusters: repair what a bad start leaves behind",
         "glcluster kmeans data.csv -k 20 --refine"},
        {"Each row's two nearest centers, and how far they are",
         "glcluster kmeans data.csv -k 3 --top 2 --labels near.csv --distances far.csv"},
        {"Go on from saved centers until no label moves",
         "glcluster kmeans data.csv --init centers.csv --tol 0"},
        {"A long fit that survives a crash: the same line starts it and resumes it",
         "glcluster kmeans data.csv -k 8 --checkpoint fit.checkpoint --resume"}),
    .groups = GROUPS(
        OWN_GROUP("Fit", OPTION_K, OPTION_METRIC, OPTION_INIT, OPTION_RESTARTS, OPTION_CHOOSE,
                  OPTION_REFINE, OPTION_MAX_ITER, OPTION_TOL, OPTION_EMPTY, OPTION_UPDATE,
                  OPTION_SUBSPACES),
        OWN_GROUP("Output", OPTION_LABELS, OPTION_DISTANCES, OPTION_TOP, OPTION_CENTERS,
                  OPTION_ANNOTATE, OPTION_RECOLOR, OPTION_MODEL, OPTION_PLOT, OPTION_REPORT,
                  OPTION_JSON, OPTION_QUIET),
        &score_options, &input_options, &text_options, &running_options,
        &checkpoint_options),
    .variants = VARIANTS(
        {OPTION_METRIC, CHOICES(METRICS_WITH_MEANS)}, NEAREST_VARIANTS,
        {OPTION_RESTARTS,
         .help = "Fit N times from different random starts, and keep the best fit. When the "
            "table has categories, N is 20 unless you give it."},
        {OPTION_PROFILE,
         .help = "2007 runs the raster or cpu engine within the limits of that year's "
            "hardware. On raster, its 24-bit depth buffer may change some labels, and the "
            "summary counts them. modern uses today's hardware in full."}),
    .run = run,
};
