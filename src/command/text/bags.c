/* Folding and stemming cost far more than a look-up, and few spellings make up most of a text. So
 * each thread remembers the term of every spelling it has met, and the threads share only the
 * numbering of the stems. */
#include "command/text/bags.h"

#include "command/read/array.h"
#include "library/os/threads.h"

#include <libstemmer.h>

enum { STOP_WORD = -1, CACHE_LINE = 64, REMEMBERED_WORDS = 1 << 17 };

typedef struct spelling {
    int32_t term; /* or STOP_WORD */
    uint64_t uses;
} spelling;

/* One thread's. */
typedef struct counter {
    struct sb_stemmer *stemmer;
    dictionary words;
    spelling *spellings; /* one for each word */
    size_t spelling_capacity;
    uint32_t *places; /* for each term, 1 + its place in `found`; 0 while it is not there */
    size_t place_capacity;
    term_count *found; /* in the document at hand */
    size_t found_count, found_capacity;
    io_error error;
    bool failed;
    char apart[CACHE_LINE]; /* from the next thread's */
} counter;

static bool create_counters(bags *b, io_error *error) {
    b->counters = calloc(glc_max_threads(b->threads), sizeof *b->counters);
    if (!b->counters) return io_fail_memory(error);
    b->counter_count = glc_max_threads(b->threads);
    for (unsigned t = 0; b->language->stems && t < b->counter_count; t++) {
        b->counters[t].stemmer = sb_stemmer_new(b->language->name, NULL);
        if (!b->counters[t].stemmer) return io_fail_memory(error);
    }
    return true;
}

static bool find_term(bags *b, counter *c, span folded, int32_t *id) {
    *id = STOP_WORD;
    if (folded.length == 0 || dictionary_find(&b->language->stop_words, folded) >= 0) return true;
    span stem = folded;
    if (c->stemmer) {
        const sb_symbol *cut =
            sb_stemmer_stem(c->stemmer, (const sb_symbol *)folded.text, (int)folded.length);
        if (!cut) return io_fail_memory(&c->error);
        if (*cut) stem = span_of((const char *)cut);
    }
    glc_parallel_lock();
    const bool added = dictionary_add(&b->stems, stem, stem, id, &c->error);
    glc_parallel_unlock();
    return added;
}

static bool learn_spelling(bags *b, counter *c, span word, int32_t *id) {
    char *folded = language_fold(b->language, word);
    int32_t term_id = STOP_WORD;
    const bool found =
        folded ? find_term(b, c, span_of(folded), &term_id) : io_fail_memory(&c->error);
    free(folded);
    const size_t places = c->place_capacity;
    if (!found || !dictionary_add(&c->words, word, word, id, &c->error) ||
        !array_reserve(&c->spellings, &c->spelling_capacity, c->words.count, sizeof *c->spellings,
                       &c->error) ||
        !array_reserve(&c->found, &c->found_capacity, c->words.count, sizeof *c->found,
                       &c->error) ||
        !array_reserve(&c->places, &c->place_capacity, (size_t)term_id + 2, sizeof *c->places,
                       &c->error))
        return false;
    memset(c->places + places, 0, (c->place_capacity - places) * sizeof *c->places);
    c->spellings[*id] = (spelling){term_id, 0};
    return true;
}

static bool fill_bag(bags *b, counter *c, span text, bag *out) {
    c->found_count = 0;
    word_walk walk = {.rest = text, .rules = b->language->rules};
    for (span word; words_next(&walk, &word);) {
        int32_t id = dictionary_find(&c->words, word);
        if (id < 0 && !learn_spelling(b, c, word, &id)) return false;
        spelling *s = &c->spellings[id];
        if (s->term == STOP_WORD) continue;
        s->uses++;
        if (c->places[s->term] == 0) {
            c->found[c->found_count++] = (term_count){(uint32_t)s->term, 0};
            c->places[s->term] = (uint32_t)c->found_count;
        }
        c->found[c->places[s->term] - 1].count++;
    }
    if (c->found_count == 0) return true;
    for (size_t i = 0; i < c->found_count; i++) c->places[c->found[i].term] = 0;
    out->terms = malloc(c->found_count * sizeof *out->terms);
    if (!out->terms) return io_fail_memory(&c->error);
    memcpy(out->terms, c->found, c->found_count * sizeof *out->terms);
    out->count = c->found_count;
    return true;
}

typedef struct batch {
    bags *b;
    const span *texts;
    bag *added;
} batch;

static void fill_bags(void *user, size_t first, size_t end) {
    const batch *job = user;
    counter *c = &job->b->counters[glc_thread_index()];
    for (size_t i = first; i < end; i++) {
        job->added[i] = (bag){0};
        if (!c->failed) c->failed = !fill_bag(job->b, c, job->texts[i], &job->added[i]);
    }
}

bool bags_add(bags *b, const span *texts, size_t count, io_error *error) {
    if ((!b->counters && !create_counters(b, error)) ||
        !array_reserve(&b->at, &b->capacity, b->count + count, sizeof *b->at, error))
        return false;
    bag *added = b->at + b->count;
    b->count += count;
    glc_parallel_for(b->counter_count, count, 16, fill_bags, &(batch){b, texts, added});
    for (const counter *c = b->counters; c < b->counters + b->counter_count; c++) {
        if (!c->failed) continue;
        *error = c->error;
        return false;
    }
    return true;
}

static bool gather_spellings(counter *into, const counter *from, io_error *error) {
    for (size_t i = 0; i < from->words.count; i++) {
        const span word = from->words.entries[i].key;
        const size_t known = into->words.count;
        int32_t id = 0;
        if (!dictionary_add(&into->words, word, word, &id, error) ||
            !array_reserve(&into->spellings, &into->spelling_capacity, into->words.count,
                           sizeof *into->spellings, error))
            return false;
        if ((size_t)id == known) into->spellings[id] = (spelling){from->spellings[i].term, 0};
        into->spellings[id].uses += from->spellings[i].uses;
    }
    return true;
}

/* A tie goes to the spelling that sorts last, which is the one in lower case. */
static bool choose_words(bags *b, const counter *all, io_error *error) {
    uint64_t *most = calloc(b->stems.count + 1, sizeof *most);
    if (!most) return io_fail_memory(error);
    for (size_t i = 0; i < all->words.count; i++) {
        const spelling s = all->spellings[i];
        const char *word = all->words.entries[i].text;
        if (s.term == STOP_WORD || s.uses < most[s.term]) continue;
        term *t = &b->terms[s.term];
        if (s.uses > most[s.term] || !t->word || strcmp(word, t->word) > 0) t->word = word;
        most[s.term] = s.uses;
    }
    free(most);
    return true;
}

bool bags_finish(bags *b, io_error *error) {
    b->terms = calloc(b->stems.count + 1, sizeof *b->terms);
    if (!b->terms) return io_fail_memory(error);
    for (size_t t = 0; t < b->stems.count; t++) b->terms[t].stem = b->stems.entries[t].text;
    for (const bag *one = b->at; one < b->at + b->count; one++)
        for (size_t i = 0; i < one->count; i++) b->terms[one->terms[i].term].documents++;
    for (unsigned t = 1; t < b->counter_count; t++)
        if (!gather_spellings(b->counters, &b->counters[t], error)) return false;
    return choose_words(b, b->counters, error);
}

void bags_restart(bags *b) {
    const bags fresh = {.language = b->language, .threads = b->threads};
    size_t most = 0;
    for (unsigned t = 0; t < b->counter_count; t++)
        if (b->counters[t].words.count > most) most = b->counters[t].words.count;
    b->count = 0;
    if (most <= REMEMBERED_WORDS) return;
    bags_free(b);
    *b = fresh;
}

size_t bags_filled(const bags *b) {
    size_t filled = 0;
    for (size_t i = 0; i < b->count; i++) filled += b->at[i].count > 0;
    return filled;
}

void bags_free(bags *b) {
    for (unsigned t = 0; t < b->counter_count; t++) {
        counter *c = &b->counters[t];
        sb_stemmer_delete(c->stemmer);
        dictionary_free(&c->words);
        free(c->spellings);
        free(c->places);
        free(c->found);
    }
    for (size_t i = 0; i < b->count; i++) free(b->at[i].terms);
    free(b->counters);
    free(b->at);
    free(b->terms);
    free(b->columns);
    dictionary_free(&b->stems);
    *b = (bags){0};
}
