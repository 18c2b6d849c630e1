/* Keeps a fit's checkpoints in the file of --checkpoint: on a timer, and at an interrupt. */
#ifndef GLC_COMMAND_RUNTIME_FIT_CHECKPOINT_H
#define GLC_COMMAND_RUNTIME_FIT_CHECKPOINT_H

#include "command/arguments/options.h"
#include "command/write/output.h"

#include <glcluster/checkpoint.h>

typedef struct fit_checkpoint fit_checkpoint;

/* Plans the file, and reads it under --resume. Without --checkpoint `*out` stays NULL, which the
 * other functions accept. Close it, on failure too. */
bool fit_checkpoint_open(const settings *s, output_set *outputs, fit_checkpoint **out,
                         io_error *error);
void fit_checkpoint_close(fit_checkpoint *k);

/* For the fit's options; NULL without --checkpoint. From now on an interrupt saves first. */
const glc_checkpoint *fit_checkpoint_begin(fit_checkpoint *k);

/* False if the fit's status is a failure that has to do with the checkpoint. */
bool fit_checkpoint_check(const fit_checkpoint *k, const glc_context *ctx, glc_status status,
                          io_error *error);

#endif
