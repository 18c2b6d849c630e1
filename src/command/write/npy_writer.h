/* NumPy's .npy format, version 1.0, in C order and this machine's byte order. */
#ifndef GLC_COMMAND_WRITE_NPY_WRITER_H
#define GLC_COMMAND_WRITE_NPY_WRITER_H

#include "command/write/array.h"

bool npy_put_header(const array *a, io_error *error);
bool npy_correct_header(const array *a, io_error *error);
bool npy_put_rows(const array *a, const void *values, size_t rows, io_error *error);

#endif
