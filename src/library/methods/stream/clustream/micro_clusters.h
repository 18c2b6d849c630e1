/* CluStream's micro-clusters and their upkeep (Aggarwal, Han, Wang and Yu 2003). Time is counted in
 * rows. */
#ifndef GLC_METHODS_STREAM_MICRO_CLUSTERS_H
#define GLC_METHODS_STREAM_MICRO_CLUSTERS_H

#include "library/methods/stream/features.h"

typedef struct glc_micro_clusters {
    size_t d, slots;
    size_t count; /* the first slots are in use */
    void *features;
    float *centers; /* the means as working floats; call glc_micro_centers() for all of them */
    struct glc_micro_record *records;
} glc_micro_clusters;

/* Free it after a failure too. */
glc_status glc_micro_init(glc_context *ctx, glc_micro_clusters *m, size_t d, size_t slots);
void glc_micro_free(glc_micro_clusters *m);

const float *glc_micro_centers(glc_micro_clusters *m);
float glc_micro_dist2(glc_micro_clusters *m, size_t slot, const float *x);

/* Whether a row at this dist2 is within twice the radius. Without a radius yet, the boundary is the
 * nearest other micro-cluster. */
bool glc_micro_covers(glc_micro_clusters *m, size_t slot, float dist2);

/* An empty slot becomes a micro-cluster of this one row. */
void glc_micro_add_row(glc_micro_clusters *m, size_t slot, const float *x, double weight,
                       uint64_t time);

/* Empties a slot of a full set, and returns it: the stalest if it has been idle since before
 * `deadline`, with `*heir` -1; or else one of the closest two, merged into slot `*heir`. */
size_t glc_micro_make_room(glc_micro_clusters *m, double deadline, int32_t *heir);

void glc_micro_put(glc_writer *writer, const glc_micro_clusters *m);
glc_status glc_micro_get(glc_reader *reader, glc_micro_clusters *m);

#endif
