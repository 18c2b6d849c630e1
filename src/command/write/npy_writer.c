#include "command/write/npy_writer.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* The values start at a multiple of 64 bytes, so that a reader can map them. */
enum { PREFIX_SIZE = 10, HEADER_SIZE = 128 };

static const struct {
    const char *code;
    size_t size;
} types[] = {[ARRAY_INT32] = {"i4", 4}, [ARRAY_FLOAT32] = {"f4", 4}, [ARRAY_FLOAT64] = {"f8", 8}};

typedef bool (*byte_writer)(output *out, const void *bytes, size_t size, io_error *error);

static bool put_header(const array *a, byte_writer write, io_error *error) {
    /* The magic string, the version, and the length of the rest in two little-endian bytes. */
    char header[HEADER_SIZE] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER_SIZE - PREFIX_SIZE,
                                0};
    char columns[24] = "";
    if (a->columns) snprintf(columns, sizeof columns, " %zu", a->columns);
    const char order = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>';
    const int length =
        snprintf(header + PREFIX_SIZE, HEADER_SIZE - PREFIX_SIZE,
                 "{'descr': '%c%s', 'fortran_order': False, 'shape': (%" PRIu64 ",%s), }", order,
                 types[a->type].code, a->rows, columns);
    memset(header + PREFIX_SIZE + length, ' ', (size_t)(HEADER_SIZE - PREFIX_SIZE - length));
    header[HEADER_SIZE - 1] = '\n';
    return write(a->out, header, sizeof header, error);
}

bool npy_put_header(const array *a, io_error *error) {
    return put_header(a, output_write, error);
}

bool npy_correct_header(const array *a, io_error *error) {
    return put_header(a, output_rewrite, error);
}

bool npy_put_rows(const array *a, const void *values, size_t rows, io_error *error) {
    return output_write(a->out, values, rows * array_row_length(a) * types[a->type].size, error);
}
