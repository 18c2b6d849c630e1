/* Linear ticks are multiples of 1, 2 or 5 times a power of ten, as close as their labels allow.
 * Labels stay short: a large common offset and an extreme power of ten go to the suffix. */
#include "command/plots/draw/axis.h"

#include "command/plots/draw/text.h"

#include <string.h>

#define MARGIN 0.05
#define DIGIT_WIDTH 7.0 /* pixels, as are the next two */
#define LINE_HEIGHT 11.0
#define LEAST_GAP 9.0

typedef struct short_text {
    char text[24];
} short_text;

static short_text power_of_ten(int exponent) {
    static const char *const raised[] = {"\u2070", "\u00B9", "\u00B2", "\u00B3", "\u2074",
                                         "\u2075", "\u2076", "\u2077", "\u2078", "\u2079"};
    const int e = exponent < 0 ? -exponent : exponent;
    short_text power;
    snprintf(power.text, sizeof power.text, "10%s%s%s%s", exponent < 0 ? "\u207B" : "",
             e >= 100 ? raised[e / 100] : "", e >= 10 ? raised[e / 10 % 10] : "", raised[e % 10]);
    return power;
}

static double magnitude(interval range) {
    return fmax(fabs(range.low), fabs(range.high));
}

static bool is_constant(interval range) {
    return range.high - range.low <= fmax(1e-14 * magnitude(range), 1e-305);
}

static interval linear_range(const chart_axis *options, interval values) {
    if (values.low > values.high) values = (interval){0, 1};
    if (options->from_zero) interval_include(&values, 0);
    double margin = MARGIN * (values.high - values.low);
    if (is_constant(values)) {
        margin = magnitude(values) > 1 / AXIS_LARGEST ? 0.1 * magnitude(values) : 1;
        if (options->integers) margin = fmax(margin, 1);
    }
    const bool rests_on_zero = options->from_zero && values.low == 0;
    return (interval){rests_on_zero ? 0 : values.low - margin, values.high + margin};
}

static interval logarithmic_range(interval values) {
    if (values.low > values.high) values = (interval){1, 10};
    const double decades = log10(values.high) - log10(values.low);
    const double margin = is_constant(values) ? 2 : pow(10, fmin(MARGIN * decades, 3));
    return (interval){values.low / margin, values.high * margin};
}

/* A tick's label is (value - offset) / 10^exponent. */
typedef struct notation {
    double offset;
    int exponent;
} notation;

static notation choose_notation(interval range) {
    notation n = {0};
    const double span = range.high - range.low;
    if (magnitude(range) > 1e4 * span) {
        const double unit = pow(10, ceil(log10(span)));
        n.offset = round(range.low / unit) * unit;
    }
    const double largest = magnitude((interval){range.low - n.offset, range.high - n.offset});
    if (largest >= 1e6 || largest < 1e-3) n.exponent = (int)floor(log10(largest));
    return n;
}

static void write_suffix(axis *a, notation n) {
    int used = 0;
    if (n.offset != 0)
        used = snprintf(a->suffix, sizeof a->suffix, " %s %.15g", n.offset > 0 ? TEXT_MINUS : "+",
                        fabs(n.offset));
    const short_text power = power_of_ten(n.exponent);
    if (n.exponent != 0)
        snprintf(a->suffix + used, sizeof a->suffix - (size_t)used, " (\u00D7%s)", power.text);
}

/* Puts ticks at the multiples of digit * 10^power. Returns the characters in the longest label. */
static int place_multiples(axis *a, notation n, int digit, int power) {
    const double step = digit * pow(10, power);
    const double first = ceil((a->range.low - n.offset) / step);
    const int decimals = n.exponent > power ? n.exponent - power : 0;
    int longest = 0;
    for (a->tick_count = 0; a->tick_count < AXIS_MAX_TICKS; a->tick_count++) {
        const double multiple = first + (double)a->tick_count;
        if (multiple * step > a->range.high - n.offset) break;
        tick *t = &a->ticks[a->tick_count];
        t->value = n.offset + multiple * step;
        const int bytes =
            snprintf(t->label, sizeof t->label, "%s%.*f", multiple < 0 ? TEXT_MINUS : "", decimals,
                     fabs(multiple) * digit * pow(10, power - n.exponent));
        const int characters = multiple < 0 ? bytes - 2 : bytes;
        if (characters > longest) longest = characters;
    }
    return longest;
}

static void plan_linear_ticks(axis *a, bool integers, double length, bool horizontal) {
    static const int digits[] = {1, 2, 5};
    const notation n = choose_notation(a->range);
    write_suffix(a, n);
    const double span = a->range.high - a->range.low;
    int power = (int)floor(log10(span / 30));
    if (integers && power < 0) power = 0;
    for (int i = 0;; i++) {
        const int exponent = power + i / 3;
        const int longest = place_multiples(a, n, digits[i % 3], exponent);
        const double spacing = length * (digits[i % 3] * pow(10, exponent) / span);
        const double gap = spacing - (horizontal ? longest * DIGIT_WIDTH : LINE_HEIGHT);
        const bool counts_by_ones = integers && power == 0 && i == 0;
        if (gap >= LEAST_GAP && (counts_by_ones || a->tick_count <= 5)) return;
        if (gap >= 2.5 * LEAST_GAP && a->tick_count <= 10) return;
        if (a->tick_count <= 1) return;
    }
}

static void label_logarithmic(tick *t, int digit, int power, bool plain) {
    const short_text ten = power_of_ten(power);
    if (plain)
        snprintf(t->label, sizeof t->label, "%g", t->value);
    else if (digit == 1)
        snprintf(t->label, sizeof t->label, "%s", ten.text);
    else
        snprintf(t->label, sizeof t->label, "%c\u00D7%s", '0' + digit, ten.text);
}

/* Labels the powers of ten, or every few; given room, their doubles and fivefolds too. */
static void plan_logarithmic_ticks(axis *a, double length, bool horizontal) {
    const double low = log10(a->range.low);
    const double high = log10(a->range.high);
    const double decade = length / (high - low);
    const double room = horizontal ? 44 : 24;
    const int stride = (int)ceil(room / decade);
    const bool minor_ticks = stride == 1 && high - low < 9;
    const bool minor_labels = decade * log10(2) >= room || high - low < 2;
    const bool plain = low > -4 && high < 5;
    for (int power = (int)floor(low); power <= (int)floor(high); power++) {
        for (int digit = 1; digit <= (minor_ticks ? 9 : 1) && power % stride == 0; digit++) {
            const double value = digit * pow(10, power);
            if (value < a->range.low || value > a->range.high) continue;
            if (a->tick_count == AXIS_MAX_TICKS) return;
            tick *t = &a->ticks[a->tick_count++];
            t->value = value;
            if (digit == 1 || (minor_labels && (digit == 2 || digit == 5)))
                label_logarithmic(t, digit, power, plain);
        }
    }
}

/* A tick too near the last labeled one goes without a label. */
static void plan_given_ticks(axis *a, const chart_axis *options, double length, bool horizontal) {
    double taken = -INFINITY;
    for (size_t i = 0; i < options->tick_count && a->tick_count < AXIS_MAX_TICKS; i++) {
        const double value = options->ticks[i];
        if (!(value >= a->range.low && value <= a->range.high)) continue;
        tick *t = &a->ticks[a->tick_count++];
        t->value = value;
        const phrase label = grouped((size_t)value);
        const double extent = horizontal ? (double)strlen(label.text) * DIGIT_WIDTH : LINE_HEIGHT;
        const double middle = length * axis_fraction(a, value);
        if (middle - extent / 2 < taken) continue;
        snprintf(t->label, sizeof t->label, "%.31s", label.text);
        taken = middle + extent / 2 + DIGIT_WIDTH;
    }
}

void axis_plan(axis *a, const chart_axis *options, interval values, double length,
               bool horizontal) {
    memset(a, 0, sizeof *a);
    a->logarithmic = options->logarithmic;
    a->range = a->logarithmic ? logarithmic_range(values) : linear_range(options, values);
    if (options->ticks)
        plan_given_ticks(a, options, length, horizontal);
    else if (a->logarithmic && a->range.high >= 10 * a->range.low)
        plan_logarithmic_ticks(a, length, horizontal);
    else
        plan_linear_ticks(a, options->integers, length, horizontal);
}
