/* From a cell that names a class to the class's id. */
#ifndef GLC_IO_CLASSES_H
#define GLC_IO_CLASSES_H

#include "io/dictionary.h"
#include "io/format.h"

/* -1 for a missing value. Numbers match by value, and text by its bytes. */
bool classes_identify(dictionary *classes, const reading *job, span cell, int32_t *id,
                      io_error *error);

#endif
