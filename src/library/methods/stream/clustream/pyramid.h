/* CluStream's pyramidal time frame (Aggarwal, Han, Wang and Yu 2003): snapshots of the
 * micro-clusters that thin out with age. Of the ticks that 2^i divides and 2^(i+1) does not, the
 * last eight are kept. So one lies within 1/8 of any age, and their number grows with the logarithm
 * of the time.
 *
 * The paper matches micro-clusters to a snapshot's by lists of ids, which grow without bound. Here
 * a snapshot has the same slots as the present, and undergoes the same merges and deletions. */
#ifndef GLC_METHODS_STREAM_PYRAMID_H
#define GLC_METHODS_STREAM_PYRAMID_H

#include "library/methods/stream/features.h"

enum { GLC_SNAPSHOTS_PER_ORDER = 8 };

typedef struct glc_snapshot {
    uint64_t tick;
    void *features;
} glc_snapshot;

/* All zero but the shape is empty. */
typedef struct glc_pyramid {
    size_t d, slots;
    size_t count;
    glc_snapshot snapshots[64 * GLC_SNAPSHOTS_PER_ORDER]; /* oldest first */
} glc_pyramid;

void glc_pyramid_free(glc_pyramid *pyramid);

/* Ticks count from 1, without gaps. */
glc_status glc_pyramid_record(glc_context *ctx, glc_pyramid *pyramid, uint64_t tick,
                              const void *features);

/* Empties a slot in every snapshot, after adding it to slot `heir` unless that is negative. */
void glc_pyramid_vacate(glc_pyramid *pyramid, size_t slot, int32_t heir);

/* The oldest snapshot from tick `earliest` to `latest`; failing that, the newest before them; or
 * NULL. */
const glc_snapshot *glc_pyramid_find(const glc_pyramid *pyramid, uint64_t earliest,
                                     uint64_t latest);

void glc_pyramid_put(glc_writer *writer, const glc_pyramid *pyramid);

/* `last_tick` is the latest that was recorded. */
glc_status glc_pyramid_get(glc_reader *reader, glc_pyramid *pyramid, uint64_t last_tick);

#endif
