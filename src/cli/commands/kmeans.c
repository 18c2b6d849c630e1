#include "cli/command.h"
#include "cli/start.h"

#include <stdlib.h>

static bool fit(const job *j, uint32_t k, const void *user, glc_result **out, io_error *error) {
    const start_file *start = user;
    const settings *s = j->settings;
    const glc_matrix centers = {start->values, start->k, j->input.d, 0, GLC_FLOAT64};
    glc_kmeans_options options;
    glc_kmeans_options_init(&options, sizeof options);
    options.k = start->values ? (uint32_t)start->k : k;
    options.init = start_method(s);
    options.start = start->values ? &centers : NULL;
    options.restarts = (uint32_t)s->restarts;
    options.choose = (glc_choose)s->choose;
    options.max_iter = (uint32_t)s->max_iter;
    options.tol = s->tol;
    options.seed = s->seed;
    options.empty = (glc_empty)s->empty;
    options.update = (glc_update)s->update;
    options.checkpoint = keeper_begin(j->keeper);
    const glc_status status = glc_kmeans(j->input.data, &options, out);
    return start_check_fit(j, start, status, error);
}

static bool run(const settings *s, output_set *outputs, io_error *error) {
    if (!start_check(s, "kmeans", error)) return false;
    job j;
    start_file start = {0};
    const bool ok = job_open(&j, s, outputs, error) && start_read(&j, &start, error) &&
                    job_load(&j, error) && job_fit(&j, fit, &start, error) && job_report(&j, error);
    free(start.values);
    job_close(&j);
    return ok;
}

static const example examples[] = {
    {"Three clusters of all the numeric columns", "glcluster kmeans data.csv -k 3"},
    {"Save each row's cluster, and the centers",
     "glcluster kmeans data.csv -k 3 --labels labels.csv --centers centers.csv"},
    {"Not sure how many? Compare 2 to 8 clusters, and draw their scores",
     "glcluster kmeans data.csv -k 2:8 --plot scores.svg"},
    {"The table again with a cluster column, a picture, and a model for new rows",
     "glcluster kmeans data.csv -k 3 --annotate out.csv --plot out.png --model m"},
    {"Check the clusters against known classes", "glcluster kmeans data.csv -k 3 --truth species"},
    {"Columns in different units, with gaps: scale them, and drop those rows",
     "glcluster kmeans data.csv -k 4 --ignore id --scale zscore --missing drop"},
    {"Group rows by their proportions, whatever their size",
     "glcluster kmeans data.csv -k 3 --metric cosine"},
    {"The best of ten starts, as fast as this machine can, for a script",
     "glcluster kmeans data.csv -k 8 --restarts 10 --engine fastest --json"},
    {"Go on from saved centers until no label moves",
     "glcluster kmeans data.csv --init centers.csv --tol 0"},
    {"A long fit that survives a crash: the same line starts it and resumes it",
     "glcluster kmeans data.csv -k 8 --checkpoint fit.checkpoint --resume"},
    {0}};

static const option_group fit_options = {
    "Fit",
    (const option_id[]){OPTION_K, OPTION_METRIC, OPTION_INIT, OPTION_RESTARTS, OPTION_CHOOSE,
                        OPTION_MAX_ITER, OPTION_TOL, OPTION_EMPTY, OPTION_UPDATE, OPTION_END}};

static const option_variant variants[] = {{OPTION_METRIC, .choices = metrics_with_means}, {0}};

const command kmeans_command = {
    .name = "kmeans",
    .summary = "Split the rows of a table into k clusters",
    .operand = "FILE",
    .description =
        "Splits the rows of FILE into k clusters by Lloyd's algorithm. FILE is delimited "
        "text, ARFF, LIBSVM, .npy or .fvecs, and may be gzipped; - is standard input. Text columns "
        "are "
        "left out.",
    .examples = examples,
    .groups =
        (const option_group *const[]){&fit_options, &result_options, &score_options, &input_options,
                                      &text_options, &running_options, &checkpoint_options, NULL},
    .variants = variants,
    .run = run,
};
