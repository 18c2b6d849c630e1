/* Documents as sparse rows of term weights. */
#ifndef GLC_COMMAND_TEXT_VECTORS_H
#define GLC_COMMAND_TEXT_VECTORS_H

#include "command/text/vocabulary.h"

#include <glcluster/sparse.h>

/* A row of doubles for each bag, whose terms it uses up. Later batches need the same `v`. A
 * document without a term of the vocabulary has an empty row. Free `*out`, on failure too. */
bool vectors_make(bags *b, const vocabulary *v, glc_sparse_matrix *out, io_error *error);

/* The cosine between a row that is not empty and `center`, of length 1. */
double vectors_cosine(const glc_sparse_matrix *x, size_t row, const double *center);

void vectors_free(glc_sparse_matrix *x);

#endif
