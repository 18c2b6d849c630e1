/* Under least_gl.c: fits that exceed each guaranteed limit, and must give the cpu engine's bits. */
#include "library/support.h"

#include "library/gl/gl.h"

static void check_shape(glc_context *gpu, glc_context *cpu, size_t n, size_t d, uint32_t k) {
    float *values = zeroed(n * d, sizeof *values);
    for (size_t i = 0; i < n * d; i++) values[i] = (float)any_unit();
    const glc_matrix x = {.values = values, .n = n, .d = d};
    glc_kmeans_options options = until_stable(k);
    options.max_iter = 1;
    glc_result *expected = fit(cpu, &x, NULL, NULL, &options);
    glc_result *result = fit(gpu, &x, NULL, NULL, &options);
    CHECK(same_bits(result, expected));
    glc_result_destroy(result);
    glc_result_destroy(expected);
    free(values);
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    glc_context *gpu = open_runner(argv[1], 2);
    glc_context *cpu = open_engine(GLC_ENGINE_CPU, 2);
    const glc_gl_limits *limits = &gpu->gl->limits;
    CHECK(limits->texture_side == 1024 && limits->texture_units == 16);
    CHECK(!gpu->gl->device.view.compute || limits->block_bytes == 1 << 24);
    if (strcmp(argv[1], "raster") == 0)
        check_shape(gpu, cpu, 1024 * 1024 + 5, 1, 2); /* beyond a texture */
    else
        check_shape(gpu, cpu, 4100, 1024, 2); /* beyond a storage block */
    gpu->always_prune = true;
    check_shape(gpu, cpu, 100, 70, 70); /* beyond the texture units; the most shared memory */
    glc_context_destroy(cpu);
    glc_context_destroy(gpu);
    return 0;
}
