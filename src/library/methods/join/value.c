#include "library/methods/join/value.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef glc_int128 wide; /* holds both integer types, and their differences */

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

typedef struct decimal {
    int64_t digits;
    int exponent;
} decimal;

/* A number that was written in up to 15 digits comes back as it was written. */
static decimal decimal_of(double value) {
    char text[40];
    int precision = DBL_DIG - 1;
    do snprintf(text, sizeof text, "%.*e", precision++, fabs(value));
    while (precision < DBL_DECIMAL_DIG && strtod(text, NULL) != fabs(value));
    decimal d = {0};
    const char *c = text;
    for (; *c != 'e'; c++)
        if (*c >= '0' && *c <= '9') d.digits = 10 * d.digits + (*c - '0');
    return (decimal){value < 0 ? -d.digits : d.digits,
                     (int)strtol(c + 1, NULL, 10) - precision + 1};
}

static int largest_exponent_first(const void *a, const void *b) {
    return ((const decimal *)b)->exponent - ((const decimal *)a)->exponent;
}

/* The order of high - low and `bound`, exactly, as decimals. */
static glc_relation order_as_decimals(double high, double low, double bound) {
    const wide decisive = INT64_MAX; /* more than the later terms can take away */
    decimal terms[] = {decimal_of(high), decimal_of(-low), decimal_of(-bound)};
    qsort(terms, 3, sizeof *terms, largest_exponent_first);
    wide sum = terms[0].digits;
    for (size_t i = 1; i < 3; i++) {
        for (int e = terms[i - 1].exponent; e > terms[i].exponent; e--)
            if (sum < decisive && sum > -decisive) sum *= 10;
        sum += terms[i].digits;
    }
    return ORDER(sum, 0);
}

/* As doubles, 0.4 - 0.3 is above 0.1. From 2^52 on there are no fractions to be rounded. */
static glc_relation order_real_distance(double a, double b, glc_join_value bound) {
    const double size = fmax(fabs(a), fabs(b));
    const double limit = glc_value_real(bound);
    if (size < 0x1p52 && fabs(fabs(a - b) - limit) <= 4 * DBL_EPSILON * size)
        return order_as_decimals(fmax(a, b), fmin(a, b), limit);
    return order_real(fabs(a - b), bound);
}

glc_relation glc_distance_order(glc_join_value a, glc_join_value b, glc_join_value bound) {
    if (a.type == GLC_JOIN_TYPE_REAL || b.type == GLC_JOIN_TYPE_REAL)
        return order_real_distance(glc_value_real(a), glc_value_real(b), bound);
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
