/* What turns a word into a term: a list of stop words, and a Snowball stemmer. */
#ifndef GLC_COMMAND_TEXT_LANGUAGE_H
#define GLC_COMMAND_TEXT_LANGUAGE_H

#include "command/read/dictionary.h"
#include "command/text/words.h"

#define LANGUAGE_NONE "none"

/* All zero is empty. */
typedef struct language {
    char name[32]; /* a Snowball algorithm, or LANGUAGE_NONE */
    bool stems;
    word_rules rules;
    dictionary stop_words; /* folded */
} language;

/* Takes a name such as "German" or "de", and fails with the list of names for any other. Sets the
 * latest rules. */
bool language_choose(language *l, const char *name, io_error *error);

/* The language whose stop words make up a good share of `texts`, or LANGUAGE_NONE. */
bool language_guess(const span *texts, size_t count, const char **name, io_error *error);

/* The stop words that we have for `l`, or NULL. */
const char *language_usual_stop_words(const language *l);

/* Yours to free; NULL without memory. */
char *language_fold(const language *l, span word);

/* Adds every word of `text`. */
bool language_add_stop_words(language *l, span text, io_error *error);

/* "none" when it does not stem. Terms can be compared where these are equal. */
static inline const char *language_stemmer(const language *l) {
    return l->stems ? l->name : LANGUAGE_NONE;
}

void language_free(language *l);

/* Words too common in their language to tell of a topic. */
typedef struct stop_list {
    const char *language, *code, *long_code; /* the three names that Snowball knows it by */
    const char *words;                       /* between blanks */
} stop_list;

extern const stop_list stop_lists[]; /* up to a NULL language */

#endif
