/* A counter-based generator: the i-th number of a stream is SplitMix64's finalizer applied to
 * key + i * golden ratio. Seeded results depend on this definition, so it never changes. */
#ifndef GLC_CORE_MATH_RANDOM_H
#define GLC_CORE_MATH_RANDOM_H

#include <stdint.h>

#define GLC_GOLDEN 0x9E3779B97F4A7C15U

typedef struct glc_random {
    uint64_t counter;
} glc_random;

/* What a stream is for; streams of different purposes are unrelated. Append only. */
typedef enum glc_purpose {
    GLC_RANDOM_START,
    GLC_RANDOM_MEAN,
    GLC_RANDOM_ROW,
    GLC_RANDOM_SAMPLE,
    GLC_RANDOM_STREAM,
    GLC_RANDOM_BOID
} glc_purpose;

static inline uint64_t glc_mix(uint64_t z) {
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
    return z ^ (z >> 31);
}

static inline glc_random glc_random_stream(uint64_t seed, glc_purpose purpose, uint64_t index) {
    const uint64_t key = glc_mix(glc_mix(seed + GLC_GOLDEN) + purpose);
    return (glc_random){glc_mix(key + index * GLC_GOLDEN)};
}

static inline uint64_t glc_random_next(glc_random *random) {
    return glc_mix(random->counter += GLC_GOLDEN);
}

/* Uniform in [0, 1). */
static inline double glc_random_unit(glc_random *random) {
    return (double)(int64_t)(glc_random_next(random) >> 11) * 0x1p-53;
}

/* floor(n * next / 2^64). */
uint64_t glc_random_below(glc_random *random, uint64_t n);

/* ln x to about 1e-14, the same everywhere; C libraries round log() differently. */
double glc_portable_log(double x);

/* Two independent standard normal values. */
void glc_random_normals(glc_random *random, double out[2]);

#endif
