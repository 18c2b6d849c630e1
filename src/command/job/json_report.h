/* What --json says of an input, of scores and of a job. Each returns an object, for json_merged().
 */
#ifndef GLC_COMMAND_JOB_JSON_REPORT_H
#define GLC_COMMAND_JOB_JSON_REPORT_H

#include "command/job/job.h"
#include "command/runtime/json.h"

/* n, d, columns, left_out and dropped. */
json_t *json_of_input(const dataset *input);

/* k, engine, seconds and scores, for a command that labels or judges rows without a fit. `sizes`
 * may be NULL. */
json_t *json_of_labeling(size_t k, const char *engine, const uint64_t *sizes, const scores *s);

/* A finished job's result, with its method's own keys. */
json_t *json_of_fit(const job *j);

#endif
