/* Which rows count as similar when they flock. */
#ifndef GLC_METHODS_FLOCK_KIN_H
#define GLC_METHODS_FLOCK_KIN_H

#include "library/methods/flock/boids.h"

/* Each row chooses the `choices` others of the greatest positive cosine, at most GLC_BOID_CHOICES,
 * the lowest on ties. Its kin are those that it chose and those that chose it, so a mutual choice
 * counts twice. Free `*kin` after a failure too. */
glc_status glc_kin_find(glc_context *ctx, const glc_rows *rows, size_t choices, glc_kin *kin);
void glc_kin_free(glc_kin *kin);

#endif
