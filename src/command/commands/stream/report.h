/* A stream's clusters, as JSON lines, files and a summary. */
#ifndef GLC_COMMAND_COMMANDS_STREAM_REPORT_H
#define GLC_COMMAND_COMMANDS_STREAM_REPORT_H

#include "command/commands/stream/run.h"

/* Prints and flushes the clusters so far, for --every. */
bool report_line(stream_run *r, io_error *error);

/* Writes the files, and prints the last line or the summary. */
bool report_end(stream_run *r, io_error *error);

#endif
