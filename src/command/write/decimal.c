/* Labels and generated rows come by the hundred million, where printf would take most of the run,
 * so their common cases are done by hand. */
#include "command/write/decimal.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const double powers_of_ten[] = {1e0, 1e1, 1e2, 1e3,  1e4,  1e5, 1e6,
                                       1e7, 1e8, 1e9, 1e10, 1e11, 1e12};

/* Writes digits / 10^places. */
static char *put_fixed(char *text, uint32_t digits, int places) {
    int length = places + 1;
    while (length < 10 && digits >= powers_of_ten[length]) length++;
    char *end = text + length + (places > 0);
    char *at = end;
    for (int i = 0; i < places; i++, digits /= 10) *--at = (char)('0' + digits % 10);
    if (places > 0) *--at = '.';
    for (; at > text; digits /= 10) *--at = (char)('0' + digits % 10);
    return end;
}

char *decimal_int32(char *text, int32_t value) {
    if (value < 0) *text++ = '-';
    return put_fixed(text, value < 0 ? 0U - (uint32_t)value : (uint32_t)value, 0);
}

/* Nine significant digits tell all floats apart. The products below are exact, since 24 bits times
 * 5^12 fit in a double. */
char *decimal_float(char *text, float value) {
    const double magnitude = fabs((double)value);
    if (!(magnitude >= 1e-4 && magnitude < 1e9))
        return text + snprintf(text, DECIMAL_MAX, "%.9g", (double)value);
    int places = 12;
    while (magnitude * powers_of_ten[places] >= 1e9) places--;
    uint32_t digits = (uint32_t)lrint(magnitude * powers_of_ten[places]);
    for (; places > 0 && digits % 10 == 0; places--) digits /= 10;
    *text = '-';
    return put_fixed(text + (value < 0), digits, places);
}

char *decimal_double(char *text, double value) {
    for (int digits = DBL_DIG;; digits++) {
        const int length = snprintf(text, DECIMAL_MAX, "%.*g", digits, value);
        if (digits == DBL_DECIMAL_DIG || strtod(text, NULL) == value) return text + length;
    }
}
