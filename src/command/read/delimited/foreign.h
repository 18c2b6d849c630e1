/* Tells other kinds of file from delimited text, so that they are refused and never misread. */
#ifndef GLC_COMMAND_READ_DELIMITED_FOREIGN_H
#define GLC_COMMAND_READ_DELIMITED_FOREIGN_H

#include "command/read/delimited/records.h"

/* Both fail, with advice, if the text that starts at `start` is something else. */
bool foreign_refuse_binary(const char *file, span start, io_error *error);
bool foreign_refuse_text(const char *file, cursor start, io_error *error);

#endif
