/* A value that the fit has not seen favors no cluster: its row goes to the center that is nearest
 * in the other columns. */
#ifndef GLC_COMMAND_DATASET_UNSEEN_H
#define GLC_COMMAND_DATASET_UNSEEN_H

#include "command/dataset/dataset.h"

#include <glcluster/model.h>

/* Makes glc_predict() do so for the rows of `batch`, which is valid until the next call or read. */
bool unseen_settle(dataset *input, glc_context *ctx, const glc_model *model, glc_missing missing,
                   table_batch *batch, io_error *error);

#endif
