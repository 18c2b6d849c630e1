/* An input, its scores and a finished job, told to a person in a few lines. */
#ifndef GLC_COMMAND_JOB_SUMMARY_H
#define GLC_COMMAND_JOB_SUMMARY_H

#include "command/job/job.h"

/* The columns that a line on `to` may take. */
int summary_width(FILE *to);

/* Prints nothing if none were computed. */
void summary_print_scores(FILE *to, const scores *s);

void summary_print_input(FILE *to, const dataset *input, const settings *s);

/* "Truth     column species", if `l` was given. */
void summary_print_labeling(FILE *to, const char *heading, const labeling *l);

void summary_print(FILE *to, const job *j);

/* Its table of each k tried, and its lines on the engine, the result and the time. */
void summary_print_fit(FILE *to, const job *j);

/* Each cluster's size and what sets it apart, as wide as the terminal allows. */
void summary_print_profiles(FILE *to, const profile *p);

/* For clusters whose rows are gone: their sizes, with the centers if those are few and narrow.
 * `are_saved`: --centers was given. */
void summary_print_clusters(FILE *to, const glc_result *r, const char *const *names,
                            bool are_saved);

/* One line on the rows that are centers. */
void summary_print_rows(FILE *to, const char *title, const uint64_t *indices, size_t k);

/* The lines on a model, read from `path`, and on the rows that it has labeled. */
void summary_print_prediction(FILE *to, const char *path, const glc_model *model,
                              const char *engine, const uint64_t *sizes);

#endif
