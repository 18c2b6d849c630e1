/* From a header row to the columns' names, with the profiles of R and pandas. */
#ifndef GLC_COMMAND_READ_LAYOUT_NAMES_H
#define GLC_COMMAND_READ_LAYOUT_NAMES_H

#include "command/read/layout/sample.h"
#include "command/read/layout/syntax.h"

/* Names the job's columns after the row that `header` stands on, and marks row names. The columns
 * have room for `width`. */
bool names_adopt(reading *job, const syntax *given, size_t width, sample header, io_error *error);

/* Decides whether the first row, which holds numbers, is a header. Fails if it could be either. */
bool names_weigh_numbers(const reading *job, sample first, bool *is_header, io_error *error);

#endif
