#include "library/data/blur.h"

#include "library/core/group.h"
#include "library/core/math/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

struct glc_blur {
    glc_context *ctx;
    const glc_frame *frame;
    seen_row *seen; /* open-addressed; it stops growing when there are rows enough for any k */
    size_t seen_count;
    uint64_t merged_rows;
    column_watch columns[];
};

glc_status glc_blur_create(glc_context *ctx, const glc_frame *frame, glc_blur **out) {
    glc_blur *blur = *out = glc_alloc(ctx, 1, sizeof *blur + frame->d * sizeof(column_watch));
    if (!blur) return GLC_ERR_MEMORY;
    blur->ctx = ctx;
    blur->frame = frame;
    for (size_t j = 0; j < frame->d; j++) blur->columns[j].previous_rounded = NAN;
    blur->seen = glc_alloc(ctx, SLOTS, sizeof *blur->seen);
    return blur->seen ? GLC_OK : GLC_ERR_MEMORY;
}

void glc_blur_destroy(glc_blur *blur) {
    if (blur) free(blur->seen);
    free(blur);
}

static seen_row describe_row(const double *exact, const float *rounded, size_t d) {
    uint64_t hash = 0;
    double residual = 0;
    double size = 0;
    for (size_t j = 0; j < d; j++) {
        uint32_t bits = 0;
        memcpy(&bits, &rounded[j], sizeof bits);
        hash += glc_mix((uint64_t)j << 32 | bits);
        if (isnan(exact[j]) || exact[j] == 0) continue;
        /* Relative, so that every column counts, and weighted, so that none cancels another. */
        const double weight = 1 + (double)(glc_mix(j + 1) >> 11) * 0x1p-53;
        residual += weight * (exact[j] - rounded[j]) / exact[j];
        size += weight;
    }
    return (seen_row){hash | 1, (float)residual, (float)(0x1p-46 * size)};
}

static void remember(glc_blur *blur, seen_row row) {
    if (blur->seen_count >= GLC_MAX_CLUSTERS) return;
    size_t slot = (row.hash >> 1) % SLOTS;
    while (blur->seen[slot].hash && blur->seen[slot].hash != row.hash) slot = (slot + 1) % SLOTS;
    if (blur->seen[slot].hash) {
        blur->merged_rows += fabsf(blur->seen[slot].residual - row.residual) > row.noise;
    } else {
        blur->seen[slot] = row;
        blur->seen_count++;
    }
}

void glc_blur_watch(glc_blur *blur, const double *exact, const float *rounded) {
    if (blur->seen_count < GLC_MAX_CLUSTERS && !blur->merged_rows)
        remember(blur, describe_row(exact, rounded, blur->frame->d));
    for (size_t j = 0; j < blur->frame->d; j++) {
        column_watch *column = &blur->columns[j];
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

static void join_columns(glc_blur *blur, const column_watch *others) {
    for (size_t j = 0; j < blur->frame->d; j++) {
        column_watch *column = &blur->columns[j];
        column->merged |= others[j].merged;
        column->error = fmax(column->error, others[j].error);
        column->flushed += others[j].flushed;
    }
}

void glc_blur_join(glc_blur *blur, const glc_blur *other) {
    join_columns(blur, other->columns);
    blur->merged_rows += other->merged_rows;
    for (size_t slot = 0; slot < SLOTS; slot++)
        if (other->seen[slot].hash) remember(blur, other->seen[slot]);
}

glc_status glc_blur_share(glc_blur *blur) {
    if (!glc_has_ranks(blur->ctx)) return GLC_OK;
    const size_t d = blur->frame->d;
    void *all = NULL;
    const glc_status status =
        glc_group_gather(blur->ctx, blur->columns, d * sizeof(column_watch), &all);
    for (size_t r = 0; r < glc_rank_count(blur->ctx) && status == GLC_OK; r++)
        if (r != glc_rank(blur->ctx)) join_columns(blur, (const column_watch *)all + r * d);
    free(all);
    return status == GLC_OK ? glc_group_sum(blur->ctx, &blur->merged_rows, 1) : status;
}

glc_status glc_blur_warn_of_flushing(const glc_blur *blur, const glc_rows *rows) {
    for (size_t j = 0; j < rows->d; j++) {
        const size_t flushed = blur->columns[j].flushed;
        if (flushed == 0) continue;
        uint64_t surviving = 0;
        for (size_t i = 0; i < rows->n && surviving < flushed; i++) {
            glc_pace_rows(rows, 1);
            surviving += fabsf(glc_row(rows, i)[j]) > 0;
        }
        GLC_TRY(glc_group_sum(blur->ctx, &surviving, 1));
        if (surviving >= flushed) continue;
        glc_log(blur->ctx, GLC_LOG_WARNING,
                "%s: %zu values are below %.1e, too small for the unit %g, and count as zero; "
                "check for outliers, or %s",
                glc_frame_label(blur->frame, j).text, flushed,
                0x1p-40 / blur->frame->columns[j].inverse_unit,
                1 / blur->frame->columns[j].inverse_unit,
                blur->frame->scaled ? "set `unit`" : "use `scale` or `unit`");
        break;
    }
    return GLC_OK;
}

bool glc_blur_warn_of_merging(const glc_blur *blur, double radius) {
    for (size_t j = 0; j < blur->frame->d; j++) {
        const column_watch *watch = &blur->columns[j];
        const glc_frame_column *column = &blur->frame->columns[j];
        if (!watch->merged || watch->error * column->gain <= radius / 16) continue;
        glc_log(blur->ctx, GLC_LOG_WARNING,
                "%s is blurred: with shift %.15g, rounding to float32 moves values by up to %.2g, "
                "which is not small beside the clusters; leave out far outliers, or set `shift` "
                "near the rows that matter",
                glc_frame_label(blur->frame, j).text, column->shift,
                watch->error / column->inverse_unit);
        return true;
    }
    return false;
}

static double working_error(const glc_blur *blur, size_t column) {
    return blur->columns[column].error * blur->frame->columns[column].gain;
}

static size_t coarsest_column(const glc_blur *blur) {
    size_t coarsest = 0;
    for (size_t j = 1; j < blur->frame->d; j++)
        if (working_error(blur, j) > working_error(blur, coarsest)) coarsest = j;
    return coarsest;
}

bool glc_blur_has_rounded(const glc_blur *blur) {
    return working_error(blur, coarsest_column(blur)) > 0;
}

static glc_status refuse_column(const glc_blur *blur, size_t j, const char *what,
                                const char *remedy) {
    return glc_fail(blur->ctx, GLC_ERR_DATA,
                    "%s: float32 moves its values by up to %.2g, too much to tell %s; %s, cluster "
                    "its far-apart ranges separately, or round it",
                    glc_frame_label(blur->frame, j).text,
                    blur->columns[j].error / blur->frame->columns[j].inverse_unit, what, remedy);
}

glc_status glc_blur_refuse(const glc_blur *blur, const char *what, const char *remedy) {
    return refuse_column(blur, coarsest_column(blur), what, remedy);
}

glc_status glc_blur_check_length(const glc_blur *blur, const char *name, double length,
                                 const char *remedy) {
    if (length > 0 ? working_error(blur, coarsest_column(blur)) <= length / 16 : !blur->merged_rows)
        return GLC_OK;
    char what[64];
    (void)snprintf(what, sizeof what, "which rows are within the %s", name);
    return glc_blur_refuse(blur, what, remedy);
}

glc_status glc_blur_check_distinct(const glc_blur *blur) {
    if (!blur->merged_rows) return GLC_OK;
    return glc_blur_refuse(blur, "k distinct rows apart", "lower k");
}

/* The step between floats at a working coordinate, in a column that has lost something by it. */
static double lossy_step(const glc_blur *blur, size_t j, float working) {
    const column_watch *watch = &blur->columns[j];
    const glc_frame_column *column = &blur->frame->columns[j];
    if (!watch->merged && !blur->merged_rows) return 0;
    const float framed = fabsf((float)(working / column->gain + column->origin));
    return fmin(nextafterf(framed, INFINITY) - framed, 8 * watch->error) * column->gain;
}

glc_status glc_blur_check_centers(const glc_blur *blur, const float *centers, size_t k) {
    const size_t d = blur->frame->d;
    if (glc_metric_moves_rows(blur->frame->metric)) return GLC_OK;
    for (const float *a = centers; a < centers + k * d; a += d) {
        size_t coarsest = 0;
        double step = 0;
        for (size_t j = 0; j < d; j++) {
            if (lossy_step(blur, j, a[j]) <= step) continue;
            step = lossy_step(blur, j, a[j]);
            coarsest = j;
        }
        for (const float *b = centers; step > 0 && b < a; b += d) {
            size_t j = 0;
            while (j < d && fabsf(a[j] - b[j]) <= 2.5 * step) j++;
            if (j == d)
                return refuse_column(blur, coarsest, "the clusters apart",
                                     "lower k, set its shift near the rows that matter");
        }
    }
    return GLC_OK;
}
