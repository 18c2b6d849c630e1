/* The header of a NumPy .npy file, versions 1 to 3 (numpy.lib.format). */
#ifndef GLC_COMMAND_READ_FORMATS_NPY_HEADER_H
#define GLC_COMMAND_READ_FORMATS_NPY_HEADER_H

#include "command/read/source.h"

#define NPY_MAGIC "\x93NUMPY"

typedef struct npy_header {
    char kind; /* f, i, u or b, as in a dtype */
    size_t item_size;
    bool big_endian;
    bool by_column; /* Fortran order */
    uint64_t n, d;  /* n * d * item_size does not overflow */
    size_t data_offset;
} npy_header;

/* Leaves `input` at the first value. */
bool npy_header_read(source *input, npy_header *header, io_error *error);

#endif
