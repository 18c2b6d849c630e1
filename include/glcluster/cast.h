/** CAST: grows one cluster at a time from rows that are alike on average. It needs no k. */
#ifndef GLCLUSTER_CAST_H
#define GLCLUSTER_CAST_H

#include <glcluster/data.h>
#include <glcluster/result.h>

typedef struct glc_cast_options {
    size_t size;      /* set by init */
    double threshold; /* under Pearson and cosine: a member's least mean correlation or cosine with
                         its cluster, 0..1; default 0.8 */
    double radius;    /* under the other metrics: its greatest mean distance; default 0 */
} glc_cast_options;

/** A result's `details`. */
typedef struct glc_cast_details {
    uint64_t additions, removals; /* of a row, to or from the open cluster */
} glc_cast_details;

GLC_API void glc_cast_options_init(glc_cast_options *options, size_t size);

/** Clusters dense rows without weights, under any metric but RMSD, in O(n d) memory. Each addition
 *  or removal takes O(n d) time; there are usually few more than n, and they always end. Ties go to
 *  the lowest row. Clusters are numbered as they were opened, and their `centers` are their means.
 *  There is no model. `*out` is yours, for glc_result_destroy(); NULL on failure. */
GLC_API glc_status glc_cast(glc_data *data, const glc_cast_options *options, glc_result **out);

#endif
