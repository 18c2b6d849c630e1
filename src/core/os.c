#include "core/os.h"

#include <pthread.h>
#include <time.h>
#ifdef _OPENMP
#include <omp.h>
#endif

static pthread_mutex_t process_mutex = PTHREAD_MUTEX_INITIALIZER;

double glc_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

unsigned glc_thread_count(unsigned wanted) {
#ifdef _OPENMP
    return wanted ? wanted : (unsigned)omp_get_max_threads();
#else
    (void)wanted;
    return 1;
#endif
}

unsigned glc_thread_index(void) {
#ifdef _OPENMP
    return (unsigned)omp_get_thread_num();
#else
    return 0;
#endif
}

void glc_process_lock(void) {
    pthread_mutex_lock(&process_mutex);
}

void glc_process_unlock(void) {
    pthread_mutex_unlock(&process_mutex);
}
