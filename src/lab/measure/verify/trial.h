/* One check's input, and the ways to judge an engine on it. */
#ifndef GLC_LAB_MEASURE_VERIFY_TRIAL_H
#define GLC_LAB_MEASURE_VERIFY_TRIAL_H

#include "library/core/math/random.h"
#include "library/engines/engine.h"

typedef struct glc_verdict {
    const char *stage;    /* "distances", "labels" or "sums" */
    const char *property; /* a few words */
    const char *meaning;  /* what a failure says of the driver or the shaders */
    size_t compared, wrong;
    char example[512]; /* the first wrong value, or why the check could not run */
    bool passed;
} glc_verdict;

typedef struct glc_trial {
    size_t n, d, k;
    float *x, *centers;
    float *weights; /* NULL, or n */
    glc_random random;
} glc_trial;

/* Each row's dist2 to each center. */
glc_status glc_judge_distances(glc_points *points, const glc_trial *trial, glc_verdict *verdict);

glc_status glc_judge_labels(glc_points *points, const glc_trial *trial, glc_verdict *verdict);

/* Labels against half the centers a few times, then against all, with another program between. */
glc_status glc_judge_relabeling(glc_points *points, const glc_trial *trial, glc_verdict *verdict);

/* Means and inertia, with rows dealt to the clusters in turn, and then dealt again. */
glc_status glc_judge_sums(glc_points *points, const glc_trial *trial, glc_verdict *verdict);

/* The labels in each of some iterations, with every shortcut that a large job would take. */
glc_status glc_judge_pruning(glc_points *points, const glc_trial *trial, glc_verdict *verdict);

#endif
