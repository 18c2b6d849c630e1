/* The 64-bit FNV-1a hash. Stored files and printed hashes depend on it. */
#ifndef GLC_CORE_FNV_H
#define GLC_CORE_FNV_H

#include <stddef.h>
#include <stdint.h>

#define GLC_FNV_START UINT64_C(0xCBF29CE484222325)

/* Adds `size` bytes to `hash`, which begins as GLC_FNV_START. */
static inline uint64_t glc_fnv(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001B3);
    return hash;
}

#endif
