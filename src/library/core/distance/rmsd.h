/* Molecular conformations: rows of x, y, z for each atom, compared after the best rotation. */
#ifndef GLC_CORE_DISTANCE_RMSD_H
#define GLC_CORE_DISTANCE_RMSD_H

#include <stdbool.h>
#include <stddef.h>

/* Moves the atoms' centroid to the origin. */
void glc_center_atoms(float *row, size_t d);

/* The rule under RMSD: the least mean squared deviation of two centered rows over all rotations,
 * which exclude reflections. Before it is rounded to float, it errs by less than GLC_RMSD_ERROR
 * times the sum of the two rows' mean squared radii. */
float glc_msd(const float *x, const float *c, size_t d);
#define GLC_RMSD_ERROR 0x1p-33

/* The lesser of glc_msd() and `bar`, which may be infinite; quicker when that is the bar. */
float glc_msd_up_to(const float *x, const float *c, size_t d, float bar);

/* of[a][b] sums x's coordinate a times c's coordinate b over the atoms. */
typedef struct glc_correlation {
    double of[3][3];
} glc_correlation;

/* Whether every rotation R leaves the sum of (R x) . c below `bar`.
 * shaders/compute/rmsd_screen.comp has its twin. */
bool glc_overlap_is_below(const glc_correlation *m, double bar);

#endif
