/* Judges a k-means result in double precision, with none of the library's code. */
#ifndef GLC_TESTS_LIBRARY_REFERENCE_H
#define GLC_TESTS_LIBRARY_REFERENCE_H

#include <glcluster/glcluster.h>

/* `x` is n x d floats. Each label's center is nearest to within float32's rounding, and the inertia
 * and the sizes are those of the labels. */
void check_labels_and_inertia(const float *x, const double *weights, const glc_result *result);

/* Each center with weight is its rows' mean, to within float32's rounding. */
void check_centers_are_means(const float *x, const double *weights, const glc_result *result);

#endif
