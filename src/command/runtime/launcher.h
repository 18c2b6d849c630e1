/* What an MPI launcher shows in the environment, and the module that talks to it. */
#ifndef GLC_COMMAND_RUNTIME_LAUNCHER_H
#define GLC_COMMAND_RUNTIME_LAUNCHER_H

#include "command/base/error.h"
#include "command/runtime/mpi/module.h"

/* Whether Slurm's srun started this process itself, and not an mpirun that started it. */
bool launcher_is_srun(void);

/* Joins the other ranks. `*module` stays NULL when this process is alone. After a failure,
 * `place->local_rank` is still known, so that one process on each machine can report it. */
bool launcher_join(const ranks_module **module, rank_place *place, io_error *error);

#endif
