#include "command/profile/wording.h"

#include "command/base/unicode.h"

#include <math.h>
#include <stdio.h>

enum { MOST_DIGITS = 15, FLOAT32_DIGITS = 7, EXCERPT_BYTES = 120 };

static int exponent_of(double value) {
    return (int)floor(log10(fabs(value)));
}

/* The power of ten of the last digit worth showing. That is the deviation's second digit, but a
 * value keeps three of its own (two below 1), unless it is so small as to be rounding's remains. */
static int last_place(double value, double deviation) {
    const int first = exponent_of(value);
    const int own = first - (fabs(value) < 1 ? 1 : 2);
    if (!(deviation > 0) || isinf(deviation)) return first - 5;
    const int place = exponent_of(deviation) - 1;
    if (first < place - 5) return place;
    const int finer = own < place ? own : place;
    return finer > first - MOST_DIGITS ? finer : first - MOST_DIGITS + 1;
}

phrase amount_text(double value, double deviation) {
    return amount_text_beside(value, value, deviation);
}

phrase amount_text_beside(double value, double largest, double deviation) {
    phrase out = {"-"};
    if (!isfinite(value) || !isfinite(largest)) return out;
    if (largest == 0) return (phrase){"0"};
    const int last = last_place(largest, deviation);
    const int magnitude = exponent_of(largest);
    const int first = value == 0 ? last - 1 : exponent_of(value);
    if (magnitude < last) return (phrase){"0"};
    if (magnitude < -5 || magnitude >= MOST_DIGITS) {
        if (first < last) return (phrase){"0"};
        snprintf(out.text, sizeof out.text, "%.*e", first - last, value);
        return out;
    }
    /* A mean may be of float32 values, so digits past theirs are zeros unless they matter. */
    const double unit = pow(10, fmin(last, magnitude + 1 - FLOAT32_DIGITS));
    if (unit > 1 && deviation > 0) value = round(value / unit) * unit;
    char digits[40];
    int length = snprintf(digits, sizeof digits, "%.*f", last < 0 ? -last : 0, fabs(value));
    while (deviation == 0 && strchr(digits, '.') && strchr("0.", digits[length - 1]))
        digits[--length] = '\0';
    /* Four digits that vary little are as likely a year. */
    const bool is_grouped = magnitude > 3 || (magnitude == 3 && deviation >= 100);
    const size_t whole = strcspn(digits, ".");
    char *end = out.text;
    if (value < 0 && strpbrk(digits, "123456789")) *end++ = '-';
    for (size_t i = 0; digits[i]; i++) {
        if (is_grouped && i > 0 && i < whole && (whole - i) % 3 == 0) *end++ = ',';
        *end++ = digits[i];
    }
    *end = '\0';
    return out;
}

phrase share_text(double share) {
    phrase out = {"-"};
    if (isnan(share)) return out;
    if (share <= 0 || share >= 1) return share <= 0 ? (phrase){"0%"} : (phrase){"100%"};
    if (share < 0.001) return (phrase){"<0.1%"};
    if (share > 0.999) return (phrase){">99.9%"};
    const bool is_near_an_end = share < 0.0095 || share > 0.9905;
    snprintf(out.text, sizeof out.text, "%.*f%%", is_near_an_end ? 1 : 0, 100 * share);
    return out;
}

static phrase text_of(const trait *t, double value) {
    return t->category ? share_text(value) : amount_text(value, t->deviation);
}

phrase trait_mean_text(const trait *t) {
    return text_of(t, t->mean);
}

phrase trait_overall_text(const trait *t) {
    return text_of(t, t->overall);
}

trait_phrase trait_figures(const cluster_profile *c, const trait *t) {
    char rest[80] = "";
    if (cluster_is_most(c)) snprintf(rest, sizeof rest, "; others: %s", text_of(t, t->rest).text);
    char known[80] = "";
    if (10 * t->observed < 9 * c->rows)
        snprintf(known, sizeof known, ", known for %s", counted(t->observed, "row").text);
    trait_phrase out;
    snprintf(out.text, sizeof out.text, "%s%s (all: %s%s)%s", t->category ? "in " : "",
             trait_mean_text(t).text, trait_overall_text(t).text, rest, known);
    return out;
}

char *excerpt_copy(span text) {
    static const char ellipsis[] = "\xE2\x80\xA6";
    if (text.length <= EXCERPT_BYTES) return span_copy(text);
    const size_t length = unicode_prefix(text, EXCERPT_BYTES).length;
    char *copy = malloc(length + sizeof ellipsis);
    if (!copy) return NULL;
    memcpy(copy, text.text, length);
    memcpy(copy + length, ellipsis, sizeof ellipsis);
    return copy;
}
