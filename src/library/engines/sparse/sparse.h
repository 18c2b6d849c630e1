/* The engines on sparse rows. They only measure distances, so they get the rest from sweeps.h: a
 * row that moves changes only its non-zeros' sums, and the host must normalize the centers anyway.
 *
 * A zero adds nothing to a lane of the cosine rule, so leaving it out changes no bit. */
#ifndef GLC_ENGINES_SPARSE_SPARSE_H
#define GLC_ENGINES_SPARSE_SPARSE_H

#include "library/engines/distances.h"
#include "library/engines/seeder.h"
#include "library/engines/shared/sweeps.h"

/* glc_points_open() puts these in place of the dense engines of the same names. */
extern const glc_engine_ops glc_sparse_cpu_engine;
extern const glc_engine_ops glc_sparse_compute_engine, glc_unchecked_sparse_compute_engine;
extern const glc_engine_ops glc_sparse_raster_engine, glc_unchecked_sparse_raster_engine;

/* The three tables differ only in these. */
#define GLC_SPARSE_ENGINE(engine_name, engine_id, own_upload, own_release)                         \
    {                                                                                              \
        .name = (engine_name), .id = (engine_id), .upload = (own_upload),                          \
        .release = (own_release), .nearest = glc_host_nearest, .fit = &glc_host_fit_ops,           \
        .seeder = &glc_host_seeder_ops, .distances = &glc_sparse_distance_ops                      \
    }

/* Rows as the rule reads them. Each row's entries are dealt to four lanes by column mod 4, and a
 * *quad* holds the next entry of every lane. A lane that has run out holds zeros. */
typedef struct glc_quads {
    size_t *starts; /* n + 1 */
    uint32_t (*columns)[4];
    float (*values)[4];
} glc_quads;

/* Free them after a failure too. */
glc_status glc_quads_create(glc_context *ctx, const glc_rows *rows, glc_quads *quads);
void glc_quads_free(glc_quads *quads);

enum { GLC_PANEL_WIDTH = 16 }; /* a cache line */

/* A few centers, transposed, so that one read gives an entry the coordinate of each. */
typedef struct glc_panel {
    size_t first, count;
    size_t width;  /* a power of two, from count to GLC_PANEL_WIDTH */
    float *values; /* [d][width]; the padding is of no center, and must not compete */
} glc_panel;

typedef struct glc_sparse_points glc_sparse_points;

/* What differs between cpu and compute. */
typedef struct glc_sparse_backend {
    /* Sets `dist2` to each row's distances to the panel's centers. */
    glc_status (*measure)(glc_sparse_points *points, const glc_panel *panel);
    /* Lets them compete with earlier panels' centers. After the `last`, `labels` has the winners.
     */
    glc_status (*compete)(glc_sparse_points *points, const glc_panel *panel, bool last);
} glc_sparse_backend;

struct glc_sparse_points {
    glc_host_points host;
    const glc_sparse_backend *backend;
    size_t least_width, most_width; /* of a panel */
    unsigned char *panel_memory;
    int32_t *labels;
    float *dist2; /* [center in the panel][n] */
};

/* Completes zeroed points whose base, backend and widths are set. Free them after a failure too. */
glc_status glc_sparse_points_init(glc_sparse_points *points);
void glc_sparse_points_free(glc_sparse_points *points);

#endif
