/* Screening conformations with nothing but depth, which under RMSD is plain squared distance.
 *
 * QCP needs nine sums over the atoms, M[a][b], of x's coordinate a times c's coordinate b. Each is
 * x . p for a *probe* p that holds c's coordinates b in the places of a, and zeros elsewhere. So
 * ten quads give them all, those of the probes and of the origin:
 *
 *     2 M[a][b] = |x|^2 + |p|^2 - |x - p|^2
 *
 * With G = |x|^2 + |c|^2 and the rule's relative error r, each errs by at most 1.5 r G, and the
 * overlap by at most their sum. */
#include "library/engines/screen.h"
#include "library/core/distance/rmsd.h"
#include "library/engines/shared/sweeps.h"

#include <stdlib.h>
#include <string.h>

enum { PROBES = 9, QUADS = PROBES + 1 };

typedef struct raster_screen {
    glc_screen base;
    float *probes;          /* and last the origin */
    float *dist2;           /* [probe][row] */
    double axis_squares[3]; /* of the center */
    float *bounds;
} raster_screen;

static glc_status create(glc_points *points, glc_screen **out) {
    raster_screen *screen = glc_alloc(points->ctx, 1, sizeof *screen);
    if (!screen) return GLC_ERR_MEMORY;
    *out = &screen->base;
    screen->base.points = points;
    screen->probes = glc_alloc(points->ctx, QUADS * points->rows->d, sizeof(float));
    screen->dist2 = glc_alloc(points->ctx, PROBES * points->rows->n, sizeof(float));
    return screen->probes && screen->dist2 ? GLC_OK : GLC_ERR_MEMORY;
}

static void destroy(glc_screen *base) {
    raster_screen *screen = (raster_screen *)base;
    free(screen->probes);
    free(screen->dist2);
    free(screen);
}

static bool is_too_far(const raster_screen *screen, size_t row, double own_squares) {
    const glc_rows *rows = screen->base.points->rows;
    const double *axes = screen->axis_squares;
    glc_correlation m;
    for (size_t p = 0; p < PROBES; p++)
        m.of[p / 3][p % 3] = (own_squares + axes[p % 3] - screen->dist2[p * rows->n + row]) / 2;
    const double squares = own_squares + axes[0] + axes[1] + axes[2];
    const double slack = 16 * (double)(glc_groups(rows) + 5) * 0x1p-24 * squares;
    return glc_overlap_is_below(&m,
                                (squares - (double)rows->d / 3 * screen->bounds[row]) / 2 - slack);
}

static void visit(void *user, const glc_block *block) {
    const raster_screen *screen = user;
    if (block->center < PROBES) {
        memcpy(screen->dist2 + block->center * screen->base.points->rows->n + block->first,
               block->dist2, block->count * sizeof(float));
        return;
    }
    float *bounds = screen->bounds + block->first;
    for (size_t i = 0; i < block->count; i++)
        if (bounds[i] > 0 && is_too_far(screen, block->first + i, block->dist2[i])) bounds[i] = 0;
}

static glc_status run(glc_screen *base, const float *center, float *bounds) {
    raster_screen *screen = (raster_screen *)base;
    const size_t d = base->points->rows->d;
    memset(screen->axis_squares, 0, sizeof screen->axis_squares);
    for (size_t j = 0; j < d; j++) screen->axis_squares[j % 3] += (double)center[j] * center[j];
    for (size_t p = 0; p < PROBES; p++)
        for (size_t j = 0; j < d; j += 3) screen->probes[p * d + j + p / 3] = center[j + p % 3];
    screen->bounds = bounds;
    glc_sweep sweep = {.centers = screen->probes, .k = QUADS, .visit = visit, .user = screen};
    return ((glc_host_points *)base->points)->distances(base->points, &sweep);
}

const glc_screen_ops glc_raster_screen_ops = {create, destroy, run};
