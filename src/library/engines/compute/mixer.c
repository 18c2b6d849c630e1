/* A mixture's arrays as storage buffers, filled by dispatches. The rows are read where they lie. */
#include "library/engines/compute/compute.h"
#include "library/engines/shared/gpu_mixer.h"

enum { WORKGROUP = 128, VECTOR_BYTES = 16, MOST_ELEMENTS = 1 << 22 };

typedef struct compute_mixer {
    glc_gpu_mixer base;
    glc_buffer arrays[GLC_MIX_ARRAYS];
    const glc_chunk *chunk; /* that holds the batch */
} compute_mixer;

static size_t most_elements(const glc_gl *gl) {
    return glc_min(MOST_ELEMENTS, glc_min(gl->limits.block_bytes / VECTOR_BYTES,
                                          gl->limits.workgroups * WORKGROUP));
}

static glc_status create_arrays(glc_gpu_mixer *base) {
    compute_mixer *mixer = (compute_mixer *)base;
    glFinish(); /* a reused buffer's last fill must not overtake the writes */
    for (glc_mix_array a = 0; a < GLC_MIX_ARRAYS; a++)
        if (a != GLC_MIX_ROWS)
            GLC_TRY(glc_buffer_create(base->gl, "a mixture's array",
                                      base->lines[a] * GLC_MIX_LINE * VECTOR_BYTES,
                                      &mixer->arrays[a]));
    return GLC_OK;
}

static glc_status load_rows(glc_gpu_mixer *base, size_t first) {
    const glc_compute *compute = (glc_compute *)base->base.points;
    const glc_chunk *chunk = &compute->chunks[first / compute->chunk_rows];
    ((compute_mixer *)base)->chunk = chunk;
    base->batch.offset = first - chunk->first;
    base->batch.count = glc_min(base->batch.count, chunk->count - base->batch.offset);
    return GLC_OK;
}

static void write_array(glc_gpu_mixer *base, glc_mix_array array, size_t count,
                        const float *values) {
    glc_buffer_write(&((compute_mixer *)base)->arrays[array], 0, count * VECTOR_BYTES, values);
}

static glc_status read_array(glc_gpu_mixer *base, glc_mix_array array, size_t count,
                             float *values) {
    return glc_download_part(base->gl, &((compute_mixer *)base)->arrays[array], 0,
                             count * VECTOR_BYTES, values);
}

/* No pass reads the totals, so their binding is free for the output. The ninth array has no binding
 * of its own, and takes that of the moments, except in the pass that reads those. */
static void fill(glc_gpu_mixer *base, glc_mix_array array, size_t count) {
    const compute_mixer *mixer = (compute_mixer *)base;
    for (glc_mix_array a = 0; a <= GLC_MIX_SHARES; a++) glc_buffer_bind(&mixer->arrays[a], a);
    glc_buffer_bind(&mixer->arrays[array == GLC_MIX_TOTALS ? GLC_MIX_MOMENTS : GLC_MIX_GAUSSIANS],
                    GLC_MIX_MOMENTS);
    glc_buffer_bind(&mixer->arrays[array], GLC_MIX_TOTALS);
    glc_buffer_bind(&mixer->chunk->points, GLC_MIX_ROWS);
    glc_buffer_bind(&mixer->arrays[GLC_MIX_WEIGHTS], GLC_MIX_WEIGHTS);
    glDispatchCompute((GLuint)glc_div_up(count, WORKGROUP), 1, 1);
    glc_compute_barrier();
}

static const glc_mixer_backend backend = {.shader = "compute/mixture.comp",
                                          .size = sizeof(compute_mixer),
                                          .most_elements = most_elements,
                                          .create_arrays = create_arrays,
                                          .load_rows = load_rows,
                                          .write = write_array,
                                          .read = read_array,
                                          .fill = fill};

static glc_status create(glc_mixer shape, glc_mixer **out) {
    return glc_gpu_mixer_create(&backend, shape, out);
}

static void destroy(glc_mixer *base) {
    compute_mixer *mixer = (compute_mixer *)base;
    if (!mixer) return;
    for (size_t a = 0; a < GLC_MIX_ARRAYS; a++)
        glc_buffer_destroy(mixer->base.gl, &mixer->arrays[a]);
    glc_gpu_mixer_free(&mixer->base);
}

const glc_mixer_ops glc_compute_mixer_ops = {create, destroy, glc_gpu_mixer_expect,
                                             glc_gpu_mixer_most_rows};
