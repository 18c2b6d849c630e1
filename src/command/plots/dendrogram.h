/* A tree of merges, with its root at the left and its leaves down the page, and beside them a heat
 * map of their rows if one is wanted. */
#ifndef GLC_COMMAND_PLOTS_DENDROGRAM_H
#define GLC_COMMAND_PLOTS_DENDROGRAM_H

#include "command/plots/draw/canvas.h"

#include <glcluster/hac.h>

#define DENDROGRAM_NAMED_LEAVES 150 /* the most that get names */

typedef struct dendrogram {
    const char *title, *caption;
    const glc_hac_details *tree;
    const int32_t *labels;           /* of the input rows; NULL if the tree was not cut */
    const char *const *leaf_names;   /* NULL, or one for each leaf of a tree with so few */
    const struct heat_table *values; /* NULL: no heat map */
} dendrogram;

/* Takes time and memory linear in the leaves, and draws only what the page can tell apart. `*out`
 * is yours, for picture_destroy(). */
bool dendrogram_draw(const dendrogram *plot, picture *out, io_error *error);

#endif
