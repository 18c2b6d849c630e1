/* The range of an axis and its ticks: arithmetic, with no drawing. */
#ifndef GLC_COMMAND_PLOTS_DRAW_AXIS_H
#define GLC_COMMAND_PLOTS_DRAW_AXIS_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#define AXIS_MAX_TICKS 96
#define AXIS_LARGEST 1e300 /* leaves room for differences and margins */

typedef struct chart_axis {
    const char *label;
    bool logarithmic;
    bool integers;       /* ticks at whole numbers only */
    bool from_zero;      /* a linear axis includes 0 */
    const double *ticks; /* ascending whole numbers from 0 up, such as a sweep's; NULL chooses */
    size_t tick_count;
} chart_axis;

typedef struct interval {
    double low, high;
} interval;

#define INTERVAL_EMPTY ((interval){INFINITY, -INFINITY})

static inline void interval_include(interval *range, double value) {
    if (value < range->low) range->low = value;
    if (value > range->high) range->high = value;
}

typedef struct tick {
    double value;
    char label[32]; /* empty for a minor tick */
} tick;

typedef struct axis {
    bool logarithmic;
    interval range;
    tick ticks[AXIS_MAX_TICKS];
    size_t tick_count;
    char suffix[80]; /* for the axis's label: what was taken out of the ticks' labels */
} axis;

static inline bool axis_can_show(bool logarithmic, double value) {
    return fabs(value) <= AXIS_LARGEST && (!logarithmic || value >= 1 / AXIS_LARGEST);
}

/* Covers `values`, which may be empty or a single value, with a margin. `length` is in pixels. */
void axis_plan(axis *a, const chart_axis *options, interval values, double length, bool horizontal);

/* 0 at the low end, 1 at the high end. */
static inline double axis_fraction(const axis *a, double value) {
    if (!a->logarithmic) return (value - a->range.low) / (a->range.high - a->range.low);
    return (log(value) - log(a->range.low)) / (log(a->range.high) - log(a->range.low));
}

#endif
