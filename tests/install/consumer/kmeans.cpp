// examples/kmeans.c, as a C++ program would put it.
#include <glcluster/glcluster.h>

#include <cstdio>
#include <vector>

int main() {
    const std::vector<double> points{0, 0, 0, 1, 1, 0, 9, 9, 9, 8, 8, 9};
    const glc_matrix matrix{points.data(), 6, 2, 0, GLC_FLOAT64};
    glc_kmeans_options options;
    glc_kmeans_options_init(&options, sizeof options);
    options.k = 2;

    glc_context *ctx = nullptr;
    glc_data *data = nullptr;
    glc_result *result = nullptr;
    if (glc_context_create(nullptr, &ctx) != GLC_OK ||
        glc_data_from_matrix(ctx, &matrix, nullptr, nullptr, &data) != GLC_OK ||
        glc_kmeans(data, &options, &result) != GLC_OK) {
        std::fprintf(stderr, "%s\n", glc_error_message(ctx));
        return 1;
    }
    for (size_t i = 0; i < result->n; i++) std::printf("%d ", result->labels[i]);
    std::printf("inertia %.3f on %s\n", result->inertia, result->renderer);
    glc_result_destroy(result);
    glc_data_destroy(data);
    glc_context_destroy(ctx);
}
