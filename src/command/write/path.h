/* File names. Results go into buffers of OS_PATH_MAX bytes; failures set errno. */
#ifndef GLC_COMMAND_WRITE_PATH_H
#define GLC_COMMAND_WRITE_PATH_H

#include "library/os/command/file.h"

/* The path of `name` in the folder that holds `path`. */
bool path_beside(const char *path, const char *name, char *out);

/* The absolute name, free of symbolic links, of the file that writing to `path` would change or
 * create. Its folder must exist. */
bool path_resolve(const char *path, char *out);

/* Whether `path` ends in `extension`, such as ".npy", in any letter case. */
bool path_has_extension(const char *path, const char *extension);

#endif
