/* Text files as UTF-8: unpacked, decoded, and without a byte order mark. */
#ifndef GLC_COMMAND_TEXT_TEXT_FILE_H
#define GLC_COMMAND_TEXT_TEXT_FILE_H

#include "command/read/source.h"

/* Refuses a binary file. A byte order mark goes before `encoding`, which may be NULL. Close `*out`,
 * on failure too. */
bool text_file_open(const char *path, const char *encoding, source **out, io_error *error);

/* All of it, with a NUL behind. `*text` is yours to free; NULL on failure. */
bool text_file_read(const char *path, const char *encoding, char **text, size_t *length,
                    io_error *error);

#endif
