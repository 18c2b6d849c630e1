/* RMSD takes doubles and division, so shaders cannot decide it. They screen the rows for the host's
 * seeder instead, which measures those that pass. */
#ifndef GLC_ENGINES_SCREEN_H
#define GLC_ENGINES_SCREEN_H

#include "library/engines/seeder.h"

/* Each engine's own struct begins with this one. */
typedef struct glc_screen {
    glc_points *points;
} glc_screen;

typedef struct glc_screen_ops {
    glc_status (*create)(glc_points *points, glc_screen **out);
    void (*destroy)(glc_screen *screen);
    /* Clears bounds[i] if row i's dist2 to the center is surely no less. It may pass over zeros. */
    glc_status (*run)(glc_screen *screen, const float *center, float *bounds);
} glc_screen_ops;

extern const glc_screen_ops glc_raster_screen_ops, glc_compute_screen_ops;

/* Makes a seeder for glc_cpu_seeder_ops that measures only what the screen lets pass. */
glc_status glc_screened_seeder_create(glc_points *points, glc_seeds *seeds,
                                      const glc_screen_ops *screen_ops, glc_seeder **out);

#endif
