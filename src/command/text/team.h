/* OpenMP's threads, or the one thread of a build without it. */
#ifndef GLC_COMMAND_TEXT_TEAM_H
#define GLC_COMMAND_TEXT_TEAM_H

#ifdef _OPENMP
#include <omp.h>

/* 0 wants one for each core. */
static inline unsigned team_size(unsigned wanted) {
    return wanted ? wanted : (unsigned)omp_get_max_threads();
}

static inline unsigned team_member(void) {
    return (unsigned)omp_get_thread_num();
}
#else
static inline unsigned team_size(unsigned wanted) {
    (void)wanted;
    return 1;
}

static inline unsigned team_member(void) {
    return 0;
}
#endif

#endif
