/* Drawing rows at random, in proportion to weight or to weight x D. A draw picks an integer below
 * the exact total, and takes the first row whose prefix sum exceeds it. Ranks make the same draws:
 * the one that has the row gets its number there, and the others get GLC_ELSEWHERE. */
#ifndef GLC_METHODS_DRAW_H
#define GLC_METHODS_DRAW_H

#include "library/core/math/random.h"
#include "library/engines/ranks/ranks.h"
#include "library/engines/seeder.h"

#define GLC_ELSEWHERE SIZE_MAX

enum { GLC_DRAW_GROUPS = 128 };

/* The total of many segments, and those of groups of them, which let a draw skip most. */
typedef struct glc_totals {
    glc_exact all, before, own; /* of all ranks, of the lower ones, and of this one */
    size_t group_segments;
    glc_exact groups[GLC_DRAW_GROUPS];
} glc_totals;

/* Draws by weight. */
typedef struct glc_sampler {
    const glc_rows *rows;
    glc_split split;
    glc_exact *segment_weights; /* NULL without weights; for free() */
    glc_totals totals;
} glc_sampler;

glc_status glc_sampler_init(glc_context *ctx, const glc_rows *rows, glc_sampler *sampler);
size_t glc_sampler_draw(const glc_sampler *sampler, glc_random *random);

glc_status glc_total_potential(const glc_seeder *seeder, glc_totals *totals);

/* Draws by weight x D. `totals` are the seeder's, and above zero. */
glc_status glc_draw_by_potential(glc_seeder *seeder, const glc_totals *totals, glc_random *random,
                                 size_t *row);

/* Copies a drawn row, or zeros for one that is elsewhere. glc_group_merge() then brings it. */
void glc_copy_drawn_row(const glc_rows *rows, size_t row, float *dense);

#endif
