/* What a checkpoint belongs to: lines of text, which are compared one by one. */
#ifndef GLC_MODELS_CHECKPOINT_IDENTITY_H
#define GLC_MODELS_CHECKPOINT_IDENTITY_H

#include "library/data/data.h"

#include <glcluster/kmeans.h>

typedef struct glc_identity {
    char text[768];
} glc_identity;

void glc_identity_add(glc_identity *identity, const char *format, ...) GLC_PRINTF(2);
void glc_identity_add_real(glc_identity *identity, const char *flag, double value);

/* The first lines of a method that starts as k-means does, from the options that
 * glc_restarts_check() reads, and the seed. */
glc_identity glc_identity_of_fit(const glc_data *data, const char *method,
                                 const glc_kmeans_options *options);

/* The shape of the rows and their fingerprint, which is the same however ranks divide them. */
glc_status glc_identity_of_data(const glc_data *data, glc_identity *identity);

/* Fails with `status`, naming the first line that differs and then giving the advice. */
glc_status glc_identity_compare(glc_context *ctx, const char *saved, const glc_identity *own,
                                glc_status status, const char *advice);

/* One step of a hash. */
uint64_t glc_hash_double(uint64_t hash, double value);

#endif
