/* Start centers taken from the rows. */
#ifndef GLC_METHODS_START_START_H
#define GLC_METHODS_START_START_H

#include "library/core/math/random.h"
#include "library/engines/engine.h"

#include <glcluster/kmeans.h>

#include <string.h>

typedef struct glc_start {
    size_t wanted;
    size_t count;   /* out: below `wanted` when the distinct rows of positive weight ran out */
    float *centers; /* room for wanted x d */
} glc_start;

static inline void glc_start_add(glc_start *start, const float *x, size_t d) {
    memcpy(start->centers + start->count++ * d, x, d * sizeof *x);
}

static inline void glc_start_add_row(glc_start *start, const glc_rows *rows, size_t i) {
    glc_copy_row(rows, i, start->centers + start->count++ * rows->d);
}

glc_status glc_start_first(const glc_points *points, glc_start *start);
glc_status glc_start_random(const glc_points *points, glc_random *random, glc_start *start);
glc_status glc_start_kmeanspp(glc_points *points, glc_random *random, glc_start *start);

/* Whether the caller's start, or its absence, suits `init` and k. */
glc_status glc_start_check(const glc_data *data, glc_init init, const glc_matrix *given,
                           uint32_t k);

/* One of the three above, or the given rows through the frame. The data is on its engine. */
glc_status glc_start_choose(const glc_data *data, glc_init init, const glc_matrix *given,
                            glc_random *random, glc_start *start);

#endif
