/* A finished job, told to a person in a few lines. */
#ifndef GLC_COMMAND_JOB_SUMMARY_H
#define GLC_COMMAND_JOB_SUMMARY_H

#include "command/job/job.h"

#include <stdio.h>

void summary_print(FILE *to, const job *j);

/* Its lines on the engine, the result and the time. */
void summary_print_fit(FILE *to, const job *j);

/* A table of the clusters or, where they are many, one line. `are_saved`: --centers was given. */
void summary_print_clusters(FILE *to, const glc_result *r, const char *const *names,
                            bool are_saved);

/* One line on the rows in each of `k` clusters. */
void summary_print_sizes(FILE *to, const uint64_t *sizes, size_t k);

/* One line on the rows that are centers. */
void summary_print_rows(FILE *to, const char *title, const uint64_t *indices, size_t k);

/* The lines on a model, read from `path`, and on the rows that it has labeled. */
void summary_print_prediction(FILE *to, const char *path, const glc_model *model,
                              const char *engine, const uint64_t *sizes);

#endif
