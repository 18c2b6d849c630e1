/* The inside of the plain seeder on the host, for the cpu engine's shortcuts to build on. */
#ifndef GLC_ENGINES_SHARED_SEEDER_H
#define GLC_ENGINES_SHARED_SEEDER_H

#include "library/engines/seeder.h"
#include "library/engines/shared/host.h"

typedef struct glc_host_seeder {
    glc_seeder base;
    float *least; /* D */
    bool started;
    glc_exact (*gains)[GLC_MAX_CANDIDATES]; /* for each thread; zero between calls */
} glc_host_seeder;

/* Makes a zeroed struct of `size` bytes that begins with a glc_host_seeder. */
glc_status glc_host_seeder_create(glc_points *points, size_t size, glc_seeder **out);

/* Adds up the threads' gains, and clears them. */
void glc_host_seeder_collect(glc_host_seeder *seeder, size_t count, glc_exact *gains);

#endif
