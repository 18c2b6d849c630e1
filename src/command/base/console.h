/* Standard error: notes, warnings, errors and a progress bar, kept out of each other's way.
 * Messages may come from any thread. */
#ifndef GLC_COMMAND_BASE_CONSOLE_H
#define GLC_COMMAND_BASE_CONSOLE_H

#include "library/os/compiler.h"

#include <stdbool.h>
#include <stdio.h>

/* Silences notes and progress. */
void console_set_quiet(bool quiet);

/* Silences warnings too, on a rank that would only repeat the first one. */
void console_mute(void);

void console_note(const char *message);
void console_hear_note(void *user, const char *message); /* the same, as a callback */
void console_warning(const char *message);
void console_error(const char *message);
void console_error_lines(const char *message); /* keeps its line ends */
void console_notef(const char *format, ...) GLC_PRINTF(1);
void console_warningf(const char *format, ...) GLC_PRINTF(1);

/* Draws the bar, if standard error is a terminal and the run has lasted long enough to need one.
 * `share` runs from 0 to 1, or is negative when the end is unknown. Cheap to call often. */
void console_progress(const char *stage, double share, const char *detail);

/* Erases the bar. Call it before printing to standard output, which may be the same terminal. */
void console_clear_progress(void);

/* Prints text from a user's file with '?' for control characters, which could steer a terminal. */
void console_print_plain(FILE *to, const char *text);

/* Columns of a terminal, not UTF-8 bytes. */
int console_text_width(const char *text);

/* Seconds since the first call. */
double console_clock(void);

#endif
