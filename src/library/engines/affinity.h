/* Affinities: each row's summed distance to the members of one open cluster. It is all that CAST
 * asks of an engine. Distances count whole steps, so the sums are exact: they are the same on every
 * engine, and a removal undoes an addition.
 *
 * A row's *key* is its sum plus a band for its standing. So the least key is that of the nearest
 * free row, and the greatest that of the farthest member. */
#ifndef GLC_ENGINES_AFFINITY_H
#define GLC_ENGINES_AFFINITY_H

#include "library/engines/engine.h"

#define GLC_BAND_CLOSED ((int64_t)1 << 60) /* free rows lie below it */
#define GLC_BAND_MEMBER ((int64_t)1 << 61)
#define GLC_MOST_STEPS 0x1p30F                  /* in a distance; longer ones count as this */
#define GLC_MAX_AFFINITY_ROWS ((size_t)1 << 29) /* so that a sum stays in its band */

/* As in affinity.comp. */
typedef enum glc_move {
    GLC_MOVE_FIRST, /* frees all rows, and opens a cluster with this one */
    GLC_MOVE_OPEN,  /* closes the open cluster, and opens another with this row */
    GLC_MOVE_ADD,
    GLC_MOVE_REMOVE
} glc_move;

/* The lowest rows with the least and the greatest key. */
typedef struct glc_extremes {
    int64_t least, greatest;
    size_t nearest, farthest;
} glc_extremes;

/* Each engine's own struct begins with this one. */
typedef struct glc_affinities {
    glc_points *points;
    float scale; /* steps in a unit of distance: a power of two */
} glc_affinities;

typedef struct glc_affinity_ops {
    glc_status (*create)(glc_points *points, float scale, glc_affinities **out);
    void (*destroy)(glc_affinities *affinities);
    /* Adds the distance to `row`, rounded down, to every other row's sum, or takes it away. */
    glc_status (*move)(glc_affinities *affinities, glc_move move, size_t row, glc_extremes *found);
} glc_affinity_ops;

extern const glc_affinity_ops glc_host_affinity_ops, glc_compute_affinity_ops;

#define GLC_NO_EXTREMES ((glc_extremes){.least = INT64_MAX, .greatest = -1})

/* Takes in the extremes of later rows. */
static inline void glc_extremes_include(glc_extremes *all, glc_extremes later) {
    if (later.least < all->least) {
        all->least = later.least;
        all->nearest = later.nearest;
    }
    if (later.greatest > all->greatest) {
        all->greatest = later.greatest;
        all->farthest = later.farthest;
    }
}

#endif
