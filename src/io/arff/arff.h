/* What a reader of texts asks of `arff_format`, beyond its lines and cells. */
#ifndef GLC_IO_ARFF_ARFF_H
#define GLC_IO_ARFF_ARFF_H

#include "io/lines.h"

bool arff_is_string(const line_reader *reader, size_t attribute_index);

#endif
