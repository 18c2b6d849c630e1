/* The engine interface: all that an algorithm may ask of raster, compute and cpu.
 *
 * Every operation gives the same bits on every engine, except on raster in the 2007 profile, where
 * dist2 is rounded to 24-bit depth, yet is zero only between equal rows. Centers are k x d working
 * floats without padding. Calls go between glc_engine_enter() and glc_engine_leave(). An operation
 * that makes an object sets `*out` even when it fails half-way, and the caller destroys it either
 * way. Under RMSD only cpu measures; the others answer through cover.h alone. */
#ifndef GLC_ENGINES_ENGINE_H
#define GLC_ENGINES_ENGINE_H

#include "library/core/exact/exact.h"
#include "library/core/exact/sums.h"
#include "library/core/rows.h"

typedef struct glc_engine_ops glc_engine_ops;

/* Rows on an engine. Each engine's own struct begins with this one, and so for those below. */
typedef struct glc_points {
    const glc_engine_ops *engine;
    glc_context *ctx;
    const glc_rows *rows; /* the host's copy, which outlives the points */
} glc_points;

/* One run of Lloyd's algorithm: centers, a label for each row, and each cluster's exact sums. */
typedef struct glc_fit {
    glc_points *points;
    size_t k;
    double assign_seconds, update_seconds;
    double readback_seconds; /* negative on engines that read nothing back */
} glc_fit;

static inline size_t glc_fit_center_bytes(const glc_fit *fit) {
    return fit->k * fit->points->rows->d * sizeof(float);
}

/* Each cluster has a sum for each column, and its weight. */
static inline size_t glc_fit_sum_count(const glc_fit *fit) {
    return fit->k * (fit->points->rows->d + 1);
}

typedef struct glc_assignment {
    uint64_t moved; /* rows whose label changed; all of them the first time */
    size_t empty;   /* clusters left without weight */
} glc_assignment;

typedef struct glc_fit_ops {
    glc_status (*create)(glc_points *points, const float *centers, size_t k, glc_fit **out);
    void (*destroy)(glc_fit *fit);
    /* Labels each row with its nearest center. The sums follow the rows that moved. */
    glc_status (*assign)(glc_fit *fit, glc_assignment *outcome);
    /* Gives the rows these labels, -1 for no cluster. The sums follow. */
    glc_status (*set_labels)(glc_fit *fit, const int32_t *labels);
    /* Moves each center that has weight to its mean, under cosine by glc_turn_center(), and tells
     * whether any changed. */
    glc_status (*update)(glc_fit *fit, bool *changed);
    /* Sums weight x dist2 to each row's own center, 0 without one. `dist2` is NULL or receives all
     * n. */
    glc_status (*measure)(glc_fit *fit, glc_exact *inertia, float *dist2);
    /* For an update of the caller's own: each cluster's d sums and then its weight, rounded. */
    glc_status (*read_sums)(glc_fit *fit, double *sums);
    /* The same unrounded, as a table of core/exact/sums.h in any form that holds them. */
    glc_status (*read_exact_sums)(glc_fit *fit, glc_sum_form form, uint32_t *table);
    /* Moves the centers there, in place of an update. Labels and sums stay. */
    glc_status (*set_centers)(glc_fit *fit, const float *centers);
    glc_status (*read_centers)(glc_fit *fit, float *centers);
    glc_status (*read_labels)(glc_fit *fit, int32_t *labels);
} glc_fit_ops;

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

enum { GLC_MAX_RUN = 256 };

/* For each row, over a run of other rows: the float32 sum, in their order, of their weight x the
 * distance; and the least and greatest dist2. The distance is the correctly rounded root of dist2,
 * or dist2 itself where glc_metric_is_squared() is false. */
typedef struct glc_reach {
    float *sum, *least, *greatest;
} glc_reach;

struct glc_contest;

struct glc_engine_ops {
    const char *name;
    /* A GPU engine's table is the layer of dispatch/recheck, over this one. Elsewhere NULL. */
    const glc_engine_ops *unchecked;
    glc_status (*upload)(glc_context *ctx, const glc_rows *rows, glc_points **out);
    void (*release)(glc_points *points);
    glc_status (*nearest)(glc_points *points, const float *centers, size_t k, int32_t *labels);
    /* The run has 1 to GLC_MAX_RUN rows, laid out like centers. */
    glc_status (*reach)(glc_points *points, const float *run, const float *weights, size_t count,
                        const glc_reach *reach);
    /* The roles swapped, for few rows that change after every question: the row nearest to `x`, the
     * lowest on ties. It enters and uploads by itself, and `rows` have no gaps and need no range.
     */
    glc_status (*closest_row)(glc_context *ctx, const glc_rows *rows, const float *x, int32_t *row);
    const glc_fit_ops *fit;
    const glc_seeder_ops *seeder;

    /* What single methods ask, each described in its header. Sparse rows answer only `cover`, and
     * the layers for streaming and ranks only `fuzzy` and `mixer`. */
    const struct glc_affinity_ops *affinity; /* affinity.h */
    const struct glc_boids_ops *boids;       /* boids.h */
    const struct glc_cover_ops *cover;       /* cover.h */
    const struct glc_screen_ops *screen;     /* cover.h; NULL on cpu, which needs none */
    const struct glc_field_ops *field;       /* partners.h */
    const struct glc_fuzzy_ops *fuzzy;       /* fuzzy.h */
    const struct glc_joiner_ops *joiner;     /* join.h */
    const struct glc_mixer_ops *mixer;       /* mixer.h */
    const struct glc_near_ops *near;         /* near.h */
    const struct glc_pricer_ops *pricer;     /* swaps.h */
    glc_status (*half_matrix)(glc_points *points, float *half); /* half_matrix.h */
    /* runner_up.h */
    glc_status (*runners_up)(glc_points *points, const struct glc_contest *contest,
                             int32_t *seconds);
};

extern const glc_engine_ops glc_raster_engine, glc_unchecked_raster_engine;
extern const glc_engine_ops glc_compute_engine, glc_unchecked_compute_engine;
extern const glc_engine_ops glc_cpu_engine;

/* Frees what the raster engine keeps from one set of points to the next. Enter first. */
void glc_raster_drop_spare(glc_context *ctx);

/* The engine that the context's options name; NULL if they leave it to be chosen. */
const glc_engine_ops *glc_engine_named(const glc_context *ctx);

/* Tells GLC_ENGINE_AUTO of work to come: as much as a k-means fit of these rows with `k` clusters,
 * which measures every row against each center 30 times or more. */
void glc_engine_expect(glc_context *ctx, const glc_rows *rows, double k);

/* Expects such a fit, and returns the context's engine, or the one that suits. Call it before
 * entering. */
const glc_engine_ops *glc_engine_choose(glc_context *ctx, const glc_rows *rows, size_t k);

/* The engine for `fits` such fits, which have been expected. `current` is NULL, or an earlier
 * answer; that stays, unless it is a raster engine that GLC_ENGINE_AUTO has outgrown and that is
 * not entered. */
const glc_engine_ops *glc_engine_review(glc_context *ctx, const glc_engine_ops *current,
                                        const glc_rows *rows, size_t k, double fits);

/* Bracket the work of one public call, and put the caller's own graphics state back afterwards.
 * Leave only after entering succeeded. Brackets may nest. */
glc_status glc_engine_enter(glc_context *ctx);
void glc_engine_leave(glc_context *ctx);

/* Enters and uploads; `*out` is NULL on failure. Closing releases and leaves, and accepts NULL. */
glc_status glc_points_open(glc_context *ctx, const glc_engine_ops *engine, const glc_rows *rows,
                           glc_points **out);
void glc_points_close(glc_points *points);

/* Opens the rows, finds each one's nearest center, and closes them. */
glc_status glc_label_rows(glc_context *ctx, const glc_engine_ops *engine, const glc_rows *rows,
                          const float *centers, size_t k, int32_t *labels);

/* The GPU, or the processor, that an engine of this context runs on. */
const char *glc_engine_renderer(const glc_context *ctx, const glc_engine_ops *engine);

#endif
