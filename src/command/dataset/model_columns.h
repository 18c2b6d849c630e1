/* Finds a model's columns in a new table: by name when both have a header, and otherwise by number
 * or position, saying so. */
#ifndef GLC_COMMAND_DATASET_MODEL_COLUMNS_H
#define GLC_COMMAND_DATASET_MODEL_COLUMNS_H

#include "command/dataset/dataset.h"

#include <glcluster/model.h>

/* dataset_open(), with the model's columns in the model's order. */
bool model_columns_open(dataset *input, const char *path, const settings *s, table_options options,
                        const glc_model *model, io_error *error);

#endif
