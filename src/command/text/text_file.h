/* Text files as UTF-8: unpacked, decoded, and without a byte order mark. */
#ifndef GLC_COMMAND_TEXT_TEXT_FILE_H
#define GLC_COMMAND_TEXT_TEXT_FILE_H

#include "command/read/options.h"
#include "command/read/source.h"

/* Refuses a binary file. Obeys the options' `streaming` and `rewindable`, and their `encoding`
 * unless there is a byte order mark. Close `*out`, on failure too. */
bool text_file_open(const char *path, const table_options *options, source **out, io_error *error);

/* For source_glimpse(): whether a line that is not blank has ended. */
bool text_has_line(span start);

/* All of it, with a NUL behind. `*text` is yours to free; NULL on failure. */
bool text_file_read(const char *path, const char *encoding, char **text, size_t *length,
                    io_error *error);

#endif
