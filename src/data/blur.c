/* Rows are judged in blocks. A block is blurred when rounding moved a value by more than 1/64 of
 * the block's widest column, or of the value's own column if the columns will be scaled. */
#include "data/blur.h"

#include <math.h>
#include <stdlib.h>

typedef struct column_watch {
    double low, high, error; /* in this block */
    size_t flushed;          /* in all rows */
} column_watch;

struct glc_blur {
    glc_context *ctx;
    const glc_frame *frame;
    size_t rows, block_start;
    bool warned;
    column_watch columns[];
};

static void start_block(glc_blur *blur) {
    blur->block_start = blur->rows;
    for (size_t j = 0; j < blur->frame->d; j++)
        blur->columns[j] = (column_watch){INFINITY, -INFINITY, 0, blur->columns[j].flushed};
}

glc_status glc_blur_create(glc_context *ctx, const glc_frame *frame, glc_blur **out) {
    glc_blur *blur = *out = glc_alloc(ctx, 1, sizeof *blur + frame->d * sizeof(column_watch));
    if (!blur) return GLC_ERR_MEMORY;
    blur->ctx = ctx;
    blur->frame = frame;
    start_block(blur);
    return GLC_OK;
}

void glc_blur_destroy(glc_blur *blur) {
    free(blur);
}

static void judge_block(glc_blur *blur) {
    const glc_frame *frame = blur->frame;
    double widest = 0;
    for (size_t j = 0; j < frame->d; j++)
        widest = fmax(widest, blur->columns[j].high - blur->columns[j].low);
    for (size_t j = 0; j < frame->d && !blur->warned; j++) {
        const column_watch *column = &blur->columns[j];
        const double width = frame->scaled ? column->high - column->low : widest;
        if (!(column->high > column->low) || column->error <= width / 64) continue;
        blur->warned = true;
        glc_log(
            blur->ctx, GLC_LOG_WARNING,
            "%s: rows %zu to %zu are blurred by rounding to float32, with shift %.15g and unit %g; "
            "set --shift and --unit to suit them",
            glc_frame_label(frame, j).text, blur->block_start + 1, blur->rows,
            frame->columns[j].shift, 1 / frame->columns[j].inverse_unit);
    }
}

void glc_blur_watch(glc_blur *blur, const double *exact, const float *rounded) {
    for (size_t j = 0; j < blur->frame->d; j++) {
        column_watch *column = &blur->columns[j];
        const double error = fabs(exact[j] - rounded[j]);
        column->low = exact[j] < column->low ? exact[j] : column->low;
        column->high = exact[j] > column->high ? exact[j] : column->high;
        column->error = error > column->error ? error : column->error;
        column->flushed += (size_t)((rounded[j] == 0) & (error > 0));
    }
    if (++blur->rows - blur->block_start < GLC_FRAME_ROWS) return;
    judge_block(blur);
    start_block(blur);
}

void glc_blur_finish(glc_blur *blur, const glc_rows *rows) {
    judge_block(blur);
    for (size_t j = 0; j < rows->d && !blur->warned; j++) {
        const size_t flushed = blur->columns[j].flushed;
        size_t surviving = 0;
        for (size_t i = 0; i < rows->n && surviving < flushed; i++)
            surviving += fabsf(glc_row(rows, i)[j]) > 0;
        if (surviving >= flushed) continue;
        blur->warned = true;
        glc_log(blur->ctx, GLC_LOG_WARNING,
                "%s: %zu values are below %.1e, too small beside the data's largest, and count as "
                "zero; "
                "check for outliers, or use --scale",
                glc_frame_label(blur->frame, j).text, flushed,
                0x1p-40 / blur->frame->columns[j].inverse_unit);
    }
}
