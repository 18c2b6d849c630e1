#include "command/read/format.h"

#include <math.h>

const char *format_objection(const reading *job, const column *c, double value) {
    if (isinf(value))
        return "is infinite or too large; correct it, or leave the column out with --ignore";
    if (c->role == ROLE_WEIGHTS) {
        if (isnan(value)) return "is a missing weight; every row needs a weight of 0 or more";
        return value < 0 ? "is a negative weight; weights must be 0 or more" : NULL;
    }
    if (isnan(value) && !job->options.allow_missing)
        return "is a missing value; use --missing drop or --missing mean, or leave the column out "
               "with --ignore";
    return NULL;
}

void format_round_marks(reading *job) {
    missing_marks *marks = &job->missing;
    for (size_t i = 0; i < marks->number_count; i++) marks->numbers[i] = (float)marks->numbers[i];
}
