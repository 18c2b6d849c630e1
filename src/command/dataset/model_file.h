/* Models on disk. The library defines their bytes. */
#ifndef GLC_COMMAND_DATASET_MODEL_FILE_H
#define GLC_COMMAND_DATASET_MODEL_FILE_H

#include "command/write/output.h"

#include <glcluster/model.h>

/* A NULL `path` gives a NULL `*out`. */
bool model_file_plan(output_set *outputs, const char *path, output **out, io_error *error);
bool model_file_write(output *out, const glc_model *model, io_error *error);

/* `*out` is yours, for glc_model_destroy(). */
bool model_file_read(const char *path, glc_context *ctx, glc_model **out, io_error *error);

#endif
