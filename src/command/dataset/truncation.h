/* A mapped file that is cut short raises SIGBUS in whichever thread reads past its new end. */
#ifndef GLC_COMMAND_DATASET_TRUNCATION_H
#define GLC_COMMAND_DATASET_TRUNCATION_H

#include <glcluster/data.h>

/* From now on that signal within `rows` is an error about `path`, and leaves no temporary file. */
void truncation_catch(const char *path, const glc_matrix *rows);

#endif
