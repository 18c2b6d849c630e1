/* OpenMP's settings for the whole process, which are the command's to make and not the library's.
 */
#ifndef GLC_COMMAND_RUNTIME_THREADS_H
#define GLC_COMMAND_RUNTIME_THREADS_H

/* Keeps reading and writing, too, to the library's default number of threads. */
void threads_prepare(void);

#endif
