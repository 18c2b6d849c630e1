/* Scores for a person: of one labeling as a list, and of a sweep as a table. */
#ifndef GLC_COMMAND_JOB_SUMMARY_SCORES_H
#define GLC_COMMAND_JOB_SUMMARY_SCORES_H

#include "command/job/sweep.h"

#include <stdio.h>

/* Prints nothing if none were computed. */
void summary_print_scores(FILE *to, const scores *s);

/* Says how many of `rows` the scores leave out, as they do noise, if any. */
void summary_print_unscored(FILE *to, const scores *s, size_t rows);

void summary_print_sweep(FILE *to, const sweep *w);

#endif
