/* A mixture's passes on a GPU, as raster and compute share them. Each pass fills one *array* of
 * vec4s from others, with a fragment or an invocation for each element; shaders/common/mixture.glsl
 * has their text. The rows go through in batches, so the arrays are bounded whatever n is. */
#ifndef GLC_ENGINES_SHARED_GPU_MIXER_H
#define GLC_ENGINES_SHARED_GPU_MIXER_H

#include "library/engines/mixer.h"
#include "library/gl/program.h"

/* Also their texture units or bindings. A pass has the number of the array that it fills. */
typedef enum glc_mix_array {
    GLC_MIX_WHITE,
    GLC_MIX_DENSITIES,
    GLC_MIX_VERDICTS,
    GLC_MIX_SHARES,
    GLC_MIX_MOMENTS,
    GLC_MIX_TOTALS,
    GLC_MIX_PASSES,
    GLC_MIX_ROWS = GLC_MIX_PASSES,
    GLC_MIX_WEIGHTS,
    GLC_MIX_GAUSSIANS,
    GLC_MIX_ARRAYS
} glc_mix_array;

enum { GLC_MIX_LINE = 1024 }; /* arrays hold whole lines of this many elements */

typedef struct glc_gpu_mixer glc_gpu_mixer;

typedef struct glc_mixer_backend {
    const char *shader;
    size_t size; /* of its struct, which begins with a glc_gpu_mixer */
    size_t (*most_elements)(const glc_gl *gl);
    glc_status (*create_arrays)(glc_gpu_mixer *mixer);
    /* Offers the rows from `first` on to the passes: batch.count of them, which it may lower. */
    glc_status (*load_rows)(glc_gpu_mixer *mixer, size_t first);
    /* These three take an array's first `count` elements. Host memory has room for whole lines. */
    void (*write)(glc_gpu_mixer *mixer, glc_mix_array array, size_t count, const float *values);
    glc_status (*read)(glc_gpu_mixer *mixer, glc_mix_array array, size_t count, float *values);
    void (*fill)(glc_gpu_mixer *mixer, glc_mix_array array,
                 size_t count); /* by the program in use */
} glc_mixer_backend;

struct glc_gpu_mixer {
    glc_mixer base;
    const glc_mixer_backend *backend;
    glc_gl *gl;
    size_t groups;                /* vec4s in a row, */
    size_t sum_vectors;           /* in a component's sums, */
    size_t set_vectors;           /* and in k Gaussians */
    size_t batch_rows;            /* at most */
    size_t lines[GLC_MIX_ARRAYS]; /* of each array */
    GLuint programs[GLC_MIX_PASSES];
    float *staging;
    struct {
        size_t count;
        size_t offset; /* of its first row, in GLC_MIX_ROWS */
    } batch;
};

glc_status glc_gpu_mixer_create(const glc_mixer_backend *backend, glc_mixer shape, glc_mixer **out);
glc_status glc_gpu_mixer_expect(glc_mixer *base, const glc_expectation *pass);
size_t glc_gpu_mixer_most_rows(const glc_context *ctx, const glc_rows *rows);

/* For a back end that has freed its arrays. */
void glc_gpu_mixer_free(glc_gpu_mixer *mixer);

#endif
