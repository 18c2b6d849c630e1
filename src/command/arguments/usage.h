/* --help, laid out from the tables of commands and options. */
#ifndef GLC_COMMAND_ARGUMENTS_USAGE_H
#define GLC_COMMAND_ARGUMENTS_USAGE_H

#include "command/arguments/command.h"

#include <stdio.h>

/* Paragraphs that --help and the man page share. */
extern const char usage_table_formats[], usage_conventions[];

void usage_print_overview(FILE *to);
void usage_print_command(FILE *to, const command *cmd);

#endif
