/* A lower bound for each row and group of near centers, so that a row in doubt is measured against
 * a few groups only. See docs/internals/pruning.md; shaders/compute/groups.glsl is its twin. */
#ifndef GLC_ENGINES_COMPUTE_GROUPS_H
#define GLC_ENGINES_COMPUTE_GROUPS_H

#include "library/engines/compute/lists.h"

typedef struct glc_center_groups {
    size_t k;
    size_t count; /* 0: no groups */
    size_t size;  /* centers in each but the last */
    size_t part_rows, tile_rows, check_rows;
    size_t bytes; /* of `words` */
    GLuint measure_gaps, check, filter, settle;
    glc_buffer *words; /* for each chunk, once the groups are in use */
} glc_center_groups;

/* As many groups as the rows' own size and `spare_bytes` have room for. */
glc_center_groups glc_groups_plan(const glc_compute *compute, size_t k, size_t part_rows,
                                  size_t spare_bytes);

/* Builds the programs and the buffers, unless it has already. Destroy them after a failure too. */
glc_status glc_groups_create(glc_center_groups *groups, const glc_compute *compute);
void glc_groups_destroy(glc_center_groups *groups, const glc_compute *compute);

/* Finds how far each center is from each group. The centers and their table are bound. */
void glc_groups_measure_gaps(const glc_center_groups *groups, const glc_compute *compute,
                             const glc_buffer *centers, size_t submission_rows);

/* Labels the rows, which all have a label already, but for those that it leaves in GLC_LIST_CLOSE.
 * The centers and their table are bound. Unless `limits_hold`, it forgets the groups' limits.
 * `has_gaps` says that they were measured since the centers last moved. */
void glc_groups_assign(const glc_center_groups *groups, const glc_lists *lists, bool limits_hold,
                       bool has_gaps, size_t submission_rows);

#endif
