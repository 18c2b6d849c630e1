/* Bags of words: how often each term is in each document. A term is a folded, stemmed word. */
#ifndef GLC_COMMAND_TEXT_BAGS_H
#define GLC_COMMAND_TEXT_BAGS_H

#include "command/text/language.h"

typedef struct term_count {
    uint32_t term, count;
} term_count;

typedef struct bag {
    term_count *terms; /* in no order */
    size_t count;
} bag;

typedef struct term {
    const char *stem;
    const char *word; /* its commonest spelling */
    size_t documents; /* that hold it */
} term;

/* Set `language` and `threads`, and leave the rest zero. The terms' numbers depend on how the
 * threads ran, so nothing that lasts may depend on them. */
typedef struct bags {
    const language *language;
    unsigned threads; /* 0: one for each core */
    bag *at;
    size_t count, capacity;
    dictionary stems;
    term *terms; /* one for each stem, once finished */
    int32_t
        *columns; /* from vectors_make(): that of each of the first `column_count` stems, or -1 */
    size_t column_count;
    struct counter *counters;
    unsigned counter_count;
} bags;

/* Appends a bag for each text, in time that follows their length. */
bool bags_add(bags *b, const span *texts, size_t count, io_error *error);
bool bags_finish(bags *b, io_error *error);

/* Makes way for the next batch, once vectors_make() has emptied the bags. The words that have been
 * stemmed are remembered, but only so many, since an endless feed never runs out of new ones. */
void bags_restart(bags *b);

/* The documents that have a term. Only they count, so that an empty file changes no weight. */
size_t bags_filled(const bags *b);

void bags_free(bags *b);

#endif
