#include "library/core/archive.h"

#include "library/core/distance/rule.h"
#include "library/core/fnv.h"
#include "library/core/math/bits.h"

#include <string.h>

enum { MAGIC_BYTES = 8, VERSION_BYTES = 4, CHECKSUM_BYTES = 8 };

static void put(glc_writer *writer, uint64_t value, size_t bytes) {
    for (size_t i = 0; i < bytes; i++, writer->size++)
        if (writer->size < writer->capacity)
            writer->buffer[writer->size] = (unsigned char)(value >> 8 * i);
}

glc_writer glc_writer_begin(const glc_archive_kind *kind, void *buffer, size_t capacity) {
    glc_writer writer = {buffer, buffer ? capacity : 0, 0};
    for (size_t i = 0; i < MAGIC_BYTES; i++) put(&writer, (unsigned char)kind->magic[i], 1);
    glc_put_u32(&writer, kind->version);
    return writer;
}

void glc_put_u32(glc_writer *writer, uint32_t value) {
    put(writer, value, sizeof value);
}

void glc_put_u64(glc_writer *writer, uint64_t value) {
    put(writer, value, sizeof value);
}

void glc_put_double(glc_writer *writer, double value) {
    glc_put_u64(writer, glc_bits_of_double(value));
}

void glc_put_floats(glc_writer *writer, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) glc_put_u32(writer, glc_bits_of_float(values[i]));
}

void glc_put_text(glc_writer *writer, const char *text) {
    glc_put_u64(writer, strlen(text));
    for (; *text; text++) put(writer, (unsigned char)*text, 1);
}

size_t glc_writer_end(glc_writer *writer) {
    const bool fits = writer->size + CHECKSUM_BYTES <= writer->capacity;
    glc_put_u64(writer, fits ? glc_fnv(GLC_FNV_START, writer->buffer, writer->size) : 0);
    return writer->size;
}

static uint64_t little_endian(const unsigned char *bytes, size_t count) {
    uint64_t value = 0;
    for (size_t i = 0; i < count; i++) value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

static uint64_t get(glc_reader *reader, size_t bytes) {
    reader->damaged |= reader->left < bytes;
    if (reader->damaged) return 0;
    reader->next += bytes;
    reader->left -= bytes;
    return little_endian(reader->next - bytes, bytes);
}

glc_status glc_reader_begin(glc_context *ctx, const glc_archive_kind *kind, const void *bytes,
                            size_t size, glc_reader *reader) {
    *reader = (glc_reader){.ctx = ctx, .kind = kind, .next = bytes, .left = size};
    if (!bytes || size < MAGIC_BYTES || memcmp(bytes, kind->magic, MAGIC_BYTES) != 0)
        return glc_fail(ctx, GLC_ERR_DATA, "this is not a glcluster %s", kind->name);
    GLC_TRY(glc_reader_require(reader, size >= MAGIC_BYTES + VERSION_BYTES + CHECKSUM_BYTES));
    reader->left -= CHECKSUM_BYTES;
    const bool whole = little_endian(reader->next + reader->left, CHECKSUM_BYTES) ==
                       glc_fnv(GLC_FNV_START, bytes, reader->left);
    (void)get(reader, MAGIC_BYTES);
    reader->version = glc_get_u32(reader);
    if (reader->version > kind->version)
        return glc_fail(ctx, GLC_ERR_UNSUPPORTED,
                        "this %s has format version %u, and glcluster " GLC_VERSION
                        " reads up to %u; use a later release",
                        kind->name, reader->version, kind->version);
    return glc_reader_require(reader, whole && reader->version > 0);
}

uint32_t glc_get_u32(glc_reader *reader) {
    return (uint32_t)get(reader, sizeof(uint32_t));
}

uint64_t glc_get_u64(glc_reader *reader) {
    return get(reader, sizeof(uint64_t));
}

double glc_get_double(glc_reader *reader) {
    return glc_double_of_bits(glc_get_u64(reader));
}

void glc_get_floats(glc_reader *reader, float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const uint32_t bits = glc_get_u32(reader);
        memcpy(&values[i], &bits, sizeof bits);
        reader->damaged |= !(fabsf(values[i]) <= GLC_HUGE && glc_flush(values[i]) == values[i]);
    }
}

glc_status glc_get_text(glc_reader *reader, char **out) {
    const uint64_t length = glc_get_u64(reader);
    GLC_TRY(glc_reader_expect(reader, length, 1));
    *out = glc_alloc(reader->ctx, length + 1, 1);
    if (!*out) return GLC_ERR_MEMORY;
    for (size_t i = 0; i < length; i++) (*out)[i] = (char)get(reader, 1);
    return glc_reader_require(reader, strlen(*out) == length);
}

glc_status glc_reader_require(glc_reader *reader, bool sound) {
    reader->damaged |= !sound;
    if (!reader->damaged) return GLC_OK;
    return glc_fail(reader->ctx, GLC_ERR_DATA,
                    "this %s is cut short or damaged; copy it again, or make it anew",
                    reader->kind->name);
}

glc_status glc_reader_expect(glc_reader *reader, uint64_t count, size_t size) {
    return glc_reader_require(reader, count <= reader->left / size);
}

glc_status glc_reader_end(glc_reader *reader) {
    return glc_reader_require(reader, reader->left == 0);
}
