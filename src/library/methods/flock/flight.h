/* The boids' flight, from random places to flocks. */
#ifndef GLC_METHODS_FLOCK_FLIGHT_H
#define GLC_METHODS_FLOCK_FLIGHT_H

#include "library/methods/flock/boids.h"

/* Writes x, y and z for each boid, in units of the range of a push. Enter the engine first. */
glc_status glc_fly(glc_context *ctx, const glc_boids_ops *ops, const glc_kin *kin,
                   const glc_flock_options *options, double *positions);

#endif
