/* Affinities: each row's summed distance to the members of one open cluster. Distances count whole
 * steps, so the sums are exact: they are the same on every engine, and a removal undoes an
 * addition. host.c sums the engine's distances. compute.c has a shader, so that a move reads back a
 * few words and not a distance for each row.
 *
 * A row's *key* is its sum plus a band that tells a free row, a closed one and a member apart.
 * So the least key is that of the nearest free row, and the greatest that of the farthest member.
 */
#ifndef GLC_METHODS_CAST_AFFINITY_H
#define GLC_METHODS_CAST_AFFINITY_H

#include "library/engines/engine.h"

#define GLC_BAND_CLOSED ((int64_t)1 << 60) /* free rows lie below it */
#define GLC_BAND_MEMBER ((int64_t)1 << 61)
#define GLC_MOST_STEPS 0x1p30F                  /* in a distance; longer ones count as this */
#define GLC_MAX_AFFINITY_ROWS ((size_t)1 << 29) /* so that a sum stays in its band */

/* As in affinity.comp. */
typedef enum glc_move {
    GLC_MOVE_OPEN, /* closes any open cluster, and opens another with this row */
    GLC_MOVE_ADD,
    GLC_MOVE_REMOVE
} glc_move;

/* The lowest rows with the least and the greatest key. */
typedef struct glc_extremes {
    int64_t least, greatest;
    size_t nearest, farthest;
} glc_extremes;

/* Each implementation's own struct begins with this one. */
typedef struct glc_affinities {
    glc_points *points;
    float scale; /* steps in a unit of distance: a power of two */
} glc_affinities;

typedef struct glc_affinity_ops {
    /* All rows are free at first. */
    glc_status (*create)(glc_points *points, float scale, glc_affinities **out);
    void (*destroy)(glc_affinities *affinities);
    /* Adds the distance to `row`, rounded down, to every other row's sum, or takes it away. */
    glc_status (*move)(glc_affinities *affinities, glc_move move, size_t row, glc_extremes *found);
} glc_affinity_ops;

extern const glc_affinity_ops glc_host_affinity_ops, glc_compute_affinity_ops;

#define GLC_NO_EXTREMES ((glc_extremes){.least = INT64_MAX, .greatest = -1})

/* Takes in the extremes of other rows. */
static inline void glc_extremes_include(glc_extremes *all, glc_extremes other) {
    if (other.least < all->least || (other.least == all->least && other.nearest < all->nearest)) {
        all->least = other.least;
        all->nearest = other.nearest;
    }
    if (other.greatest > all->greatest ||
        (other.greatest == all->greatest && other.farthest < all->farthest)) {
        all->greatest = other.greatest;
        all->farthest = other.farthest;
    }
}

#endif
