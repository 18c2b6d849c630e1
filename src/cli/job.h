/* The course of a clustering command, around its one call to an algorithm:
 *
 *     job_open, the command's own checks, job_load, the algorithm, job_report, job_close
 *
 * Everything that can fail quickly does so in job_open. */
#ifndef GLC_CLI_JOB_H
#define GLC_CLI_JOB_H

#include "cli/dataset.h"
#include "output/output.h"

#include <glcluster/result.h>

typedef struct job {
    const settings *settings;
    output_set *outputs;
    output *labels, *centers; /* NULL when not asked for */
    dataset input;
    glc_context *ctx;
    glc_result *result; /* for the algorithm to fill */
    double read_seconds, setup_seconds;
} job;

/* Checks the outputs and finds the input's columns. Close the job, on failure too. */
bool job_open(job *j, const settings *s, output_set *outputs, io_error *error);

/* Opens the engine and reads the rows. */
bool job_load(job *j, io_error *error);

/* Writes the result's files, and prints its summary or its JSON. */
bool job_report(job *j, io_error *error);

void job_close(job *j);

#endif
