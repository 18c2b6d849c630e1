/* --init and -k, for the commands that start as kmeans does. */
#ifndef GLC_CLI_START_H
#define GLC_CLI_START_H

#include "cli/job.h"
#include "cli/start_file.h"

#include <glcluster/kmeans.h>

glc_init start_method(const settings *s);

/* Whether the two options agree, and one of them gives k. `name` is the command's. */
bool start_check(const settings *s, const char *name, io_error *error);

/* Reads the file, if --init names one, after job_open. Free `start->values`, on failure too. */
bool start_read(const job *j, start_file *start, io_error *error);

/* As library_check(), for a fit's status. The rows have been checked by then, so a bad value is in
 * the start file, if there is one. */
bool start_check_fit(const job *j, const start_file *start, glc_status status, io_error *error);

#endif
