/* The container of every file that the library stores:
 *
 *     8 bytes of magic, a u32 format version, the contents, a u64 checksum of all that
 *
 * Numbers are little-endian, and floats are their IEEE bits, so a file opens on any machine. */
#ifndef GLC_CORE_ARCHIVE_H
#define GLC_CORE_ARCHIVE_H

#include "library/core/context.h"

typedef struct glc_archive_kind {
    char magic[9];
    uint32_t version; /* the one written; every earlier one must still be read */
    const char *name; /* for messages */
} glc_archive_kind;

/* Counts every byte, and stores those that fit. */
typedef struct glc_writer {
    unsigned char *buffer;
    size_t capacity, size;
} glc_writer;

glc_writer glc_writer_begin(const glc_archive_kind *kind, void *buffer, size_t capacity);
void glc_put_u32(glc_writer *writer, uint32_t value);
void glc_put_u64(glc_writer *writer, uint64_t value);
void glc_put_double(glc_writer *writer, double value);
void glc_put_floats(glc_writer *writer, const float *values, size_t count);
void glc_put_text(glc_writer *writer, const char *text);

/* Adds the checksum and returns the whole size. */
size_t glc_writer_end(glc_writer *writer);

/* After anything is wrong, `damaged` stays set and reads give zeros. */
typedef struct glc_reader {
    glc_context *ctx;
    const glc_archive_kind *kind;
    uint32_t version;
    const unsigned char *next;
    size_t left;
    bool damaged;
} glc_reader;

/* Checks the magic, the version and the checksum. */
glc_status glc_reader_begin(glc_context *ctx, const glc_archive_kind *kind, const void *bytes,
                            size_t size, glc_reader *reader);
uint32_t glc_get_u32(glc_reader *reader);
uint64_t glc_get_u64(glc_reader *reader);
double glc_get_double(glc_reader *reader);

/* These must be working floats: zero, or in the rule's range. */
void glc_get_floats(glc_reader *reader, float *values, size_t count);

/* `*out` is for free(). */
glc_status glc_get_text(glc_reader *reader, char **out);

/* Fails if the file is damaged, or `sound` is false. */
glc_status glc_reader_require(glc_reader *reader, bool sound);

/* Fails unless that much is left. Ask before allocating on the file's word. */
glc_status glc_reader_expect(glc_reader *reader, uint64_t count, size_t size);

/* Fails unless all was sound, and nothing is left. */
glc_status glc_reader_end(glc_reader *reader);

#endif
