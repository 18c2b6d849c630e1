/* Finds a model's columns in a new table: by name when both have a header, and otherwise by number
 * or position, saying so. */
#ifndef GLC_CLI_INPUT_MODEL_COLUMNS_H
#define GLC_CLI_INPUT_MODEL_COLUMNS_H

#include "cli/input/dataset.h"

#include <glcluster/model.h>

/* dataset_open(), with the model's columns in the model's order. */
bool model_columns_open(dataset *input, const char *path, const settings *s, const glc_model *model,
                        io_error *error);

#endif
