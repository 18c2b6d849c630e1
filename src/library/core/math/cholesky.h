/* Small dense linear algebra in double. Matrices are d x d and row-major. */
#ifndef GLC_CORE_MATH_CHOLESKY_H
#define GLC_CORE_MATH_CHOLESKY_H

#include <stdbool.h>
#include <stddef.h>

/* Replaces a symmetric A, of which only the lower triangle is read, by the lower triangular L with
 * L L' = A. False, and A is spoiled, unless it is positive definite. */
bool glc_cholesky(double *a, size_t d);

/* Replaces L by its inverse W, which whitens: |W x|^2 = x' A^-1 x. */
void glc_invert_lower(double *lower, size_t d);

#endif
