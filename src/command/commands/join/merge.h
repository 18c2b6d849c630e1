/* Puts the rows of the feeds into one order of arrival: in turn, or by time. */
#ifndef GLC_COMMAND_COMMANDS_JOIN_MERGE_H
#define GLC_COMMAND_COMMANDS_JOIN_MERGE_H

#include "command/commands/join/feed.h"
#include "command/commands/join/joiner.h"

/* Adds all rows to `to`, and flushes it when a pipe is slow. `feeds` has one for each path of `r`.
 * An interrupt is a failure like any other. */
bool merge_run(const request *r, const schema *schemas, feed *const *feeds, joiner *to,
               bool shows_progress, io_error *error);

#endif
