/* The stream command's loop: feeds the input's rows, prints the lines of --every, and saves. */
#ifndef GLC_COMMAND_COMMANDS_STREAM_INTAKE_H
#define GLC_COMMAND_COMMANDS_STREAM_INTAKE_H

#include "command/commands/stream/run.h"

/* Runs to the input's end, an interrupt or a fault. The checkpoint is saved in each case. */
bool intake_run(stream_run *r, io_error *error);

#endif
