/* From text to words, and from a word to the form in which its spellings are equal. */
#ifndef GLC_TEXT_WORDS_H
#define GLC_TEXT_WORDS_H

#include "io/span.h"

/* Takes the next word off `*text`; false at its end. A word is a run of 2 to 64 letters, digits and
 * marks with a letter among them, or one Han ideograph, since those are written without blanks. */
bool words_next(span *text, span *word);

/* Unicode's NFKC_Casefold, so that "STRASSE" and "Straße" meet. Yours to free; NULL without memory.
 */
char *word_folded(span word);

bool text_is_utf8(span text);

/* The first words of `text` on one line, as valid UTF-8. Yours to free; NULL without memory. */
char *text_opening(span text);

#endif
