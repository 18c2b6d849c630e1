/* What --checkpoint, --checkpoint-every and --resume mean to every command that takes them. */
#ifndef GLC_COMMAND_RUNTIME_CHECKPOINT_FILE_H
#define GLC_COMMAND_RUNTIME_CHECKPOINT_FILE_H

#include "command/arguments/options.h"
#include "command/write/output.h"

#include <stdio.h>

/* Checks the options and the path, locks the file against other runs, and checks that no fresh run
 * would overwrite an earlier one. `ways_on` names the flags that go on from a checkpoint. `*out`
 * stays NULL without --checkpoint. */
bool checkpoint_file_plan(const settings *s, output_set *outputs, const char *ways_on, output **out,
                          io_error *error);

/* Call it after the last save, and after a failed plan too. The system unlocks a run that is
 * killed. */
void checkpoint_file_unlock(void);

/* Where there is none yet, `*out` is NULL and a note says so. */
bool checkpoint_file_open(const settings *s, FILE **out, io_error *error);

/* Reads from here to the end. `*bytes` is for free(), after a failure too. */
bool checkpoint_file_read(const settings *s, FILE *file, void **bytes, size_t *size,
                          io_error *error);

/* When the next save is due, on the console's clock, after one that began at `start`. */
double checkpoint_file_next_save(const settings *s, double start);

#endif
