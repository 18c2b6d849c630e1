/* The compute engine: points, labels, sums and centers all stay in GPU buffers. In an iteration the
 * host reads a few counters, once.
 *
 * Drivers limit a buffer's size and a shader's loops, so rows are cut into *chunks* and clusters
 * into *pages*, each with buffers of its own. Most jobs have one page. */
#ifndef GLC_ENGINES_COMPUTE_COMPUTE_H
#define GLC_ENGINES_COMPUTE_COMPUTE_H

#include "library/engines/distances.h"
#include "library/engines/engine.h"
#include "library/engines/seeder.h"
#include "library/gl/buffer.h"
#include "library/gl/debug.h"
#include "library/gl/program.h"
#include "library/gl/transfer.h"

/* Buffer bindings and uniform locations, as in shaders/compute/interface.glsl. */
enum {
    GLC_BIND_POINTS,
    GLC_BIND_WEIGHTS,
    GLC_BIND_CENTERS,
    GLC_BIND_LABELS,
    GLC_BIND_LISTS,
    GLC_BIND_DIST2,
    GLC_BIND_SUMS,
    GLC_BIND_COUNTERS,
    GLC_BIND_OTHER_CENTERS = GLC_BIND_POINTS,
    GLC_BIND_CENTER_TABLE = GLC_BIND_SUMS
};
enum { GLC_AT_ROWS, GLC_AT_FIRST_ROW, GLC_AT_PAGE, GLC_AT_SUM_LOW, GLC_AT_PART, GLC_AT_CHOICE };

#define GLC_GREATEST_FLOAT_BITS 0x7F7FFFFFU

typedef struct glc_chunk {
    size_t first, count;
    glc_buffer points; /* rows of whole vec4s */
    glc_buffer weights;
} glc_chunk;

typedef struct glc_compute {
    glc_points base;
    glc_gl *gl;
    size_t groups;       /* vec4s in a row */
    size_t segment_rows; /* a power of two that divides chunk_rows */
    size_t chunk_rows;
    glc_chunk *chunks;
    size_t chunk_count;
} glc_compute;

/* The most rows of that many vec4s in one chunk. */
size_t glc_compute_chunk_rows(const glc_gl *gl, size_t groups);

/* The steps of measuring all rows against k centers. */
static inline double glc_compute_steps(const glc_compute *compute, size_t k) {
    return (double)compute->base.rows->n * (double)(k * 4 * compute->groups);
}

/* How many of `count` rows or centers one submission may measure a chunk against; perhaps 0. */
size_t glc_compute_most_centers(const glc_compute *compute, size_t count);

glc_status glc_compute_nearest(glc_points *points, const float *centers, size_t k, int32_t *labels);
extern const glc_fit_ops glc_compute_fit_ops;

/* `words` 32-bit words for each row, at most four, in a buffer for each chunk. Free it after a
 * failure too. */
glc_status glc_compute_row_words(const glc_compute *compute, const char *name, size_t words,
                                 glc_buffer **out);
void glc_compute_free_row_words(const glc_compute *compute, glc_buffer *buffers);
glc_status glc_compute_read_row_words(const glc_compute *compute, const glc_buffer *buffers,
                                      void *words);

/* Writes `count` centers to the start of a buffer, padded like the points. */
glc_status glc_compute_write_centers(const glc_compute *compute, const float *centers, size_t count,
                                     const glc_buffer *to);

/* What every pass is told of the points. */
glc_defines glc_compute_defines(const glc_compute *compute);

/* Only for the passes that read weights, so that the others are compiled once for both kinds. */
void glc_compute_define_weighted(const glc_compute *compute, glc_defines *defines);

/* Binds a chunk's points and weights, and tells the program in use its row count. */
void glc_compute_bind_chunk(const glc_chunk *chunk);

/* Orders all that was dispatched before all later shader reads, copies and readbacks. */
void glc_compute_barrier(void);

/* Sets a buffer's first `bytes` by a pass, which replaces the program in use. NVIDIA's driver is
 * many times slower to set up a new buffer whose first use is a clear or a copy. */
glc_status glc_compute_fill(const glc_compute *compute, const glc_buffer *buffer, size_t bytes,
                            int32_t word);

/* Sums weight x dist2 over each segment into `totals`, which has room for them all. */
glc_status glc_compute_segment_totals(const glc_compute *compute, const glc_buffer *dist2,
                                      const glc_buffer *scratch, glc_exact *totals);

/* The size of the scratch buffer for that. */
size_t glc_compute_totals_bytes(const glc_compute *compute);

#endif
