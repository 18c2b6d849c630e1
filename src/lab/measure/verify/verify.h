/* "Can I trust this driver?" Each check runs one stage of an engine on input made to expose one
 * property, and compares it with the scalar rule. This serves the command, and is no public API. */
#ifndef GLC_LAB_MEASURE_VERIFY_VERIFY_H
#define GLC_LAB_MEASURE_VERIFY_VERIFY_H

#include <glcluster/context.h>

typedef struct glc_verdict {
    const char *stage;    /* "distances", "labels" or "sums" */
    const char *property; /* a few words */
    const char *meaning;  /* what a failure says of the driver or the shaders */
    size_t compared, wrong;
    char example[512]; /* the first wrong value, or why the check could not run */
    bool passed;
} glc_verdict;

/* What a context's checks run on. `version` is NULL for the processor. */
typedef struct glc_verify_subject {
    const char *renderer, *version;
} glc_verify_subject;

glc_verify_subject glc_verify_describe(glc_context *ctx);

size_t glc_verify_count(void);

/* Runs check number `index` on the context's engine. The simplest come first, so the first failure
 * names the cause. */
glc_verdict glc_verify(glc_context *ctx, size_t index);

#endif
