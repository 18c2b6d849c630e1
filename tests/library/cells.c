/* The compute engine's grid of cells gives the rule's labels, and yields when its lists are long.
 */
#include "library/core/distance/rule.h"
#include "library/engines/compute/fit.h"
#include "library/support.h"

enum { STEPS = 3 };

/* Column j of row i. The first k rows are the start. */
typedef float (*scene)(size_t i, size_t j, size_t k);

/* Far out along the first column, rounding decides between the centers, and often against the
 * nearest. */
static float rounded_ties(size_t i, size_t j, size_t k) {
    if (j > 0) return (float)any_unit();
    return (float)(i < k ? 0x1p-12 * any_unit() : 4096 * any_unit());
}

/* Rows and centers lie on the cells' edges, and many rows midway between two centers. */
static float lattice(size_t i, size_t j, size_t k) {
    (void)j;
    return (float)(i < k ? 2 * any_below(6) : any_below(12));
}

/* Heavy tails leave rows outside the grid, and crowd centers into a few cells. */
static float skewed(size_t i, size_t j, size_t k) {
    (void)i, (void)j, (void)k;
    return (float)((any_unit() - 0.2) / (0x1p-30 + any_unit() * any_unit()));
}

static float even(size_t i, size_t j, size_t k) {
    (void)i, (void)j, (void)k;
    return (float)any_unit();
}

/* No cell can tell the centers apart until they have spread. */
static float one_start(size_t i, size_t j, size_t k) {
    return i < k ? 0.5F : even(i, j, k);
}

static size_t rule_label(const float *x, const float *centers, size_t k, size_t d) {
    size_t label = 0;
    float least = INFINITY;
    for (size_t c = 0; c < k; c++) {
        const float dist2 = glc_dist2(x, centers + c * d, d);
        if (dist2 < least) label = c;
        if (dist2 < least) least = dist2;
    }
    return label;
}

static void check_step(glc_fit *fit, int32_t *labels) {
    const glc_fit_ops *ops = &glc_compute_fit_ops;
    glc_context *ctx = fit->points->ctx;
    const glc_rows *rows = fit->points->rows;
    float *centers = zeroed(fit->k * rows->d, sizeof *centers);
    glc_assignment assignment;
    CHECK_OK(ctx, ops->assign(fit, &assignment));
    CHECK_OK(ctx, ops->read_centers(fit, centers));
    int32_t *found = zeroed(rows->n, sizeof *found);
    CHECK_OK(ctx, ops->read_labels(fit, found));
    for (size_t i = 0; i < rows->n; i++) {
        CHECK((size_t)found[i] == rule_label(glc_row(rows, i), centers, fit->k, rows->d));
        assignment.moved -= found[i] != labels[i];
        labels[i] = found[i];
    }
    CHECK(assignment.moved == 0);
    bool changed = false;
    CHECK_OK(ctx, ops->update(fit, &changed));
    free(found);
    free(centers);
}

/* Returns whether the cells lasted. */
static bool check_scene(glc_context *ctx, scene value, size_t n, size_t d, size_t k) {
    printf("n %zu, d %zu, k %zu\n", n, d, k);
    float *x = zeroed(n * d, sizeof *x);
    for (size_t i = 0; i < n * d; i++) x[i] = glc_working_float(value(i / d, i % d, k));
    glc_rows rows = {.x = x, .n = n, .d = d, .stride = d};
    CHECK(glc_find_range(ctx, x, n, d, d, &rows.x_range));
    glc_points *points = NULL;
    CHECK_OK(ctx, glc_points_open(ctx, &glc_compute_engine, &rows, &points));
    glc_fit *fit = NULL;
    CHECK_OK(ctx, glc_compute_fit_ops.create(points, x, k, &fit));
    const glc_cells *cells = &((glc_compute_fit *)fit)->cells;
    CHECK(cells->on);
    int32_t *labels = memset(zeroed(n, sizeof *labels), -1, n * sizeof *labels);
    for (size_t step = 0; step < STEPS; step++) check_step(fit, labels);
    const bool lasted = cells->on;
    glc_compute_fit_destroy(fit);
    glc_points_close(points);
    free(labels);
    free(x);
    return lasted;
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    glc_context *ctx = open_runner(argv[1], 2);
    const bool small = strstr(argv[1], "-small") != NULL;
    static const scene scenes[] = {rounded_ties, lattice, skewed, one_start};
    static const size_t centers[] = {300, 5, 256, 300}; /* few, as each compiles its own shaders */
    seed_numbers(1);
    for (size_t d = 1; d <= (small ? 3 : 4); d++) /* no grid of four axes fits a small block */
        for (size_t s = 0; s < COUNT(scenes); s++)
            CHECK(check_scene(ctx, scenes[s], 9000, d, small ? 60 : centers[d - 1]));
    ctx->always_prune = false;
    if (!small) {
        CHECK(check_scene(ctx, even, 32768, 2, 1025));
        CHECK(!check_scene(ctx, one_start, 32768, 2, 1025));
    }
    glc_context_destroy(ctx);
    return 0;
}
