/* What the command asks of MPI. It is a loadable module, so that the command needs no MPI to
 * start, and one binary serves any MPI for which module.c has been compiled. */
#ifndef GLC_COMMAND_RUNTIME_MPI_MODULE_H
#define GLC_COMMAND_RUNTIME_MPI_MODULE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RANKS_MODULE_SYMBOL "glc_ranks_module_1" /* a changed interface takes the next number */

typedef struct rank_place {
    uint32_t rank, count;
    uint32_t local_rank, local_count; /* among the ranks on this machine */
    uint32_t cores;                   /* this rank's share of the machine's, at least 1 */
} rank_place;

/* A failure within MPI ends the whole job, by MPI's own default. */
typedef struct ranks_module {
    const char *mpi;                             /* the name of the one that it was compiled for */
    bool (*start)(rank_place *place);            /* false if it allows a process no second thread */
    void (*sum)(uint64_t *values, size_t count); /* in place, modulo 2^64 */
    void (*broadcast)(void *bytes, size_t size, uint32_t root);
    void (*finish)(void);
} ranks_module;

#endif
