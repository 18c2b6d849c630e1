#include "command/profile/mix.h"

#include "command/profile/wording.h"

enum { MOST_DISTINCT = 1024 };
enum { NO_VALUE, TOO_MANY, FIRST_VALUE };

typedef struct mix_count {
    uint64_t rows;
    double weight;
} mix_count;

static mix_count *counts_of(const mix_tally *t, size_t entry) {
    return t->counts + entry * (t->groups + 1);
}

static uint64_t rows_of(const mix_tally *t, size_t entry) {
    return counts_of(t, entry)[t->groups].rows;
}

/* Makes room for the entries up to `end`, and clears those from `first`. */
static bool extend(mix_tally *t, size_t first, size_t end, io_error *error) {
    const size_t size = (t->groups + 1) * sizeof *t->counts;
    if (end > t->capacity) {
        mix_count *grown = realloc(t->counts, 2 * end * size);
        if (!grown) return io_fail(error, "out of memory");
        t->counts = grown;
        t->capacity = 2 * end;
    }
    memset(counts_of(t, first), 0, (end - first) * size);
    return true;
}

bool mix_tally_add(mix_tally *t, span value, int group, double weight, io_error *error) {
    if (!t->counts && !extend(t, 0, FIRST_VALUE, error)) return false;
    size_t entry = NO_VALUE;
    if (value.length > 0) {
        int32_t id = dictionary_find(&t->values, value);
        const size_t end = FIRST_VALUE + t->values.count;
        if (id < 0 && t->values.count < MOST_DISTINCT &&
            !(extend(t, end, end + 1, error) &&
              dictionary_add(&t->values, value, value, &id, error)))
            return false;
        entry = id < 0 ? TOO_MANY : FIRST_VALUE + (size_t)id;
    }
    mix_count *counts = counts_of(t, entry);
    counts[t->groups].rows++;
    counts[t->groups].weight += weight;
    if (group >= 0) {
        counts[group].rows++;
        counts[group].weight += weight;
    }
    return true;
}

/* Writes the entries of the commonest values, the earliest on ties, and returns how many. */
static size_t find_commonest(const mix_tally *t, size_t entries[static MIX_VALUES]) {
    const size_t most = MIX_VALUES;
    size_t count = 0;
    for (size_t entry = FIRST_VALUE; entry < FIRST_VALUE + t->values.count; entry++) {
        size_t at = count < most ? count++ : most;
        for (; at > 0 && rows_of(t, entries[at - 1]) < rows_of(t, entry); at--)
            if (at < most) entries[at] = entries[at - 1];
        if (at < most) entries[at] = entry;
    }
    return count;
}

bool mix_tally_is_mix(const mix_tally *t) {
    if (t->values.count == 0 || (t->values.count == 1 && rows_of(t, NO_VALUE) == 0)) return false;
    uint64_t all = 0;
    for (size_t entry = TOO_MANY; entry < FIRST_VALUE + t->values.count; entry++)
        all += rows_of(t, entry);
    size_t entries[MIX_VALUES] = {0};
    uint64_t common = 0;
    for (size_t i = find_commonest(t, entries); i-- > 0;) common += rows_of(t, entries[i]);
    return 4 * t->values.count <= 3 * all && 2 * common > all;
}

static void add_entry(mix *m, const mix_tally *t, size_t entry, size_t slot) {
    for (size_t g = 0; g <= t->groups; g++) {
        m->rows[g][slot] += counts_of(t, entry)[g].rows;
        m->shares[g][slot] += counts_of(t, entry)[g].weight;
    }
}

bool mix_tally_finish(const mix_tally *t, const char *name, mix *out, io_error *error) {
    *out = (mix){.name = excerpt_copy(span_of(name)),
                 .rows = calloc(t->groups + 1, sizeof *out->rows),
                 .shares = calloc(t->groups + 1, sizeof *out->shares)};
    if (!out->name || !out->rows || !out->shares) return io_fail(error, "out of memory");
    if (!t->counts) return true;
    size_t entries[MIX_VALUES] = {0};
    out->value_count = find_commonest(t, entries);
    for (size_t i = 0; i < out->value_count; i++) {
        out->values[i] = excerpt_copy(t->values.entries[entries[i] - FIRST_VALUE].key);
        if (!out->values[i]) return io_fail(error, "out of memory");
    }
    add_entry(out, t, NO_VALUE, MIX_MISSING);
    for (size_t entry = TOO_MANY; entry < FIRST_VALUE + t->values.count; entry++) {
        size_t slot = 0;
        while (slot < out->value_count && entries[slot] != entry) slot++;
        add_entry(out, t, entry, slot < out->value_count ? slot : MIX_OTHER);
    }
    for (size_t g = 0; g <= t->groups; g++) {
        double weight = 0;
        for (size_t slot = 0; slot < MIX_SLOTS; slot++) weight += out->shares[g][slot];
        for (size_t slot = 0; weight > 0 && slot < MIX_SLOTS; slot++)
            out->shares[g][slot] /= weight;
    }
    out->has_other = out->rows[t->groups][MIX_OTHER] > 0;
    out->has_missing = out->rows[t->groups][MIX_MISSING] > 0;
    return true;
}

void mix_tally_free(mix_tally *t) {
    dictionary_free(&t->values);
    free(t->counts);
    *t = (mix_tally){0};
}

void mix_free(mix *m) {
    free(m->name);
    for (size_t i = 0; i < m->value_count; i++) free(m->values[i]);
    free(m->rows);
    free(m->shares);
    *m = (mix){0};
}
