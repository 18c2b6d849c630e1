/* The terms that become columns, and how they are weighed. A term's weight in a document is a
 * function of its count tf there, times its rarity: a function of the number df of the N documents
 * that hold it.
 *
 *     WEIGHTING_TFIDF       tf / max tf     ln(N / df)                  Geduldig 2014, section 2.1
 *     WEIGHTING_SUBLINEAR   1 + ln tf       1 + ln((N + 1) / (df + 1))  as in scikit-learn
 *     WEIGHTING_ICF         ln(1 + tf)      ln((N + 1) / (df + 1))      N and df of a reference */
#ifndef GLC_COMMAND_TEXT_VOCABULARY_H
#define GLC_COMMAND_TEXT_VOCABULARY_H

#include "command/text/reference.h"

typedef enum weighting {
    WEIGHTING_TFIDF = 0,
    WEIGHTING_SUBLINEAR,
    WEIGHTING_ICF,
    WEIGHTING_COUNT
} weighting;

extern const char *const weighting_names[WEIGHTING_COUNT];

typedef struct vocabulary_rules {
    weighting weighting;
    const reference *reference; /* for WEIGHTING_ICF */
    size_t min_df, max_df;      /* in documents */
    size_t max_terms;           /* those in the most documents stay */
} vocabulary_rules;

/* All zero is empty. The texts are borrowed, from bags or from a model. */
typedef struct vocabulary {
    weighting weighting;
    size_t count;
    const char **stems; /* in byte order */
    const char **words; /* to show for them; NULL in a stored vocabulary */
    double *rarities;   /* above 0 */
} vocabulary;

/* Free it, on failure too. It may come out empty. */
bool vocabulary_choose(vocabulary *v, const bags *b, const vocabulary_rules *rules,
                       io_error *error);

/* The stem's column, or -1. */
int32_t vocabulary_find(const vocabulary *v, const char *stem);

/* `most` is the highest count among the document's terms of the vocabulary. */
double vocabulary_weight(const vocabulary *v, uint32_t index, uint32_t count, uint32_t most);

void vocabulary_free(vocabulary *v);

#endif
