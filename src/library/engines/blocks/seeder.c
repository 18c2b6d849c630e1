/* Seeding streamed rows: the head on the GPU, and the tail where it lies. A step measures a row
 * against a few candidates at most, which is no more work than packing it for the GPU, and the
 * processor's seeder passes over most rows without reading them. */
#include "library/engines/seeder.h"
#include "library/core/store.h"
#include "library/engines/blocks/feed.h"

#include <stdlib.h>
#include <string.h>

enum { SEGMENT_ROWS = GLC_MAX_SEGMENT_ROWS }; /* the tail's, which the head's divide */

typedef struct blocks_seeder {
    glc_seeder base;
    glc_points *tail_points;
    glc_seeder *head, *tail;
    size_t head_segments; /* among the base's */
} blocks_seeder;

static glc_status create(glc_points *points, glc_seeder **out) {
    glc_blocks *blocks = (glc_blocks *)points;
    blocks_seeder *seeder = glc_alloc(points->ctx, 1, sizeof *seeder);
    if (!seeder) return GLC_ERR_MEMORY;
    *out = &seeder->base;
    const size_t segments = glc_div_up(points->rows->n, SEGMENT_ROWS);
    seeder->base = (glc_seeder){points, SEGMENT_ROWS, segments,
                                glc_store_alloc(points->ctx, segments, sizeof(glc_exact))};
    if (!seeder->base.potentials) return GLC_ERR_MEMORY;
    seeder->head_segments = blocks->head_rows.n / SEGMENT_ROWS;
    GLC_TRY(glc_cpu_engine.upload(points->ctx, &blocks->tail_rows, &seeder->tail_points));
    GLC_TRY(glc_cpu_engine.seeder->create(seeder->tail_points, &seeder->tail));
    return blocks->head ? glc_compute_seeder_ops.create(blocks->head, &seeder->head) : GLC_OK;
}

static void destroy(glc_seeder *base) {
    blocks_seeder *seeder = (blocks_seeder *)base;
    if (!seeder) return;
    glc_compute_seeder_ops.destroy(seeder->head);
    glc_cpu_engine.seeder->destroy(seeder->tail);
    glc_cpu_engine.release(seeder->tail_points);
    glc_store_free(base->potentials);
    free(seeder);
}

static glc_status take(glc_seeder *base, const float *center) {
    const blocks_seeder *seeder = (blocks_seeder *)base;
    GLC_TRY(glc_cpu_engine.seeder->take(seeder->tail, center));
    memcpy(base->potentials + seeder->head_segments, seeder->tail->potentials,
           seeder->tail->segments * sizeof(glc_exact));
    if (!seeder->head) return GLC_OK;
    GLC_TRY(glc_compute_seeder_ops.take(seeder->head, center));
    const size_t pieces = SEGMENT_ROWS / seeder->head->segment_rows;
    for (size_t s = 0; s < seeder->head_segments; s++) {
        base->potentials[s] = seeder->head->potentials[s * pieces];
        for (size_t p = 1; p < pieces; p++)
            glc_exact_add(&base->potentials[s], &seeder->head->potentials[s * pieces + p]);
    }
    return GLC_OK;
}

static glc_status find_gains(glc_seeder *base, const float *candidates, size_t count,
                             glc_exact *gains) {
    const blocks_seeder *seeder = (blocks_seeder *)base;
    GLC_TRY(glc_cpu_engine.seeder->gains(seeder->tail, candidates, count, gains));
    if (!seeder->head) return GLC_OK;
    glc_exact shares[GLC_MAX_CANDIDATES];
    GLC_TRY(glc_compute_seeder_ops.gains(seeder->head, candidates, count, shares));
    for (size_t c = 0; c < count; c++) glc_exact_add(&gains[c], &shares[c]);
    return GLC_OK;
}

static glc_status read_segment(glc_seeder *base, size_t segment, float *dist2) {
    const blocks_seeder *seeder = (blocks_seeder *)base;
    if (segment >= seeder->head_segments)
        return glc_cpu_engine.seeder->read_segment(seeder->tail, segment - seeder->head_segments,
                                                   dist2);
    const size_t pieces = SEGMENT_ROWS / seeder->head->segment_rows;
    for (size_t p = 0; p < pieces; p++)
        GLC_TRY(glc_compute_seeder_ops.read_segment(seeder->head, segment * pieces + p,
                                                    dist2 + p * seeder->head->segment_rows));
    return GLC_OK;
}

const glc_seeder_ops glc_blocks_seeder_ops = {
    .create = create,
    .destroy = destroy,
    .take = take,
    .gains = find_gains,
    .read_segment = read_segment,
};
