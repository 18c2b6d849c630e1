/* A stream on disk. The file is one line of JSON, with the options, the place in the input and the
 * centers that the cluster numbers stand for, followed by the bytes of glc_stream_save(). */
#ifndef GLC_COMMAND_COMMANDS_STREAM_CHECKPOINT_H
#define GLC_COMMAND_COMMANDS_STREAM_CHECKPOINT_H

#include "command/commands/stream/run.h"

/* Checks the path, and that no fresh run would overwrite an earlier one. */
bool checkpoint_plan(stream_run *r, io_error *error);

/* Replaces the run's fresh stream with the saved one, if there is one and it has the same options
 * and columns. */
bool checkpoint_restore(stream_run *r, io_error *error);

/* Under --continue, records that --resume now means this input. */
bool checkpoint_begin_input(stream_run *r, io_error *error);

/* Both do nothing without --checkpoint, or with nothing new to save. */
bool checkpoint_save(stream_run *r, io_error *error);
bool checkpoint_save_if_due(stream_run *r, io_error *error);

#endif
