/* documents --method flock: its options, its fit, and the plot of where the documents ended. */
#ifndef GLC_COMMAND_COMMANDS_DOCUMENTS_FLOCK_H
#define GLC_COMMAND_COMMANDS_DOCUMENTS_FLOCK_H

#include "command/job/job.h"

/* Refuses the options of the method that was not chosen. */
bool flock_check(const settings *s, io_error *error);

/* In place of job_fit(); it also writes --plot, unless that is a sweep's. */
bool flock_fit(job *j, io_error *error);

#endif
