/* The pass of distances.comp. Its output stays on the GPU, where a method's own shader may read it.
 */
#ifndef GLC_ENGINES_COMPUTE_DISTANCES_H
#define GLC_ENGINES_COMPUTE_DISTANCES_H

#include "library/engines/compute/compute.h"
#include "library/engines/distances.h"

typedef struct glc_distance_pass {
    const glc_compute *compute;
    glc_reducer reducer;
    size_t pitch; /* the most centers at once */
    GLuint program;
    glc_buffer centers, weights; /* the caller fills them */
    /* For one chunk: dist2 [row][pitch], or else each row's least, greatest and sum. */
    glc_buffer outputs[3];
} glc_distance_pass;

/* For k centers at once, or as many as the device's limits allow. Free it after a failure too. */
glc_status glc_distance_pass_create(const glc_compute *compute, glc_reducer reducer, size_t k,
                                    glc_distance_pass *pass);
void glc_distance_pass_free(glc_distance_pass *pass);

/* Measures the chunk's rows from `first` to before `end` against k centers, and ends with a
 * barrier. If it `resumes`, a fold goes on from the outputs. It changes the program and the
 * bindings. */
void glc_distance_pass_run(const glc_distance_pass *pass, const glc_chunk *chunk, size_t first,
                           size_t end, size_t k, bool resumes);

/* Answers for those of the query's rows that the points hold. Their first is its row `offset`. */
glc_status glc_compute_reduce_distances(const glc_points *points, size_t offset,
                                        const glc_distance_query *query);

#endif
