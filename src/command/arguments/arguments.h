/* From a command's arguments to its settings. */
#ifndef GLC_COMMAND_ARGUMENTS_ARGUMENTS_H
#define GLC_COMMAND_ARGUMENTS_ARGUMENTS_H

#include "command/arguments/command.h"

/* `arguments` are those after the command's name, up to NULL; `s` points into them. Options take
 * the forms `--tol 0`, `--tol=0` and `-k3`, before or after the operand; `--` ends them. */
bool arguments_parse(const command *cmd, char *const *arguments, settings *s, io_error *error);

/* Fails on `text` as the value of option `id`, naming its choices and the nearest of them. */
bool arguments_fail_choice(const option *o, const char *text, io_error *error);

#endif
