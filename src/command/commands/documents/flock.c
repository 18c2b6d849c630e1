#include "command/commands/documents/flock.h"

#include "command/base/numbers.h"
#include "command/job/plot.h"
#include "command/runtime/library.h"

#include <glcluster/flock.h>

enum { AXES = 3 };

bool flock_check(const settings *s, io_error *error) {
    static const option_id of_kmeans[] = {OPTION_INIT,     OPTION_RESTARTS, OPTION_CHOOSE,
                                          OPTION_MAX_ITER, OPTION_TOL,      OPTION_EMPTY,
                                          OPTION_MODEL,    OPTION_UPDATE,   OPTION_END};
    if (s->method != TOPICS_BY_FLOCKING)
        return !s->given[OPTION_STEPS] || io_fail_usage(error, "--steps needs --method flock");
    for (const option_id *id = of_kmeans; *id; id++)
        if (s->given[*id])
            return io_fail_usage(error,
                                 "%s belongs to --method kmeans; a flock has --steps and --seed",
                                 option_table[*id].flag);
    return true;
}

static bool fly(const job *j, uint32_t k, glc_result **out, io_error *error) {
    glc_flock_options options;
    glc_flock_options_init(&options, sizeof options);
    options.k = k;
    options.steps = (uint32_t)j->settings->steps;
    options.seed = j->settings->seed;
    const glc_status status = glc_flock(j->input.data, &options, out);
    return library_check(j->ctx, status, j->input.path, error);
}

static void print_ending(FILE *to, const job *j) {
    fprintf(to, "after flocking for %s\n", counted(j->result->iterations, "step").text);
}

static bool plot_flocks(const job *j, io_error *error) {
    const glc_result *r = j->result;
    const glc_flock_details *details = r->details;
    const char *names[AXES] = {"x", "y", "z"};
    glc_data_options options;
    glc_data_options_init(&options, sizeof options);
    options.missing = GLC_MISSING_DROP;
    dataset shown = {.path = j->input.path, .d = AXES, .names = names, .has_header = true};
    const glc_matrix x = {details->positions, r->n, AXES, 0, GLC_FLOAT64};
    const glc_status status = glc_data_from_matrix(j->ctx, &x, NULL, &options, &shown.data);
    const glc_result flocks = {.n = r->n, .d = AXES, .k = r->k, .labels = r->labels};
    const bool written = library_check(j->ctx, status, NULL, error) &&
                         plot_clusters(j->plot, &shown, &flocks, error);
    glc_data_destroy(shown.data);
    return written;
}

bool flock_fit(job *j, io_error *error) {
    const size_t boids = j->input.rows - j->input.dropped;
    if (boids > GLC_MAX_FLOCK_ROWS)
        return io_fail_usage(error,
                             "%s: --method flock compares all pairs, so it takes at most %s "
                             "documents, not %s; use --method kmeans",
                             input_name(j->input.path), grouped(GLC_MAX_FLOCK_ROWS).text,
                             grouped(boids).text);
    const bool plots = j->plot && !j->settings->k.is_range;
    j->method = (job_method){.fit = fly, .ending = print_ending};
    return job_fit(j, error) && (!plots || plot_flocks(j, error));
}
