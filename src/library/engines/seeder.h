/* Each row's nearest among seeds that come one at a time, and its dist2 to that seed, D. It is all
 * that k-means++ and k-centers ask of an engine. */
#ifndef GLC_ENGINES_SEEDER_H
#define GLC_ENGINES_SEEDER_H

#include "library/core/math/random.h"
#include "library/engines/engine.h"

enum { GLC_MAX_SEGMENT_ROWS = 1024, GLC_MAX_CANDIDATES = 13, GLC_NO_CANDIDATE = -1 };
enum { GLC_MAX_QUEUED_SEEDS = 128 };

/* What the caller needs to know of D after each seed, in order to choose the next. */
typedef enum glc_seed_summary { GLC_SEED_POTENTIALS, GLC_SEED_FARTHEST } glc_seed_summary;

/* The host's part, which is the same on every engine. */
typedef struct glc_seeds {
    glc_seed_summary summary;
    bool prunes;
    size_t count, capacity, most;
    float *centers;
    float *limits;     /* for each seed, the D up to which nothing on offer can win its rows */
    float *candidates; /* those whose gains were found since the last seed */
    size_t candidate_count;
    double extent; /* no coordinate of a row or a seed is greater in magnitude */
} glc_seeds;

/* Among rows of positive weight, the lowest with the greatest D; dist2 is negative without any. */
typedef struct glc_farthest {
    size_t row;
    float dist2;
} glc_farthest;

/* Each engine's own struct begins with this one. */
typedef struct glc_seeder {
    glc_points *points;
    glc_seeds *seeds;
    size_t segment_rows; /* at most GLC_MAX_SEGMENT_ROWS */
    size_t segments;
    /* Under GLC_SEED_POTENTIALS each segment's sum of weight x D, so that the host can draw a row
     * after reading one segment. Otherwise NULL. */
    glc_exact *potentials;
    glc_farthest farthest; /* under GLC_SEED_FARTHEST */
} glc_seeder;

/* For up to `most` seeds. Destroy `*out` after a failure too. */
glc_status glc_seeder_create(glc_points *points, glc_seed_summary summary, size_t most,
                             glc_seeder **out);
void glc_seeder_destroy(glc_seeder *seeder);

/* Gives a new seed the rows that are nearer to it, and renews the summary. The calls below need a
 * seed. */
glc_status glc_seeder_add(glc_seeder *seeder, const float *center);

/* How much each candidate, added alone, would lower the sum of the potentials. */
glc_status glc_seeder_gains(glc_seeder *seeder, const float *candidates, size_t count,
                            glc_exact *gains);

/* Lets the engine add the seeds that greedy k-means++ would, with that many candidates drawn from
 * `random` for each. It may add none, and then the next step is the caller's. */
glc_status glc_seeder_advance(glc_seeder *seeder, size_t candidates, glc_random random);

/* Every row's nearest seed, and unless `dist2` is NULL its D. */
glc_status glc_seeder_read(glc_seeder *seeder, int32_t *nearest, float *dist2);

/* An engine's `nearest` under RMSD, which only a seeder measures on every engine. */
glc_status glc_seeder_nearest(glc_points *points, const float *centers, size_t k, int32_t *labels);

static inline size_t glc_segment_size(const glc_seeder *seeder, size_t segment) {
    return glc_min(seeder->segment_rows, seeder->points->rows->n - segment * seeder->segment_rows);
}

/* An engine's part. It may pass over each row whose D is within its nearest seed's limit. */
typedef struct glc_seeder_ops {
    glc_status (*create)(glc_points *points, glc_seeds *seeds, glc_seeder **out);
    void (*destroy)(glc_seeder *seeder);
    /* The center is seed number seeds->count. If it is a `candidate` of the last call of `gains`,
     * only the rows that it won there need be measured, and the limits are still that call's. */
    glc_status (*add)(glc_seeder *seeder, const float *center, int candidate);
    glc_status (*gains)(glc_seeder *seeder, const float *candidates, size_t count,
                        glc_exact *gains);
    glc_status (*read)(glc_seeder *seeder, int32_t *nearest, float *dist2);
    glc_status (*read_segment)(glc_seeder *seeder, size_t segment, float *dist2);
    /* May be NULL. It appends up to GLC_MAX_QUEUED_SEEDS to `seeds`, and renews the summary. */
    glc_status (*advance)(glc_seeder *seeder, size_t candidates, glc_random random);
} glc_seeder_ops;

/* A seed's limit is (dist2 - error) x factor - error, by its dist2 to the nearest offer. */
typedef struct glc_limit_rule {
    double factor, error;
} glc_limit_rule;

glc_limit_rule glc_seeder_limit_rule(const glc_seeder *seeder);

/* For `create` and `destroy`: a zeroed struct of `size` bytes, which begins with a glc_seeder. */
glc_status glc_seeder_alloc(glc_points *points, glc_seeds *seeds, size_t size, size_t segment_rows,
                            glc_seeder **out);
void glc_seeder_free(glc_seeder *seeder);

/* Both keep D on the host. The first sweeps over all rows, and the second measures those it must.
 */
extern const glc_seeder_ops glc_host_seeder_ops, glc_cpu_seeder_ops;
extern const glc_seeder_ops glc_compute_seeder_ops, glc_blocks_seeder_ops, glc_rechecked_seeder_ops;

#endif
