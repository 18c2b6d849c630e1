/* Looks over the sample once the columns are chosen, for numbers that would be lost or mixed up. */
#ifndef GLC_COMMAND_READ_FORMATS_DELIMITED_PROFILE_H
#define GLC_COMMAND_READ_FORMATS_DELIMITED_PROFILE_H

#include "command/read/layout/sample.h"

/* Finds each column's unit and placeholder. Fails if a column that was left out
 * hides numbers behind a second separator. */
bool profile_columns(const reading *job, sample rows, io_error *error);

#endif
