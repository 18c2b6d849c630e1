/* One step of CLARA (Kaufman and Rousseeuw, "Finding groups in data", 1990): the medoids of a
 * sample, which holds the best medoids so far. Rows are drawn by weight and with replacement, and
 * weigh in the sample as often as they were drawn, so that a few heavy rows are not missed. */
#include "library/core/subset.h"
#include "library/methods/draw.h"
#include "library/methods/kmedoids/medoids.h"

#include <stdlib.h>

typedef struct sample {
    size_t *picks; /* ascending rows, without repeats */
    float *times;  /* that each was drawn */
    size_t count;
    glc_subset subset;
} sample;

static int compare_rows(const void *a, const void *b) {
    return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

static void merge_repeats(sample *s, size_t drawn) {
    qsort(s->picks, drawn, sizeof *s->picks, compare_rows);
    for (size_t i = 0; i < drawn; i++) {
        if (s->count == 0 || s->picks[i] != s->picks[s->count - 1])
            s->picks[s->count++] = s->picks[i];
        s->times[s->count - 1]++;
    }
}

static glc_status draw_sample(const glc_medoids *medoids, size_t draws, glc_random *random,
                              sample *s) {
    glc_context *ctx = medoids->points->ctx;
    const size_t drawn = medoids->k + draws;
    s->picks = glc_alloc(ctx, drawn, sizeof *s->picks);
    s->times = glc_alloc(ctx, drawn, sizeof *s->times);
    if (!s->picks || !s->times) return GLC_ERR_MEMORY;
    glc_sampler sampler;
    GLC_TRY(glc_sampler_init(ctx, medoids->points->rows, &sampler));
    for (size_t i = 0; i < drawn; i++)
        s->picks[i] = i < medoids->k ? medoids->rows[i] : glc_sampler_draw(&sampler, random);
    free(sampler.segment_weights);
    merge_repeats(s, drawn);

    GLC_TRY(glc_subset_gather(ctx, medoids->points->rows, s->picks, s->count, &s->subset));
    s->subset.rows.weights = s->times;
    s->subset.rows.weight_range = (glc_range){0, glc_log2_up(drawn)};
    return GLC_OK;
}

static size_t place_in(const sample *s, size_t row) {
    const size_t *found = bsearch(&row, s->picks, s->count, sizeof row, compare_rows);
    return (size_t)(found - s->picks);
}

/* `within` holds rows of the data before and after, and places in the sample between. */
static glc_status search_sample(glc_medoids *within, const sample *s,
                                const glc_kmedoids_options *options, glc_random *random,
                                glc_pam_outcome *outcome) {
    for (size_t m = 0; m < within->k; m++) within->rows[m] = place_in(s, within->rows[m]);
    if (glc_init_is_random(options->init))
        GLC_TRY(glc_medoids_start(within, options->init, random));
    GLC_TRY(glc_pam(within, options->max_iter, outcome));
    for (size_t m = 0; m < within->k; m++) within->rows[m] = s->picks[within->rows[m]];
    return GLC_OK;
}

glc_status glc_pam_on_sample(glc_medoids *medoids, const glc_kmedoids_options *options,
                             size_t draws, glc_random *random, glc_pam_outcome *outcome) {
    const glc_points *all = medoids->points;
    sample s = {0};
    glc_medoids within = {.k = medoids->k, .rows = medoids->rows};
    glc_status status = draw_sample(medoids, draws, random, &s);
    if (status == GLC_OK)
        status = glc_points_open(all->ctx, all->engine, &s.subset.rows, &within.points);
    if (status == GLC_OK) status = search_sample(&within, &s, options, random, outcome);
    glc_points_close(within.points);
    glc_subset_free(&s.subset);
    free(s.picks);
    free(s.times);
    return status;
}
