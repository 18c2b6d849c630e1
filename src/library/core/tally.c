#include "library/core/tally.h"

#include "library/core/math/random.h"

#include <stdlib.h>

static size_t *find_slot(const glc_tally *tally, uint64_t key) {
    const size_t mask = tally->slot_count - 1;
    size_t slot = glc_mix(key) & mask;
    while (tally->slots[slot] && tally->entries[tally->slots[slot] - 1].key != key)
        slot = (slot + 1) & mask;
    return &tally->slots[slot];
}

static glc_status grow(glc_context *ctx, glc_tally *tally) {
    const size_t slot_count = glc_max(64, 2 * tally->slot_count);
    glc_tally_entry *entries = glc_realloc(ctx, tally->entries, slot_count / 2, sizeof *entries);
    if (!entries) return GLC_ERR_MEMORY;
    tally->entries = entries;
    size_t *slots = glc_alloc(ctx, slot_count, sizeof *slots);
    if (!slots) return GLC_ERR_MEMORY;
    free(tally->slots);
    tally->slots = slots;
    tally->slot_count = slot_count;
    for (size_t i = 0; i < tally->size; i++) *find_slot(tally, entries[i].key) = i + 1;
    return GLC_OK;
}

glc_status glc_tally_add(glc_context *ctx, glc_tally *tally, uint64_t key, uint64_t count,
                         size_t *index) {
    if (tally->size == tally->slot_count / 2) GLC_TRY(grow(ctx, tally));
    size_t *slot = find_slot(tally, key);
    if (!*slot) {
        tally->entries[tally->size++] = (glc_tally_entry){key, 0};
        *slot = tally->size;
    }
    *index = *slot - 1;
    tally->entries[*index].count += count;
    return GLC_OK;
}

void glc_tally_free(glc_tally *tally) {
    free(tally->entries);
    free(tally->slots);
}
