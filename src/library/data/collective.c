#include "library/data/collective.h"

#include "library/core/distance/sphere.h"
#include "library/core/group.h"
#include "library/core/store.h"
#include "library/data/matrix.h"
#include "library/engines/ranks/ranks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static glc_status check_depth(glc_context *ctx) {
    uint64_t ranks = glc_has_fixed_depth(ctx);
    GLC_TRY(glc_group_sum(ctx, &ranks, 1));
    if (ranks == 0 || ranks == glc_rank_count(ctx)) return GLC_OK;
    return glc_fail(ctx, GLC_ERR_ARGUMENT,
                    "under `GLC_PROFILE_2007` the engines give different labels; give "
                    "`GLC_ENGINE_RASTER` to all ranks or to none");
}

static glc_status check_options(const glc_data *data) {
    const glc_frame *frame = &data->frame;
    const uint64_t options[] = {frame->d,
                                data->scale,
                                data->missing,
                                frame->metric,
                                frame->shift_given,
                                frame->unit_given,
                                frame->categories != NULL};
    GLC_TRY(glc_group_check_same(data->ctx, options, sizeof options,
                                 "the columns, or the data's options,"));
    if (frame->categories)
        GLC_TRY(glc_group_check_same(data->ctx, frame->categories,
                                     frame->d * sizeof *frame->categories, "the categories"));
    double *given = glc_alloc(data->ctx, frame->d + 1, sizeof *given);
    if (!given) return GLC_ERR_MEMORY;
    for (size_t j = 0; j < frame->d; j++) given[j] = frame->columns[j].shift;
    given[frame->d] = frame->columns[0].inverse_unit;
    const glc_status status = glc_group_check_same(data->ctx, given, (frame->d + 1) * sizeof *given,
                                                   "the shifts and the unit");
    free(given);
    return status;
}

/* Ranks without rows go along with the others. */
static glc_status find_form(glc_context *ctx, const glc_matrix *x, const double *weights,
                            glc_type *type, bool *weighted) {
    const bool any = x->n > 0;
    uint64_t ranks[] = {any, any && x->type == GLC_FLOAT64, any && weights};
    GLC_TRY(glc_group_sum(ctx, ranks, GLC_COUNT(ranks)));
    *type = ranks[1] ? GLC_FLOAT64 : GLC_FLOAT32;
    *weighted = ranks[2] > 0;
    if ((!ranks[1] || ranks[1] == ranks[0]) && (!ranks[2] || ranks[2] == ranks[0])) return GLC_OK;
    return glc_fail(ctx, GLC_ERR_ARGUMENT,
                    "the ranks' rows differ in their type or in having weights");
}

/* A walk over the rows that the intake will keep. */
typedef struct walk {
    const glc_data *data;
    const glc_matrix *x;
    const double *weights;
    size_t next;
    double *row, weight;
} walk;

static bool step(walk *w) {
    const glc_frame *frame = &w->data->frame;
    while (w->next < w->x->n) {
        glc_matrix_read_row(w->x, w->next, w->row);
        w->weight = w->weights ? w->weights[w->next] : 0;
        w->next++;
        size_t missing = 0;
        for (size_t j = 0; j < frame->d; j++) missing += isnan(w->row[j]) != 0;
        if ((missing || isnan(w->weight)) && w->data->missing == GLC_MISSING_DROP) continue;
        if (missing == frame->d && glc_missing_fills(w->data->missing)) continue;
        if (!frame->only_normalizes || glc_has_direction(frame->metric, w->row, frame->d))
            return true;
    }
    return false;
}

/* All that the frame needs from a rank's share of the first rows. */
typedef struct digest {
    double heaviest;
    double first_weight; /* the first above zero, in the share or after it */
    double extremes[];   /* d least finite values, then d greatest; NaN if there is none */
} digest;

static void digest_rows(walk w, size_t share, digest *out) {
    const size_t d = w.x->d;
    for (size_t j = 0; j < 2 * d; j++) out->extremes[j] = NAN;
    for (size_t i = 0; (i < share || (w.weights && out->first_weight == 0)) && step(&w); i++) {
        const double weight = isfinite(w.weight) && w.weight > 0 ? w.weight : 0;
        if (out->first_weight == 0) out->first_weight = weight;
        if (i >= share) continue;
        out->heaviest = fmax(out->heaviest, weight);
        for (size_t j = 0; j < d; j++) {
            if (!isfinite(w.row[j])) continue;
            out->extremes[j] = fmin(out->extremes[j], w.row[j]);
            out->extremes[d + j] = fmax(out->extremes[d + j], w.row[j]);
        }
    }
}

/* The two rows of extremes stand for the sample, as they give the same frame. Spoils `joined`. */
static void choose_from_digests(glc_data *data, glc_type type, const char *all, size_t size,
                                digest *joined) {
    const size_t d = data->frame.d;
    memcpy(joined, all, size);
    for (size_t r = 1; r < glc_rank_count(data->ctx); r++) {
        const digest *other = (const void *)(all + r * size);
        joined->heaviest = fmax(joined->heaviest, other->heaviest);
        if (joined->first_weight == 0) joined->first_weight = other->first_weight;
        for (size_t j = 0; j < 2 * d; j++)
            joined->extremes[j] = (j < d ? fmin : fmax)(joined->extremes[j], other->extremes[j]);
    }
    for (size_t j = 0; type == GLC_FLOAT32 && j < 2 * d; j++) {
        const float value = (float)joined->extremes[j];
        memcpy((char *)joined->extremes + j * sizeof value, &value, sizeof value);
    }
    glc_frame_choose(data->ctx, &data->frame, &(glc_matrix){joined->extremes, 2, d, 0, type}, NULL);
    glc_frame_choose_weight_unit(&data->frame,
                                 joined->heaviest > 0 ? joined->heaviest : joined->first_weight);
    data->frame.settled = true;
}

static glc_status choose_frame(glc_data *data, walk start, glc_type type, digest *own,
                               size_t size) {
    size_t kept = 0;
    for (walk w = start; kept < GLC_FRAME_ROWS && step(&w);) kept++;
    glc_split sample;
    GLC_TRY(glc_split_find(data->ctx, kept, &sample));
    digest_rows(start, GLC_FRAME_ROWS - glc_min(sample.first, GLC_FRAME_ROWS), own);
    void *all = NULL;
    const glc_status status = glc_group_gather(data->ctx, own, size, &all);
    if (status == GLC_OK) choose_from_digests(data, type, all, size, own);
    free(all);
    return status;
}

glc_status glc_collective_begin(glc_data *data, const glc_matrix *x, const double *weights,
                                bool *weighted) {
    glc_type type = GLC_FLOAT32;
    GLC_TRY(check_options(data));
    GLC_TRY(check_depth(data->ctx));
    GLC_TRY(find_form(data->ctx, x, weights, &type, weighted));
    GLC_TRY(glc_split_find(data->ctx, x->n, &data->input));
    const size_t size = sizeof(digest) + 2 * x->d * sizeof(double);
    digest *own = glc_alloc(data->ctx, 1, size);
    const walk start = {data, x, weights, .row = glc_alloc(data->ctx, x->d, sizeof(double))};
    const glc_status status =
        own && start.row ? choose_frame(data, start, type, own, size) : GLC_ERR_MEMORY;
    free(start.row);
    free(own);
    return status;
}

glc_status glc_collective_count_rows(glc_data *data) {
    GLC_TRY(glc_split_find(data->ctx, data->rows.n, &data->kept));
    GLC_TRY(glc_split_find(data->ctx, data->rows.n + data->dropped_count, &data->input));
    data->all_zero_rows = data->zero_rows;
    return glc_group_sum(data->ctx, &data->all_zero_rows, 1);
}

static void widen(glc_range *range, glc_range other) {
    if (other.low < range->low) range->low = other.low;
    if (other.high > range->high) range->high = other.high;
}

glc_status glc_collective_ranges(glc_data *data) {
    const glc_range own[] = {data->rows.x_range, data->rows.weight_range};
    void *all = NULL;
    const glc_status status = glc_group_gather(data->ctx, own, sizeof own, &all);
    for (size_t r = 0; r < glc_rank_count(data->ctx) && status == GLC_OK; r++) {
        widen(&data->rows.x_range, ((const glc_range *)all)[2 * r]);
        widen(&data->rows.weight_range, ((const glc_range *)all)[2 * r + 1]);
    }
    free(all);
    return status;
}

glc_status glc_spool_append(glc_context *ctx, glc_spool *spool, const glc_matrix *rows,
                            const double *weights) {
    if (rows->n == 0) return GLC_OK;
    if (spool->n > 0 && (rows->type != spool->type || !weights != !spool->weights))
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "these rows differ from the first in their type or in having weights");
    spool->type = rows->type;
    const size_t size = glc_type_size(rows->type);
    const size_t needed = spool->n + rows->n;
    GLC_TRY(glc_store_reserve(ctx, &spool->values, needed * rows->d * size));
    if (weights) GLC_TRY(glc_store_reserve(ctx, &spool->weights, needed * sizeof *weights));
    for (size_t i = 0; i < rows->n; i++)
        memcpy((char *)spool->values + (spool->n + i) * rows->d * size,
               (const char *)rows->values + i * glc_matrix_stride(rows) * size, rows->d * size);
    if (weights) memcpy(spool->weights + spool->n, weights, rows->n * sizeof *weights);
    glc_store_pace(rows->n * rows->d * size);
    spool->n = needed;
    return GLC_OK;
}

void glc_spool_clear(glc_spool *spool) {
    glc_store_free(spool->values);
    glc_store_free(spool->weights);
    *spool = (glc_spool){0};
}
