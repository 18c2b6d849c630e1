/* An input with a thread of its own, which reads one batch while the join takes the other. So files
 * are parsed side by side, and no pipe waits for another to be opened. */
#ifndef GLC_COMMAND_COMMANDS_JOIN_FEED_H
#define GLC_COMMAND_COMMANDS_JOIN_FEED_H

#include "command/read/cells.h"

typedef struct feed feed;

/* A file is opened at once, and a pipe in the background. `*out` is yours on failure too. */
bool feed_open(const char *path, const table_options *options, feed **out, io_error *error);
bool feed_await_header(feed *f, io_error *error);

/* Once the feed has started, ask it only about its columns. */
cell_table *feed_table(const feed *f);
bool feed_start(feed *f, io_error *error);

/* Whether feed_take() has its answer within so many seconds. */
bool feed_is_ready(feed *f, double seconds);

/* The next rows, valid until the next call; none at the end. A fault comes after the rows before
 * it, and so does an interrupt. */
bool feed_take(feed *f, const cell_batch **batch, io_error *error);

/* Accepts NULL. Every other feed stops waiting too. */
void feed_close(feed *f);

bool feed_is_pipe(const char *path);

#endif
