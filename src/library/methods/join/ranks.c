/* A radix sort on 64-bit summaries does nearly all the work. Values are compared only where their
 * summaries tie, as large integers and texts with one beginning do. */
#include "library/methods/join/ranks.h"

#include "library/core/fnv.h"
#include "library/core/math/bits.h"
#include <stdlib.h>

enum { SUMMARY_TEXT_BYTES = 6, DIGITS = 256 };

typedef struct glc_rank_entry {
    uint64_t summary;
    const glc_rank_item *item;
} entry;

void glc_ranker_free(glc_ranker *ranker) {
    free(ranker->items);
    free(ranker->entries);
    free(ranker->values);
    free(ranker->table);
    *ranker = (glc_ranker){0};
}

glc_status glc_ranker_reserve(glc_context *ctx, glc_ranker *ranker, size_t count) {
    if (ranker->capacity && count <= ranker->capacity) return GLC_OK;
    glc_ranker_free(ranker);
    const size_t capacity = count + count / 2 + 1;
    ranker->items = glc_alloc(ctx, capacity, sizeof *ranker->items);
    ranker->entries = glc_alloc(ctx, 2 * capacity, sizeof *ranker->entries);
    ranker->values = glc_alloc(ctx, capacity + 1, sizeof *ranker->values);
    ranker->table = glc_alloc(ctx, capacity + 1, sizeof *ranker->table);
    if (!ranker->items || !ranker->entries || !ranker->values || !ranker->table)
        return GLC_ERR_MEMORY;
    ranker->capacity = capacity;
    return GLC_OK;
}

/* Texts lie above infinity. They are known by their first bytes, or else by an FNV-1a hash. */
static uint64_t summarize_text(glc_join_value value, bool ordered) {
    const unsigned char *bytes = (const unsigned char *)value.text;
    uint64_t bits = 0;
    if (ordered) {
        for (size_t i = 0; i < SUMMARY_TEXT_BYTES; i++)
            bits = bits << 8 | (i < value.length ? bytes[i] : 0U);
    } else {
        bits = glc_fnv(GLC_FNV_START, bytes, value.length);
    }
    return bits | UINT64_MAX << 8 * SUMMARY_TEXT_BYTES;
}

static uint64_t summarize(glc_join_value value, bool ordered) {
    if (value.type == GLC_JOIN_TYPE_TEXT) return summarize_text(value, ordered);
    const double real = glc_value_real(value);
    const uint64_t bits = real != 0 ? glc_bits_of_double(real) : 0; /* -0 is 0 */
    return real < 0 ? ~bits : bits | UINT64_C(1) << 63;
}

/* Returns whichever of the two arrays holds the result. */
static entry *sort_summaries(entry *from, entry *to, size_t count) {
    uint64_t varying = 0;
    for (size_t i = 0; i < count; i++) varying |= from[i].summary ^ from[0].summary;
    for (unsigned shift = 0; shift < 64; shift += 8) {
        if ((varying >> shift) % DIGITS == 0) continue;
        uint32_t places[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++) places[(from[i].summary >> shift) % DIGITS + 1]++;
        for (size_t digit = 0; digit < DIGITS; digit++) places[digit + 1] += places[digit];
        for (size_t i = 0; i < count; i++)
            to[places[(from[i].summary >> shift) % DIGITS]++] = from[i];
        entry *const sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}

static int compare_values(const void *a, const void *b) {
    const glc_relation order =
        glc_value_order(((const entry *)a)->item->value, ((const entry *)b)->item->value);
    return (int)order - GLC_RELATION_EQUAL;
}

/* Numbers entries that share a summary. */
static uint32_t rank_ties(glc_ranker *ranker, entry *ties, size_t count, uint32_t next_key) {
    size_t alike = 1;
    while (alike < count && compare_values(ties, ties + alike) == 0) alike++;
    if (alike < count) qsort(ties, count, sizeof *ties, compare_values);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || (alike < count && compare_values(ties + i - 1, ties + i) != 0))
            ranker->values[next_key++] = ties[i].item->value;
        *ties[i].item->key = next_key - 1;
    }
    return next_key;
}

uint32_t glc_rank(glc_ranker *ranker, size_t count, bool ordered, uint32_t first_key) {
    for (size_t i = 0; i < count; i++)
        ranker->entries[i] = (entry){summarize(ranker->items[i].value, ordered), &ranker->items[i]};
    entry *sorted = sort_summaries(ranker->entries, ranker->entries + count, count);
    uint32_t next_key = first_key;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && sorted[end].summary == sorted[first].summary) end++;
        next_key = rank_ties(ranker, sorted + first, end - first, next_key);
    }
    return next_key;
}
