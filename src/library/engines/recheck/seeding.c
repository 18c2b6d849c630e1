/* Rechecks of each row's least distance to centers that come one at a time: the seeder, the cover
 * and its screen. */
#include "library/engines/other.h"
#include "library/engines/recheck/recheck.h"
#include "library/engines/seeder.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_SEGMENTS = 4 };

typedef struct checked_seeder {
    glc_seeder base;
    const glc_seeder_ops *ops;
    glc_seeder *inner;
    float *centers;
    size_t taken, capacity;
} checked_seeder;

static double row_steps(const glc_rows *rows, size_t centers) {
    return (double)centers * glc_distance_steps(rows);
}

static glc_status create_seeder(glc_points *points, glc_seeder **out) {
    checked_seeder *seeder = glc_alloc(points->ctx, 1, sizeof *seeder);
    if (!seeder) return GLC_ERR_MEMORY;
    *out = &seeder->base;
    seeder->base.points = points;
    seeder->ops = points->engine->unchecked->seeder;
    GLC_TRY(seeder->ops->create(points, &seeder->inner));
    seeder->base = *seeder->inner;
    return GLC_OK;
}

static void destroy_seeder(glc_seeder *base) {
    checked_seeder *seeder = (checked_seeder *)base;
    if (!seeder) return;
    seeder->ops->destroy(seeder->inner);
    free(seeder->centers);
    free(seeder);
}

static glc_status read_segment(glc_seeder *base, size_t segment, float *dist2) {
    const checked_seeder *seeder = (checked_seeder *)base;
    return seeder->ops->read_segment(seeder->inner, segment, dist2);
}

static size_t rows_in(const glc_seeder *seeder, size_t segment) {
    return glc_min(seeder->segment_rows, seeder->points->rows->n - segment * seeder->segment_rows);
}

static glc_status check_segment(checked_seeder *seeder, glc_recheck *r, size_t segment) {
    float dist2[GLC_MAX_SEGMENT_ROWS];
    GLC_TRY(read_segment(&seeder->base, segment, dist2));
    const size_t first = segment * seeder->base.segment_rows;
    const size_t count = rows_in(&seeder->base, segment);
    size_t wrong = 0;
    double potential = 0;
#pragma omp parallel for num_threads(glc_threads_for(r->ctx, count * seeder->taken * r->rows->d))  \
    reduction(+ : wrong, potential)
    for (size_t i = 0; i < count; i++) {
        wrong += !glc_recheck_same(
            r, dist2[i], glc_least_distance(r->rows, first + i, seeder->centers, seeder->taken));
        potential += glc_weight(r->rows, first + i) * dist2[i];
    }
    GLC_TRY(glc_recheck_judge(r, wrong, count, "distances"));
    const double claimed = glc_exact_to_double(&seeder->base.potentials[segment]);
    return glc_recheck_judge(r, !glc_recheck_same(r, claimed, potential), 1, "sums of distances");
}

static glc_status store_seed(checked_seeder *seeder, const float *center) {
    const glc_points *points = seeder->base.points;
    const size_t d = points->rows->d;
    if (seeder->taken == seeder->capacity) {
        const size_t capacity = glc_max(8, 2 * seeder->capacity);
        float *centers = glc_realloc(points->ctx, seeder->centers, capacity * d, sizeof *centers);
        if (!centers) return GLC_ERR_MEMORY;
        seeder->centers = centers;
        seeder->capacity = capacity;
    }
    memcpy(seeder->centers + seeder->taken++ * d, center, d * sizeof *center);
    return GLC_OK;
}

static glc_status take_seed(glc_seeder *base, const float *center) {
    checked_seeder *seeder = (checked_seeder *)base;
    GLC_TRY(store_seed(seeder, center));
    glc_recheck r = glc_recheck_begin(base->points->ctx, base->points->rows, GLC_ANSWER_SEEDING);
    GLC_TRY(seeder->ops->take(seeder->inner, center));
    const double steps = row_steps(r.rows, seeder->taken);
    if (!glc_recheck_due(&r, (double)r.rows->n * steps, 0)) return GLC_OK;
    glc_recheck_allow_depth(&r, base->points, seeder->centers, seeder->taken);
    const glc_sample sample =
        glc_recheck_sample(&r, base->segments, LEAST_SEGMENTS, (double)base->segment_rows * steps);
    for (size_t s = 0; s < sample.count; s++)
        GLC_TRY(check_segment(seeder, &r, glc_sample_at(&sample, s)));
    return GLC_OK;
}

/* A gain is a sum over all rows, so no sample of them can check it. */
static glc_status find_gains(glc_seeder *base, const float *candidates, size_t count,
                             glc_exact *gains) {
    const checked_seeder *seeder = (checked_seeder *)base;
    const glc_rows *rows = base->points->rows;
    glc_recheck r = glc_recheck_begin(base->points->ctx, rows, GLC_ANSWER_GAINS);
    GLC_TRY(seeder->ops->gains(seeder->inner, candidates, count, gains));
    const double steps = (double)rows->n * 4 * row_steps(rows, count);
    if (!glc_recheck_due(&r, steps, steps)) return GLC_OK;
    glc_recheck_allow_depth(&r, base->points, candidates, count);
    double sums[GLC_MAX_CANDIDATES] = {0};
    double error = 0;
    for (size_t segment = 0, i = 0; segment < base->segments; segment++) {
        float dist2[GLC_MAX_SEGMENT_ROWS];
        GLC_TRY(read_segment(base, segment, dist2));
        for (const float *least = dist2; least < dist2 + rows_in(base, segment); least++, i++) {
            error += glc_weight(rows, i) * glc_recheck_error(&r, *least);
            for (size_t c = 0; c < count; c++) {
                const double offered = glc_row_distance(rows, i, candidates + c * rows->d);
                if (offered < *least) sums[c] += glc_weight(rows, i) * (*least - offered);
            }
        }
    }
    size_t wrong = 0;
    for (size_t c = 0; c < count; c++)
        wrong += !(fabs(glc_exact_to_double(&gains[c]) - sums[c]) <= error);
    return glc_recheck_judge(&r, wrong, count, "seeds' gains");
}

const glc_seeder_ops glc_rechecked_seeder_ops = {create_seeder, destroy_seeder, take_seed,
                                                 find_gains, read_segment};

static const glc_cover_ops *cover_ops(const glc_points *points) {
    return points->engine->unchecked->other->cover;
}

static glc_status create_cover(glc_points *points, size_t most, glc_cover **out) {
    GLC_TRY(cover_ops(points)->create(points, most, out));
    (*out)->ops = &glc_rechecked_cover_ops;
    return GLC_OK;
}

static void destroy_cover(glc_cover *cover) {
    cover_ops(cover->points)->destroy(cover);
}

static glc_status take_center(glc_cover *cover, const float *center, glc_farthest *farthest) {
    const glc_rows *rows = cover->points->rows;
    const size_t k = cover->taken + 1;
    glc_recheck r = glc_recheck_begin(cover->points->ctx, rows, GLC_ANSWER_FARTHEST);
    GLC_TRY(cover_ops(cover->points)->take(cover, center, farthest));
    if (farthest->row >= rows->n) return glc_recheck_judge(&r, 1, 1, "farthest rows");
    const bool due = glc_recheck_due(&r, (double)rows->n * row_steps(rows, k), 0);
    glc_recheck_credit(&r, GLC_ANSWER_FINAL_LABELS);
    if (!due) return GLC_OK;
    glc_recheck_allow_depth(&r, cover->points, cover->centers, k);
    const glc_sample sample = glc_recheck_sample(&r, rows->n, GLC_LEAST_SAMPLE, row_steps(rows, k));
    const float its_own = glc_least_distance(rows, farthest->row, cover->centers, k);
    size_t wrong = farthest->dist2 >= 0 && !glc_recheck_same(&r, farthest->dist2, its_own);
#pragma omp parallel for num_threads(sample.threads) reduction(+ : wrong)
    for (size_t s = 0; s < sample.count; s++) {
        const size_t i = glc_sample_at(&sample, s);
        wrong += glc_weight(rows, i) > 0 &&
                 !glc_recheck_at_most(&r, glc_least_distance(rows, i, cover->centers, k),
                                      farthest->dist2);
    }
    return glc_recheck_judge(&r, wrong, sample.count + 1, "distances");
}

static glc_status read_cover(glc_cover *cover, int32_t *owners, float *dist2) {
    const glc_rows *rows = cover->points->rows;
    glc_recheck r = glc_recheck_begin(cover->points->ctx, rows, GLC_ANSWER_FINAL_LABELS);
    GLC_TRY(cover_ops(cover->points)->read(cover, owners, dist2));
    if (!glc_recheck_due(&r, (double)rows->n * row_steps(rows, cover->taken), 0)) return GLC_OK;
    GLC_TRY(glc_recheck_labels(&r, cover->points, cover->centers, cover->taken, owners));
    if (!dist2) return GLC_OK;
    const glc_sample sample = glc_recheck_sample(&r, rows->n, GLC_LEAST_SAMPLE, row_steps(rows, 1));
    size_t wrong = 0;
    for (size_t s = 0; s < sample.count; s++) {
        const size_t i = glc_sample_at(&sample, s);
        const size_t owner = (size_t)owners[i];
        wrong += owner >= cover->taken ||
                 !glc_recheck_same(&r, dist2[i],
                                   glc_row_distance(rows, i, cover->centers + owner * rows->d));
    }
    return glc_recheck_judge(&r, wrong, sample.count, "distances");
}

const glc_cover_ops glc_rechecked_cover_ops = {create_cover, destroy_cover, take_center,
                                               read_cover};

static glc_status create_screen(glc_points *points, glc_screen **out) {
    return points->engine->unchecked->other->screen->create(points, out);
}

static void destroy_screen(glc_screen *screen) {
    screen->points->engine->unchecked->other->screen->destroy(screen);
}

/* The host measures every row that passes, so only a cleared bar can be wrong. */
static glc_status run_screen(glc_screen *screen, const float *center, float *bars) {
    const glc_rows *rows = screen->points->rows;
    glc_recheck r = glc_recheck_begin(screen->points->ctx, rows, GLC_ANSWER_DISTANCES);
    glc_sample sample = {0};
    if (glc_recheck_due(&r, (double)rows->n * row_steps(rows, 1), 0))
        sample = glc_recheck_sample(&r, rows->n, GLC_LEAST_SAMPLE, row_steps(rows, 1));
    float *before = glc_alloc(r.ctx, sample.count + 1, sizeof *before);
    if (!before) return GLC_ERR_MEMORY;
    for (size_t s = 0; s < sample.count; s++) before[s] = bars[glc_sample_at(&sample, s)];
    const glc_status status =
        screen->points->engine->unchecked->other->screen->run(screen, center, bars);
    glc_recheck_book(&r);
    size_t wrong = 0;
    for (size_t s = 0; s < sample.count && status == GLC_OK; s++) {
        const size_t i = glc_sample_at(&sample, s);
        wrong += bars[i] != before[s] &&
                 !glc_recheck_at_most(&r, before[s], glc_row_distance(rows, i, center));
    }
    free(before);
    return status == GLC_OK ? glc_recheck_judge(&r, wrong, sample.count, "distances") : status;
}

const glc_screen_ops glc_rechecked_screen_ops = {create_screen, destroy_screen, run_screen};
