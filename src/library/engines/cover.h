/* A cover: each row's nearest among centers that come one at a time, its *owner*, and its dist2 to
 * that, D. It is all that k-centers asks of an engine, and gives the same bits on each. */
#ifndef GLC_ENGINES_COVER_H
#define GLC_ENGINES_COVER_H

#include "library/engines/seeder.h"

/* Among rows of positive weight, the lowest with the greatest D; dist2 is negative without any. */
typedef struct glc_farthest {
    size_t row;
    float dist2;
} glc_farthest;

/* Each engine's own struct begins with this one. */
typedef struct glc_cover {
    const struct glc_cover_ops *ops;
    glc_points *points;
    size_t taken, capacity;
    float *centers; /* those taken */
    float *limits;  /* for each of them, the D up to which the coming center cannot win its rows */
    double extent;  /* no coordinate of a row or a center is greater in magnitude */
} glc_cover;

/* For up to `most` centers. Destroy `*out` after a failure too. */
glc_status glc_cover_create(glc_points *points, size_t most, glc_cover **out);
void glc_cover_destroy(glc_cover *cover);

/* Hands a new center the rows that are nearer to it than to their owners. */
glc_status glc_cover_take(glc_cover *cover, const float *center, glc_farthest *farthest);

#define glc_cover_nearest glc_seeder_nearest

typedef struct glc_cover_ops {
    glc_status (*create)(glc_points *points, size_t most, glc_cover **out);
    void (*destroy)(glc_cover *cover);
    /* The center's number is cover->taken, and the limits are set for it. */
    glc_status (*take)(glc_cover *cover, const float *center, glc_farthest *farthest);
    /* `dist2` may be NULL. */
    glc_status (*read)(glc_cover *cover, int32_t *owners, float *dist2);
} glc_cover_ops;

extern const glc_cover_ops glc_host_cover_ops, glc_compute_cover_ops;

/* RMSD takes doubles and division, so shaders cannot decide it. They *screen* the rows instead,
 * and the host measures those that pass. */
typedef struct glc_screen glc_screen;
typedef struct glc_screen_ops {
    glc_status (*create)(glc_points *points, glc_screen **out);
    void (*destroy)(glc_screen *screen);
    /* Clears bars[i] if row i's dist2 to the center is surely no less. It may pass over zeros. */
    glc_status (*run)(glc_screen *screen, const float *center, float *bars);
} glc_screen_ops;

struct glc_screen {
    glc_points *points;
};

extern const glc_screen_ops glc_raster_screen_ops, glc_compute_screen_ops;

#endif
