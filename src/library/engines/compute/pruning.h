/* Assignment that skips work, with the rule's labels all the same: a bound spares whole rows,
 * bounds on groups spare most of the others' centers, and dot products filter the rest. See
 * docs/internals/pruning.md. */
#ifndef GLC_ENGINES_COMPUTE_PRUNING_H
#define GLC_ENGINES_COMPUTE_PRUNING_H

#include "library/engines/compute/groups.h"

/* Whether an invocation can keep whole rows in its registers. */
static inline bool glc_fits_registers(const glc_compute *compute) {
    return compute->groups <= 16;
}

typedef struct glc_pruning {
    bool on;
    const glc_lists *lists;
    size_t k;
    size_t submission_rows; /* that one submission may measure against all centers by the rule */
    GLuint measure_drift, check_bounds, filter, settle;
    glc_buffer center_table;
    int turn;         /* of drift_by_turn */
    bool limits_hold; /* false before the first assignment, and once something overwrote them */
    size_t assignments;
    unsigned poor_filterings;

    glc_center_groups groups;
    bool wants_groups;  /* for the coming assignment */
    bool by_groups;     /* the last one went by groups, so their bounds are up to date */
    double groups_loss; /* what they cost of late beyond filtering every center, in rows */
    size_t groups_due;  /* the first assignment that may take them up */
    size_t gaps_due;    /* the first that measures the gaps between centers again */
} glc_pruning;

/* For k centers in one page. Leaves `on` false if pruning is not allowed, would not pay or does not
 * fit the memory; otherwise builds its programs, and fills in the shapes of its lists. It always
 * pays for `streamed` rows, whose transfer it spares. */
glc_status glc_pruning_plan(const glc_compute *compute, size_t k, bool streamed,
                            glc_pruning *pruning, glc_list_shape shapes[GLC_LIST_COUNT],
                            size_t *part_rows);

/* Destroy it after a failure too. */
glc_status glc_pruning_start(glc_pruning *pruning, const glc_lists *lists,
                             const glc_buffer *centers);
void glc_pruning_destroy(glc_pruning *pruning);

/* Adds the centers' steps to their total drifts, which loosens every bound. */
void glc_pruning_follow(glc_pruning *pruning, const glc_buffer *centers, const glc_buffer *last);

/* Each center's total drift, as shaders/compute/bounds.glsl adds it. */
glc_status glc_pruning_read_drift(const glc_pruning *pruning, float *total_drift);

/* Labels the rows, and lists those that moved. */
glc_status glc_pruning_assign(glc_pruning *pruning, const glc_buffer *centers);

/* Makes the programs and buffers that the next assignment will need, while the GPU is busy. */
glc_status glc_pruning_prepare(glc_pruning *pruning);

/* Chooses the next assignment's shortcuts by what paid in that one. */
void glc_pruning_review(glc_pruning *pruning, const glc_counted *counted);

#endif
