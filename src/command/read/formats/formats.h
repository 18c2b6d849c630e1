/* The file formats, and which of them a file is in. A new one is listed here and in formats.c. */
#ifndef GLC_COMMAND_READ_FORMATS_FORMATS_H
#define GLC_COMMAND_READ_FORMATS_FORMATS_H

#include "command/read/pass/reading.h"

extern const format arff_format, delimited_format, fvecs_format, image_format, json_format,
    libsvm_format, npy_format;
extern const format transposed_format; /* any of the others, flipped */

/* Sets up `job` with its format, and reads nothing. `input` is borrowed. */
bool reading_recognize(reading *job, source *input, const table_options *options, io_error *error);

/* Also finds the columns. `job` is closed even after a failure. */
bool reading_open(reading *job, source *input, const table_options *options, io_error *error);

static inline bool host_is_big_endian(void) {
    return *(const unsigned char *)&(const uint16_t){1} == 0;
}

#endif
