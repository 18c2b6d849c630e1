/* Clusters six points on the raster engine. */
#include <glcluster/glcluster.h>

#include <stdio.h>

int main(void) {
    const double points[6][2] = {{0, 0}, {0, 1}, {1, 0}, {9, 9}, {9, 8}, {8, 9}};
    const glc_matrix matrix = {points, 6, 2, 0, GLC_FLOAT64};

    glc_kmeans_options options;
    glc_kmeans_options_init(&options, sizeof options);
    options.k = 2;

    glc_context *ctx = NULL;
    glc_data *data = NULL;
    glc_result *result = NULL;
    glc_status status = glc_context_create(NULL, &ctx);
    if (status == GLC_OK) status = glc_data_from_matrix(ctx, &matrix, NULL, NULL, &data);
    if (status == GLC_OK) status = glc_kmeans(data, &options, &result);

    if (status == GLC_OK) {
        for (size_t i = 0; i < result->n; i++) printf("%d ", result->labels[i]);
        printf("inertia %.3f on %s\n", result->inertia, result->renderer);
    } else {
        (void)fprintf(stderr, "%s\n", glc_error_message(ctx));
    }

    glc_result_destroy(result);
    glc_data_destroy(data);
    glc_context_destroy(ctx);
    return status == GLC_OK ? 0 : 1;
}
