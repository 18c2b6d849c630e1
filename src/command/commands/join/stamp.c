#include "command/commands/join/stamp.h"

#include "command/read/cell/instant.h"

static stamp of_unsigned(uint64_t value) {
    const double nearest = (double)value;
    const uint64_t whole = nearest < 0x1p64 ? (uint64_t)nearest : 0; /* modulo 2^64 */
    return (stamp){STAMP_NUMBER, nearest, (int64_t)(value - whole)};
}

static stamp of_integer(int64_t value) {
    if (value >= 0) return of_unsigned((uint64_t)value);
    const stamp size = of_unsigned(0 - (uint64_t)value);
    return (stamp){STAMP_NUMBER, -size.coarse, -size.fine};
}

stamp stamp_of(const typed_cell *cell) {
    instant at;
    switch (cell->value.type) {
    case GLC_JOIN_TYPE_INTEGER: return of_integer(cell->value.integer);
    case GLC_JOIN_TYPE_UNSIGNED: return of_unsigned(cell->value.unsigned_integer);
    case GLC_JOIN_TYPE_REAL: return (stamp){STAMP_NUMBER, cell->value.real, 0};
    default:
        if (!instant_parse(cell->spelling, &at)) return (stamp){0};
        return (stamp){at.has_zone ? STAMP_ZONED : STAMP_LOCAL, (double)at.seconds, at.nanoseconds};
    }
}

const char *stamp_kind_name(stamp_kind kind) {
    if (kind == STAMP_NUMBER) return "a number";
    return kind == STAMP_ZONED ? "a date with a zone" : "a date without a zone";
}
