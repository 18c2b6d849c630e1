/* Looks over the sample once the columns are chosen, for numbers that would be lost or mixed up. */
#ifndef GLC_COMMAND_READ_DELIMITED_SURVEY_H
#define GLC_COMMAND_READ_DELIMITED_SURVEY_H

#include "command/read/delimited/sample.h"
#include "command/read/message.h"

/* What the sample showed of a column, which later rows must not contradict. */
typedef struct column_habit {
    const char *unit; /* as from cell_unit() */
    phrase mark;      /* the word that fills a column of text, as "-" may; else empty */
} column_habit;

/* Makes a habit for each column, for the caller to free. Fails if a column that was left out hides
 * numbers behind a second separator. */
bool survey_columns(const reading *job, sample rows, column_habit **habits, io_error *error);

#endif
