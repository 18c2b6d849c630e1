/* Which command lines several ranks can run together. */
#ifndef GLC_COMMAND_RUNTIME_RANK_SETTINGS_H
#define GLC_COMMAND_RUNTIME_RANK_SETTINGS_H

#include "command/arguments/command.h"

/* Both are joint calls. The first precedes parsing, and takes whatever stands for the command. */
bool rank_settings_check_name(const char *name, io_error *error);

/* Refuses what cannot run over ranks, and options that differ from rank 0's where they must not.
 * Leaves the outputs to rank 0. */
bool rank_settings_settle(const command *cmd, settings *s, io_error *error);

#endif
