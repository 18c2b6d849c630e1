#include "library/methods/join/compute/rings.h"

#include <stdlib.h>

static bool hold(const glc_join_rings *rings, const glc_joiner *joiner,
                 const glc_join_keys *streams) {
    for (uint32_t s = 0; s < joiner->stream_count; s++)
        if (joiner->capacity[s] && streams[s].count > rings->streams[s].slots) return false;
    return rings->keys.name != 0;
}

/* Powers of two, so that it happens seldom. The keys are lost. */
static glc_status grow(glc_join_rings *rings, const glc_joiner *joiner,
                       const glc_join_keys *streams) {
    glc_gl *gl = joiner->ctx->gl;
    size_t keys = 0;
    for (uint32_t s = 0; s < joiner->stream_count; s++) {
        glc_join_ring *ring = &rings->streams[s];
        const size_t needed = glc_max(glc_max(streams[s].count, ring->slots), 1);
        const size_t slots = glc_min((size_t)1 << glc_log2_up(needed), joiner->capacity[s]);
        ring->start = keys;
        ring->slots = (uint32_t)(glc_div_up(slots, GLC_JOIN_WORD) * GLC_JOIN_WORD);
        keys = glc_join_attribute_start(ring, joiner->attributes[s]);
    }
    const size_t bytes = glc_max(keys, GLC_JOIN_WORD) * sizeof(uint32_t);
    if (bytes > gl->limits.block_bytes)
        return glc_fail(gl->ctx, GLC_ERR_UNSUPPORTED,
                        "the windows' keys take %zu bytes, and this device's buffers hold %zu; use "
                        "shorter windows, fewer queries or `GLC_ENGINE_CPU`",
                        bytes, gl->limits.block_bytes);
    glc_buffer_destroy(gl, &rings->keys);
    return glc_buffer_create(gl, "rings of keys", bytes, &rings->keys);
}

/* Lists an attribute's keys from position `first` on: two pieces if they wrap. Returns the list's
 * end. */
static glc_piece *list_attribute(const glc_join_ring *ring, uint32_t attribute,
                                 const uint32_t *keys, size_t first, glc_piece *piece) {
    while (first < ring->live) {
        const size_t slot = (ring->origin + first) % ring->slots;
        const size_t count = glc_min(ring->live - first, ring->slots - slot);
        *piece++ = (glc_piece){keys + first, count * sizeof *keys,
                               (glc_join_attribute_start(ring, attribute) + slot) * sizeof *keys};
        first += count;
    }
    return piece;
}

glc_status glc_join_rings_load(glc_join_rings *rings, const glc_joiner *joiner,
                               const glc_join_keys *streams) {
    const bool kept = hold(rings, joiner, streams);
    if (!kept) GLC_TRY(grow(rings, joiner, streams));
    size_t attributes = 0;
    for (uint32_t s = 0; s < joiner->stream_count; s++) attributes += joiner->attributes[s];
    glc_piece *pieces = glc_alloc(joiner->ctx, 2 * attributes + 1, sizeof *pieces);
    if (!pieces) return GLC_ERR_MEMORY;
    glc_piece *end = pieces;
    for (uint32_t s = 0; s < joiner->stream_count; s++) {
        glc_join_ring *ring = &rings->streams[s];
        if (ring->slots == 0) continue;
        ring->origin = (uint32_t)(streams[s].origin % ring->slots);
        ring->live = streams[s].count;
        for (uint32_t attribute = 0; attribute < joiner->attributes[s]; attribute++)
            end = list_attribute(ring, attribute, streams[s].attributes[attribute],
                                 kept ? streams[s].fresh : 0, end);
    }
    const glc_status status =
        glc_upload_pieces(joiner->ctx->gl, pieces, (size_t)(end - pieces), &rings->keys);
    free(pieces);
    return status;
}
