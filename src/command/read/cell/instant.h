/* ISO 8601 dates and times. */
#ifndef GLC_COMMAND_READ_CELL_INSTANT_H
#define GLC_COMMAND_READ_CELL_INSTANT_H

#include "command/base/span.h"

#include <stdint.h>

typedef struct instant {
    int64_t seconds;      /* since the year 0; in UTC if it has a zone */
    uint32_t nanoseconds; /* a leap second has 10^9 more, and the second before it */
    bool has_zone;
} instant;

/* 2024-03-01, then perhaps T or a space and 9:30, 12:00:00 or 12:00:00.25, then perhaps AM, PM, Z,
 * UTC, +01, +0100 or +01:00. False for anything else, and for a day or a time that does not exist.
 */
bool instant_parse(span text, instant *out);

/* A time alone, as seconds since midnight: as above. */
bool instant_parse_time(span text, instant *out);

#endif
