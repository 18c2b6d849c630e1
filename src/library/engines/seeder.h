/* Each row's distance to a growing set of seeds. */
#ifndef GLC_ENGINES_SEEDER_H
#define GLC_ENGINES_SEEDER_H

#include "library/engines/engine.h"

enum { GLC_MAX_SEGMENT_ROWS = 1024, GLC_MAX_CANDIDATES = 13 };

/* Seeding: each row's dist2 to the nearest center taken so far, D. The potential, the sum of
 * weight x D, is kept by segment, so that the host can draw a row after reading one segment. */
typedef struct glc_seeder {
    glc_points *points;
    size_t segment_rows; /* at most GLC_MAX_SEGMENT_ROWS */
    size_t segments;
    glc_exact *potentials; /* one a segment, on the host */
} glc_seeder;

typedef struct glc_seeder_ops {
    glc_status (*create)(glc_points *points, glc_seeder **out);
    void (*destroy)(glc_seeder *seeder);
    /* Takes a center: lowers D and the potentials. The others need one taken. */
    glc_status (*take)(glc_seeder *seeder, const float *center);
    /* How much each candidate, taken alone, would lower the potential. */
    glc_status (*gains)(glc_seeder *seeder, const float *candidates, size_t count,
                        glc_exact *gains);
    glc_status (*read_segment)(glc_seeder *seeder, size_t segment, float *dist2);
} glc_seeder_ops;

/* An engine's `nearest` under RMSD, which only a seeder measures on every engine. */
glc_status glc_seeder_nearest(glc_points *points, const float *centers, size_t k, int32_t *labels);

extern const glc_seeder_ops glc_rechecked_seeder_ops;
extern const glc_seeder_ops glc_host_seeder_ops;
/* The same picks as glc_host_seeder_ops from fewer distances, where the context allows that. */
extern const glc_seeder_ops glc_cpu_seeder_ops;
extern const glc_seeder_ops glc_compute_seeder_ops;
extern const glc_seeder_ops glc_blocks_seeder_ops;

#endif
