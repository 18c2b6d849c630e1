#include "library/data/bulk.h"

#include "library/core/distance/rule.h"
#include "library/core/distance/sphere.h"
#include "library/data/matrix.h"
#include "library/os/os.h"

#include <stdlib.h>

typedef struct lane {
    double *row;
    glc_blur *blur;
} lane;

struct glc_bulk {
    const glc_frame *frame;
    unsigned threads;
    lane lanes[];
};

glc_status glc_bulk_create(glc_context *ctx, const glc_frame *frame, glc_bulk **out) {
    glc_bulk *bulk = *out = glc_alloc(ctx, 1, sizeof *bulk + ctx->threads * sizeof(lane));
    if (!bulk) return GLC_ERR_MEMORY;
    bulk->frame = frame;
    bulk->threads = ctx->threads;
    for (lane *l = bulk->lanes; l < bulk->lanes + bulk->threads; l++) {
        l->row = glc_alloc(ctx, frame->d + 16, sizeof *l->row); /* no cache line serves two lanes */
        if (!l->row) return GLC_ERR_MEMORY;
        GLC_TRY(glc_blur_create(ctx, frame, &l->blur));
    }
    return GLC_OK;
}

void glc_bulk_destroy(glc_bulk *bulk) {
    for (unsigned t = 0; bulk && t < bulk->threads; t++) {
        free(bulk->lanes[t].row);
        glc_blur_destroy(bulk->lanes[t].blur);
    }
    free(bulk);
}

/* False if a value is missing or out of range, or the row lacks a direction that it needs. */
static bool frame_row(const glc_frame *frame, const glc_matrix *rows, size_t i, double *row) {
    glc_matrix_read_row(rows, i, row);
    bool plain = true;
    for (size_t j = 0; j < frame->d; j++) {
        if (!frame->only_normalizes) row[j] = glc_frame_in(&frame->columns[j], row[j]);
        plain &= glc_frame_holds(row[j]);
    }
    return plain && (!frame->only_normalizes || glc_has_direction(frame->metric, row, frame->d));
}

void glc_store_framed_row(const glc_frame *frame, glc_blur *blur, const double *row,
                          float *stored) {
    if (frame->only_normalizes) {
        (void)glc_find_direction(frame->metric, row, frame->d, stored);
        return;
    }
    for (size_t j = 0; j < frame->d; j++) stored[j] = glc_flush((float)row[j]);
    glc_blur_watch(blur, row, stored);
}

bool glc_bulk_store(glc_bulk *bulk, const glc_matrix *rows, float *values) {
    bool plain = true;
#pragma omp parallel num_threads(bulk->threads)
    {
        const lane *l = &bulk->lanes[glc_thread_index()];
#pragma omp for schedule(static) reduction(&& : plain)
        for (size_t i = 0; i < rows->n; i++)
            plain = plain && frame_row(bulk->frame, rows, i, l->row);
#pragma omp for schedule(static) nowait
        for (size_t i = 0; i < (plain ? rows->n : 0); i++) {
            (void)frame_row(bulk->frame, rows, i, l->row);
            glc_store_framed_row(bulk->frame, l->blur, l->row, values + i * rows->d);
        }
    }
    return plain;
}

void glc_bulk_report(const glc_bulk *bulk, glc_blur *blur) {
    for (unsigned t = 0; t < bulk->threads; t++) glc_blur_join(blur, bulk->lanes[t].blur);
}
