#include "library/scenes.h"

#include "library/core/distance/rule.h"
#include "library/core/sizes.h"
#include "library/support.h"

static double any_sign(void) {
    return any_below(2) ? 1 : -1;
}

static double any_power(int least, int most) {
    return ldexp(1, least + (int)any_below((size_t)(most - least) + 1));
}

/* The same number in [0, 1) for the same three. */
static double fixed_unit(uint64_t salt, size_t a, size_t b) {
    uint64_t bits = salt + a * 0x9E3779B97F4A7C15U + b * 0xC2B2AE3D27D4EB4FU;
    for (int round = 0; round < 2; round++) bits = (bits ^ bits >> 31) * 0xD6E8FEB86659FD93U;
    return (double)(bits >> 11) * 0x1p-53;
}

static float nudge(float value) {
    if (any_below(2)) return value;
    return glc_working_float(nextafterf(value, (float)any_sign() * INFINITY));
}

/* What a value shares with its scene, and with its row. */
typedef struct setting {
    scene_kind kind;
    uint64_t salt;
    double offset, half_scale;
    size_t blob;
    double along;
    bool outlier;
} setting;

static double make_value(const setting *s, size_t j) {
    const double mean = 2 * fixed_unit(s->salt, s->blob + 1, j) - 1;
    const double value = mean + 0.1 * (any_unit() - 0.5);
    const double column = fixed_unit(s->salt, 0, j);
    switch (s->kind) {
    case SCENE_LINE: return s->along * (column + 0.5);
    case SCENE_LATTICE: return round(2 * mean) + (j < 3 ? (double)any_below(5) : 0);
    case SCENE_TWINS: return s->outlier ? nudge((float)mean) : mean;
    case SCENE_OFFSET: return s->offset * (column + 1) + value;
    case SCENE_MIXED_COLUMNS: return ldexp(value, (int)(column * 30) - 15);
    case SCENE_MIXED_CLUSTERS: return ldexp(value, (int)(s->blob * 37 % 90) - 38);
    case SCENE_TINY: return copysign(GLC_TINY, mean) * (1 + fabs(value) * 64 / s->offset);
    case SCENE_HUGE: return 1.2 * GLC_HUGE * value;
    case SCENE_HALF_OVERFLOW: return value * s->half_scale * (s->outlier ? 0x1p17 : 1);
    case SCENE_HALF_UNDERFLOW: return s->outlier ? value : value * 0x1p-14 / s->half_scale;
    case SCENE_HALF_ROUNDING:
        return 1 + round(8 * value + 9) * 0x1p-10 + (s->blob % 2 ? 0.49 : 0.51) * 0x1p-10;
    case SCENE_BYTE_ROUNDING: return j == 0 ? (double)(s->blob % 2) : s->along / 2;
    default: return value;
    }
}

static void make_rows(scene_kind kind, const scene *s) {
    setting common = {.kind = kind, .salt = any_bits()};
    common.offset = any_power(6, 22);
    common.half_scale = ldexp(1, 8 * (int)any_below(3));
    const size_t blobs = kind == SCENE_TWINS ? s->k / 2 + 1 : s->k + any_below(3);
    const bool outliers = kind == SCENE_TWINS || any_below(2);
    for (size_t i = 0; i < s->n; i++) {
        setting row = common;
        row.blob = any_below(blobs);
        row.along = any_unit();
        row.outlier = outliers && any_below(40) == 0;
        for (size_t j = 0; j < s->d; j++)
            s->x[i * s->d + j] = glc_working_float(make_value(&row, j));
    }
}

/* Rows, a few of them twice. Sometimes one center lies far off, and is left empty. */
static void make_start(const scene *s) {
    for (size_t c = 0; c < s->k; c++) {
        const size_t row = c > 0 && any_below(8) == 0 ? any_below(c) : c % s->n;
        memcpy(s->start + c * s->d, s->x + row * s->d, s->d * sizeof *s->x);
    }
    if (any_below(3) > 0) return;
    float *far = s->start + any_below(s->k) * s->d;
    const double scale = any_power(4, 60);
    for (size_t j = 0; j < s->d; j++) far[j] = glc_working_float(far[j] * scale);
}

scene make_scene(scene_kind kind, size_t n, size_t d, size_t k, bool weighted) {
    scene s = {n, d, k, zeroed(n * d, sizeof(float)), NULL, zeroed(k * d, sizeof(float))};
    make_rows(kind, &s);
    make_start(&s);
    if (weighted) s.weights = zeroed(n, sizeof *s.weights);
    for (size_t i = 0; weighted && i < n; i++)
        s.weights[i] = i % 3 == 2 ? 0 : (float)(0.5 + any_unit()) * (i % 64 ? 1.0F : 0x1p-20F);
    return s;
}

void free_scene(const scene *s) {
    free(s->x);
    free(s->weights);
    free(s->start);
}

static const float *nearest_but(const float *x, const float *centers, size_t k, size_t d,
                                const float *excluded) {
    const float *nearest = centers;
    float least = INFINITY;
    for (const float *center = centers; center < centers + k * d; center += d) {
        const float dist2 = glc_dist2(x, center, d);
        if (center == excluded || dist2 >= least) continue;
        least = dist2;
        nearest = center;
    }
    return nearest;
}

void move_to_border(float *x, const float *centers, size_t k, size_t d) {
    const float *a = nearest_but(x, centers, k, d, NULL);
    const float *b = nearest_but(x, centers, k, d, a);
    double along = 0;
    double length2 = 0;
    for (size_t j = 0; j < d; j++) {
        const double step = (double)b[j] - a[j];
        along += (x[j] - ((double)a[j] + b[j]) / 2) * step;
        length2 += step * step;
    }
    if (length2 == 0) return;
    /* Midway, the triangle inequality is at its tightest. */
    const bool midway = any_below(2);
    for (size_t j = 0; j < d; j++) {
        const double across = x[j] - along / length2 * ((double)b[j] - a[j]);
        x[j] = nudge(glc_working_float(midway ? ((double)a[j] + b[j]) / 2 : across));
    }
}

/* A pursuit has a row, a waypoint, for each center in each step. Those of other steps are parked in
 * the last cluster, which a heavy anchor holds still. */
enum { D = 8, K = 32, PARKING = K - 1, WAYPOINTS = (PURSUIT_STEPS + 1) * K, WAITING = 80 };

static void place_center(pursuit plan, size_t center, size_t step, float *x) {
    if (center == 0) {
        x[0] = -100;
    } else if (center == PURSUIT_WALKER) {
        x[0] = 200 - 10 * (float)step;
    } else if (center < 2 + plan.crowd) {
        x[0] = -100 - plan.gap - (float)center;
    } else {
        x[1] = 1000 * (float)center;
        x[2] = center < 2 + plan.crowd + plan.decoys && glc_min(step, plan.jumps) % 2 ? 5000 : 0;
    }
}

scene make_pursuit(pursuit plan) {
    const size_t n = WAYPOINTS + WAITING;
    const scene s = {n,
                     D,
                     K,
                     zeroed(n * D, sizeof(float)),
                     zeroed(n, sizeof(float)),
                     zeroed((size_t)K * D, sizeof(float))};
    for (size_t i = 0; i < WAYPOINTS; i++) {
        place_center(plan, i % K, i / K, s.x + i * D);
        s.weights[i] = i == PARKING ? 0x1p30F : 1;
    }
    for (size_t i = 0; i < WAITING; i++) s.x[(WAYPOINTS + i) * D] = (float)i - 40;
    memcpy(s.start, s.x, (size_t)K * D * sizeof *s.x);
    return s;
}

void steer_pursuit(size_t step, int32_t *labels) {
    for (size_t i = 0; i < WAYPOINTS; i++) labels[i] = i / K == step ? (int32_t)(i % K) : PARKING;
}
