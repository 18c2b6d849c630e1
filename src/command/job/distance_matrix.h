/* --precomputed: what goes with it, and the question for a table that looks as if it needs it. */
#ifndef GLC_COMMAND_JOB_DISTANCE_MATRIX_H
#define GLC_COMMAND_JOB_DISTANCE_MATRIX_H

#include "command/job/job.h"

/* Refuses the options that are for coordinates, and has the distances read as they are. */
bool distance_matrix_prepare(settings *s, io_error *error);

/* Fails if the loaded rows are a symmetric matrix with zeros on its diagonal, and no option says
 * whether they are distances or points. `remedy` is the words before "--precomputed". */
bool distance_matrix_ask(const job *j, const char *remedy, io_error *error);

#endif
