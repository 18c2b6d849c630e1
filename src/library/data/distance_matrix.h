/* A data set whose rows are the distances between n objects. */
#ifndef GLC_DATA_DISTANCE_MATRIX_H
#define GLC_DATA_DISTANCE_MATRIX_H

#include "library/data/data.h"

/* Fails unless the rows are as they were given, square, not negative, and 0 on the diagonal. */
glc_status glc_distance_matrix_check(const glc_data *data);

/* Fails unless such a matrix is also symmetric, up to rounding. */
glc_status glc_distance_matrix_check_symmetry(const glc_data *data);

#endif
