#include "library/data/rounding.h"

#include "library/core/group.h"
#include "library/core/math/bits.h"
#include "library/core/math/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SLOTS = 2 * GLC_MAX_CLUSTERS };

typedef struct column_watch {
    double previous; /* in the row before, unrounded */
    float previous_rounded;
    bool merged;  /* two rows in succession differed, and no longer do */
    double error; /* the most that rounding moved a value */
    size_t flushed;
} column_watch;

/* Rows that round alike have one hash, and differ in their residuals if they differed before. */
typedef struct seen_row {
    uint64_t hash; /* never 0 */
    float residual, noise;
} seen_row;

struct glc_rounding {
    glc_context *ctx;
    const glc_frame *frame;
    seen_row *seen; /* open-addressed; it stops growing when there are rows enough for any k */
    size_t seen_count;
    uint64_t merged_rows;
    column_watch columns[];
};

glc_status glc_rounding_create(glc_context *ctx, const glc_frame *frame, glc_rounding **out) {
    glc_rounding *rounding = *out =
        glc_alloc(ctx, 1, sizeof *rounding + frame->d * sizeof(column_watch));
    if (!rounding) return GLC_ERR_MEMORY;
    rounding->ctx = ctx;
    rounding->frame = frame;
    for (size_t j = 0; j < frame->d; j++) rounding->columns[j].previous_rounded = NAN;
    rounding->seen = glc_alloc(ctx, SLOTS, sizeof *rounding->seen);
    return rounding->seen ? GLC_OK : GLC_ERR_MEMORY;
}

void glc_rounding_destroy(glc_rounding *rounding) {
    if (rounding) free(rounding->seen);
    free(rounding);
}

static seen_row describe_row(const double *exact, const float *rounded, size_t d) {
    uint64_t hash = 0;
    double residual = 0;
    double size = 0;
    for (size_t j = 0; j < d; j++) {
        hash += glc_mix((uint64_t)j << 32 | glc_bits_of_float(rounded[j]));
        if (isnan(exact[j]) || exact[j] == 0) continue;
        /* Relative, so that every column counts, and weighted, so that none cancels another. */
        const double weight = 1 + (double)(glc_mix(j + 1) >> 11) * 0x1p-53;
        residual += weight * (exact[j] - rounded[j]) / exact[j];
        size += weight;
    }
    return (seen_row){hash | 1, (float)residual, (float)(0x1p-46 * size)};
}

static void remember(glc_rounding *rounding, seen_row row) {
    if (rounding->seen_count >= GLC_MAX_CLUSTERS) return;
    size_t slot = (row.hash >> 1) % SLOTS;
    while (rounding->seen[slot].hash && rounding->seen[slot].hash != row.hash)
        slot = (slot + 1) % SLOTS;
    if (rounding->seen[slot].hash) {
        rounding->merged_rows += fabsf(rounding->seen[slot].residual - row.residual) > row.noise;
    } else {
        rounding->seen[slot] = row;
        rounding->seen_count++;
    }
}

void glc_rounding_watch(glc_rounding *rounding, const double *exact, const float *rounded) {
    if (rounding->seen_count < GLC_MAX_CLUSTERS && !rounding->merged_rows)
        remember(rounding, describe_row(exact, rounded, rounding->frame->d));
    for (size_t j = 0; j < rounding->frame->d; j++) {
        column_watch *column = &rounding->columns[j];
        const double error = fabs(exact[j] - rounded[j]);
        /* A difference in a double's last bits is noise, as between 0.3 and 0.1 + 0.2. */
        const bool differs = fabs(exact[j] - column->previous) > 0x1p-50 * fabs(exact[j]);
        column->merged |= differs & (rounded[j] == column->previous_rounded);
        column->previous = exact[j];
        column->previous_rounded = rounded[j];
        column->error = error > column->error ? error : column->error;
        column->flushed += (size_t)((rounded[j] == 0) & (error > 0));
    }
}

static void join_columns(glc_rounding *rounding, const column_watch *others) {
    for (size_t j = 0; j < rounding->frame->d; j++) {
        column_watch *column = &rounding->columns[j];
        column->merged |= others[j].merged;
        column->error = fmax(column->error, others[j].error);
        column->flushed += others[j].flushed;
    }
}

void glc_rounding_join(glc_rounding *rounding, const glc_rounding *other) {
    join_columns(rounding, other->columns);
    rounding->merged_rows += other->merged_rows;
    for (size_t slot = 0; slot < SLOTS; slot++)
        if (other->seen[slot].hash) remember(rounding, other->seen[slot]);
}

glc_status glc_rounding_share(glc_rounding *rounding) {
    if (!glc_has_ranks(rounding->ctx)) return GLC_OK;
    const size_t d = rounding->frame->d;
    void *all = NULL;
    const glc_status status =
        glc_group_gather(rounding->ctx, rounding->columns, d * sizeof(column_watch), &all);
    for (size_t r = 0; r < glc_rank_count(rounding->ctx) && status == GLC_OK; r++)
        if (r != glc_rank(rounding->ctx)) join_columns(rounding, (const column_watch *)all + r * d);
    free(all);
    return status == GLC_OK ? glc_group_sum(rounding->ctx, &rounding->merged_rows, 1) : status;
}

glc_status glc_rounding_warn_of_flushing(const glc_rounding *rounding, const glc_rows *rows) {
    for (size_t j = 0; j < rows->d; j++) {
        const size_t flushed = rounding->columns[j].flushed;
        if (flushed == 0) continue;
        uint64_t surviving = 0;
        for (size_t i = 0; i < rows->n && surviving < flushed; i++) {
            glc_pace_rows(rows, 1);
            surviving += fabsf(glc_row(rows, i)[j]) > 0;
        }
        GLC_TRY(glc_group_sum(rounding->ctx, &surviving, 1));
        if (surviving >= flushed) continue;
        glc_log(rounding->ctx, GLC_LOG_WARNING,
                "%s: %zu values are below %.1e, too small for the unit %g, and count as zero; "
                "check for outliers, or %s",
                glc_frame_label(rounding->frame, j).text, flushed,
                0x1p-40 / rounding->frame->columns[j].inverse_unit,
                1 / rounding->frame->columns[j].inverse_unit,
                rounding->frame->scaled ? "set `unit`" : "use `scale` or `unit`");
        break;
    }
    return GLC_OK;
}

bool glc_rounding_warn_of_merging(const glc_rounding *rounding, double radius) {
    for (size_t j = 0; j < rounding->frame->d; j++) {
        const column_watch *watch = &rounding->columns[j];
        const glc_frame_column *column = &rounding->frame->columns[j];
        if (!watch->merged || watch->error * column->gain <= radius / 16) continue;
        glc_log(rounding->ctx, GLC_LOG_WARNING,
                "%s is blurred: with shift %.15g, rounding to float32 moves values by up to %.2g, "
                "which is not small beside the clusters; leave out far outliers, or set `shift` "
                "near the rows that matter",
                glc_frame_label(rounding->frame, j).text, column->shift,
                watch->error / column->inverse_unit);
        return true;
    }
    return false;
}

static double working_error(const glc_rounding *rounding, size_t column) {
    return rounding->columns[column].error * rounding->frame->columns[column].gain;
}

static size_t coarsest_column(const glc_rounding *rounding) {
    size_t coarsest = 0;
    for (size_t j = 1; j < rounding->frame->d; j++)
        if (working_error(rounding, j) > working_error(rounding, coarsest)) coarsest = j;
    return coarsest;
}

bool glc_rounding_has_rounded(const glc_rounding *rounding) {
    return working_error(rounding, coarsest_column(rounding)) > 0;
}

static glc_status refuse_column(const glc_rounding *rounding, size_t j, const char *what,
                                const char *remedy) {
    return glc_fail(rounding->ctx, GLC_ERR_DATA,
                    "%s: float32 moves its values by up to %.2g, too much to tell %s; %s, cluster "
                    "its far-apart ranges separately, or round it",
                    glc_frame_label(rounding->frame, j).text,
                    rounding->columns[j].error / rounding->frame->columns[j].inverse_unit, what,
                    remedy);
}

glc_status glc_rounding_refuse(const glc_rounding *rounding, const char *what, const char *remedy) {
    return refuse_column(rounding, coarsest_column(rounding), what, remedy);
}

glc_status glc_rounding_check_length(const glc_rounding *rounding, const char *name, double length,
                                     const char *remedy) {
    if (length > 0 ? working_error(rounding, coarsest_column(rounding)) <= length / 16
                   : !rounding->merged_rows)
        return GLC_OK;
    char what[64];
    (void)snprintf(what, sizeof what, "which rows are within the %s", name);
    return glc_rounding_refuse(rounding, what, remedy);
}

glc_status glc_rounding_check_distinct(const glc_rounding *rounding) {
    if (!rounding->merged_rows) return GLC_OK;
    return glc_rounding_refuse(rounding, "k distinct rows apart", "lower k");
}

/* The step between floats at a working coordinate, in a column that has lost something by it. */
static double lossy_step(const glc_rounding *rounding, size_t j, float working) {
    const column_watch *watch = &rounding->columns[j];
    const glc_frame_column *column = &rounding->frame->columns[j];
    if (!watch->merged && !rounding->merged_rows) return 0;
    const float framed = fabsf((float)(working / column->gain + column->origin));
    return fmin(nextafterf(framed, INFINITY) - framed, 8 * watch->error) * column->gain;
}

glc_status glc_rounding_check_centers(const glc_rounding *rounding, const float *centers,
                                      size_t k) {
    const size_t d = rounding->frame->d;
    bool merged = rounding->merged_rows;
    for (size_t j = 0; j < d; j++) merged = merged || rounding->columns[j].merged;
    if (!merged || glc_metric_moves_rows(rounding->frame->metric)) return GLC_OK;
    for (const float *a = centers; a < centers + k * d; a += d) {
        size_t coarsest = 0;
        double step = 0;
        for (size_t j = 0; j < d; j++) {
            if (lossy_step(rounding, j, a[j]) <= step) continue;
            step = lossy_step(rounding, j, a[j]);
            coarsest = j;
        }
        for (const float *b = centers; step > 0 && b < a; b += d) {
            size_t j = 0;
            while (j < d && fabsf(a[j] - b[j]) <= 2.5 * step) j++;
            if (j == d)
                return refuse_column(rounding, coarsest, "the clusters apart",
                                     "lower k, set its shift near the rows that matter");
        }
    }
    return GLC_OK;
}
