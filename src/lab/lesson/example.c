/* Three clouds that touch, so that the centers need a few iterations to settle. 140 points leave
 * four texels of a 12 x 12 texture unused. */
#include "lab/lesson/lesson.h"
#include "library/core/context.h"
#include "library/core/math/random.h"

enum { CLOUDS = 3, CLOUD_POINTS = 140, EXAMPLE_SEED = 1 };

glc_status lesson_example(glc_context *ctx, lesson_source *source) {
    static const char *const names[] = {"x", "y"};
    static const double means[CLOUDS][2] = {{3, 3.5}, {7, 4}, {5, 7}};
    double points[CLOUD_POINTS + 1][2] = {[CLOUD_POINTS] = {5000, 5}};
    glc_random random = glc_random_stream(EXAMPLE_SEED, GLC_RANDOM_ROW, 0);
    for (size_t i = 0; i < CLOUD_POINTS; i++) {
        glc_random_normals(&random, points[i]);
        const double *mean = means[i * CLOUDS / CLOUD_POINTS];
        for (size_t j = 0; j < 2; j++) points[i][j] = mean[j] + 1.2 * points[i][j];
    }
    const bool far_row = ctx->options.profile == GLC_PROFILE_2007;
    source->title = "the built-in example";
    source->remark = far_row ? "One row lies far out, at x = 5000, as a typing error might. It "
                               "coarsens the 24-bit depth steps for all the others."
                             : NULL;
    source->names = names;
    source->fit.k = CLOUDS + far_row;
    source->fit.tol = 0; /* the far row's variance would end the run at once */
    const glc_matrix rows = {points, CLOUD_POINTS + far_row, 2, 0, GLC_FLOAT64};
    return glc_data_from_matrix(ctx, &rows, NULL, NULL, &source->data);
}
