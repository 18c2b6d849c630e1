/* Coordinates, centers and weights are zero or in this range, so the rule meets neither a
 * subnormal, on which drivers differ, nor an overflow. */
#ifndef GLC_CORE_DISTANCE_RANGE_H
#define GLC_CORE_DISTANCE_RANGE_H

#include <math.h>

#define GLC_TINY 0x1p-40F
#define GLC_HUGE 0x1p52F

static inline float glc_flush(float value) {
    return fabsf(value) < GLC_TINY ? 0.0F : value;
}

/* For a mean in double, which rounding may have taken just past the range. */
static inline float glc_working_float(double value) {
    const float rounded = (float)value;
    const float capped = rounded < GLC_HUGE ? rounded : GLC_HUGE;
    return glc_flush(capped > -GLC_HUGE ? capped : -GLC_HUGE);
}

#endif
