/* After the magic, the version and its own length, the header is a Python literal:
 * {'descr': '<f8', 'fortran_order': False, 'shape': (150, 4), } */
#include "command/read/formats/npy_header.h"

#include "command/read/message.h"

#include <stdlib.h>

enum { LONGEST_HEADER = 10000 }; /* NumPy's own limit */

static bool fail_damaged(const char *file, io_error *error) {
    return io_fail(error, "%s: the .npy header is damaged; save the array again with numpy.save",
                   file);
}

static bool read_exactly(source *input, void *to, size_t count, io_error *error) {
    size_t got = 0;
    if (!source_read(input, to, count, &got, error)) return false;
    return got == count ||
           io_fail(error, "%s: the .npy file is truncated inside its header; copy or save it again",
                   source_name(input));
}

/* Where the value of `key` starts; an empty text without that key. */
static const char *value_of(const char *literal, const char *key) {
    const char *p = strstr(literal, key);
    if (!p) return "";
    p += strlen(key);
    return p + strspn(p, "'\": ");
}

static bool parse_type(const char *descr, npy_header *h) {
    if (strspn(descr, "<>|") != 1 || !descr[1] || !is_digit(descr[2]) || is_digit(descr[3]))
        return false;
    h->big_endian = descr[0] == '>';
    h->kind = descr[1];
    h->item_size = (size_t)(descr[2] - '0');
    const char *sizes = "";
    if (h->kind == 'f') sizes = "248";
    if (h->kind == 'i' || h->kind == 'u') sizes = "1248";
    if (h->kind == 'b') sizes = "1";
    return strchr(sizes, descr[2]) != NULL;
}

static bool parse_shape(const char *p, npy_header *h, const char *file, io_error *error) {
    uint64_t sizes[2] = {1, 1};
    size_t rank = 0;
    if (*p++ != '(') return fail_damaged(file, error);
    for (p += strspn(p, " "); is_digit(*p); rank++) {
        char *end = NULL;
        const uint64_t size = strtoull(p, &end, 10);
        if (rank < 2) sizes[rank] = size;
        p = end + strspn(end, "L, ");
    }
    if (*p != ')') return fail_damaged(file, error);
    if (rank == 0 || rank > 2)
        return io_fail(error,
                       "%s: the array has %zu dimensions, and a table has 1 or 2; reshape it to "
                       "(rows, columns)",
                       file, rank);
    h->n = sizes[0];
    h->d = sizes[1];
    if (h->n == 0 || h->d == 0)
        return io_fail(error, "%s: the array is empty: it has no %s", file,
                       h->n == 0 ? "rows" : "columns");
    return h->n <= (uint64_t)PTRDIFF_MAX / h->item_size / h->d || fail_damaged(file, error);
}

static bool parse(const char *literal, npy_header *h, const char *file, io_error *error) {
    const char *descr = value_of(literal, "descr");
    const span order = span_of(value_of(literal, "fortran_order"));
    h->by_column = span_starts(order, "True");
    if (!*descr || !(h->by_column || span_starts(order, "False"))) return fail_damaged(file, error);
    if (!parse_type(descr, h))
        return io_fail(error,
                       "%s: the array's dtype is %s, not plain floats or integers; convert it with "
                       "astype('float64')",
                       file,
                       *descr == '[' ? "structured"
                                     : excerpt((span){descr, strcspn(descr, "'\"")}).text);
    if (!parse_shape(value_of(literal, "shape"), h, file, error)) return false;
    h->by_column = h->by_column && h->n > 1 && h->d > 1;
    return true;
}

bool npy_header_read(source *input, npy_header *header, io_error *error) {
    const char *file = source_name(input);
    unsigned char start[8];
    if (!read_exactly(input, start, sizeof start, error)) return false;
    const unsigned version = start[6];
    if (version < 1 || version > 3)
        return io_fail(error, "%s: it is .npy version %u, and versions 1 to 3 can be read", file,
                       version);

    unsigned char bytes[4] = {0};
    const size_t length_size = version == 1 ? 2 : 4;
    if (!read_exactly(input, bytes, length_size, error)) return false;
    const size_t length = bytes[0] + ((size_t)bytes[1] << 8);
    if (length > LONGEST_HEADER || bytes[2] || bytes[3]) return fail_damaged(file, error);

    char literal[LONGEST_HEADER + 1] = {0};
    header->data_offset = sizeof start + length_size + length;
    return read_exactly(input, literal, length, error) && parse(literal, header, file, error);
}
