/* --report for a stream. The rows are gone by the end, so the page describes their sample. */
#ifndef GLC_COMMAND_COMMANDS_STREAM_PAGE_H
#define GLC_COMMAND_COMMANDS_STREAM_PAGE_H

#include "command/commands/stream/run.h"

/* After row_sample_describe(). Does nothing without --report. */
bool stream_page_write(const stream_run *r, const glc_result *clusters, io_error *error);

#endif
