/* Names that say that a column identifies its rows, and measures nothing. */
#ifndef GLC_COMMAND_READ_PASS_IDENTIFIER_H
#define GLC_COMMAND_READ_PASS_IDENTIFIER_H

#include "command/base/span.h"

/* What its values must be for a column to be taken for identifiers. */
typedef enum identifier_verdict {
    IDENTIFIER_NEVER,
    IDENTIFIER_IF_DISTINCT, /* and whole; the name could be a measurement's too */
    IDENTIFIER_IF_WHOLE
} identifier_verdict;

identifier_verdict identifier_judge(span name);

#endif
