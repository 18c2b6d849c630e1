/* EM (Dempster, Laird and Rubin 1977) raises the sum over rows of log sum_c p_c N(x; mean_c, C_c).
 * The engine finds each row's shares in the components, and sums moments with them; the M step
 * here turns those into the next p, mean and C.
 *
 * Raw float32 moments cancel: 12345^2 leaves nothing of a variance of 1e-6. So the engine sums the
 * moments of z = W (x - mean) in the component's old *basis*, where they are near those of a unit
 * sphere, however far away or thin it is. With L = W^-1,
 *
 *     mean' = mean + L E[z]        C' = L (E[z z^T] - E[z] E[z]^T) L^T + floor
 *
 * A component that moved or shrank a lot still cancels. Then the same shares are summed again, in
 * its new basis. */
#include "library/methods/gmm/em.h"

#include "library/core/distance/rule.h"
#include "library/core/math/cholesky.h"
#include "library/models/checkpoint/journal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BASES = 4 };

#define MOST_CANCELLATION 256.0
#define LEAST_PROPORTION 1e-100 /* of a component without rows */
/* A relative floor, under which float32 rows resolve nothing and a factor would be noise. */
#define RESOLUTION 0x1p-44

glc_status glc_em_create(glc_points *points, size_t k, bool full, const double *floors,
                         glc_em *em) {
    *em = (glc_em){.floors = floors};
    GLC_TRY(glc_mixture_create(points->ctx, k, points->rows->d, full, &em->mixture));
    GLC_TRY(glc_mixture_create(points->ctx, k, points->rows->d, full, &em->next));
    const glc_soft_plan plan = glc_mixture_plan(&em->mixture);
    em->sums = glc_alloc(points->ctx, k * glc_sum_count(&plan), sizeof *em->sums);
    return em->sums ? glc_soft_create(points, &plan, &em->soft) : GLC_ERR_MEMORY;
}

void glc_em_free(glc_em *em) {
    glc_soft_destroy(em->soft);
    glc_mixture_free(&em->mixture);
    glc_mixture_free(&em->next);
    free(em->sums);
}

static glc_status expect(glc_em *em, glc_soft_query query) {
    const glc_mixture *mixture = &em->mixture;
    const size_t count = glc_sum_count(&em->soft->plan);
    query.components = &mixture->gaussians;
    query.sums = memset(em->sums, 0, mixture->k * count * sizeof *em->sums);
    GLC_TRY(glc_soft_run(em->soft, &query));
    em->passes++;
    em->weight = em->log_likelihood = 0;
    for (const double *sums = em->sums; sums < em->sums + mixture->k * count; sums += count) {
        em->weight += sums[GLC_SUM_WEIGHT];
        em->log_likelihood += sums[GLC_SUM_LIKELIHOOD];
    }
    if (em->weight > 0 && isfinite(em->log_likelihood)) return GLC_OK;
    return glc_fail(mixture->ctx, GLC_ERR_DATA,
                    "the mixture's likelihood is out of range; try `GLC_SCALE_ZSCORE`");
}

/* One diagonal block of one component, during the M step. */
typedef struct block {
    size_t side, pitch;
    double weight;
    const double *first, *second; /* sums; lines of the second are `pitch` apart */
    const double *floors;
    const float *whitener;
    float *mean;
    double *covariance;
    double *factor, *spread, *work; /* scratch: L, the covariance of z, and a product */
} block;

static double mean_square(const block *b, size_t j) {
    return b->second[j * b->pitch + j] / b->weight;
}

static void find_spread(const block *b, double ridge) {
    for (size_t j = 0; j < b->side; j++) {
        for (size_t m = 0; m <= j; m++)
            b->spread[j * b->side + m] = b->spread[m * b->side + j] =
                (b->second[j * b->pitch + m] - b->first[j] * b->first[m] / b->weight) / b->weight;
        b->spread[j * b->side + j] += ridge * mean_square(b, j);
    }
}

/* covariance = L spread L^T + floor */
static void find_covariance(const block *b) {
    const size_t side = b->side;
    for (size_t j = 0; j < side; j++) {
        double *line = memset(b->work, 0, side * sizeof *line);
        for (size_t t = 0; t <= j; t++)
            for (size_t m = 0; m <= j; m++)
                line[m] += b->factor[j * side + t] * b->spread[t * side + m];
        for (size_t m = 0; m <= j; m++) {
            double sum = 0;
            for (size_t t = 0; t <= m; t++) sum += line[t] * b->factor[m * side + t];
            b->covariance[j * side + m] = sum;
        }
        double *variance = &b->covariance[j * side + j];
        *variance = fmax(*variance, 0) * (side > 1 ? 1 + RESOLUTION : 1) + b->floors[j];
    }
}

static bool factor_covariance(const block *b) {
    return glc_cholesky(memcpy(b->work, b->covariance, b->side * b->side * sizeof(double)),
                        b->side);
}

static void move_mean(const block *b) {
    for (size_t j = 0; j < b->side; j++) {
        double mean = b->mean[j];
        for (size_t m = 0; m <= j; m++)
            mean += b->factor[j * b->side + m] * b->first[m] / b->weight;
        b->mean[j] = glc_working_float(mean);
    }
}

/* Returns whether the basis was close enough for the result to be accurate. */
static bool maximize_block(const block *b) {
    const size_t side = b->side;
    for (size_t at = 0; at < side * side; at++) b->factor[at] = b->whitener[at];
    glc_invert_lower(b->factor, side);
    move_mean(b);
    /* Rounding can leave a flat spread indefinite. A ridge mends it, until the next basis does. */
    static const double ridges[] = {0, 1e-6, 1e-4, 1e-2, 1};
    size_t tries = 0;
    do {
        find_spread(b, ridges[tries++]);
        find_covariance(b);
    } while (!factor_covariance(b) && tries < GLC_COUNT(ridges));
    bool accurate = tries == 1;
    for (size_t j = 0; j < side; j++) {
        const double deviation = b->work[j * side + j] * b->whitener[j * side + j];
        accurate &= MOST_CANCELLATION * deviation * deviation >= mean_square(b, j);
    }
    return accurate;
}

/* Updates em->next, which was the basis of the sums. A component without rows keeps its shape. */
static bool maximize(glc_em *em) {
    glc_mixture *next = &em->next;
    const size_t side = next->side;
    const size_t pitch = glc_sum_line(next->d);
    bool accurate = true;
    for (size_t c = 0; c < next->k; c++) {
        const double *sums = em->sums + c * glc_sum_count(&em->soft->plan);
        const double weight = sums[GLC_SUM_WEIGHT];
        next->proportions[c] = fmax(weight / em->weight, LEAST_PROPORTION);
        for (size_t j = 0; weight > 0 && j < next->d; j += side) {
            const size_t at = c * next->size + j;
            accurate &= maximize_block(&(block){.side = side,
                                                .pitch = pitch,
                                                .weight = weight,
                                                .first = sums + GLC_SUM_FIRST + j,
                                                .second = sums + GLC_SUM_FIRST + pitch + j,
                                                .floors = em->floors + j,
                                                .whitener = next->gaussians.whiteners + at,
                                                .mean = next->gaussians.means + c * next->d + j,
                                                .covariance = next->covariances + at,
                                                .factor = next->scratch,
                                                .spread = next->scratch + next->size,
                                                .work = next->scratch + 2 * next->size});
        }
    }
    return accurate;
}

static glc_status step(glc_em *em, bool hard) {
    glc_mixture_copy(&em->next, &em->mixture);
    bool accurate = false;
    for (int bases = 0; bases < MOST_BASES && !accurate; bases++) {
        const glc_components *basis = bases == 0 ? NULL : &em->next.gaussians;
        GLC_TRY(expect(em, (glc_soft_query){.basis = basis, .hard = hard}));
        accurate = maximize(em);
        GLC_TRY(glc_mixture_derive(&em->next));
    }
    glc_mixture_copy(&em->mixture, &em->next);
    return GLC_OK;
}

/* Among equal spheres the likeliest is the nearest. A radius that is a power of two rounds nothing.
 */
glc_status glc_em_start(glc_em *em, const float *centers, double variance) {
    glc_mixture *mixture = &em->mixture;
    const double sphere = ldexp(1, 2 * ilogb(sqrt(fmax(variance, 0x1p-80))));
    const size_t side = mixture->side;
    memcpy(mixture->gaussians.means, centers, mixture->k * mixture->d * sizeof *centers);
    for (size_t c = 0; c < mixture->k; c++) mixture->proportions[c] = 1;
    for (size_t at = 0; at < mixture->k * mixture->size; at++)
        mixture->covariances[at] = at % side == at / side % side ? sphere : 0;
    GLC_TRY(glc_mixture_derive(mixture));
    /* A peak would swamp the distances within clusters that lie far apart. */
    memset(mixture->gaussians.log_peaks, 0, mixture->k * sizeof(float));
    return step(em, true);
}

void glc_mixture_transfer(glc_tape tape, glc_mixture *mixture) {
    glc_tape_doubles(tape, mixture->proportions, mixture->k);
    glc_tape_centers(tape, mixture->gaussians.means, mixture->k * mixture->d);
    glc_tape_doubles(tape, mixture->covariances, mixture->k * mixture->size);
    if (tape.reader) glc_tape_require(tape, glc_mixture_derive(mixture) == GLC_OK);
}

static void transfer_em(glc_tape tape, void *state) {
    glc_em *em = state;
    glc_tape_count(tape, &em->iterations, 1, UINT32_MAX);
    glc_tape_count(tape, &em->passes, 0, UINT32_MAX);
    glc_tape_flag(tape, &em->converged);
    glc_tape_doubles(tape, &em->weight, 1);
    glc_tape_doubles(tape, &em->log_likelihood, 1);
    glc_mixture_transfer(tape, &em->mixture);
}

glc_status glc_em_iterate(glc_em *em, uint32_t max_iter, double tol) {
    glc_context *ctx = em->mixture.ctx;
    em->iterations = 0;
    em->converged = false;
    GLC_TRY(glc_journal_enter(ctx, (glc_part){GLC_PART_EM, em, transfer_em, NULL}));
    while (em->iterations < max_iter && !em->converged) {
        const double before = em->iterations ? em->log_likelihood / em->weight : -INFINITY;
        GLC_TRY(step(em, false));
        const double mean = em->log_likelihood / em->weight;
        em->converged = fabs(mean - before) < tol;
        GLC_TRY(glc_report(ctx, "iteration", ++em->iterations, max_iter));
        GLC_TRY(glc_journal_mark(ctx));
    }
    glc_journal_leave(ctx);
    return GLC_OK;
}

glc_status glc_em_finish(glc_em *em, int32_t *labels) {
    return expect(em, (glc_soft_query){.labels = labels});
}
