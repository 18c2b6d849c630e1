/* What a test's runs say of its median time, and how surely. */
#ifndef GLC_LAB_MEASURE_COMPARE_ESTIMATE_H
#define GLC_LAB_MEASURE_COMPARE_ESTIMATE_H

#include "lab/measure/bench/record.h"
#include "lab/sentence.h"

/* The median of a test that passed, in seconds, within its 95% confidence interval. Without
 * samples, or with under nine, the ends are the fastest run and the slowest. With under three they
 * are NaN. */
spread estimate_seconds(const test *t);

/* `amount` over each of them. */
spread estimate_rate(double amount, spread seconds);

/* How many times `b` is `a`, between the least and the most that their intervals allow. */
spread estimate_ratio(spread a, spread b);

spread estimate_scaled(spread s, double factor);

/* "2 ±1", which reaches to the farther end, to the place of the uncertainty's first digit and with
 * at most three digits. Where that would reach zero, the interval itself: "2.1 [1.8, 4.9]". */
sentence say_estimate(spread s);

/* A ratio that is no tie, rounded in the same way, but never to 1. */
sentence say_ratio(spread ratio);

#endif
