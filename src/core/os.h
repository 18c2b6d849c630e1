/* Everything the library asks of the operating system and of OpenMP's runtime. */
#ifndef GLC_CORE_OS_H
#define GLC_CORE_OS_H

/* Seconds on a clock that never goes back. */
double glc_now(void);

/* The threads to use when the caller wants `wanted`, 0 meaning one for each core. */
unsigned glc_thread_count(unsigned wanted);

/* This thread's number inside a parallel region, from 0. */
unsigned glc_thread_index(void);

/* One lock for the process, around libraries that keep global state. */
void glc_process_lock(void);
void glc_process_unlock(void);

#endif
