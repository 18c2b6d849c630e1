/* Lowers a mixture's order as Pangborn (2010) does, after Bouman's CLUSTER. Two components become
 * the Gaussian with their joint proportion, mean and covariance. The pair is the one that loses the
 * least likelihood by the bound
 *
 *     (p_a + p_b) ln |C_ab| - p_a ln |C_a| - p_b ln |C_b| */
#include "library/core/distance/rule.h"
#include "library/methods/gmm/em.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct pair {
    size_t a, b;
} pair;

/* `joint` may be a's own. */
static void find_joint_covariance(const glc_mixture *mixture, pair p, double *joint) {
    const size_t side = mixture->side;
    const double *proportions = mixture->proportions;
    const double share_a = proportions[p.a] / (proportions[p.a] + proportions[p.b]);
    const double share_b = proportions[p.b] / (proportions[p.a] + proportions[p.b]);
    const float *mean_a = mixture->gaussians.means + p.a * mixture->d;
    const float *mean_b = mixture->gaussians.means + p.b * mixture->d;
    for (size_t j = 0; j < mixture->d; j++) {
        for (size_t m = j - j % side; m <= j; m++) {
            const size_t at = j * side + m % side;
            const double apart = ((double)mean_a[j] - mean_b[j]) * ((double)mean_a[m] - mean_b[m]);
            joint[at] = share_a * mixture->covariances[p.a * mixture->size + at] +
                        share_b * mixture->covariances[p.b * mixture->size + at] +
                        share_a * share_b * apart;
        }
        joint[j * side + j % side] *= 1 + 0x1p-44; /* two far points make a needle */
    }
}

static double joint_log_determinant(const glc_mixture *mixture, pair p) {
    find_joint_covariance(mixture, p, mixture->scratch);
    return glc_mixture_factor(mixture, mixture->scratch);
}

/* `own` has room for k values. */
static pair find_closest(const glc_mixture *mixture, double *own) {
    const double *proportions = mixture->proportions;
    for (size_t c = 0; c < mixture->k; c++)
        own[c] = proportions[c] * joint_log_determinant(mixture, (pair){c, c});
    pair closest = {0, 1};
    double least = INFINITY;
    for (pair p = {0, 0}; p.a < mixture->k; p.a++)
        for (p.b = p.a + 1; p.b < mixture->k; p.b++) {
            const double joint = proportions[p.a] + proportions[p.b];
            const double loss = joint * joint_log_determinant(mixture, p) - own[p.a] - own[p.b];
            if (loss < least) {
                least = loss;
                closest = p;
            }
        }
    return closest;
}

static void remove_item(void *items, size_t count, size_t size, size_t index) {
    char *item = (char *)items + index * size;
    memmove(item, item + size, (count - index - 1) * size);
}

static void merge_pair(glc_mixture *mixture, pair p) {
    const size_t d = mixture->d;
    double *proportions = mixture->proportions;
    float *means = mixture->gaussians.means;
    find_joint_covariance(mixture, p, mixture->covariances + p.a * mixture->size);
    proportions[p.a] += proportions[p.b];
    for (size_t j = 0; j < d; j++) {
        const double apart = (double)means[p.b * d + j] - means[p.a * d + j];
        means[p.a * d + j] =
            glc_working_float(means[p.a * d + j] + apart * proportions[p.b] / proportions[p.a]);
    }
    remove_item(proportions, mixture->k, sizeof(double), p.b);
    remove_item(means, mixture->k, d * sizeof(float), p.b);
    remove_item(mixture->covariances, mixture->k, mixture->size * sizeof(double), p.b);
    mixture->k--;
}

glc_status glc_mixture_merge(glc_mixture *mixture, size_t k) {
    double *own = glc_alloc(mixture->ctx, mixture->k, sizeof *own);
    if (!own) return GLC_ERR_MEMORY;
    while (mixture->k > k) merge_pair(mixture, find_closest(mixture, own));
    free(own);
    return glc_mixture_derive(mixture);
}
