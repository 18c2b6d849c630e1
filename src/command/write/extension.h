/* A file's extension is a promise about its format, which an output must keep. */
#ifndef GLC_COMMAND_WRITE_EXTENSION_H
#define GLC_COMMAND_WRITE_EXTENSION_H

#include "command/write/output.h"

/* output_plan(), refusing a well-known extension unless it stands in `own`, such as ".csv or .npy".
 * A NULL `path` gives a NULL `*out`. */
bool extension_plan(output_set *set, const char *option, const char *path, const char *own,
                    output **out, io_error *error);

#endif
