#include "command/read/dictionary.h"

#include "command/read/array.h"
#include "library/core/fnv.h"

/* The slot that holds `key`, or the empty one where it belongs.  */
static uint32_t *slot_of(const dictionary *d, span key) {
    const uint64_t hash = glc_fnv(GLC_FNV_START, key.text, key.length);
    for (size_t i = (size_t)(hash ^ hash >> 32);; i++) {
        uint32_t *slot = &d->slots[i & (d->slot_count - 1)];
        if (*slot == 0 || span_equals(d->entries[*slot - 1].key, key)) return slot;
    }
}

static bool grow(dictionary *d, io_error *error) {
    const size_t count = d->slot_count ? 2 * d->slot_count : 64;
    uint32_t *slots = d->count < INT32_MAX / 2 ? calloc(count, sizeof *slots) : NULL;
    if (!slots) return io_fail_memory(error);
    free(d->slots);
    d->slots = slots;
    d->slot_count = count;
    for (size_t i = 0; i < d->count; i++) *slot_of(d, d->entries[i].key) = (uint32_t)i + 1;
    return true;
}

bool dictionary_add(dictionary *d, span key, span text, int32_t *id, io_error *error) {
    if (2 * d->count >= d->slot_count && !grow(d, error)) return false;
    uint32_t *slot = slot_of(d, key);
    if (*slot == 0) {
        if (!array_reserve(&d->entries, &d->capacity, d->count + 1, sizeof *d->entries, error))
            return false;
        char *copy = calloc(text.length + 1 + key.length, 1);
        if (!copy) return io_fail_memory(error);
        memcpy(copy, text.text, text.length);
        memcpy(copy + text.length + 1, key.text, key.length);
        d->entries[d->count++] = (dictionary_entry){copy, {copy + text.length + 1, key.length}};
        *slot = (uint32_t)d->count;
    }
    *id = (int32_t)*slot - 1;
    return true;
}

int32_t dictionary_find(const dictionary *d, span key) {
    return d->slots ? (int32_t)*slot_of(d, key) - 1 : -1;
}

void dictionary_free(dictionary *d) {
    for (size_t i = 0; i < d->count; i++) free(d->entries[i].text);
    free(d->entries);
    free(d->slots);
    *d = (dictionary){0};
}
