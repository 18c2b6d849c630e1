/* Steps of greedy k-means++ that the GPU takes without the host. */
#ifndef GLC_ENGINES_COMPUTE_SEED_QUEUE_H
#define GLC_ENGINES_COMPUTE_SEED_QUEUE_H

#include "library/engines/compute/compute.h"

typedef struct glc_seed_queue glc_seed_queue;

/* `least` and `nearest` are the seeder's buffers, one for each chunk. `*out` is NULL if a queue
 * would not pay or not fit, which is no failure. Destroy it after a failure too. */
glc_status glc_seed_queue_create(glc_seeder *seeder, size_t candidates, const glc_buffer *least,
                                 const glc_buffer *nearest, glc_seed_queue **out);
void glc_seed_queue_destroy(glc_seed_queue *queue);

/* The seeder's `advance`, but for renewing the exact potentials. */
glc_status glc_seed_queue_run(glc_seed_queue *queue, glc_random random);

#endif
