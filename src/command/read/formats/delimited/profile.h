/* Looks over the sample once the columns are chosen, for numbers that would be lost or mixed up. */
#ifndef GLC_COMMAND_READ_FORMATS_DELIMITED_PROFILE_H
#define GLC_COMMAND_READ_FORMATS_DELIMITED_PROFILE_H

#include "command/read/layout/sample.h"

/* What the sample showed of a column, which later rows must not contradict. */
typedef struct column_profile {
    const char *unit;           /* as from cell_unit() */
    phrase placeholder;         /* the word that fills a column of text, as "-" may; else empty */
    size_t words, placeholders; /* counts of its cells */
} column_profile;

/* Makes a profile for each column, for the caller to free. Fails if a column that was left out
 * hides numbers behind a second separator. */
bool profile_columns(const reading *job, sample rows, column_profile **profiles, io_error *error);

#endif
