/* What a profile's precision does to a fit. */
#ifndef GLC_COMMAND_JOB_PRECISION_H
#define GLC_COMMAND_JOB_PRECISION_H

#include "command/dataset/dataset.h"

#include <glcluster/result.h>

/* Counts the rows whose label is not their nearest center by today's float32 rule. The input must
 * be rewindable. */
bool precision_count_changes(const dataset *input, const glc_result *result, const settings *s,
                             uint64_t *changed, io_error *error);

#endif
