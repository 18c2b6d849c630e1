/* Measures experiments: every answer is checked first, and then timed in rounds. */
#ifndef GLC_LAB_PAPERS_RUNNER_H
#define GLC_LAB_PAPERS_RUNNER_H

#include "lab/papers/study.h"

/* Runs the experiments that the chosen figures need. A wrong answer is no failure: it is recorded
 * in place of its times. */
bool study_run(study *s, io_error *error);

/* What study_run() does once the rigs are open and the real data, if any, is loaded. */
bool runner_measure(study *s, glc_context *const *contexts, const row_set *data, io_error *error);

#endif
