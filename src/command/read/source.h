/* The bytes of a file or of standard input, unpacked if they are gzip, in constant memory. */
#ifndef GLC_COMMAND_READ_SOURCE_H
#define GLC_COMMAND_READ_SOURCE_H

#include "command/base/error.h"
#include "command/base/span.h"

#include <stdint.h>

#define SOURCE_PEEK_MAX 65536

typedef struct source source;

/* "-" is standard input. */
bool source_open(const char *path, source **out, io_error *error);

/* How a pipe is waited for. Plain files are not affected. */
typedef struct source_pace {
    bool prompt;             /* see source_is_late() and source_top_up() */
    bool (*cancelled)(void); /* as in table_options */
} source_pace;

bool source_open_paced(const char *path, source_pace pace, source **out, io_error *error);
void source_close(source *s);

/* From here on the bytes are converted from `encoding` to UTF-8. A second call does nothing. */
bool source_decode(source *s, const char *encoding, io_error *error);

/* Before the first read: makes source_rewind() possible. What is read from a pipe is from then on
 * copied to a nameless file in TMPDIR. */
bool source_keep(source *s, io_error *error);
bool source_rewind(source *s, io_error *error);

/* Before the first read: until source_forget(), source_replay() goes back to the first byte. What
 * is read from a pipe meanwhile is held in memory, so this is for a look at the first rows. */
void source_remember(source *s);
bool source_replay(source *s, io_error *error);
void source_forget(source *s);

/* Fails if a plain file has been written to since it was opened. One that is read at a prompt pace
 * may grow, as a log does. Reading to the end, and going back, check this too. */
bool source_check_unchanged(const source *s, io_error *error);

/* The size of a plain file, in which source_seek() can jump. 0 for gzip and pipes. */
uint64_t source_plain_size(const source *s);
bool source_seek(source *s, uint64_t offset, io_error *error);

/* What messages call the input. */
const char *source_name(const source *s);

/* The next `count` bytes or more, left unread. Fewer only at the end. */
bool source_peek(source *s, size_t count, span *bytes, io_error *error);

/* Likewise, but it settles for fewer once the source is late and `suffices` accepts them. */
bool source_glimpse(source *s, size_t count, bool (*suffices)(span bytes), span *bytes,
                    io_error *error);

/* Whether a prompt pipe has no more bytes ready, a quarter of a second after its first ones.
 * Waits for either. */
bool source_is_late(const source *s);

/* Whether a prompt pipe gives no more bytes, and does not end, within a tenth of a second. */
bool source_falls_silent(const source *s);

bool source_is_pipe(const source *s);
bool source_is_gzip(const source *s);

/* Waits for one byte only, so that a slow pipe is served promptly. `*got` is 0 at the end. */
bool source_read_some(source *s, void *to, size_t capacity, size_t *got, io_error *error);

/* `*got` is less than `count` only at the end. */
bool source_read(source *s, void *to, size_t count, size_t *got, io_error *error);

/* Moves `*held` to the start of `buffer`, and reads on behind it until the buffer is full or the
 * source ends. A prompt pipe is waited for only until `*held` has `least` bytes. */
bool source_top_up(source *s, char *buffer, size_t capacity, size_t least, span *held,
                   io_error *error);

/* All of a plain file, mapped until the source is closed. No text for gzip and pipes. */
span source_map(source *s);

/* Takes a part of that out of the resident set, after a scan. It can be read again. */
void source_let_go(const source *s, span part);

/* The share read so far; negative when the size is unknown. */
double source_progress(const source *s);

#endif
