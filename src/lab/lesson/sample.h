/* The rows that a lesson shows, in the engine's working units. */
#ifndef GLC_LAB_LESSON_SAMPLE_H
#define GLC_LAB_LESSON_SAMPLE_H

#include "library/data/data.h"

enum { SAMPLE_MAX_ROWS = 1024 }; /* the least tile, so that there is never a second */

/* All zero is empty. */
typedef struct sample {
    glc_data *data;
    float *values;
    size_t numbers[SAMPLE_MAX_ROWS]; /* each row's place in the input, from 1 */
} sample;

/* Draws `n` of the rows, all equally likely, and keeps their order. Free it, on failure too. */
glc_status sample_draw(const glc_data *whole, size_t n, uint64_t seed, sample *out);
void sample_free(sample *s);

#endif
