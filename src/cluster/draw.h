/* Drawing rows at random, in proportion to weight or to weight x D. A draw picks an integer below
 * the exact total, and takes the first row whose prefix sum exceeds it. */
#ifndef GLC_CLUSTER_DRAW_H
#define GLC_CLUSTER_DRAW_H

#include "core/random.h"
#include "engine/engine.h"

/* Draws by weight. */
typedef struct glc_urn {
    const glc_rows *rows;
    glc_exact *segment_weights; /* NULL without weights; for free() */
    glc_exact total;
} glc_urn;

glc_status glc_urn_fill(glc_context *ctx, const glc_rows *rows, glc_urn *urn);
size_t glc_urn_draw(const glc_urn *urn, glc_random *random);

glc_exact glc_total_potential(const glc_seeder *seeder);

/* Draws by weight x D. `total` is the seeder's total potential, above zero. */
glc_status glc_draw_by_potential(glc_seeder *seeder, const glc_exact *total, glc_random *random,
                                 size_t *row);

#endif
