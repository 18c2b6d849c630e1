/* From text to words, and from a word to the form in which its spellings are equal. */
#ifndef GLC_COMMAND_TEXT_WORDS_H
#define GLC_COMMAND_TEXT_WORDS_H

#include "command/base/span.h"

/* Terms can be compared only if the same rules made them, so models and references store this
 * number. A change to the rules needs a new one. */
typedef enum word_rules {
    WORDS_WHOLE = 1, /* no n-grams, and I is folded as in English */
    WORDS_WITH_NGRAMS,
    WORDS_LATEST = WORDS_WITH_NGRAMS
} word_rules;

/* Set the first two, and leave the rest zero. */
typedef struct word_walk {
    span rest;
    word_rules rules;
    span waiting; /* the bigram that starts with the latest ideograph */
} word_walk;

/* False at the text's end. A word is a run of 2 to 64 letters, digits and marks with a letter among
 * them. Korean and the scripts without blanks give overlapping n-grams instead, and each Han
 * ideograph is a word too. */
bool words_next(word_walk *walk, span *word);

/* Unicode's NFKC_Casefold, so that "STRASSE" and "Straße" meet. Turkish keeps the dotted i apart
 * from the dotless one; elsewhere they are one letter. Yours to free; NULL without memory. */
char *word_folded(span word, word_rules rules, bool is_turkish);

/* Unicode's NFC of valid UTF-8, in which an accented letter has one spelling. Yours to free; NULL
 * without memory. */
char *text_composed(span text);

/* Whether the latest rules make this term of WORDS_WHOLE too. */
bool word_outlasts_rules(span term);

bool text_is_utf8(span text);

/* The first words of `text` on one line, as valid UTF-8. Yours to free; NULL without memory. */
char *text_opening(span text);

#endif
