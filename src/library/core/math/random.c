#include "library/core/math/random.h"

#include <math.h>

uint64_t glc_random_below(glc_random *random, uint64_t n) {
    const uint64_t u = glc_random_next(random);
    const uint64_t u0 = (uint32_t)u;
    const uint64_t n0 = (uint32_t)n;
    const uint64_t middle = (u >> 32) * n0 + ((u0 * n0) >> 32);
    const uint64_t other_middle = u0 * (n >> 32) + (uint32_t)middle;
    return (u >> 32) * (n >> 32) + (middle >> 32) + (other_middle >> 32);
}

/* ln x = 2 atanh((x - 1) / (x + 1)) by its series. */
double glc_portable_log(double x) {
    int exponent = 0;
    const double m = frexp(x, &exponent) * M_SQRT2;
    const double t = (m - 1) / (m + 1);
    const double s = t * t;
    const double tail = 1.0 / 9 + s * (1.0 / 11 + s * (1.0 / 13 + s * (1.0 / 15)));
    const double series = 1 + s * (1.0 / 3 + s * (1.0 / 5 + s * (1.0 / 7 + s * tail)));
    return 2 * t * series + (exponent - 0.5) * M_LN2;
}

/* Marsaglia's polar method. */
void glc_random_normals(glc_random *random, double out[2]) {
    for (;;) {
        const double u = 2 * glc_random_unit(random) - 1;
        const double v = 2 * glc_random_unit(random) - 1;
        const double s = u * u + v * v;
        if (s >= 1 || s == 0) continue;
        const double factor = sqrt(2 * fabs(glc_portable_log(s)) / s);
        out[0] = u * factor;
        out[1] = v * factor;
        return;
    }
}
