/* The engine interface: all that an algorithm may ask of raster, compute and cpu.
 *
 * Every operation gives the same bits on every engine, except on raster in the 2007 profile, where
 * dist2 is rounded to 24-bit depth, yet is zero only between equal rows. Centers are k x d working
 * floats without padding. Calls go between glc_engine_enter() and glc_engine_leave(). An operation
 * that makes an object sets `*out` even when it fails half-way, and the caller destroys it either
 * way. Under RMSD only cpu measures; the others answer through seeder.h alone. */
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

/* The fit of streamed rows, and of rows over ranks. */
extern const glc_fit_ops glc_joint_fit_ops;

struct glc_engine_ops {
    const char *name;
    glc_engine id; /* GLC_ENGINE_RASTER, GLC_ENGINE_COMPUTE or GLC_ENGINE_CPU */
    /* A GPU engine's table is the layer of recheck/, over this one. Elsewhere NULL. */
    const glc_engine_ops *unchecked;
    glc_status (*upload)(glc_context *ctx, const glc_rows *rows, glc_points **out);
    void (*release)(glc_points *points);
    glc_status (*nearest)(glc_points *points, const float *centers, size_t k, int32_t *labels);
    const glc_fit_ops *fit;
    const struct glc_seeder_ops *seeder;      /* seeder.h */
    const struct glc_distance_ops *distances; /* distances.h */
    const struct glc_neighbor_ops *neighbors; /* neighbors.h */
    const struct glc_soft_ops *soft;          /* soft.h */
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
