/* --labels and --annotate: a cluster for each input row, as the rows come. Without either flag
 * `r->labeler` is NULL, and the functions do nothing. */
#ifndef GLC_COMMAND_COMMANDS_STREAM_LABELER_H
#define GLC_COMMAND_COMMANDS_STREAM_LABELER_H

#include "command/commands/stream/run.h"

bool labeler_plan(stream_run *r, io_error *error);
bool labeler_begin(stream_run *r, io_error *error);

/* How many more rows can be held. */
size_t labeler_room(const stream_run *r);

/* Holds rows that the stream has been shown. Those that are not `usable` get -1. */
bool labeler_hold(stream_run *r, const chunk *p, size_t first, size_t n, bool usable,
                  io_error *error);

/* Labels the rows that are held. */
bool labeler_flush(stream_run *r, io_error *error);

/* Does so if the input is slow. Call it after each chunk, with the seconds waited for that. */
bool labeler_keep_up(stream_run *r, double waited, io_error *error);

bool labeler_end(stream_run *r, io_error *error);
void labeler_free(stream_run *r);

#endif
