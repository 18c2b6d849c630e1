/* The time of an arrival, in a form that compares exactly. */
#ifndef GLC_COMMAND_COMMANDS_JOIN_STAMP_H
#define GLC_COMMAND_COMMANDS_JOIN_STAMP_H

#include "command/read/cells.h"

typedef enum stamp_kind { STAMP_NONE = 0, STAMP_NUMBER, STAMP_LOCAL, STAMP_ZONED } stamp_kind;

typedef struct stamp {
    stamp_kind kind;
    double coarse; /* the nearest double, or a date's seconds */
    int64_t fine;  /* what an integer has beyond that, or the nanoseconds */
} stamp;

/* Of kind STAMP_NONE for a cell that is no time. */
stamp stamp_of(const typed_cell *cell);

/* "a number" and so on. */
const char *stamp_kind_name(stamp_kind kind);

static inline bool stamp_precedes(stamp a, stamp b) {
    return a.coarse < b.coarse || (a.coarse == b.coarse && a.fine < b.fine);
}

#endif
