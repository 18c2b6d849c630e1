/* Under mpirun, each rank opens the input by its path, and may find a copy of its own there. */
#ifndef GLC_COMMAND_DATASET_COPIES_H
#define GLC_COMMAND_DATASET_COPIES_H

#include "command/runtime/ranks.h"

/* A collective call. Fails on a rank whose bytes are not rank 0's. One shared file is not read. */
bool copies_compare(const char *path, io_error *error);

#endif
