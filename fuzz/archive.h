/* What the fuzzers of stored files share. */
#ifndef GLC_FUZZ_ARCHIVE_H
#define GLC_FUZZ_ARCHIVE_H

#include "check.h"
#include "library/core/archive.h"
#include "library/core/fnv.h"

enum { CHECKSUM_BYTES = 8 };

static inline glc_context *context(void) {
    static glc_context *ctx;
    if (ctx) return ctx;
    glc_context_options options;
    glc_context_options_init(&options, sizeof options);
    options.engine = GLC_ENGINE_CPU;
    options.threads = 1;
    CHECK(glc_context_create(&options, &ctx) == GLC_OK);
    return ctx;
}

/* A copy with its checksum behind it, for free(). */
static inline uint8_t *sealed(const uint8_t *data, size_t size) {
    const uint64_t checksum = glc_fnv(GLC_FNV_START, data, size);
    uint8_t *bytes = malloc(size + CHECKSUM_BYTES);
    CHECK(bytes);
    memcpy(bytes, data, size);
    for (size_t i = 0; i < CHECKSUM_BYTES; i++) bytes[size + i] = (uint8_t)(checksum >> 8 * i);
    return bytes;
}

#endif
