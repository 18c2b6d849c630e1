/* Seeding streamed rows: the head on the GPU, and the tail where it lies. A step measures a row
 * against a few candidates at most, which is no more work than packing it for the GPU, and the
 * processor's seeder passes over most rows without reading them. */
#include "library/engines/seeder.h"

#include "library/engines/blocks/blocks.h"

#include <string.h>

enum { SEGMENT_ROWS = GLC_MAX_SEGMENT_ROWS }; /* the tail's, which the head's divide */

typedef struct blocks_seeder {
    glc_seeder base;
    glc_points *tail_points;
    glc_seeder *head, *tail;
    size_t head_rows; /* whole segments */
} blocks_seeder;

static const glc_seeder_ops *const head_ops = &glc_compute_seeder_ops;
static const glc_seeder_ops *const tail_ops = &glc_cpu_seeder_ops;

static glc_status create(glc_points *points, glc_seeds *seeds, glc_seeder **out) {
    glc_blocks *blocks = (glc_blocks *)points;
    GLC_TRY(glc_seeder_alloc(points, seeds, sizeof(blocks_seeder), SEGMENT_ROWS, out));
    blocks_seeder *seeder = (blocks_seeder *)*out;
    seeder->head_rows = blocks->head_rows.n;
    GLC_TRY(glc_cpu_engine.upload(points->ctx, &blocks->tail_rows, &seeder->tail_points));
    GLC_TRY(tail_ops->create(seeder->tail_points, seeds, &seeder->tail));
    return blocks->head ? head_ops->create(blocks->head, seeds, &seeder->head) : GLC_OK;
}

static void destroy(glc_seeder *base) {
    blocks_seeder *seeder = (blocks_seeder *)base;
    if (seeder->head) head_ops->destroy(seeder->head);
    if (seeder->tail) tail_ops->destroy(seeder->tail);
    glc_cpu_engine.release(seeder->tail_points);
    glc_seeder_free(base);
}

static glc_status add(glc_seeder *base, const float *center, int candidate) {
    const blocks_seeder *seeder = (blocks_seeder *)base;
    glc_seeder *head = seeder->head;
    glc_seeder *tail = seeder->tail;
    GLC_TRY(tail_ops->add(tail, center, candidate));
    if (head) GLC_TRY(head_ops->add(head, center, candidate));
    base->farthest = (glc_farthest){seeder->head_rows + tail->farthest.row, tail->farthest.dist2};
    if (head && head->farthest.dist2 >= base->farthest.dist2) base->farthest = head->farthest;
    if (!base->potentials) return GLC_OK;
    const size_t head_segments = seeder->head_rows / SEGMENT_ROWS;
    memset(base->potentials, 0, head_segments * sizeof(glc_exact));
    memcpy(base->potentials + head_segments, tail->potentials, tail->segments * sizeof(glc_exact));
    for (size_t s = 0; head && s < head->segments; s++)
        glc_exact_add(&base->potentials[s * head->segment_rows / SEGMENT_ROWS],
                      &head->potentials[s]);
    return GLC_OK;
}

static glc_status find_gains(glc_seeder *base, const float *candidates, size_t count,
                             glc_exact *gains) {
    const blocks_seeder *seeder = (blocks_seeder *)base;
    GLC_TRY(tail_ops->gains(seeder->tail, candidates, count, gains));
    if (!seeder->head) return GLC_OK;
    glc_exact shares[GLC_MAX_CANDIDATES];
    GLC_TRY(head_ops->gains(seeder->head, candidates, count, shares));
    for (size_t c = 0; c < count; c++) glc_exact_add(&gains[c], &shares[c]);
    return GLC_OK;
}

static glc_status read_rows(glc_seeder *base, int32_t *nearest, float *dist2) {
    const blocks_seeder *seeder = (blocks_seeder *)base;
    if (seeder->head) GLC_TRY(head_ops->read(seeder->head, nearest, dist2));
    return tail_ops->read(seeder->tail, nearest + seeder->head_rows,
                          dist2 ? dist2 + seeder->head_rows : NULL);
}

static glc_status read_segment(glc_seeder *base, size_t segment, float *dist2) {
    const blocks_seeder *seeder = (blocks_seeder *)base;
    const size_t first = segment * SEGMENT_ROWS;
    if (first >= seeder->head_rows)
        return tail_ops->read_segment(seeder->tail, (first - seeder->head_rows) / SEGMENT_ROWS,
                                      dist2);
    const size_t step = seeder->head->segment_rows;
    for (size_t i = 0; i < SEGMENT_ROWS; i += step)
        GLC_TRY(head_ops->read_segment(seeder->head, (first + i) / step, dist2 + i));
    return GLC_OK;
}

const glc_seeder_ops glc_blocks_seeder_ops = {create,    destroy,      add, find_gains,
                                              read_rows, read_segment, NULL};
