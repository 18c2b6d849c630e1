/* A copy of dense rows that is transposed once, for many sweeps against one center each. A sweep of
 * the engine's own would spend most of its time transposing. */
#ifndef GLC_ENGINES_CPU_COLUMNS_H
#define GLC_ENGINES_CPU_COLUMNS_H

#include "library/engines/shared/host.h"

/* For free(). NULL when memory runs out. */
float *glc_columns_create(glc_context *ctx, const glc_rows *rows);

/* The engine's `distances`, for the sweep's first center, under any metric but RMSD. */
void glc_columns_sweep(const glc_points *points, const float *columns, const glc_sweep *sweep);

#endif
