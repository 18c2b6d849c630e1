/* TEXMEX's .fvecs: each row is its length as an int32, then so many float32, all little-endian. */
#include "command/read/cell/number.h"
#include "command/read/formats/formats.h"

#include <stdlib.h>

enum { WORD = 4, SCAN_BYTES = 8 << 20 };

typedef struct fvecs_reader {
    reading *job;
    size_t row_size;
    char *bytes;       /* the rows of one read, */
    span rest;         /* those of them that are yet to be delivered, */
    const char *first; /* and the first of the latest batch */
    number_text cell;
} fvecs_reader;

static uint32_t word_at(const char *row, size_t index) {
    const unsigned char *b = (const unsigned char *)row + WORD * index;
    return b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
}

static float value_at(const char *row, size_t index) {
    const union {
        uint32_t bits;
        float value;
    } word = {word_at(row, index + 1)};
    return word.value;
}

/* There is no magic number, but the second row must start like the first. Only where that cannot
 * be seen does the name help, so that a damaged file gets the right message. */
static bool fvecs_recognizes(const reading *job, span start) {
    if (job->options.encoding || start.length < WORD || start.text[WORD - 1] != 0) return false;
    const size_t d = word_at(start.text, 0);
    if (d == 0) return false;
    if (strstr(job->file, ".fvecs")) return true;
    if (start.length / WORD > d + 1) return word_at(start.text, d + 1) == d;
    return start.length == WORD * (d + 1) ||
           (start.length >= SOURCE_PEEK_MAX && d <= GLC_MAX_COLUMNS);
}

/* .ivecs has the same layout. Its small integers would read as floats below 1e-38. */
static bool holds_integers(span start) {
    const size_t d = word_at(start.text, 0);
    bool any = false;
    for (size_t i = 1; i < start.length / WORD; i++) {
        if (i % (d + 1) == 0) continue;
        const uint32_t bits = word_at(start.text, i);
        if (bits >> 23 != 0) return false;
        any |= bits != 0;
    }
    return any;
}

static bool fvecs_open(reading *job, io_error *error) {
    fvecs_reader *r = job->reader;
    r->job = job;
    span start;
    if (!source_peek(job->input, SOURCE_PEEK_MAX, &start, error)) return false;
    if (strstr(job->file, ".ivecs") || holds_integers(start))
        return io_fail(error,
                       "%s: this looks like .ivecs, which cannot be read; save it as .fvecs "
                       "or .npy",
                       job->file);
    const size_t d = word_at(start.text, 0);
    r->row_size = WORD * (d + 1);
    if (d <= GLC_MAX_COLUMNS && start.length < SOURCE_PEEK_MAX && start.length < r->row_size)
        return io_fail(error, "%s, row 1: the .fvecs file is truncated; it promises %zu values",
                       job->file, d);
    return columns_create(&job->columns, d, job->file, error);
}

static bool fvecs_start(reading *job, io_error *error) {
    fvecs_reader *r = job->reader;
    if (!batch_open(job, GLC_FLOAT32, job->columns.count, error)) return false;
    job->row_step = r->row_size;
    /* A truncated last row counts, so that its reader finds the fault. */
    job->row_count = (source_plain_size(job->input) + r->row_size - 1) / r->row_size;
    r->bytes = malloc(r->job->batch.capacity * r->row_size);
    return r->bytes || io_fail_memory(error);
}

static bool convert_row(fvecs_reader *r, span rest, io_error *error) {
    reading *job = r->job;
    const uint64_t row = job->rows_read + r->job->batch.rows + 1;
    if (rest.length >= WORD && word_at(rest.text, 0) != job->columns.count)
        return io_fail(error,
                       "%s, row %" PRIu64 ": it has %" PRIu32 " values, and the first has %zu; the "
                       "rows of an .fvecs file must be equally long",
                       job->file, row, word_at(rest.text, 0), job->columns.count);
    if (rest.length < r->row_size)
        return io_fail(
            error, "%s, row %" PRIu64 ": the .fvecs file is truncated here; copy or save it again",
            job->file, row);
    for (size_t j = 0; j < job->columns.count; j++) {
        const column *c = &job->columns.at[j];
        const double value = value_at(rest.text, j);
        const char *objection = column_is_used(c) ? batch_put(r->job, c, value) : NULL;
        if (!objection) continue;
        io_fail(error, "%s, row %" PRIu64 ", column %zu: %g %s", job->file, row, j + 1, value,
                objection);
        return io_blame_row(error);
    }
    r->job->batch.rows++;
    return true;
}

static bool fvecs_read(reading *job, io_error *error) {
    fvecs_reader *r = job->reader;
    const uint64_t left = job->end_row - r->job->rows_read;
    const size_t most = left < r->job->batch.capacity ? (size_t)left : r->job->batch.capacity;
    if (r->rest.length < r->row_size &&
        !source_top_up(r->job->input, r->bytes, most * r->row_size, r->row_size, &r->rest, error))
        return false;
    for (r->first = r->rest.text; r->rest.length > 0;) {
        const bool converted = convert_row(r, r->rest, error);
        if (!converted && reading_defers_fault(r->job)) break;
        if (converted || error->bad_row) r->rest = span_after(r->rest, r->row_size);
        if (!converted) return false;
    }
    return true;
}

static bool fvecs_cell(reading *job, size_t row, size_t index, span *text, io_error *error) {
    (void)error;
    fvecs_reader *r = job->reader;
    *text = number_spell(value_at(r->first + row * r->row_size, index), true, &r->cell);
    return true;
}

static bool has_equal_rows(const fvecs_reader *r, span rows) {
    const size_t step = (SCAN_BYTES / r->row_size + 1) * r->row_size;
    for (span part; rows.length > 0; rows = span_after(rows, part.length)) {
        part = (span){rows.text, rows.length < step ? rows.length : step};
        for (size_t at = 0; at < part.length; at += r->row_size)
            if (word_at(part.text + at, 0) != r->job->columns.count) return false;
        source_let_go(r->job->input, part);
    }
    return true;
}

/* The lengths become gaps between the rows. A faulty file is left to fvecs_read(), to say why. */
static bool fvecs_mapped(reading *job, glc_matrix *whole) {
    const fvecs_reader *r = job->reader;
    const columns *all = &r->job->columns;

    const span file = source_map(r->job->input);
    if (host_is_big_endian() || !file.text || file.length % r->row_size != 0) return false;
    const size_t total = file.length / r->row_size;
    const size_t n = (size_t)((job->end_row < total ? job->end_row : total) - job->first_row);
    const span rows = {file.text + job->first_row * r->row_size, n * r->row_size};
    if (n == 0 || !has_equal_rows(r, rows)) return false;
    *whole = (glc_matrix){rows.text + WORD, n, all->count, all->count + 1, GLC_FLOAT32};
    return true;
}

static void fvecs_close(reading *job) {
    fvecs_reader *r = job->reader;
    free(r->bytes);
}

const format fvecs_format = {.reader_size = sizeof(fvecs_reader),
                             .recognizes = fvecs_recognizes,
                             .open = fvecs_open,
                             .start = fvecs_start,
                             .read = fvecs_read,
                             .cell = fvecs_cell,
                             .mapped = fvecs_mapped,
                             .close = fvecs_close};
