/* The course of a clustering command, around its algorithm: plan the outputs, find the columns,
 * read the start file, open the engine, read the rows, fit, score, write and report. What can fail
 * quickly comes first. */
#ifndef GLC_COMMAND_JOB_RUN_H
#define GLC_COMMAND_JOB_RUN_H

#include "command/arguments/command.h"
#include "command/job/job.h"
#include "command/runtime/json.h"

/* Plan the method's own files in `outputs` first. */
bool job_run(const settings *s, output_set *outputs, job_method method, io_error *error);

#endif
