/* The streams' keys on the GPU: a ring for each attribute, all in one buffer. Only new keys go up.
 */
#ifndef GLC_METHODS_JOIN_COMPUTE_RINGS_H
#define GLC_METHODS_JOIN_COMPUTE_RINGS_H

#include "library/gl/transfer.h"
#include "library/methods/join/joiner.h"

enum { GLC_JOIN_WORD = 32 }; /* tuples that the shaders test at once */

/* One stream's rings, attribute after attribute. */
typedef struct glc_join_ring {
    size_t start;    /* in keys */
    uint32_t slots;  /* of each attribute, in whole words */
    uint32_t origin; /* the slot of position 0 */
    uint32_t live;
} glc_join_ring;

typedef struct glc_join_rings {
    glc_buffer keys;
    glc_join_ring streams[GLC_MAX_JOIN_STREAMS];
} glc_join_rings;

/* `rings` starts zeroed, and grows with the streams up to their capacity. Destroy its buffer. */
glc_status glc_join_rings_load(glc_join_rings *rings, const glc_joiner *joiner,
                               const glc_join_keys *streams);

static inline size_t glc_join_attribute_start(const glc_join_ring *ring, uint32_t attribute) {
    return ring->start + (size_t)attribute * ring->slots;
}

#endif
