/* With rows and centers measured from an origin amid the data, as x and c,
 *
 *     D = |x - c|^2 = |x|^2 + |c|^2 - 2 x.c,
 *
 * which takes one multiply-add a dimension. Let u = 2^-24, N = |x|^2 + |c|^2, and g = (d + 1) u /
 * (1 - (d + 1) u), the bound for a sum of d products, fused or not. What can go wrong:
 *
 *     subtracting the origin moves each point by u of its length     2 u (|x| + |c|)^2 <= 4 u N
 *     summing |x|^2                                                  g |x|^2
 *     summing the score, |c|^2 - 2 x.c                               g (|c|^2 + 2 |x| |c|)
 *     rounding |c|^2, lowering both norms, and the last additions    under 12 u N
 *
 * As 2 |x| |c| <= N, that is at most (2 g + 16 u) N <= e N, with e = 2.25 (d + 8) u for d <= 2^20.
 * Both norms enter lowered by the factor 1 - e, so the computed value L has
 *
 *     L <= D <= L + 2 e N.
 *
 * Each center's error thus depends on its own norm, and a far outlier loosens no other bound. No
 * partial sum reaches 2^128. An underflow costs under 2^-126, even where the caller has subnormals
 * flushed, so widening both sides by UNDERFLOW_SLACK covers all of them. */
#include "library/engines/cpu/pruning/filter.h"

#include "library/core/distance/rule.h"

#include <stdlib.h>
#include <string.h>

#define UNDERFLOW_SLACK 0x1p-100F

enum { ALIGNMENT = 64, REST_STRIPS = 30 };

glc_status glc_filter_create(glc_context *ctx, const glc_rows *rows, size_t k, glc_filter *filter) {
    const size_t d = rows->d;
    const float error = 2.25F * (float)(d + 8) * 0x1p-24F;
    *filter = (glc_filter){.kernels = ctx->kernels,
                           .d = d,
                           .k = k,
                           .lowering = 1 - error,
                           .spread = 2.5F * error, /* 2 e / (1 - e), since norms are kept lowered */
                           .origin = glc_alloc(ctx, d, sizeof(float)),
                           .centers = glc_alloc(ctx, k * d, sizeof(float)),
                           .factors = glc_alloc(ctx, (k + 1) * d, sizeof(float)),
                           .norms = glc_alloc(ctx, k + 1, sizeof(float))};
    if (!filter->origin || !filter->centers || !filter->factors || !filter->norms)
        return GLC_ERR_MEMORY;
    filter->norms[k] = INFINITY;
    glc_find_middle(rows, filter->origin);
    return GLC_OK;
}

void glc_filter_destroy(glc_filter *filter) {
    free(filter->origin);
    free(filter->centers);
    free(filter->factors);
    free(filter->norms);
}

size_t glc_strip_bytes(const glc_filter *filter) {
    return GLC_STRIP_ROWS * (2 * filter->d + filter->k + GLC_PATCH_CENTERS) * sizeof(float) +
           ALIGNMENT;
}

void glc_strip_place(const glc_filter *filter, unsigned char *memory, glc_strip *strip) {
    strip->scratch = (float *)(memory + -(uintptr_t)memory % ALIGNMENT);
    strip->copies = strip->scratch + GLC_STRIP_ROWS * filter->d;
    strip->scores = strip->copies + GLC_STRIP_ROWS * filter->d;
}

void glc_filter_set_center(glc_filter *filter, size_t index, const float *center) {
    const size_t d = filter->d;
    double norm = 0;
    for (size_t j = 0; j < d; j++) {
        const float c = center[j] - filter->origin[j];
        filter->centers[index * d + j] = center[j];
        filter->factors[index * d + j] = -2 * c;
        norm += (double)c * c;
    }
    filter->norms[index] = (float)(norm * filter->lowering - UNDERFLOW_SLACK);
}

/* The rule measures each center that the filter could not put beyond the row's upper bound. Returns
 * how many. */
static size_t settle(const glc_filter *filter, const glc_strip *strip, size_t i,
                     glc_winners *winners) {
    const float slack = glc_rounding_slack(filter->d);
    const float beyond = winners->upper[i] * winners->upper[i] * (1 + slack);
    float least = INFINITY;
    float second = INFINITY;
    size_t measured = 0;
    for (size_t place = 0; place < strip->listed; place++) {
        const int32_t center = strip->list[place];
        float dist2 = strip->norm[i] + strip->scores[place * GLC_STRIP_ROWS + i];
        if (dist2 <= beyond) {
            measured++;
            dist2 = glc_dist2(strip->x[i], filter->centers + (size_t)center * filter->d, filter->d);
            if (dist2 < least || (dist2 == least && center < winners->label[i])) {
                const float displaced = least;
                least = dist2;
                winners->label[i] = center;
                dist2 = displaced;
            }
        }
        second = dist2 < second ? dist2 : second;
    }
    winners->upper[i] = glc_upper_bound(least, slack);
    winners->lower[i] = glc_lower_bound(second, slack);
    return measured;
}

/* The plain kernel on all centers, for rows that the filter cannot tell apart. */
static void decide_by_rule(const glc_filter *filter, const glc_strip *strip, glc_winners *winners) {
    const size_t d = filter->d;
    const size_t count = strip->count;
    for (size_t i = 0; i < count; i++)
        memcpy(strip->copies + i * d, strip->x[i], d * sizeof(float));
    const glc_tile tile = {
        strip->copies,       count, d, d, filter->centers, filter->k, strip->scratch,
        GLC_METRIC_EUCLIDEAN};
    filter->kernels->distances(&tile, strip->scores, GLC_STRIP_ROWS);
    float least[GLC_STRIP_ROWS];
    float second[GLC_STRIP_ROWS];
    int32_t label[GLC_STRIP_ROWS] = {0};
    for (size_t i = 0; i < GLC_STRIP_ROWS; i++) least[i] = second[i] = INFINITY;
    for (size_t center = 0; center < filter->k; center++)
        for (size_t i = 0; i < GLC_STRIP_ROWS; i++) {
            const float dist2 = strip->scores[center * GLC_STRIP_ROWS + i];
            const float beaten = least[i] > dist2 ? least[i] : dist2;
            label[i] += ((int32_t)center - label[i]) & -(int32_t)(dist2 < least[i]);
            least[i] = dist2 < least[i] ? dist2 : least[i];
            second[i] = beaten < second[i] ? beaten : second[i];
        }
    for (size_t i = 0; i < count; i++) {
        winners->label[i] = label[i];
        winners->upper[i] = glc_upper_bound(least[i], glc_rounding_slack(d));
        winners->lower[i] = glc_lower_bound(second[i], glc_rounding_slack(d));
    }
}

/* Returns how many distances the rule had to measure. */
static size_t decide_by_scores(const glc_filter *filter, glc_strip *strip, glc_winners *winners) {
    filter->kernels->score(filter, strip);
    const size_t count = strip->count;
    const float slack = glc_rounding_slack(filter->d);
    const float spread = filter->spread;
    float center_norm[GLC_STRIP_ROWS];
    for (size_t i = 0; i < count; i++) {
        winners->label[i] = strip->list[strip->place[i]];
        center_norm[i] = filter->norms[winners->label[i]];
    }
    int close_calls = 0;
    for (size_t i = 0; i < count; i++) {
        const float norm = strip->norm[i];
        const float most =
            norm + strip->least[i] + spread * (norm + center_norm[i]) + 4 * UNDERFLOW_SLACK;
        winners->upper[i] = glc_upper_bound(most, slack);
        winners->lower[i] = glc_lower_bound(norm + strip->second[i], slack);
        close_calls += winners->lower[i] <= winners->upper[i];
    }
    size_t measured = 0;
    for (size_t i = 0; close_calls && i < count; i++)
        if (winners->lower[i] <= winners->upper[i]) measured += settle(filter, strip, i, winners);
    return measured;
}

/* No origin suits tight clouds that lie far apart. There the filter rests, and tries again now and
 * then. */
void glc_filter_decide(const glc_filter *filter, glc_strip *strip, glc_winners *winners) {
    const bool all_listed = strip->listed == filter->k;
    if (all_listed && strip->rest > 0) {
        strip->rest--;
        decide_by_rule(filter, strip, winners);
        return;
    }
    const size_t measured = decide_by_scores(filter, strip, winners);
    if (all_listed && measured > GLC_STRIP_ROWS * (filter->k + 2) / 8) strip->rest = REST_STRIPS;
}
