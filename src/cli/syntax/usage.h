/* --help, laid out from the tables of commands and options. */
#ifndef GLC_CLI_SYNTAX_USAGE_H
#define GLC_CLI_SYNTAX_USAGE_H

#include "cli/syntax/command.h"

#include <stdio.h>

void usage_print_overview(FILE *to);
void usage_print_command(FILE *to, const command *cmd);

#endif
