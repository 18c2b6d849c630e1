#include "library/core/math/cholesky.h"

#include <math.h>

bool glc_cholesky(double *a, size_t d) {
    for (size_t i = 0; i < d; i++) {
        double *row = a + i * d;
        for (size_t j = 0; j <= i; j++) {
            double rest = row[j];
            for (size_t t = 0; t < j; t++) rest -= row[t] * a[j * d + t];
            if (j == i && !(rest > 0 && isfinite(rest))) return false;
            row[j] = j == i ? sqrt(rest) : rest / a[j * d + j];
        }
        for (size_t j = i + 1; j < d; j++) row[j] = 0;
    }
    return true;
}

void glc_invert_lower(double *lower, size_t d) {
    for (size_t i = 0; i < d; i++) {
        double *row = lower + i * d;
        for (size_t j = 0; j < i; j++) {
            double sum = 0;
            for (size_t t = j; t < i; t++) sum += row[t] * lower[t * d + j];
            row[j] = -sum / row[i];
        }
        row[i] = 1 / row[i];
    }
}
