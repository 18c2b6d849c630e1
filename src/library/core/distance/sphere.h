/* The unit sphere, on which rows and centers lie under the cosine metric. Lengths are taken in
 * double, in column order, and zeros add nothing, so a sparse row's non-zeros give the same bits.
 */
#ifndef GLC_CORE_DISTANCE_SPHERE_H
#define GLC_CORE_DISTANCE_SPHERE_H

#include <glcluster/data.h>

/* Writes finite values of any size at length 1, as working floats. False, with nothing written, if
 * all are zero. */
bool glc_normalize(const double *values, size_t count, float *unit);

/* A row of zeros has none; nor, under Pearson, has any constant row. */
bool glc_has_direction(glc_metric metric, const double *values, size_t count);

/* glc_normalize(), which under Pearson takes the values' mean from them first. */
bool glc_find_direction(glc_metric metric, const double *values, size_t count, float *unit);

/* The same for working floats, in place. */
bool glc_turn_to_direction(glc_metric metric, float *values, size_t count);

/* glc_normalize() for floats. `unit` may be `values`. */
bool glc_normalize_floats(const float *values, size_t count, float *unit);

/* Spherical k-means' update: turns `center` to the direction of `mean`, which it spoils. The center
 * stays if the mean is zero, or equal to it. True if it changed. */
bool glc_turn_center(float *center, float *mean, size_t d);

#endif
