/* From a cell that names a class to the class's id. */
#ifndef GLC_COMMAND_READ_CLASSES_H
#define GLC_COMMAND_READ_CLASSES_H

#include "command/read/dictionary.h"
#include "command/read/format.h"

/* -1 for a missing value. Numbers match by value, and text by its bytes. */
bool classes_identify(dictionary *classes, const reading *job, span cell, int32_t *id,
                      io_error *error);

#endif
