/* The interval is the sign test's, which assumes no distribution: the median lies below the r-th
 * least of n runs as often as n tosses of a coin give fewer than r heads. */
#include "lab/measure/compare/estimate.h"

#include <math.h>

enum { LEAST_RUNS = 3, MOST_DIGITS = 3 };

static size_t runs_outside_each_end(size_t n) {
    double term = ldexp(1, -(int)n);
    double tail = term;
    for (size_t outside = 0;; outside++) {
        term *= (double)(n - outside) / (double)(outside + 1);
        tail += term;
        if (tail > 0.025) return outside;
    }
}

spread estimate_seconds(const test *t) {
    if (t->runs < LEAST_RUNS) return (spread){t->wall.median, NAN, NAN};
    samples sorted = t->wall_samples;
    if (sorted.count == 0) return t->wall;
    (void)spread_of(sorted.seconds, sorted.count);
    const size_t outside = runs_outside_each_end(sorted.count);
    return (spread){t->wall.median, sorted.seconds[outside],
                    sorted.seconds[sorted.count - 1 - outside]};
}

spread estimate_rate(double amount, spread seconds) {
    return (spread){amount / seconds.median, amount / seconds.high, amount / seconds.low};
}

spread estimate_ratio(spread a, spread b) {
    return (spread){b.median / a.median, b.low / a.high, b.high / a.low};
}

spread estimate_scaled(spread s, double factor) {
    return (spread){factor * s.median, factor * s.low, factor * s.high};
}

/* The power of ten of the first digit. */
static int first_place(double value) {
    return (int)floor(log10(value) + 1e-9);
}

/* The power of ten of the last digit that is worth printing. */
static int last_place(double value, double uncertainty) {
    const double first = floor(log10(value));
    if (isnan(uncertainty)) return (int)first;
    return (int)fmin(first, fmax(floor(log10(uncertainty) + 1e-9), first + 1 - MOST_DIGITS));
}

static sentence say_steps(double steps, int place) {
    const double value = steps * pow(10, place);
    return place < 0 ? sentence_of("%.*f", -place, value) : say_count(value);
}

static sentence say_rounded(double value, int place) {
    return say_steps(round(value / pow(10, place)), place);
}

/* Two digits each, with the ends rounded outward. */
static sentence say_interval(spread s) {
    const int low = first_place(s.low) - 1;
    const int high = first_place(s.high) - 1;
    return sentence_of("%s [%s, %s]", say_rounded(s.median, first_place(s.median) - 1).text,
                       say_steps(floor(s.low / pow(10, low) + 1e-6), low).text,
                       say_steps(ceil(s.high / pow(10, high) - 1e-6), high).text);
}

sentence say_estimate(spread s) {
    const double uncertainty = fmax(s.high - s.median, s.median - s.low);
    const int place = last_place(s.median, uncertainty);
    const sentence value = say_rounded(s.median, place);
    if (isnan(uncertainty)) return sentence_of("%s ±?", value.text);
    const double steps = fmax(1, ceil(uncertainty / pow(10, place) - 1e-6));
    if (steps >= round(s.median / pow(10, place))) return say_interval(s);
    return sentence_of("%s ±%s", value.text, say_steps(steps, place).text);
}

sentence say_ratio(spread ratio) {
    const int place = last_place(ratio.median, ratio.high - ratio.median);
    const int differs = first_place(fabs(ratio.median - 1));
    return say_rounded(ratio.median, place < differs ? place : differs);
}
