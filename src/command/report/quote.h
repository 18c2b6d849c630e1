/* A word of a command line, as HTML that can be pasted into a POSIX shell. */
#ifndef GLC_COMMAND_REPORT_QUOTE_H
#define GLC_COMMAND_REPORT_QUOTE_H

#include <stdio.h>

/* A word with a control character or invalid UTF-8, which no page can carry, becomes $'...'. */
void quote_for_shell(FILE *to, const char *word);

#endif
