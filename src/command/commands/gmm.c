#include "command/job/run.h"
#include "command/runtime/library.h"

#include <glcluster/gmm.h>
#include <stdlib.h>

/* The job frees the results that lose, so the mixture to merge from is a copy. */
static bool keep_mixture(const job *j, const glc_model *model, glc_model **kept, io_error *error) {
    const size_t size = glc_model_save(model, NULL, 0);
    void *bytes = malloc(size);
    if (!bytes) return io_fail(error, "out of memory");
    (void)glc_model_save(model, bytes, size);
    glc_model_destroy(*kept);
    const glc_status status = glc_model_load(j->ctx, bytes, size, kept);
    free(bytes);
    return library_check(j->ctx, status, j->input.path, error);
}

static double fair_bic(const glc_result *r) {
    const glc_gmm_details *g = r->details;
    return g->bic + 2 * g->excess;
}

/* A component that has shrunk onto one rounded value outlasts the merges of sound ones. */
static glc_status try_fresh_start(const job *j, glc_gmm_options options, glc_result **merged) {
    if (((const glc_gmm_details *)(*merged)->details)->excess == 0) return GLC_OK;
    options.merge_from = NULL;
    glc_result *fresh = NULL;
    const glc_status status = glc_gmm(j->input.data, &options, &fresh);
    const bool wins = status == GLC_OK && fair_bic(fresh) < fair_bic(*merged);
    glc_result_destroy(wins ? *merged : fresh);
    if (wins) *merged = fresh;
    return status;
}

static bool fit(const job *j, uint32_t k, glc_result **out, io_error *error) {
    glc_model **kept = (glc_model **)j->method.user;
    const settings *s = j->settings;
    const glc_model *larger = *kept;
    glc_gmm_options options;
    glc_gmm_options_init(&options, sizeof options);
    options.k = k;
    if (larger && larger->k < k) options.k = (uint32_t)larger->k; /* too few distinct rows */
    options.init = start_method(s);
    options.start = start_centers(&j->start);
    options.restarts = (uint32_t)s->restarts;
    options.max_iter = (uint32_t)s->max_iter;
    options.tol = s->tol;
    options.seed = s->seed;
    options.variance_floor = s->variance_floor;
    options.merge_from = larger;
    options.covariance = (glc_covariance)s->covariance;
    options.checkpoint = fit_checkpoint_begin(j->fit_checkpoint);
    glc_status status = glc_gmm(j->input.data, &options, out);
    if (status == GLC_OK && larger) status = try_fresh_start(j, options, out);
    return job_check(j, status, error) &&
           (!s->merge || keep_mixture(j, (*out)->model, kept, error));
}

static json_t *json_of_lines(const double *values, size_t lines, size_t d) {
    json_t *list = json_array();
    for (size_t i = 0; i < lines; i++) list = json_appended(list, json_of_reals(values + i * d, d));
    return list;
}

static json_t *json_of_covariances(const glc_result *r) {
    const glc_gmm_details *g = r->details;
    if (g->covariance == GLC_COVARIANCE_DIAGONAL) return json_of_lines(g->covariances, r->k, r->d);
    json_t *list = json_array();
    for (size_t c = 0; c < r->k; c++)
        list = json_appended(list, json_of_lines(g->covariances + c * r->d * r->d, r->d, r->d));
    return list;
}

static json_t *json_of_mixture(const job *j) {
    const glc_gmm_details *g = j->result->details;
    return JSON_OBJECT_OF(
        {"covariance", json_string(option_word(OPTION_COVARIANCE, (int)g->covariance))},
        {"proportions", json_of_reals(g->proportions, j->result->k)},
        {"covariances", json_of_covariances(j->result)},
        {"log_likelihood", json_of_real(g->log_likelihood)},
        {"parameters", json_of_count(g->parameters)}, {"bic", json_of_real(g->bic)},
        {"aic", json_of_real(g->aic)});
}

static void print_mixture(FILE *to, const job *j) {
    const glc_gmm_details *g = j->result->details;
    fprintf(to, "Mixture   %s covariances, log-likelihood %.7g, BIC %.7g, AIC %.7g\n",
            option_word(OPTION_COVARIANCE, (int)g->covariance), g->log_likelihood, g->bic, g->aic);
}

static score_entry bic(const glc_result *r) {
    const glc_gmm_details *g = r->details;
    return (score_entry){"bic", "BIC", "BIC", "lower is better", -1, g->bic, 2 * g->excess};
}

static score_entry aic(const glc_result *r) {
    const glc_gmm_details *g = r->details;
    return (score_entry){"aic", "AIC", "AIC", "lower is better", -1, g->aic, 2 * g->excess};
}

static bool check_merge(const settings *s, io_error *error) {
    return !s->merge || s->k.is_range ||
           io_fail_usage(error, "--merge needs a range of k, as in -k 1:16");
}

static bool run(const settings *s, output_set *outputs, io_error *error) {
    if (!start_check(s, "gmm", error) || !check_merge(s, error)) return false;
    sweep_note_unused_criterion(s);
    glc_model *larger = NULL; /* with --merge, the last mixture; a range goes from the top down */
    const job_method method = {.fit = fit,
                               .user = (void *)&larger,
                               .json = json_of_mixture,
                               .print = print_mixture,
                               .criterion = s->criterion == CRITERION_AIC ? aic : bic};
    const bool ok = job_run(s, outputs, method, error);
    glc_model_destroy(larger);
    return ok;
}

/* clang-format off */
const command gmm_command = {
    .name = "gmm",
    .summary = "Fit a mixture of Gaussians, for clusters of different shapes",
    .operand = "FILE",
    .description = "Fits a mixture of k Gaussians to the rows of FILE by "
        "expectation-maximization (EM). Each Gaussian has its own share of the rows, mean and "
        "covariance, so the clusters may differ in size and shape. A row's label is its "
        "likeliest Gaussian.",
    .examples = EXAMPLES(
        {"Three Gaussians, and each row's probabilities",
         "glcluster gmm data.csv -k 3 --memberships probabilities.csv"},
        {"Merge eight components down to one, and keep the count with the best BIC",
         "glcluster gmm data.csv -k 1:8 --merge --plot scores.svg"},
        {"Many columns or few rows: variances alone, the best of five starts",
         "glcluster gmm data.csv -k 3 --covariance diagonal --restarts 5 --json"}),
    .groups = GROUPS(
        OWN_GROUP("Fit", OPTION_K, OPTION_COVARIANCE, OPTION_VARIANCE_FLOOR, OPTION_MERGE,
                  OPTION_CRITERION, OPTION_INIT, OPTION_RESTARTS, OPTION_MAX_ITER, OPTION_TOL),
        &soft_result_options, &score_options, &input_options, &text_options, &running_options,
        &checkpoint_options),
    .variants = VARIANTS(
        {OPTION_CRITERION,
         CHOICES({"bic", CRITERION_BIC}, {"aic", CRITERION_AIC},
                 {"silhouette", CRITERION_SILHOUETTE})},
        {OPTION_TOL,
         .help = "Stop when an iteration changes the rows' mean log-likelihood by less than X."},
        {OPTION_INIT,
         .help = "Choose the starting centers of the k-means run whose clusters start EM. "
            "kmeans++ draws rows that lie well apart, random draws any rows, and first takes "
            "the first k distinct rows. A FILE holds one center on each row, as --centers "
            "writes them, and makes -k needless."}),
    .run = run,
};
