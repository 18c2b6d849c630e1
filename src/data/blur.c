#include "data/blur.h"

#include "core/group.h"

#include <math.h>
#include <stdlib.h>

typedef struct column_watch {
    double previous; /* in the row before, unrounded */
    float previous_rounded;
    bool merged;  /* two rows in succession differed, and no longer do */
    double error; /* the most that rounding moved a value */
    size_t flushed;
} column_watch;

struct glc_blur {
    glc_context *ctx;
    const glc_frame *frame;
    column_watch columns[];
};

glc_status glc_blur_create(glc_context *ctx, const glc_frame *frame, glc_blur **out) {
    glc_blur *blur = *out = glc_alloc(ctx, 1, sizeof *blur + frame->d * sizeof(column_watch));
    if (!blur) return GLC_ERR_MEMORY;
    blur->ctx = ctx;
    blur->frame = frame;
    for (size_t j = 0; j < frame->d; j++) blur->columns[j].previous_rounded = NAN;
    return GLC_OK;
}

void glc_blur_destroy(glc_blur *blur) {
    free(blur);
}

void glc_blur_watch(glc_blur *blur, const double *exact, const float *rounded) {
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
    return status;
}

glc_status glc_blur_warn_of_flushing(const glc_blur *blur, const glc_rows *rows) {
    for (size_t j = 0; j < rows->d; j++) {
        const size_t flushed = blur->columns[j].flushed;
        if (flushed == 0) continue;
        uint64_t surviving = 0;
        for (size_t i = 0; i < rows->n && surviving < flushed; i++)
            surviving += fabsf(glc_row(rows, i)[j]) > 0;
        GLC_TRY(glc_group_sum(blur->ctx, &surviving, 1));
        if (surviving >= flushed) continue;
        glc_log(blur->ctx, GLC_LOG_WARNING,
                "%s: %zu values are below %.1e, too small for the unit %g, and count as zero; "
                "check for outliers, or %s",
                glc_frame_label(blur->frame, j).text, flushed,
                0x1p-40 / blur->frame->columns[j].inverse_unit,
                1 / blur->frame->columns[j].inverse_unit,
                blur->frame->scaled ? "set --unit" : "use --scale or --unit");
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
                "which is not small beside the clusters; leave out far outliers, or set --shift "
                "near the rows that matter",
                glc_frame_label(blur->frame, j).text, column->shift,
                watch->error / column->inverse_unit);
        return true;
    }
    return false;
}
