#include "library/methods/stream/clustream/pyramid.h"

#include <stdlib.h>
#include <string.h>

void glc_pyramid_free(glc_pyramid *pyramid) {
    for (size_t i = 0; i < pyramid->count; i++) free(pyramid->snapshots[i].features);
}

static bool has_expired(uint64_t tick, uint64_t now) {
    return (now - tick) >> glc_trailing_zeros(tick) >= (uint64_t)2 * GLC_SNAPSHOTS_PER_ORDER;
}

static glc_status add_snapshot(glc_context *ctx, glc_pyramid *pyramid, uint64_t tick) {
    void *features = glc_alloc(ctx, pyramid->slots, glc_feature_bytes(pyramid->d));
    if (!features) return GLC_ERR_MEMORY;
    pyramid->snapshots[pyramid->count++] = (glc_snapshot){tick, features};
    return GLC_OK;
}

glc_status glc_pyramid_record(glc_context *ctx, glc_pyramid *pyramid, uint64_t tick,
                              const void *features) {
    size_t kept = 0;
    for (size_t i = 0; i < pyramid->count; i++) {
        if (has_expired(pyramid->snapshots[i].tick, tick))
            free(pyramid->snapshots[i].features);
        else
            pyramid->snapshots[kept++] = pyramid->snapshots[i];
    }
    pyramid->count = kept;
    GLC_TRY(add_snapshot(ctx, pyramid, tick));
    memcpy(pyramid->snapshots[kept].features, features,
           pyramid->slots * glc_feature_bytes(pyramid->d));
    return GLC_OK;
}

void glc_pyramid_vacate(glc_pyramid *pyramid, size_t slot, int32_t heir) {
    const size_t d = pyramid->d;
    for (size_t i = 0; i < pyramid->count; i++) {
        void *features = pyramid->snapshots[i].features;
        glc_feature *vacated = glc_feature_at(features, d, slot);
        if (vacated->mass.rows == 0) continue;
        if (heir >= 0) glc_feature_add(glc_feature_at(features, d, (size_t)heir), vacated, d);
        memset(vacated, 0, glc_feature_bytes(d));
    }
}

const glc_snapshot *glc_pyramid_find(const glc_pyramid *pyramid, uint64_t earliest,
                                     uint64_t latest) {
    const glc_snapshot *found = NULL;
    for (size_t i = 0; i < pyramid->count && pyramid->snapshots[i].tick <= latest; i++) {
        found = &pyramid->snapshots[i];
        if (found->tick >= earliest) break;
    }
    return found;
}

void glc_pyramid_put(glc_writer *writer, const glc_pyramid *pyramid) {
    glc_put_u64(writer, pyramid->count);
    for (size_t i = 0; i < pyramid->count; i++) {
        glc_put_u64(writer, pyramid->snapshots[i].tick);
        for (size_t slot = 0; slot < pyramid->slots; slot++)
            glc_feature_put(writer,
                            glc_feature_at(pyramid->snapshots[i].features, pyramid->d, slot),
                            pyramid->d);
    }
}

glc_status glc_pyramid_get(glc_reader *reader, glc_pyramid *pyramid, uint64_t last_tick) {
    uint64_t previous = 0;
    for (uint64_t left = glc_get_u64(reader); left > 0; left--) {
        /* Distinct ticks that have not expired cannot overfill the array. */
        const uint64_t tick = glc_get_u64(reader);
        GLC_TRY(glc_reader_require(reader, tick > previous && tick <= last_tick &&
                                               !has_expired(tick, last_tick)));
        GLC_TRY(glc_reader_expect(reader, pyramid->slots, glc_feature_bytes(pyramid->d)));
        GLC_TRY(add_snapshot(reader->ctx, pyramid, tick));
        void *features = pyramid->snapshots[pyramid->count - 1].features;
        for (size_t slot = 0; slot < pyramid->slots; slot++)
            glc_feature_get(reader, glc_feature_at(features, pyramid->d, slot), pyramid->d);
        previous = tick;
    }
    return GLC_OK;
}
