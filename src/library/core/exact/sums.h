/* Clusters' exact sums in compact form, for adding up the fits of several blocks or ranks.
 *
 * A table is [cluster][d + 1][word], and the last of a cluster's sums is its weight. A sum is a
 * two's complement integer of a few 32-bit words, least significant first. */
#ifndef GLC_CORE_EXACT_SUMS_H
#define GLC_CORE_EXACT_SUMS_H

#include "library/core/exact/exact.h"
#include "library/core/rows.h"

typedef struct glc_sum_form {
    int low; /* sums count units of 2^low */
    size_t words;
} glc_sum_form;

/* The narrowest form that sums n rows of these rows' ranges. */
glc_sum_form glc_sum_form_for(const glc_rows *rows, uint64_t n);

glc_exact glc_sum_value(glc_sum_form form, const uint32_t *words);

/* The value must fit the form. */
void glc_sum_store(glc_sum_form form, const glc_exact *value, uint32_t *words);

/* Adds `count` sums to as many others. */
void glc_sums_add(glc_sum_form form, size_t count, uint32_t *totals, const uint32_t *terms);

/* Rounds `count` sums to doubles. */
void glc_sums_round(glc_sum_form form, size_t count, const uint32_t *sums, double *values);

size_t glc_sums_count_empty(glc_sum_form form, size_t k, size_t d, const uint32_t *table);

/* What a fit's update does, from a table: `rows` give d and the metric. */
glc_status glc_sums_update(glc_context *ctx, const glc_rows *rows, glc_sum_form form, size_t k,
                           const uint32_t *table, float *centers, bool *changed);

#endif
