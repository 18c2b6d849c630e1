/* A finished job, told to a person in a few lines. */
#ifndef GLC_CLI_SUMMARY_H
#define GLC_CLI_SUMMARY_H

#include "cli/job.h"

#include <stdio.h>

void summary_print(FILE *to, const job *j);

/* One line on the rows in each of `k` clusters. */
void summary_print_sizes(FILE *to, const uint64_t *sizes, size_t k);

#endif
