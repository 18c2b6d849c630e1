#include "command/text/vocabulary.h"

#include "command/read/message.h"

#include <math.h>
#include <stdlib.h>

const char *const weighting_names[WEIGHTING_COUNT] = {"tfidf", "sublinear", "tf-icf"};

static double rarity(const vocabulary_rules *rules, const term *t, size_t documents) {
    const double n = (double)documents;
    const double df = (double)t->documents;
    if (rules->weighting == WEIGHTING_TFIDF) return log(n / df);
    if (rules->weighting == WEIGHTING_SUBLINEAR) return 1 + log((n + 1) / (df + 1));
    return log((double)(rules->reference->documents + 1) /
               (double)(reference_frequency(rules->reference, t->stem) + 1));
}

double vocabulary_weight(const vocabulary *v, uint32_t index, uint32_t count, uint32_t most) {
    const double tf = count;
    if (v->weighting == WEIGHTING_TFIDF) return tf / most * v->rarities[index];
    return (v->weighting == WEIGHTING_SUBLINEAR ? 1 + log(tf) : log(1 + tf)) * v->rarities[index];
}

static int by_stem(const void *a, const void *b) {
    return strcmp(((const term *)a)->stem, ((const term *)b)->stem);
}

static int commonest_first(const void *a, const void *b) {
    const size_t x = ((const term *)a)->documents;
    const size_t y = ((const term *)b)->documents;
    return x == y ? by_stem(a, b) : (x < y) - (x > y);
}

static size_t select_terms(const bags *b, const vocabulary_rules *rules, size_t documents,
                           term *kept) {
    size_t count = 0;
    for (const term *t = b->terms; t < b->terms + b->stems.count; t++)
        if (t->documents >= rules->min_df && t->documents <= rules->max_df &&
            rarity(rules, t, documents) > 0)
            kept[count++] = *t;
    if (count > rules->max_terms) {
        qsort(kept, count, sizeof *kept, commonest_first);
        count = rules->max_terms;
    }
    qsort(kept, count, sizeof *kept, by_stem);
    return count;
}

bool vocabulary_choose(vocabulary *v, const bags *b, const vocabulary_rules *rules,
                       io_error *error) {
    term *kept = malloc((b->stems.count + 1) * sizeof *kept);
    if (!kept) return io_fail_memory(error);
    const size_t documents = bags_filled(b);
    const size_t count = select_terms(b, rules, documents, kept);
    *v = (vocabulary){.weighting = rules->weighting,
                      .count = count,
                      .stems = (const char **)calloc(count + 1, sizeof *v->stems),
                      .words = (const char **)calloc(count + 1, sizeof *v->words),
                      .rarities = calloc(count + 1, sizeof *v->rarities)};
    const bool has_room = v->stems && v->words && v->rarities;
    for (size_t j = 0; has_room && j < count; j++) {
        v->stems[j] = kept[j].stem;
        v->words[j] = kept[j].word;
        v->rarities[j] = rarity(rules, &kept[j], documents);
    }
    free(kept);
    return has_room || io_fail_memory(error);
}

static int compare_stems(const void *stem, const void *known) {
    return strcmp(stem, *(const char *const *)known);
}

int32_t vocabulary_find(const vocabulary *v, const char *stem) {
    const char *const *found = (const char *const *)bsearch(stem, (const void *)v->stems, v->count,
                                                            sizeof *v->stems, compare_stems);
    return found ? (int32_t)(found - v->stems) : -1;
}

void vocabulary_free(vocabulary *v) {
    free((void *)v->stems);
    free((void *)v->words);
    free(v->rarities);
    *v = (vocabulary){0};
}
