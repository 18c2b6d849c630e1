/* The command as one of several ranks. Alone, it is rank 0 of 1, and all of this does nothing.
 *
 * A rank that fails returns to main() as ever. Its ranks_agree() there meets whichever collective
 * call the others have reached, the library's too, and so ends them all. */
#ifndef GLC_COMMAND_RUNTIME_RANKS_H
#define GLC_COMMAND_RUNTIME_RANKS_H

#include "command/arguments/options.h"
#include "command/runtime/mpi/module.h"

#include <glcluster/group.h>

bool ranks_start(io_error *error);
void ranks_finish(void);

const rank_place *ranks_place(void);

static inline bool ranks_are_several(void) {
    return ranks_place()->count > 1;
}

/* Whether this is the rank that prints and writes. */
static inline bool ranks_is_first(void) {
    return ranks_place()->rank == 0;
}

/* library_open() for the settings' engine, together with any other ranks and with this rank's
 * threads and GPU. Among several, `*ctx` is not yours, and lives until ranks_finish(). */
bool ranks_open_context(const settings *s, glc_context **ctx, io_error *error);

/* The collective calls. This one is true if all ranks are `ok`; otherwise all have an error. */
bool ranks_agree(bool ok, io_error *error);
bool ranks_sum(uint64_t *value, io_error *error);

/* Sets `*same` to whether this rank's bytes are rank 0's. Sizes may differ. */
bool ranks_compare(const void *bytes, size_t size, bool *same, io_error *error);

#endif
