/* A decimal number is w * 10^q. Three routes give the nearest double, fastest first:
 *
 *  1. w < 2^53 and |q| <= 22: both w and 10^|q| are doubles, so one operation rounds once
 *     (Clinger 1990).
 *  2. w < 2^64 and -27 <= q < 0, as in doubles printed in full: 10^q = 2^q / 5^-q, and 5^-q fits
 *     64 bits, so one integer division gives the leading bits and says whether more follow.
 *  3. Anything else goes to strtod(), written without a decimal mark so that no locale matters. */
#include "command/read/cell/number.h"
#include "library/os/compiler.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    WORD_DIGITS = 19,      /* always fit 64 bits */
    EXACT_POWER = 22,      /* the last power of ten that is a double */
    WORD_POWER = 27,       /* the last power of five that fits 63 bits */
    DECIDING_DIGITS = 768, /* of the digits after these, only "all zero or not" affects rounding */
};

static const double powers_of_ten[EXACT_POWER + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static double by_library(span digits, int64_t q) {
    char text[DECIDING_DIGITS + 32] = "0";
    size_t length = 1;
    bool more = false;
    for (size_t i = 0; i < digits.length; i++) {
        const char c = digits.text[i];
        if (!is_digit(c) || (c == '0' && length == 1)) continue;
        if (length <= DECIDING_DIGITS) {
            text[length++] = c;
        } else {
            more |= c != '0';
            q++;
        }
    }
    (void)snprintf(text + length, sizeof text - length, "%de%lld", more, (long long)q - 1);
    return strtod(text, NULL);
}

#ifdef __SIZEOF_INT128__
static uint64_t power_of_five(int exponent) {
    const int low = exponent / 2; /* each half of 10^exponent fits 64 bits */
    const int high = exponent - low;
    return (uint64_t)((int64_t)powers_of_ten[low] >> low) *
           (uint64_t)((int64_t)powers_of_ten[high] >> high);
}

static double power_of_two(int exponent) {
    const uint64_t bits = (uint64_t)(1023 + exponent) << 52;
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double by_division(uint64_t w, int q) {
    typedef glc_uint128 wide;
    const uint64_t divisor = power_of_five(-q);
    const int shift = 62 + glc_leading_zeros(w) - glc_leading_zeros(divisor);
    const wide dividend = (wide)w << shift;
    const uint64_t quotient = (uint64_t)(dividend / divisor); /* 62 or 63 bits */
    const bool inexact = (wide)quotient * divisor != dividend;
    return (double)(int64_t)(quotient | inexact) * power_of_two(q - shift);
}
#endif

static size_t significant_digits(span digits) {
    size_t count = 0;
    for (size_t i = 0; i < digits.length; i++)
        count += is_digit(digits.text[i]) && (count > 0 || digits.text[i] != '0');
    return count;
}

static inline double nearest_double(uint64_t w, int64_t q, span digits) {
    if (digits.length > WORD_DIGITS && significant_digits(digits) > WORD_DIGITS)
        return by_library(digits, q);
    if (w < UINT64_C(1) << 53 && q >= -EXACT_POWER && q <= EXACT_POWER)
        return q < 0 ? (double)w / powers_of_ten[-q] : (double)w * powers_of_ten[q];
#ifdef __SIZEOF_INT128__
    if (w > 0 && q < 0 && q >= -WORD_POWER) return by_division(w, (int)q);
#endif
    return by_library(digits, q);
}

static inline const char *scan_digits(const char *p, const char *end, uint64_t *w) {
    uint64_t sum = *w;
    for (; p < end && is_digit(*p); p++) sum = sum * 10 + (uint64_t)(*p - '0');
    *w = sum;
    return p;
}

/* `mark` is at the letter e. Returns `mark` if no exponent follows. */
static const char *scan_exponent(const char *mark, const char *end, int64_t *q) {
    const char *p = mark + 1;
    const bool negative = p < end && *p == '-';
    if (p < end && (*p == '-' || *p == '+')) p++;
    if (p == end || !is_digit(*p)) return mark;
    int64_t exponent = 0;
    for (; p < end && is_digit(*p); p++)
        if (exponent < INT32_MAX) exponent = exponent * 10 + (*p - '0');
    *q += negative ? -exponent : exponent;
    return p;
}

const char *number_scan(const char *p, const char *end, char decimal, double *value) {
    static const double signs[] = {1, -1}; /* a branch on the sign would be a coin toss */
    if (p == end) return NULL;
    const bool negative = *p == '-';
    p += negative | (*p == '+');

    const char *first = p;
    uint64_t w = 0;
    int64_t q = 0;
    p = scan_digits(p, end, &w);
    const bool has_whole_part = p > first;
    if (p < end && *p == decimal) {
        const char *fraction = p + 1;
        p = scan_digits(fraction, end, &w);
        q = fraction - p;
    }
    if (!has_whole_part && q == 0) return NULL;
    const span digits = span_between(first, p);
    if (p < end && (*p == 'e' || *p == 'E')) p = scan_exponent(p, end, &q);
    *value = signs[negative] * nearest_double(w, q, digits);
    return p;
}

static size_t group_mark_length(span text, char thousands) {
    if (!thousands || text.length == 0) return 0;
    if (text.text[0] == thousands) return 1;
    if (thousands == ' ' && span_starts(text, "\xc2\xa0")) return 2;
    if (thousands == ' ' && span_starts(text, "\xe2\x80\xaf")) return 3;
    return thousands == '\'' && span_starts(text, "\xe2\x80\x99") ? 3 : 0;
}

size_t number_count_digits(span text) {
    size_t count = 0;
    while (count < text.length && is_digit(text.text[count])) count++;
    return count;
}

static char *take(span *text, size_t count, char *to) {
    memcpy(to, text->text, count);
    *text = span_after(*text, count);
    return to + count;
}

char *number_respell(span text, char decimal, char thousands, char *to) {
    if (span_starts(text, "\xe2\x88\x92")) {
        *to++ = '-';
        text = span_after(text, 3);
    } else if (span_starts(text, "-") || span_starts(text, "+")) {
        to = take(&text, 1, to);
    }
    const size_t lead = number_count_digits(text);
    const bool may_group = lead >= 1 && lead <= 3 && text.text[0] != '0';
    to = take(&text, lead, to);
    for (size_t mark = 0; may_group && (mark = group_mark_length(text, thousands)) > 0;) {
        text = span_after(text, mark);
        if (number_count_digits(text) != 3) return NULL;
        to = take(&text, 3, to);
    }
    const bool has_fraction = text.length > 0 && text.text[0] == decimal; /* 1D2 is rather a code */
    for (size_t i = 0; i < text.length; i++)
        *to++ = (char)(has_fraction && text.text[i] == 'D' ? 'e' : text.text[i]);
    return to;
}

bool number_parse(span text, char decimal, char thousands, double *value) {
    if (text.length == 0) return false;
    if (number_scan(text.text, span_end(text), decimal, value) == span_end(text)) return true;
    char plain[64] = {0};
    if (text.length > sizeof plain) return false;
    const char *end = number_respell(text, decimal, thousands, plain);
    return end && number_scan(plain, end, decimal, value) == end;
}

bool number_parse_index(span text, size_t *index) {
    enum { PLENTY = 100000000 };
    *index = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!is_digit(text.text[i])) return false;
        if (*index < PLENTY) *index = *index * 10 + (size_t)(text.text[i] - '0');
    }
    return text.length > 0;
}

span number_spell(double value, bool is_single, number_text *to) {
    if (isnan(value)) return span_of("NaN");
    for (int digits = is_single ? FLT_DIG : DBL_DIG;; digits++) {
        (void)snprintf(to->text, sizeof to->text, "%.*g", digits, value);
        const span text = span_of(to->text);
        double back = 0;
        if (digits >= DBL_DECIMAL_DIG || !number_parse(text, '.', 0, &back) ||
            (is_single ? (float)back : back) == value)
            return text;
    }
}
