/* NumPy's .npy. Rows stream through a small buffer. An array in Fortran order has no row until
 * its last column has come, so it is mapped or, from gzip or a pipe, held whole. */
#include "command/read/cell/number.h"
#include "command/read/formats/formats.h"
#include "command/read/formats/npy_header.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct npy_reader {
    reading *job;
    npy_header header;
    glc_type type;
    size_t data_size;
    const char *whole; /* all the values, where they are in memory */
    char *buffer;      /* the rows of a batch, or all of an array in Fortran order */
    span unserved;     /* the part of `buffer` from the next row on */
    const char *first; /* the first value of the latest batch */
    size_t column_step;
    number_text cell;
} npy_reader;

static double from_half(uint64_t bits) {
    const int exponent = (int)(bits >> 10 & 31);
    const double fraction = (double)(bits & 1023);
    double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    if (exponent == 31) size = fraction > 0 ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

static inline uint64_t load_bits(const char *item, size_t size, bool big_endian) {
    uint64_t bits = 0;
    memcpy(&bits, item, size);
    if (big_endian != host_is_big_endian()) bits = glc_swap_bytes(bits);
    return big_endian ? bits >> (64 - 8 * size) : bits;
}

static inline double load_sized(const char *item, size_t size, const npy_header *h) {
    const uint64_t bits = load_bits(item, size, h->big_endian);
    const unsigned spare = (unsigned)(64 - 8 * size);
    if (h->kind == 'i') return (double)((int64_t)(bits << spare) >> spare);
    if (h->kind != 'f') return (double)bits;
    if (size == 2) return from_half(bits);
    const union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)bits};
    const union {
        uint64_t bits;
        double value;
    } wide = {bits};
    return size == 4 ? narrow.value : wide.value;
}

/* Constant sizes let the compiler make each load one instruction. */
static double load(const char *item, const npy_header *h) {
    switch (h->item_size) {
    case 1: return load_sized(item, 1, h);
    case 2: return load_sized(item, 2, h);
    case 4: return load_sized(item, 4, h);
    default: return load_sized(item, 8, h);
    }
}

static bool fail_size(const npy_reader *r, size_t found, io_error *error) {
    const npy_header *h = &r->header;
    if (found > r->data_size)
        return io_fail(error,
                       "%s: more bytes follow the array of %" PRIu64 " x %" PRIu64
                       " values; save one array to a file",
                       r->job->file, h->n, h->d);
    const uint64_t values = found / h->item_size;
    return io_fail(error,
                   "%s, row %" PRIu64 ", column %" PRIu64 ": the .npy file is truncated here; its "
                   "header promises %" PRIu64 " x %" PRIu64 " values. Copy or save it again",
                   r->job->file, (h->by_column ? values % h->n : values / h->d) + 1,
                   (h->by_column ? values / h->n : values % h->d) + 1, h->n, h->d);
}

/* Reads the data from byte `done` on. Looking past its end also makes gzip check its sum. */
static bool read_data(npy_reader *r, char *to, size_t done, size_t count, io_error *error) {
    size_t got = 0;
    span after = {0};
    if (!source_read(r->job->input, to, count, &got, error)) return false;
    if (done + got == r->data_size && !source_peek(r->job->input, 1, &after, error)) return false;
    return (got == count && after.length == 0) || fail_size(r, done + got + after.length, error);
}

/* Memory follows the bytes that really come, not the header's claim. */
static bool hold_whole(npy_reader *r, io_error *error) {
    for (size_t done = 0; done < r->data_size;) {
        const size_t step = done + SOURCE_PEEK_MAX;
        const size_t count = r->data_size - done < step ? r->data_size - done : step;
        char *grown = realloc(r->buffer, done + count);
        if (!grown) return io_fail_memory(error);
        r->buffer = grown;
        if (!read_data(r, grown + done, done, count, error)) return false;
        done += count;
    }
    r->whole = r->buffer;
    return true;
}

static bool npy_recognizes(const reading *job, span start) {
    (void)job;
    return span_starts(start, NPY_MAGIC);
}

static bool npy_open(reading *job, io_error *error) {
    npy_reader *r = job->reader;
    r->job = job;
    npy_header *h = &r->header;
    if (!npy_header_read(job->input, h, error)) return false;
    r->type = h->kind == 'f' && h->item_size == 4 ? GLC_FLOAT32 : GLC_FLOAT64;
    job->end_row = job->row_count = h->n;
    job->data_offset = h->data_offset;
    r->data_size = (size_t)(h->n * h->d) * h->item_size;

    const span file = source_map(job->input);
    if (file.length >= h->data_offset) {
        const span data = span_after(file, h->data_offset);
        if (data.length != r->data_size) return fail_size(r, data.length, error);
        r->whole = data.text;
    }
    return columns_create(&job->columns, (size_t)h->d, job->file, error);
}

static bool npy_start(reading *job, io_error *error) {
    npy_reader *r = job->reader;
    const npy_header *h = &r->header;
    r->job->row_step = h->item_size * (size_t)(h->by_column ? 1 : h->d);
    r->column_step = h->item_size * (size_t)(h->by_column ? h->n : 1);
    if (!batch_open(job, r->type, (size_t)h->d, error)) return false;
    if (h->by_column) return r->whole || hold_whole(r, error);
    r->buffer = malloc(job->batch.capacity * (size_t)h->d * h->item_size);
    return r->buffer || io_fail_memory(error);
}

static bool convert_row(npy_reader *r, io_error *error) {
    reading *job = r->job;
    const char *item = r->first + job->batch.rows * job->row_step;
    for (size_t j = 0; j < job->columns.count; j++, item += r->column_step) {
        const column *c = &job->columns.at[j];
        if (!column_is_used(c)) continue;
        const double value = load(item, &r->header);
        const char *objection = batch_put(job, c, value);
        if (objection)
            return io_fail(error, "%s, row %" PRIu64 ", column %zu: %g %s", job->file,
                           job->rows_read + job->batch.rows + 1, j + 1, value, objection);
    }
    return true;
}

/* Makes from one to `*rows` rows ready in `unserved` or, with none wanted, checks the ending. */
static bool fetch_rows(npy_reader *r, size_t *rows, io_error *error) {
    const size_t done = r->job->rows_read * r->job->row_step;
    if (*rows == 0) return r->job->end_row < r->header.n || read_data(r, r->buffer, done, 0, error);
    if (r->unserved.length < r->job->row_step &&
        !source_top_up(r->job->input, r->buffer, *rows * r->job->row_step, r->job->row_step,
                       &r->unserved, error))
        return false;
    *rows = r->unserved.length / r->job->row_step;
    return *rows > 0 || fail_size(r, done + r->unserved.length, error);
}

static bool npy_read(reading *job, io_error *error) {
    npy_reader *r = job->reader;
    const npy_header *h = &r->header;
    const size_t left = r->job->end_row - r->job->rows_read;
    size_t ready = left < job->batch.capacity ? left : job->batch.capacity;
    if (!h->by_column && !fetch_rows(r, &ready, error)) return false;
    r->first = h->by_column ? r->whole + r->job->rows_read * r->job->row_step : r->unserved.text;

    while (job->batch.rows < ready && convert_row(r, error)) job->batch.rows++;
    const bool fails = job->batch.rows < ready && !reading_defers_fault(job);
    if (!h->by_column)
        r->unserved = span_after(r->unserved, (job->batch.rows + fails) * job->row_step);
    return !fails || io_blame_row(error);
}

static bool npy_cell(reading *job, size_t row, size_t index, span *text, io_error *error) {
    (void)error;
    npy_reader *r = job->reader;
    const npy_header *h = &r->header;
    const char *item = r->first + row * r->job->row_step + index * r->column_step;
    if (h->kind == 'f' || h->item_size < 8) {
        *text = number_spell(load(item, h), r->type == GLC_FLOAT32, &r->cell);
        return true;
    }
    const uint64_t bits = load_bits(item, 8, h->big_endian); /* more than a double holds */
    const bool negative = h->kind == 'i' && bits >> 63;
    (void)snprintf(r->cell.text, sizeof r->cell.text, "%s%" PRIu64, negative ? "-" : "",
                   negative ? -bits : bits);
    *text = span_of(r->cell.text);
    return true;
}

static bool npy_mapped(reading *job, glc_matrix *whole) {
    const npy_reader *r = job->reader;
    const npy_header *h = &r->header;
    if (!r->whole || r->type != GLC_FLOAT32 || h->big_endian != host_is_big_endian() ||
        h->by_column || h->data_offset % sizeof(float) != 0)
        return false;
    *whole = (glc_matrix){r->whole + r->job->first_row * r->job->row_step,
                          r->job->end_row - r->job->first_row, (size_t)h->d, 0, GLC_FLOAT32};
    return true;
}

static void npy_close(reading *job) {
    npy_reader *r = job->reader;
    free(r->buffer);
}

const format npy_format = {.reader_size = sizeof(npy_reader),
                           .recognizes = npy_recognizes,
                           .open = npy_open,
                           .start = npy_start,
                           .read = npy_read,
                           .cell = npy_cell,
                           .mapped = npy_mapped,
                           .close = npy_close};
