#include "command/commands/documents/fit.h"

#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/job/plot.h"
#include "command/runtime/library.h"
#include "command/text/stored.h"

#include <glcluster/flock.h>
#include <math.h>
#include <stdlib.h>

bool fit_check(const settings *s, bool fits, io_error *error) {
    static const option_id of_kmeans[] = {OPTION_INIT,     OPTION_RESTARTS, OPTION_CHOOSE,
                                          OPTION_MAX_ITER, OPTION_TOL,      OPTION_EMPTY,
                                          OPTION_MODEL,    OPTION_UPDATE,   OPTION_END};
    if (fits && start_method(s) == GLC_INIT_GIVEN)
        return io_fail_usage(
            error, "--init is '%s', but documents start from kmeans++, random or first", s->init);
    if (fits && !start_check(s, "documents", error)) return false;
    if (s->method != TOPICS_BY_FLOCKING)
        return !s->given[OPTION_STEPS] || io_fail_usage(error, "--steps needs --method flock");
    for (const option_id *id = of_kmeans; *id; id++)
        if (s->given[*id])
            return io_fail_usage(error,
                                 "%s belongs to --method kmeans; a flock has --steps and --seed",
                                 option_table[*id].flag);
    return true;
}

bool fit_load(job *j, const collection *c, io_error *error) {
    const settings *s = j->settings;
    dataset *input = &j->input;
    input->rows = c->vectors.n;
    input->d = c->vectors.d;
    input->dropped = c->dropped;
    input->metric = GLC_METRIC_COSINE;
    const uint64_t k = s->k.is_range ? s->k.last : s->k.first;
    if (k > input->rows - input->dropped)
        return io_fail_usage(error, "%s: -k is %s, but there are only %s with a term",
                             input_name(input->path), grouped(k).text,
                             counted(input->rows - input->dropped, "document").text);
    glc_data_options options;
    glc_data_options_init(&options, sizeof options);
    options.metric = GLC_METRIC_COSINE;
    if (j->model) {
        options.names = c->vocabulary.stems;
        options.note = input->note = stored_note(&c->language, &c->vocabulary, s->table.columns);
        if (!input->note) return io_fail(error, "out of memory");
    }
    /* The library would note the rows of zeros, which the collection has already named. */
    console_set_quiet(true);
    const glc_status status =
        glc_data_from_sparse(j->ctx, &c->vectors, NULL, &options, &input->data);
    console_set_quiet(s->quiet);
    return library_check(j->ctx, status, input->path, error);
}

static bool fit_kmeans(const job *j, uint32_t k, glc_result **out, io_error *error) {
    const settings *s = j->settings;
    glc_kmeans_options options = start_kmeans_options(s, k, &j->start);
    if (options.init == GLC_INIT_FIRST && !s->given[OPTION_RESTARTS]) options.restarts = 1;
    return job_check(j, glc_kmeans(j->input.data, &options, out), error);
}

static bool fit_flock(const job *j, uint32_t k, glc_result **out, io_error *error) {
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

static bool load_places(const job *j, glc_matrix at, places *out, io_error *error) {
    glc_data_options options;
    glc_data_options_init(&options, sizeof options);
    options.missing = GLC_MISSING_DROP;
    out->shown =
        (dataset){.path = j->input.path, .d = at.d, .names = out->names, .has_header = true};
    /* The library would note the documents without a place, which the collection has named. */
    console_set_quiet(true);
    const glc_status status = glc_data_from_matrix(j->ctx, &at, NULL, &options, &out->shown.data);
    console_set_quiet(j->settings->quiet);
    return library_check(j->ctx, status, NULL, error);
}

/* Thousands of terms cannot be drawn, so a document is placed by its cosines with the centers. */
static bool place_by_cosines(const job *j, const collection *c, places *out, io_error *error) {
    const glc_result *r = j->result;
    const size_t axes = r->k < MOST_AXES ? r->k : MOST_AXES;
    out->cosines = malloc(r->n * axes * sizeof *out->cosines);
    if (!out->cosines) return io_fail(error, "out of memory");
    for (size_t a = 0; a < axes; a++) {
        snprintf(out->texts[a], sizeof out->texts[a], "cosine with cluster %zu", a);
        out->names[a] = out->texts[a];
        for (size_t i = 0; i < r->n; i++)
            out->cosines[i * axes + a] =
                collection_lacks_vector(c, i)
                    ? NAN
                    : (float)vectors_cosine(&c->vectors, i, r->centers + a * r->d);
    }
    return load_places(j, (glc_matrix){out->cosines, r->n, axes, 0, GLC_FLOAT32}, out, error);
}

bool places_find(const job *j, const collection *c, places *out, io_error *error) {
    *out = (places){.names = {"x", "y", "z"}};
    if (j->settings->method != TOPICS_BY_FLOCKING) return place_by_cosines(j, c, out, error);
    const glc_flock_details *flock = j->result->details;
    return load_places(j, (glc_matrix){flock->positions, j->result->n, 3, 0, GLC_FLOAT64}, out,
                       error);
}

void places_free(places *p) {
    glc_data_destroy(p->shown.data);
    free(p->cosines);
}

static bool plot_places(const job *j, const collection *c, io_error *error) {
    places at;
    const bool found = places_find(j, c, &at, error);
    const glc_result clusters = {
        .n = j->result->n, .d = at.shown.d, .k = j->result->k, .labels = j->result->labels};
    const bool written = found && plot_clusters(j->plot, &at.shown, &clusters, error);
    places_free(&at);
    return written;
}

bool fit_topics(job *j, const collection *c, io_error *error) {
    const bool flocks = j->settings->method == TOPICS_BY_FLOCKING;
    const size_t boids = j->input.rows - j->input.dropped;
    if (flocks && boids > GLC_MAX_FLOCK_ROWS)
        return io_fail_usage(error,
                             "%s: --method flock compares all pairs, so it takes at most %s "
                             "documents, not %s; use --method kmeans",
                             input_name(j->input.path), grouped(GLC_MAX_FLOCK_ROWS).text,
                             grouped(boids).text);
    j->method = flocks ? (job_method){.fit = fit_flock, .ending = print_ending}
                       : (job_method){.fit = fit_kmeans};
    if (!job_fit(j, error)) return false;
    if (!j->plot) return true;
    if (j->sweep.count) return plot_sweep(j->plot, &j->input, &j->sweep, error);
    return plot_places(j, c, error);
}
