/* One pass over a file, in whichever format it is. */
#ifndef GLC_COMMAND_READ_READING_H
#define GLC_COMMAND_READ_READING_H

#include "command/read/format.h"

/* Finds the format and the columns. `job` is closed even after a failure; `input` is borrowed. */
bool reading_open(reading *job, source *input, const table_options *options, io_error *error);
void reading_close(reading *job);

/* Once the columns have their roles. */
bool reading_start(reading *job, io_error *error);
bool reading_next(reading *job, table_batch *batch, io_error *error);

static inline bool reading_cell(reading *job, size_t row, size_t index, span *text,
                                io_error *error) {
    return job->format->cell(job->reader, row, index, text, error);
}

/* The first half of reading_open(): sets `job->format`, and reads nothing. */
bool reading_recognize(reading *job, source *input, const table_options *options, io_error *error);

#endif
