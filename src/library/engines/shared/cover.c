/* A cover on the host. A new center meets the rows in one of three ways:
 *
 *     cpu                   measures those that the limits leave in doubt
 *     raster, sparse rows   sweep over all of them
 *     RMSD on a GPU         screens those in doubt, and the host measures the rest */
#include "library/engines/cover.h"

#include "library/core/distance/rule.h"
#include "library/engines/cpu/simd/kernels.h"
#include "library/engines/other.h"
#include "library/engines/seeder.h"
#include "library/engines/shared/host.h"

#include <stdlib.h>
#include <string.h>

enum { SEGMENT = GLC_MAX_SEGMENT_ROWS, AHEAD = 8 };

typedef struct host_cover {
    glc_cover base;
    float *least; /* D */
    uint16_t *owners;
    size_t segments;
    glc_farthest *farthest; /* of each segment */
    glc_screen *screen;
    float *bars; /* for the screen */
} host_cover;

/* Some rows of one segment. */
typedef struct selection {
    size_t first, count;
    uint16_t offsets[SEGMENT];
} selection;

static glc_status create(glc_points *points, size_t most, glc_cover **out) {
    _Static_assert(GLC_MAX_CLUSTERS - 1 <= UINT16_MAX, "an owner has 16 bits");
    (void)most;
    glc_context *ctx = points->ctx;
    const size_t n = points->rows->n;
    host_cover *cover = glc_alloc(ctx, 1, sizeof *cover);
    if (!cover) return GLC_ERR_MEMORY;
    *out = &cover->base;
    cover->base = (glc_cover){.ops = &glc_host_cover_ops, .points = points};
    cover->segments = glc_div_up(n, SEGMENT);
    cover->least = glc_alloc(ctx, n, sizeof *cover->least);
    cover->owners = glc_alloc(ctx, n, sizeof *cover->owners);
    cover->farthest = glc_alloc(ctx, cover->segments, sizeof *cover->farthest);
    if (!cover->least || !cover->owners || !cover->farthest) return GLC_ERR_MEMORY;
#pragma omp parallel for num_threads(glc_threads_for(ctx, n))
    for (size_t i = 0; i < n; i++) cover->least[i] = INFINITY;
    if (points->rows->metric != GLC_METRIC_RMSD || !points->engine->other->screen) return GLC_OK;

    cover->bars = glc_alloc(ctx, n, sizeof *cover->bars);
    if (!cover->bars) return GLC_ERR_MEMORY;
    return points->engine->other->screen->create(points, &cover->screen);
}

static void destroy(glc_cover *base) {
    host_cover *cover = (host_cover *)base;
    if (cover->screen) base->points->engine->other->screen->destroy(cover->screen);
    free(cover->least);
    free(cover->owners);
    free(cover->farthest);
    free(cover->bars);
    free(cover);
}

static size_t segment_size(const host_cover *cover, size_t first) {
    return glc_min(SEGMENT, cover->base.points->rows->n - first);
}

static inline void offer(const host_cover *cover, size_t row, float dist2) {
    if (dist2 >= cover->least[row]) return;
    cover->least[row] = dist2;
    cover->owners[row] = (uint16_t)cover->base.taken;
}

/* D only falls, so a segment's farthest row stays that until its own does. */
static void refresh_farthest(const host_cover *cover, size_t first) {
    glc_farthest *known = &cover->farthest[first / SEGMENT];
    if (cover->base.taken > 0 && (known->dist2 < 0 || known->dist2 == cover->least[known->row]))
        return;
    glc_farthest found = {first, -1};
    const size_t end = first + segment_size(cover, first);
    for (size_t i = first; i < end; i++)
        if (cover->least[i] > found.dist2 && glc_weight(cover->base.points->rows, i) > 0)
            found = (glc_farthest){i, cover->least[i]};
    *known = found;
}

static void offer_block(void *user, const glc_block *block) {
    for (size_t i = 0; i < block->count; i++) offer(user, block->first + i, block->dist2[i]);
    refresh_farthest(user, block->first);
}

static void select_doubtful(const host_cover *cover, selection *s) {
    const glc_kernels *kernels = cover->base.points->ctx->kernels;
    const size_t count = segment_size(cover, s->first);
    if (cover->screen && cover->base.taken > 0) {
        static const float zeros[SEGMENT];
        s->count = kernels->list_less(zeros, cover->bars + s->first, count, s->offsets);
        return;
    }
    float limits[SEGMENT];
    for (size_t i = 0; i < count; i++) limits[i] = cover->base.limits[cover->owners[s->first + i]];
    s->count = kernels->list_less(limits, cover->least + s->first, count, s->offsets);
}

/* Against one center a row is not worth transposing, so this is the plain rule with its lanes. */
GLC_INLINE void measure_by(glc_metric metric, const host_cover *cover, const selection *s,
                           const float *center) {
    const glc_rows rows = *cover->base.points->rows;
    const bool hasty = metric == GLC_METRIC_RMSD && glc_may_prune(cover->base.points->ctx);
    for (size_t i = 0; i < s->count; i++) {
        const float *next = glc_row(&rows, s->first + s->offsets[glc_min(i + AHEAD, s->count - 1)]);
        for (size_t j = 0; j < glc_min(rows.d, 128); j += 16) GLC_PREFETCH(next + j);
        GLC_PREFETCH(next + rows.d - 1);
        const size_t row = s->first + s->offsets[i];
        const float *x = glc_row(&rows, row);
        offer(cover, row,
              hasty ? glc_msd_up_to(x, center, rows.d, cover->least[row])
                    : glc_distance(metric, x, center, rows.d));
    }
}

static void measure_segment(const host_cover *cover, size_t first, const float *center) {
    selection s;
    s.first = first;
    select_doubtful(cover, &s);
    switch (cover->base.points->rows->metric) {
    case GLC_METRIC_EUCLIDEAN: measure_by(GLC_METRIC_EUCLIDEAN, cover, &s, center); break;
    case GLC_METRIC_MANHATTAN: measure_by(GLC_METRIC_MANHATTAN, cover, &s, center); break;
    case GLC_METRIC_CHEBYSHEV: measure_by(GLC_METRIC_CHEBYSHEV, cover, &s, center); break;
    case GLC_METRIC_RMSD: measure_by(GLC_METRIC_RMSD, cover, &s, center); break;
    case GLC_METRIC_PEARSON:
    case GLC_METRIC_COSINE: measure_by(GLC_METRIC_COSINE, cover, &s, center); break;
    }
    refresh_farthest(cover, first);
}

static glc_status screen_doubtful(const host_cover *cover, const float *center) {
    const size_t n = cover->base.points->rows->n;
#pragma omp parallel for num_threads(glc_threads_for(cover->base.points->ctx, 4 * n))
    for (size_t i = 0; i < n; i++)
        cover->bars[i] =
            cover->least[i] > cover->base.limits[cover->owners[i]] ? cover->least[i] : 0;
    return cover->base.points->engine->other->screen->run(cover->screen, center, cover->bars);
}

static unsigned threads_for(const glc_points *points) {
    return glc_threads_for(points->ctx, points->rows->n * (points->rows->d + 8));
}

static glc_status meet_rows(host_cover *cover, const float *center) {
    glc_points *points = cover->base.points;
    if (!cover->screen && points->engine != &glc_cpu_engine) {
        glc_sweep sweep = {.centers = center, .k = 1, .visit = offer_block, .user = cover};
        return ((glc_host_points *)points)->distances(points, &sweep);
    }
    if (cover->screen && cover->base.taken > 0) GLC_TRY(screen_doubtful(cover, center));
#pragma omp parallel for num_threads(threads_for(points)) schedule(guided)
    for (size_t segment = 0; segment < cover->segments; segment++)
        measure_segment(cover, segment * SEGMENT, center);
    return GLC_OK;
}

static glc_status take(glc_cover *base, const float *center, glc_farthest *farthest) {
    host_cover *cover = (host_cover *)base;
    GLC_TRY(meet_rows(cover, center));
    *farthest = cover->farthest[0];
    for (size_t s = 1; s < cover->segments; s++)
        if (cover->farthest[s].dist2 > farthest->dist2) *farthest = cover->farthest[s];
    return GLC_OK;
}

static glc_status read_rows(glc_cover *base, int32_t *owners, float *dist2) {
    const host_cover *cover = (host_cover *)base;
    const size_t n = base->points->rows->n;
    for (size_t i = 0; i < n; i++) owners[i] = cover->owners[i];
    if (dist2) memcpy(dist2, cover->least, n * sizeof *dist2);
    return GLC_OK;
}

const glc_cover_ops glc_host_cover_ops = {create, destroy, take, read_rows};
