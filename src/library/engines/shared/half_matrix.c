/* The half matrix from distance sweeps. */
#include "library/engines/half_matrix.h"

#include "library/engines/shared/host.h"

#include <stdlib.h>
#include <string.h>

typedef struct lines {
    float *half;
    size_t first; /* of the sweep */
} lines;

static void store(void *user, const glc_block *block) {
    const lines *l = user;
    const size_t line = l->first + block->center;
    if (block->first >= line) return;
    memcpy(l->half + glc_half_line(line) + block->first, block->dist2,
           glc_min(block->count, line - block->first) * sizeof(float));
}

glc_status glc_host_half_matrix(glc_points *points, float *half) {
    enum { STEP = 12 }; /* whole patches for every kernel */
    const glc_rows *rows = points->rows;
    float *run = glc_alloc(points->ctx, STEP * rows->d, sizeof *run);
    if (!run) return GLC_ERR_MEMORY;
    glc_status status = GLC_OK;
    lines l = {.first = 1};
    for (l.half = half; l.first < rows->n && status == GLC_OK; l.first += STEP) {
        glc_sweep sweep = {run, glc_min(STEP, rows->n - l.first), store, .user = &l};
        for (size_t i = 0; i < sweep.k; i++) glc_copy_row(rows, l.first + i, run + i * rows->d);
        status = ((glc_host_points *)points)->distances(points, &sweep);
        if (status == GLC_OK)
            status = glc_report(points->ctx, "measuring pairs", l.first + sweep.k, rows->n);
    }
    free(run);
    return status;
}
