/* The inside of a compute fit. fit_create.c plans it and makes its buffers, and fit.c steps it. */
#ifndef GLC_ENGINES_COMPUTE_FIT_H
#define GLC_ENGINES_COMPUTE_FIT_H

#include "library/engines/compute/cells.h"
#include "library/engines/compute/pruning.h"

enum { GLC_FIT_WORKGROUP = 256 };

/* Each takes more than the one before: centers that move, bounds, and sums. A *window* is points of
 * one chunk whose rows and count keep changing. */
typedef enum glc_fit_purpose {
    GLC_FIT_LABEL_ONCE,
    GLC_FIT_LABEL_WINDOW,
    GLC_FIT_PRUNE_WINDOW,
    GLC_FIT_ITERATE
} glc_fit_purpose;

/* Which kernels a fit runs, and in what shapes, given the data and the device's limits. */
typedef struct glc_plan {
    size_t page_clusters;
    glc_sum_form sums;
    GLuint assign, list_moves, accumulate, divide, own_distance;
    size_t assign_rows; /* that one workgroup takes */
    glc_list_shape moves;
} glc_plan;

typedef struct glc_center_page {
    size_t first, count;
    glc_buffer centers, means;
    glc_buffer sums; /* [cluster][d + 1][word]; the last of a cluster's sums is its weight */
} glc_center_page;

typedef struct glc_compute_fit {
    glc_fit base;
    const glc_compute *compute;
    glc_plan plan;
    glc_center_page *pages;
    size_t page_count;
    glc_lists lists;
    glc_cells cells;
    glc_pruning pruning; /* off while the cells are on */
    bool means_wait;     /* for an update */
    bool means_differ;   /* from the centers, by more than the sign of a zero */
    glc_buffer totals;
    GLuint timer;
} glc_compute_fit;

glc_status glc_compute_fit_create(glc_points *points, const float *centers, size_t k,
                                  glc_fit_purpose use, glc_fit **out);
void glc_compute_fit_destroy(glc_fit *base);

/* Plans the pruning in place of cells that were turned off. The labels stay. */
glc_status glc_compute_fit_leave_cells(glc_compute_fit *fit);

/* Queues the plain assignment of every row. */
void glc_compute_assign_pages(const glc_compute_fit *fit);

#endif
