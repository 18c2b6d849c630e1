/* Rechecks of fuzzy c-means and mixtures. Their answers are float sums over all rows, which no
 * sample of the rows can check. So for a large job the GPU is asked again, about a sample alone. */
#include "library/engines/soft.h"
#include "library/engines/recheck/recheck.h"
#include "library/engines/shared/gpu_mixer.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_ROWS = 4 * GLC_LEAST_SAMPLE, MOST_ROWS = 1 << 16 };

/* Of a total. Engines add in other orders, and their powers and exponentials differ. */
static const double sum_error = 1e-3;
static const double share_error = 0.05;

/* The sampled rows, on the processor, and on the GPU too if they are not all of them. */
typedef struct subset {
    glc_sample sample;
    glc_rows rows;
    float *memory;
    glc_points *host, *gpu;
} subset;

static glc_status open_subset(const glc_recheck *r, double steps, subset *s) {
    const glc_rows *all = r->rows;
    *s = (subset){glc_recheck_sample(r, all->n, LEAST_ROWS, steps), .rows = *all};
    if (s->sample.count < all->n) {
        const size_t n = s->sample.count = glc_min(s->sample.count, MOST_ROWS);
        s->memory = glc_alloc(r->ctx, n, (all->d + 1) * sizeof(float));
        if (!s->memory) return GLC_ERR_MEMORY;
        float *weights = s->memory + n * all->d;
        for (size_t i = 0; i < n; i++) {
            glc_copy_row(all, glc_sample_at(&s->sample, i), s->memory + i * all->d);
            weights[i] = (float)glc_weight(all, glc_sample_at(&s->sample, i));
        }
        s->rows.x = s->memory;
        s->rows.weights = all->weights ? weights : NULL;
        s->rows.n = n;
        s->rows.stride = all->d;
    }
    return glc_points_open(r->ctx, &glc_cpu_engine, &s->rows, &s->host);
}

/* The job itself may have taken all of the GPU's memory, and must not fail for that. */
static glc_status close_subset(glc_recheck *r, subset *s, glc_status status) {
    glc_points_close(s->gpu);
    glc_points_close(s->host);
    free(s->memory);
    const bool no_room = status == GLC_ERR_MEMORY || status == GLC_ERR_UNSUPPORTED;
    return status == GLC_OK || no_room ? glc_recheck_judge(r, 0, 0, "") : status;
}

/* What a whitener, a lower triangle, adds to the error when its columns cancel. */
static double cancellation(const float *whitener, size_t d, size_t pitch) {
    double worst = 0;
    for (size_t i = 1; i < d; i++)
        for (size_t j = 0; j < i; j++)
            worst = fmax(worst, fabs((double)whitener[i * pitch + j] / whitener[j * pitch + j]));
    return 0x1p-22 * (double)d * worst;
}

static const glc_engine_ops *unchecked(const glc_points *points) {
    return points->engine->unchecked ? points->engine->unchecked : points->engine;
}

static glc_status create_fuzzy(glc_points *points, const glc_fuzzy_plan *plan, glc_fuzzy **out) {
    return unchecked(points)->soft->fuzzy->create(points, plan, out);
}

static void destroy_fuzzy(glc_fuzzy *fuzzy) {
    if (fuzzy) unchecked(fuzzy->points)->soft->fuzzy->destroy(fuzzy);
}

static glc_status add_once(glc_points *points, const glc_fuzzy_plan *plan, const float *clusters,
                           double *sums) {
    glc_fuzzy *fuzzy = NULL;
    glc_status status = create_fuzzy(points, plan, &fuzzy);
    if (status == GLC_OK) status = unchecked(points)->soft->fuzzy->add(fuzzy, clusters, sums);
    destroy_fuzzy(fuzzy);
    return status;
}

/* An offset errs in proportion to the shares, and to how far rows lie from the centers. */
static bool offsets_agree(const glc_rows *rows, const glc_fuzzy_plan *plan, const float *clusters,
                          size_t j, const double *own, const double *claimed, double error) {
    float low = INFINITY;
    float high = -INFINITY;
    for (size_t i = 0; i < rows->n + plan->k; i++) {
        const float x = i < rows->n ? glc_row(rows, i)[j]
                                    : clusters[(i - rows->n) * glc_fuzzy_cluster_size(plan) + j];
        low = x < low ? x : low;
        high = x > high ? x : high;
    }
    double apart = 0;
    for (size_t c = 0, at = j; c < plan->k; c++, at += glc_fuzzy_mean_size(plan))
        apart += fabs(claimed[at] - own[at]);
    return apart <= error * ((double)high - low) + 0x1p-100;
}

static bool fuzzy_sums_agree(const glc_rows *rows, const glc_fuzzy_plan *plan,
                             const float *clusters, const double *own, const double *claimed) {
    const size_t line = glc_fuzzy_line(plan->d);
    const size_t shares = plan->k * glc_fuzzy_mean_size(plan);
    double rounding = 0x1p-18;
    double total = 0;
    double claimed_total = 0;
    double apart = 0;
    for (size_t c = 0; c < plan->k; c++) {
        const float *shape = clusters + c * glc_fuzzy_cluster_size(plan) + line;
        if (plan->shaped) rounding = fmax(rounding, cancellation(shape, plan->d, line));
        total += own[shares + c];
        claimed_total += claimed[shares + c];
        apart += fabs(claimed[shares + c] - own[shares + c]);
    }
    const double error = (sum_error + rounding * (plan->m + 1 / (plan->m - 1))) * total + 0x1p-60;
    bool agrees = apart <= error && (claimed_total > 0 || total < 0x1p-60);
    for (size_t j = 0; j < plan->d; j++)
        agrees &= offsets_agree(rows, plan, clusters, j, own, claimed, error);
    return agrees;
}

/* `own` has room for two tables. */
static glc_status check_fuzzy(glc_recheck *r, subset *s, const glc_fuzzy *fuzzy,
                              const float *clusters, const double *claimed, double *own) {
    GLC_TRY(add_once(s->host, &fuzzy->plan, clusters, own));
    if (s->rows.n < r->rows->n) {
        double *again = own + glc_fuzzy_sum_count(&fuzzy->plan);
        GLC_TRY(glc_points_open(r->ctx, fuzzy->points->engine, &s->rows, &s->gpu));
        GLC_TRY(add_once(s->gpu, &fuzzy->plan, clusters, again));
        claimed = again;
    }
    return glc_recheck_judge(r, !fuzzy_sums_agree(&s->rows, &fuzzy->plan, clusters, own, claimed),
                             1, "tables of sums");
}

static glc_status add(glc_fuzzy *fuzzy, const float *clusters, double *sums) {
    const glc_fuzzy_plan *plan = &fuzzy->plan;
    glc_recheck r = glc_recheck_begin(fuzzy->points->ctx, fuzzy->points->rows, GLC_ANSWER_SHARES);
    GLC_TRY(unchecked(fuzzy->points)->soft->fuzzy->add(fuzzy, clusters, sums));
    const double steps = (double)(plan->k * (glc_fuzzy_mean_size(plan) + 16));
    if (!glc_recheck_due(&r, (double)r.rows->n * steps, 0)) return GLC_OK;
    double *own = glc_alloc(r.ctx, 2 * glc_fuzzy_sum_count(plan), sizeof *own);
    if (!own) return GLC_ERR_MEMORY;
    subset s;
    glc_status status = open_subset(&r, steps, &s);
    if (status == GLC_OK) status = check_fuzzy(&r, &s, fuzzy, clusters, sums, own);
    free(own);
    return close_subset(&r, &s, status);
}

const glc_fuzzy_ops glc_rechecked_fuzzy_ops = {create_fuzzy, destroy_fuzzy, add};

static glc_status create_mixer(glc_mixer shape, glc_mixer **out) {
    return unchecked(shape.points)->soft->mixer->create(shape, out);
}

static void destroy_mixer(glc_mixer *mixer) {
    if (mixer) unchecked(mixer->points)->soft->mixer->destroy(mixer);
}

static glc_status expect_once(glc_points *points, glc_mixer shape, const glc_expectation *pass) {
    glc_mixer *mixer = NULL;
    shape.points = points;
    glc_status status = create_mixer(shape, &mixer);
    if (status == GLC_OK) status = unchecked(points)->soft->mixer->expect(mixer, pass);
    destroy_mixer(mixer);
    return status;
}

static double mixture_rounding(const glc_mixer *mixer, const glc_expectation *pass) {
    const size_t d = mixer->points->rows->d;
    double worst = 0;
    for (size_t c = 0; mixer->full && c < mixer->k; c++)
        worst = fmax(worst, fmax(cancellation(pass->mixture->whiteners + c * d * d, d, d),
                                 cancellation(pass->basis->whiteners + c * d * d, d, d)));
    return worst;
}

/* In a hard pass a near tie moves whole rows, so only the totals over all components must agree. */
static bool moments_agree(const glc_mixer *mixer, const glc_expectation *pass, const double *own,
                          const double *claimed) {
    const size_t d = mixer->points->rows->d;
    const size_t count = glc_sum_count(d, mixer->full);
    const size_t line = glc_sum_line(d);
    double weight = 0;
    double claimed_weight = 0;
    double likelihood = 0;
    double claimed_likelihood = 0;
    double size = 0;
    double apart = 0;
    for (size_t c = 0; c < mixer->k; c++, own += count, claimed += count) {
        weight += own[GLC_SUM_WEIGHT];
        claimed_weight += claimed[GLC_SUM_WEIGHT];
        likelihood += own[GLC_SUM_LIKELIHOOD];
        claimed_likelihood += claimed[GLC_SUM_LIKELIHOOD];
        size += own[GLC_SUM_WEIGHT];
        apart += fabs(claimed[GLC_SUM_WEIGHT] - own[GLC_SUM_WEIGHT]);
        for (size_t j = 0; j < d; j++) {
            const size_t square = GLC_SUM_FIRST + line * (1 + (mixer->full ? j : 0)) + j;
            size += own[square] / (double)d;
            apart += (fabs(claimed[GLC_SUM_FIRST + j] - own[GLC_SUM_FIRST + j]) +
                      fabs(claimed[square] - own[square])) /
                     (double)d;
        }
    }
    const double error = sum_error + mixture_rounding(mixer, pass);
    return fabs(claimed_weight - weight) <= sum_error * weight &&
           fabs(claimed_likelihood - likelihood) <= error * (fabs(likelihood) + (double)d * size) &&
           (pass->hard || apart <= error * size);
}

static size_t count_wrong_rows(const glc_mixer *mixer, const glc_expectation *pass,
                               const glc_sample *sample, const float *shares) {
    const size_t k = mixer->k;
    const double error = share_error + 16 * mixture_rounding(mixer, pass);
    size_t wrong = 0;
    for (size_t s = 0; s < sample->count; s++, shares += k) {
        const size_t i = glc_sample_at(sample, s);
        const size_t label = pass->labels ? (size_t)pass->labels[i] : 0;
        bool agrees = label < k;
        for (size_t c = 0; c < k && agrees; c++)
            agrees = (!pass->labels || shares[c] <= shares[label] + error) &&
                     (!pass->shares || fabsf(pass->shares[i * k + c] - shares[c]) <= error);
        wrong += !agrees;
    }
    return wrong;
}

/* `own->sums` has room for two tables. */
static glc_status check_mixer(glc_recheck *r, subset *s, const glc_mixer *mixer,
                              const glc_expectation *pass, const glc_expectation *own) {
    GLC_TRY(expect_once(s->host, *mixer, own));
    GLC_TRY(glc_recheck_judge(r, count_wrong_rows(mixer, pass, &s->sample, own->shares), s->rows.n,
                              "rows' components"));
    if (!pass->sums) return GLC_OK;
    glc_expectation again = {pass->mixture, pass->basis, pass->hard, .sums = pass->sums};
    if (s->rows.n < r->rows->n) {
        again.sums = own->sums + mixer->k * glc_sum_count(s->rows.d, mixer->full);
        GLC_TRY(glc_points_open(r->ctx, mixer->points->engine, &s->rows, &s->gpu));
        GLC_TRY(expect_once(s->gpu, *mixer, &again));
    }
    return glc_recheck_judge(r, !moments_agree(mixer, pass, own->sums, again.sums), 1,
                             "tables of sums");
}

static glc_status expect(glc_mixer *mixer, const glc_expectation *asked) {
    glc_recheck r = glc_recheck_begin(mixer->points->ctx, mixer->points->rows, GLC_ANSWER_SHARES);
    GLC_TRY(unchecked(mixer->points)->soft->mixer->expect(mixer, asked));
    const size_t sums = mixer->k * glc_sum_count(r.rows->d, mixer->full);
    if (!glc_recheck_due(&r, (double)r.rows->n * (double)sums, 0)) return GLC_OK;
    glc_expectation pass = *asked;
    if (!pass.sums) pass.basis = pass.mixture;
    glc_expectation own = {pass.mixture, pass.basis, .hard = pass.hard};
    subset s;
    glc_status status = open_subset(&r, (double)sums, &s);
    own.sums = glc_alloc(r.ctx, 2 * sums, sizeof *own.sums);
    own.shares = glc_alloc(r.ctx, s.rows.n, mixer->k * sizeof *own.shares);
    if (status == GLC_OK)
        status = own.sums && own.shares ? check_mixer(&r, &s, mixer, &pass, &own) : GLC_ERR_MEMORY;
    free(own.sums);
    free(own.shares);
    return close_subset(&r, &s, status);
}

const glc_mixer_ops glc_rechecked_mixer_ops = {create_mixer, destroy_mixer, expect,
                                               glc_gpu_mixer_most_rows};
