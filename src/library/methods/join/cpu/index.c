#include "library/methods/join/cpu/index.h"

#include <stdlib.h>
#include <string.h>

void glc_join_index_free(glc_join_index *index) {
    free(index->starts);
    *index = (glc_join_index){0};
}

static void spread_over_range(glc_join_index *index, const uint32_t *keys, glc_join_span span,
                              uint32_t bits) {
    uint32_t below_least = UINT32_MAX - 1; /* one less, so that no key wraps to the top */
    uint32_t greatest = 0;
    for (uint32_t p = span.begin; p < span.end; p++) {
        if (keys[p] - 1 < below_least) below_least = keys[p] - 1;
        if (keys[p] > greatest) greatest = keys[p];
    }
    index->least = below_least + 1;
    index->greatest = greatest;
    const uint32_t range = greatest > below_least ? greatest - below_least : 1;
    const uint32_t range_bits = (uint32_t)glc_log2_up(range);
    index->shift = range_bits > bits ? range_bits - bits : 0;
}

bool glc_join_index_build(glc_join_index *index, const uint32_t *keys, glc_join_span span,
                          bool ordered) {
    const size_t count = span.end - span.begin;
    const uint32_t bits = (uint32_t)glc_log2_up(count + 2);
    const size_t buckets = (size_t)1 << bits;
    if (index->capacity < 2 * buckets + 2) {
        glc_join_index_free(index);
        index->starts = calloc(2 * buckets + 2, sizeof *index->starts);
        if (!index->starts) return false;
        index->capacity = 2 * buckets + 2;
    }
    index->positions = index->starts + buckets + 2;
    index->ordered = ordered;
    index->shift = 32 - bits;
    if (ordered) spread_over_range(index, keys, span, bits);

    /* Counts go two places up. Dealing then moves each start down to where it belongs. */
    const glc_join_index built = *index;
    memset(built.starts, 0, (buckets + 2) * sizeof *built.starts);
    for (uint32_t p = span.begin; p < span.end; p++)
        if (keys[p] != GLC_JOIN_NO_KEY) built.starts[glc_join_bucket(&built, keys[p]) + 2]++;
    for (size_t b = 2; b < buckets + 2; b++) built.starts[b] += built.starts[b - 1];
    for (uint32_t p = span.begin; p < span.end; p++)
        if (keys[p] != GLC_JOIN_NO_KEY)
            built.positions[built.starts[glc_join_bucket(&built, keys[p]) + 1]++] = p;
    return true;
}
