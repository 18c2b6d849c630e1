/* Soft sums on a GPU, as raster and compute share them. Each pass fills one array from others, with
 * a fragment or an invocation for each element; shaders/common/soft.glsl has their text. The rows
 * go through in batches, so the arrays are bounded whatever n is. */
#ifndef GLC_ENGINES_SHARED_GPU_SOFT_H
#define GLC_ENGINES_SHARED_GPU_SOFT_H

#include "library/engines/soft.h"
#include "library/gl/program.h"

/* Also their texture units or bindings. A pass has the number of the array that it fills. */
typedef enum glc_soft_array {
    GLC_SOFT_WHITENED,
    GLC_SOFT_COSTS,
    GLC_SOFT_NORMALIZERS,
    GLC_SOFT_SHARES,
    GLC_SOFT_MOMENTS,
    GLC_SOFT_TOTALS,
    GLC_SOFT_PASSES,
    GLC_SOFT_ROWS = GLC_SOFT_PASSES,
    GLC_SOFT_WEIGHTS,
    GLC_SOFT_COMPONENTS,
    GLC_SOFT_ARRAYS
} glc_soft_array;

/* An element is a float, or a vec4. */
static inline size_t glc_soft_element_bytes(glc_soft_array array) {
    return array == GLC_SOFT_COSTS || array == GLC_SOFT_SHARES || array == GLC_SOFT_WEIGHTS ? 4
                                                                                            : 16;
}

typedef struct glc_gpu_soft glc_gpu_soft;

typedef struct glc_soft_backend {
    const char *shader;
    size_t size;      /* of its struct, which begins with a glc_gpu_soft */
    size_t line;      /* arrays hold whole lines of this many elements */
    bool copies_rows; /* to GLC_SOFT_ROWS and GLC_SOFT_WEIGHTS */
    size_t (*most_elements)(const glc_gl *gl, size_t element_bytes);
    glc_status (*create_arrays)(glc_gpu_soft *soft);
    /* Offers the rows from `first` on to the passes: batch.count of them, which it may lower. */
    glc_status (*load_rows)(glc_gpu_soft *soft, size_t first);
    /* These two move an array's first `count` elements from and to `staging`. */
    void (*write)(glc_gpu_soft *soft, glc_soft_array array, size_t count);
    glc_status (*read)(glc_gpu_soft *soft, glc_soft_array array, size_t count);
    /* Computes that many elements with the program in use. */
    void (*fill)(glc_gpu_soft *soft, glc_soft_array array, size_t count);
} glc_soft_backend;

struct glc_gpu_soft {
    glc_soft base;
    const glc_soft_backend *backend;
    glc_gl *gl;
    size_t groups;                 /* vec4s in a row, */
    size_t set_vectors;            /* and in k components */
    size_t batch_rows;             /* at most */
    size_t bytes[GLC_SOFT_ARRAYS]; /* 0 for an array that is not needed */
    GLuint programs[GLC_SOFT_PASSES];
    float *staging; /* whole lines of the longest array that goes up or comes down */
    struct {
        size_t count;
        size_t offset; /* of its first row, in GLC_SOFT_ROWS and GLC_SOFT_WEIGHTS */
    } batch;
};

glc_status glc_gpu_soft_create(const glc_soft_backend *backend, glc_points *points,
                               const glc_soft_plan *plan, glc_soft **out);
glc_status glc_gpu_soft_run(glc_soft *base, const glc_soft_query *query);
size_t glc_gpu_soft_most_rows(const glc_context *ctx, const glc_rows *rows);

#endif
