#include "join/value.h"

#include <math.h>
#include <string.h>

__extension__ typedef __int128 wide; /* holds both integer types, and their differences */

#define ORDER(a, b) ((glc_relation)(1U << (((a) >= (b)) + ((a) > (b)))))

static wide whole(glc_join_value integer) {
    return integer.type == GLC_JOIN_TYPE_INTEGER ? (wide)integer.integer
                                                 : (wide)integer.unsigned_integer;
}

double glc_value_real(glc_join_value number) {
    if (number.type == GLC_JOIN_TYPE_REAL) return number.real;
    return number.type == GLC_JOIN_TYPE_INTEGER ? (double)number.integer
                                                : (double)number.unsigned_integer;
}

static glc_relation order_whole(wide a, glc_join_value b) {
    if (b.type != GLC_JOIN_TYPE_REAL) return ORDER(a, whole(b));
    /* Rounding never reverses an order. After a tie, b is a whole number within range. */
    const double rounded = (double)a;
    return rounded != b.real ? ORDER(rounded, b.real) : ORDER(a, (wide)b.real);
}

static glc_relation order_real(double a, glc_join_value b) {
    if (b.type == GLC_JOIN_TYPE_REAL) return ORDER(a, b.real);
    const glc_join_value real = {GLC_JOIN_TYPE_REAL, .real = a};
    return glc_relation_mirrored(order_whole(whole(b), real));
}

glc_relation glc_value_order(glc_join_value a, glc_join_value b) {
    const bool a_is_text = a.type == GLC_JOIN_TYPE_TEXT;
    const bool b_is_text = b.type == GLC_JOIN_TYPE_TEXT;
    if (a_is_text != b_is_text) return ORDER(a_is_text, b_is_text);
    if (a_is_text) {
        const int sign = memcmp(a.text, b.text, glc_min(a.length, b.length));
        return sign ? ORDER(sign, 0) : ORDER(a.length, b.length);
    }
    return a.type == GLC_JOIN_TYPE_REAL ? order_real(a.real, b) : order_whole(whole(a), b);
}

glc_relation glc_distance_order(glc_join_value a, glc_join_value b, glc_join_value bound) {
    if (a.type == GLC_JOIN_TYPE_REAL || b.type == GLC_JOIN_TYPE_REAL)
        return order_real(fabs(glc_value_real(a) - glc_value_real(b)), bound);
    const wide difference = whole(a) - whole(b);
    return order_whole(difference < 0 ? -difference : difference, bound);
}

glc_join_value glc_value_of_constant(const glc_operand *constant) {
    switch (constant->kind) {
    case GLC_OPERAND_INTEGER:
        return (glc_join_value){GLC_JOIN_TYPE_INTEGER, .integer = constant->integer};
    case GLC_OPERAND_UNSIGNED:
        return (glc_join_value){GLC_JOIN_TYPE_UNSIGNED,
                                .unsigned_integer = constant->unsigned_integer};
    case GLC_OPERAND_REAL: return (glc_join_value){GLC_JOIN_TYPE_REAL, .real = constant->real};
    case GLC_OPERAND_TEXT:
        return (glc_join_value){GLC_JOIN_TYPE_TEXT, (uint32_t)strlen(constant->text),
                                .text = constant->text};
    case GLC_OPERAND_COLUMN: break;
    }
    return (glc_join_value){.type = GLC_JOIN_TYPE_MISSING};
}
