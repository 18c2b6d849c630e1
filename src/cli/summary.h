/* A finished job, told to a person in a few lines. */
#ifndef GLC_CLI_SUMMARY_H
#define GLC_CLI_SUMMARY_H

#include "cli/job.h"

#include <stdio.h>

void summary_print(FILE *to, const job *j);

#endif
