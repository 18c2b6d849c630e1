/* Temporary files that do not outlive the process, even when a signal ends it. */
#ifndef GLC_COMMAND_WRITE_TEMPORARY_H
#define GLC_COMMAND_WRITE_TEMPORARY_H

#include <stdbool.h>

typedef struct temporary temporary;

/* Makes a hidden, empty file in the folder of `target`, open for writing as `*fd`.
 * NULL, with errno set, on failure. */
temporary *temporary_create(const char *target, int *fd);

/* Gives the existing file `target` a second, temporary name. NULL when that cannot be done. */
temporary *temporary_link(const char *target);

/* Puts the file in the place of `target`. False, with errno set, on failure. */
bool temporary_rename(temporary *file, const char *target);

/* Removes the file unless it has been renamed. Accepts NULL. */
void temporary_destroy(temporary *file);

/* For a process that is about to end. Safe in a signal's handler. */
void temporary_remove_all(void);

/* A signal that arrives between these two takes effect at the second. Pairs may nest. */
void temporary_defer_signals(void);
void temporary_resume_signals(void);

/* Lists an existing file, to be removed like the others. NULL if memory is short. */
temporary *temporary_adopt(const char *path);

#endif
