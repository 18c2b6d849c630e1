/* Seeded data that is hard on bounds and filters. All of it lies in the rule's range. */
#ifndef GLC_TESTS_LIBRARY_SCENES_H
#define GLC_TESTS_LIBRARY_SCENES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum scene_kind {
    SCENE_BLOBS,          /* far apart, so that most of the work is pruned */
    SCENE_LINE,           /* the triangle inequality is an equality, and centers creep along it */
    SCENE_LATTICE,        /* exact ties */
    SCENE_TWINS,          /* few distinct rows, and copies one ulp off: duplicate centers */
    SCENE_OFFSET,         /* dot products cancel */
    SCENE_MIXED_COLUMNS,  /* each column has its own scale */
    SCENE_MIXED_CLUSTERS, /* each cluster has its own scale */
    SCENE_TINY,           /* at 2^-40 */
    SCENE_HUGE,           /* at 2^52 */
    SCENE_HALF_OVERFLOW,  /* around 65,504, or its root; or a few outliers far beyond */
    SCENE_HALF_UNDERFLOW, /* around 2^-24 to 2^-14, beside a few values near 1 */
    SCENE_HALF_ROUNDING,  /* every coordinate loses almost half an ulp of a half, the same way */
    SCENE_BYTE_ROUNDING,  /* one column sets the scale of bytes, and the rest all round alike */
    SCENE_KINDS
} scene_kind;

typedef struct scene {
    size_t n, d, k;
    float *x;
    float *weights; /* NULL, or zero in every third row */
    float *start;   /* k centers */
} scene;

scene make_scene(scene_kind kind, size_t n, size_t d, size_t k, bool weighted);
void free_scene(const scene *s);

/* Moves a row to within a few ulps of the border between its two nearest centers. */
void move_to_border(float *x, const float *centers, size_t k, size_t d);

/* A pursuit: a scene whose centers follow a script. Rows without weight wait near center 0, while a
 * walker comes straight at them in small steps, from among the centers that a shortcut leaves out.
 */
enum { PURSUIT_STEPS = 20, PURSUIT_WALKER = 1 };

typedef struct pursuit {
    size_t crowd;  /* centers that stand behind center 0, */
    float gap;     /* this far */
    size_t decoys; /* centers far away, whose jumps make every bound expire */
    size_t jumps;
} pursuit;

/* Its last row ends up with the walker. */
scene make_pursuit(pursuit plan);

/* Relabels the rows that have weight, so that an update puts the centers where they are in `step`.
 */
void steer_pursuit(size_t step, int32_t *labels);

#endif
