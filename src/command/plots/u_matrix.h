/* A self-organizing map's U-matrix: a cell for each node, dark where its neighbors are far away. */
#ifndef GLC_COMMAND_PLOTS_U_MATRIX_H
#define GLC_COMMAND_PLOTS_U_MATRIX_H

#include "command/plots/draw/canvas.h"

#include <glcluster/som.h>

/* `sizes` has each node's rows. `*out` is yours, for picture_destroy(). */
bool u_matrix_draw(const char *title, const glc_som_details *map, const uint64_t *sizes,
                   picture *out, io_error *error);

#endif
