/* Tells other kinds of file from delimited text, so that they are refused and never misread. */
#ifndef GLC_COMMAND_READ_LAYOUT_OTHER_FORMATS_H
#define GLC_COMMAND_READ_LAYOUT_OTHER_FORMATS_H

#include "command/read/split/records.h"

/* Both fail, with advice, if the text that starts at `start` is something else. */
bool refuse_binary_formats(const char *file, span start, io_error *error);
bool refuse_text_formats(const char *file, cursor start, io_error *error);

#endif
