/* A reference corpus, boiled down to how many of its documents hold each term. With it TF-ICF
 * weighs a document without looking at the others (Reed and others, 2006). Its file is JSON. */
#ifndef GLC_COMMAND_TEXT_REFERENCE_H
#define GLC_COMMAND_TEXT_REFERENCE_H

#include "command/text/bags.h"

/* All zero is none. */
typedef struct reference {
    struct json_t *root;
    const struct json_t *frequencies;
    const char *language, *stemmer;
    word_rules rules; /* the latest that make the same terms */
    size_t documents;
} reference;

/* The file's text, for finished bags. Yours to free; NULL without memory. */
char *reference_text(const bags *b);

/* Free it, on failure too. */
bool reference_read(reference *r, const char *path, io_error *error);

size_t reference_frequency(const reference *r, const char *stem);
void reference_free(reference *r);

#endif
