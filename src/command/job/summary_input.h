/* The opening lines of every summary: what was read, used, left out and dropped. */
#ifndef GLC_COMMAND_JOB_SUMMARY_INPUT_H
#define GLC_COMMAND_JOB_SUMMARY_INPUT_H

#include "command/dataset/dataset.h"

#include <stdio.h>

void summary_print_input(FILE *to, const dataset *input, const settings *s);

/* "Truth     column species", if `l` was given. */
void summary_print_labeling(FILE *to, const char *heading, const labeling *l);

#endif
