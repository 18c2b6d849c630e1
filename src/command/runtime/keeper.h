/* Keeps a fit's checkpoints in the file of --checkpoint: on a timer, and at an interrupt. */
#ifndef GLC_COMMAND_RUNTIME_KEEPER_H
#define GLC_COMMAND_RUNTIME_KEEPER_H

#include "command/arguments/options.h"
#include "command/write/output.h"

#include <glcluster/checkpoint.h>

typedef struct keeper keeper;

/* Plans the file, and reads it under --resume. Without --checkpoint `*out` stays NULL, which the
 * other functions accept. Close it, on failure too. */
bool keeper_open(const settings *s, output_set *outputs, keeper **out, io_error *error);
void keeper_close(keeper *k);

/* For the fit's options; NULL without --checkpoint. From now on an interrupt saves first. */
const glc_checkpoint *keeper_begin(keeper *k);

/* False if the fit's status is a failure that has to do with the checkpoint. */
bool keeper_check(const keeper *k, const glc_context *ctx, glc_status status, io_error *error);

#endif
