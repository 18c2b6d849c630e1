/* What a reader of texts asks of `arff_format`, beyond its lines and cells. */
#ifndef GLC_COMMAND_READ_FORMATS_ARFF_H
#define GLC_COMMAND_READ_FORMATS_ARFF_H

#include "command/read/formats/lines.h"

bool arff_is_string(const line_reader *reader, size_t attribute_index);

#endif
