/* RMSD by the quaternion characteristic polynomial, QCP (Theobald 2005). For N centered atoms,
 *
 *     N msd = |x|^2 + |c|^2 - 2 overlap,    overlap = the greatest sum of (R x) . c over rotations
 * R
 *
 * and the overlap is the greatest eigenvalue of a symmetric 4 x 4 key matrix K, made of the 3 x 3
 * correlation M. Newton's method descends to it on det(t I - K).
 *
 * We depart in one case. Collinear atoms and symmetric mirror images give a multiple root, which
 * the polynomial fixes to a half or a third of its digits; there, bisection on K itself takes over.
 * All is double in a fixed order, so every processor gives the same bits. */
#include "library/core/distance/rmsd.h"

#include "library/core/context.h"
#include "library/core/distance/range.h"

#include <float.h>

typedef double double4 GLC_VECTOR(32);

void glc_center_atoms(float *row, size_t d) {
    for (size_t axis = 0; axis < 3; axis++) {
        double sum = 0;
        for (size_t j = axis; j < d; j += 3) sum += row[j];
        const double mean = 3 * sum / (double)d;
        for (size_t j = axis; j < d; j += 3) row[j] = glc_working_float(row[j] - mean);
    }
}

/* The fourth lane is never used. */
GLC_INLINE double4 atom_at(const float *row, size_t j, size_t d) {
    if (j + 3 < d) return (double4){row[j], row[j + 1], row[j + 2], row[j + 3]};
    return (double4){row[j], row[j + 1], row[j + 2], 0};
}

/* Returns |x|^2 + |c|^2. */
GLC_WIDE static double correlate(const float *x, const float *c, size_t d, glc_correlation *m) {
    double4 by_x = {0};
    double4 by_y = {0};
    double4 by_z = {0};
    double4 squares = {0};
    for (size_t j = 0; j < d; j += 3) {
        const double4 own = atom_at(x, j, d);
        const double4 other = atom_at(c, j, d);
        by_x += own[0] * other;
        by_y += own[1] * other;
        by_z += own[2] * other;
        squares += own * own + other * other;
    }
    *m = (glc_correlation){
        {{by_x[0], by_x[1], by_x[2]}, {by_y[0], by_y[1], by_y[2]}, {by_z[0], by_z[1], by_z[2]}}};
    return squares[0] + squares[1] + squares[2];
}

/* bar I - K is positive definite if all its pivots are positive. */
bool glc_overlap_is_below(const glc_correlation *m, double bar) {
    const double *x = m->of[0];
    const double *y = m->of[1];
    const double *z = m->of[2];
    double upper[4][4] = {{bar - x[0] - y[1] - z[2], z[1] - y[2], x[2] - z[0], y[0] - x[1]},
                          {0, bar - x[0] + y[1] + z[2], -x[1] - y[0], -z[0] - x[2]},
                          {0, 0, bar + x[0] - y[1] + z[2], -y[2] - z[1]},
                          {0, 0, 0, bar + x[0] + y[1] - z[2]}};
    for (size_t p = 0; p < 4; p++) {
        if (!(upper[p][p] > 0)) return false;
        for (size_t i = p + 1; i < 4; i++) {
            const double factor = upper[p][i] / upper[p][p];
            for (size_t j = i; j < 4; j++) upper[i][j] -= factor * upper[p][j];
        }
    }
    return true;
}

static double bisect(const glc_correlation *m, double high) {
    double low = 0;
    for (int step = 0; step < 48; step++) {
        const double middle = (low + high) / 2;
        *(glc_overlap_is_below(m, middle) ? &high : &low) = middle;
    }
    return high;
}

static double dot(const double *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* For M of norm 1, det(t I - K) = (t^2 - 1)^2 - 8 det(M) t - 4 |cofactors of M|^2. `t` starts at or
 * above the root, where the polynomial is convex, so Newton's steps never pass it. */
static double greatest_root(const glc_correlation *m, double t) {
    double cofactors[3][3];
    double minors = 0;
    for (size_t a = 0; a < 3; a++) {
        const double *u = m->of[(a + 1) % 3];
        const double *v = m->of[(a + 2) % 3];
        cofactors[a][0] = u[1] * v[2] - u[2] * v[1];
        cofactors[a][1] = u[2] * v[0] - u[0] * v[2];
        cofactors[a][2] = u[0] * v[1] - u[1] * v[0];
        minors += dot(cofactors[a], cofactors[a]);
    }
    const double linear = 8 * dot(m->of[0], cofactors[0]);
    for (;;) {
        const double bend = t * t - 1;
        const double slope = 4 * t * bend - linear;
        if (!(slope > 0x1p-8)) return bisect(m, t + 0x1p-20);
        const double step = (bend * bend - linear * t - 4 * minors) / slope;
        t -= step;
        if (step < 0x1p-28) return t; /* the next would be about its square */
    }
}

static float deviation_from(glc_correlation m, double squares, size_t d) {
    const double norm = sqrt(dot(m.of[0], m.of[0]) + dot(m.of[1], m.of[1]) + dot(m.of[2], m.of[2]));
    double overlap = 0;
    if (norm > 0) {
        const double inverse = 1 / norm;
        for (size_t a = 0; a < 3; a++)
            for (size_t b = 0; b < 3; b++) m.of[a][b] *= inverse;
        const double perfect = squares / 2 * inverse;
        overlap = norm * greatest_root(&m, perfect < sqrt(3) ? perfect : sqrt(3));
    }
    /* What is left of a perfect fit is rounding. */
    const double deviation = squares - 2 * overlap;
    if (deviation < 0x1p-36 * squares || deviation < 0x1p-100) return 0;
    return (float)(3 * deviation / (double)d);
}

float glc_msd(const float *x, const float *c, size_t d) {
    glc_correlation m;
    const double squares = correlate(x, c, d, &m);
    return deviation_from(m, squares, d);
}

float glc_msd_up_to(const float *x, const float *c, size_t d, float bar) {
    glc_correlation m;
    const double squares = correlate(x, c, d, &m);
    const double needed = (squares - (double)d / 3 * bar) / 2 - 0x1p-18 * squares;
    if (needed > 0 && glc_overlap_is_below(&m, needed)) return bar;
    const float msd = deviation_from(m, squares, d);
    return msd < bar ? msd : bar;
}
