/* The leading eigenvectors of A = Z^T Z, for a matrix Z of d columns that is seen a row at a time.
 */
#ifndef GLC_COMMAND_PLOTS_SCATTER_EIGEN_H
#define GLC_COMMAND_PLOTS_SCATTER_EIGEN_H

#include <stdbool.h>
#include <stddef.h>

/* Vectors followed together. Two are wanted; the others hasten them. */
#define EIGEN_BLOCK 8

typedef double eigen_row[EIGEN_BLOCK];

typedef struct eigen_search {
    size_t d;
    eigen_row *vectors; /* d rows; the columns are orthonormal or zero, the greatest first */
    eigen_row *product; /* A times `vectors`, so far */
} eigen_search;

/* Starts from fixed pseudo-random vectors. Fails only for lack of memory. */
bool eigen_start(eigen_search *search, size_t d);

/* A step is every row of Z added, and then ended. */
void eigen_add_row(eigen_search *search, const double *z);

/* Returns how far the first two vectors turned, as 1 - |cosine|. */
double eigen_end_step(eigen_search *search);

void eigen_destroy(eigen_search *search);

#endif
