/* A finished job, told to a person in a few lines. */
#ifndef GLC_CLI_SUMMARY_H
#define GLC_CLI_SUMMARY_H

#include "cli/job.h"

#include <stdio.h>

void summary_print(FILE *to, const job *j);

/* Its lines on the engine, the result and the time. */
void summary_print_fit(FILE *to, const job *j);

/* A table of the clusters or, where they are many, one line. `are_saved`: --centers was given. */
void summary_print_clusters(FILE *to, const glc_result *r, const char *const *names,
                            bool are_saved);

/* One line on the rows in each of `k` clusters. */
void summary_print_sizes(FILE *to, const uint64_t *sizes, size_t k);

#endif
