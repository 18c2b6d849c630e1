#include "command/text/language.h"

#include "command/read/message.h"

#include <libstemmer.h>
#include <stdio.h>
#include <stdlib.h>

static const char *known_name(span name) {
    if (span_is(name, LANGUAGE_NONE)) return LANGUAGE_NONE;
    for (const stop_list *list = stop_lists; list->language; list++)
        if (span_is(name, list->code) || span_is(name, list->long_code)) return list->language;
    for (const char **known = sb_stemmer_list(); *known; known++)
        if (span_is(name, *known)) return *known;
    return NULL;
}

bool language_choose(language *l, const char *name, io_error *error) {
    const char *chosen = known_name(span_of(name));
    if (chosen) {
        snprintf(l->name, sizeof l->name, "%s", chosen);
        l->stems = strcmp(chosen, LANGUAGE_NONE) != 0;
        l->rules = WORDS_LATEST;
        return true;
    }
    char list[640] = "";
    for (const char **known = sb_stemmer_list(); *known; known++)
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s, ", *known);
    return io_fail_usage(error, "--language is '%s', expected %sor none",
                         excerpt(span_of(name)).text, list);
}

const char *language_usual_stop_words(const language *l) {
    const stop_list *list = stop_lists;
    while (list->language && strcmp(list->language, l->name) != 0) list++;
    return list->words;
}

char *language_fold(const language *l, span word) {
    return word_folded(word, l->rules, strcmp(l->name, "turkish") == 0);
}

bool language_add_stop_words(language *l, span text, io_error *error) {
    word_walk walk = {.rest = text, .rules = l->rules};
    for (span word; words_next(&walk, &word);) {
        char *folded = language_fold(l, word);
        if (!folded) return io_fail_memory(error);
        int32_t id = 0;
        const bool added =
            dictionary_add(&l->stop_words, span_of(folded), span_of(folded), &id, error);
        free(folded);
        if (!added) return false;
    }
    return true;
}

static bool stop_word_share(const language *l, const span *texts, size_t count, double *share,
                            io_error *error) {
    enum { SAMPLED_TEXTS = 200, SAMPLED_WORDS = 50 };
    size_t seen = 0;
    size_t found = 0;
    for (size_t i = 0; i < count; i += 1 + count / SAMPLED_TEXTS) {
        word_walk walk = {.rest = texts[i], .rules = l->rules};
        span word;
        for (int taken = 0; taken < SAMPLED_WORDS && words_next(&walk, &word); taken++, seen++) {
            char *folded = language_fold(l, word);
            if (!folded) return io_fail_memory(error);
            found += dictionary_find(&l->stop_words, span_of(folded)) >= 0;
            free(folded);
        }
    }
    *share = seen ? (double)found / (double)seen : 0;
    return true;
}

/* About four words in ten of prose are stop words, and two in ten of headlines. */
bool language_guess(const span *texts, size_t count, const char **name, io_error *error) {
    double best = 0.12;
    *name = LANGUAGE_NONE;
    for (const stop_list *list = stop_lists; list->language; list++) {
        language candidate = {.rules = WORDS_LATEST};
        double share = 0;
        const bool measured = language_add_stop_words(&candidate, span_of(list->words), error) &&
                              stop_word_share(&candidate, texts, count, &share, error);
        language_free(&candidate);
        if (!measured) return false;
        if (share <= best) continue;
        best = share;
        *name = list->language;
    }
    return true;
}

void language_free(language *l) {
    dictionary_free(&l->stop_words);
    *l = (language){0};
}
