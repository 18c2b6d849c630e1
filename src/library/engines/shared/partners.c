/* Partners on the host, from distances that the cpu's kernels or the raster engine measure. */
#include "library/engines/partners.h"

#include "library/engines/cpu/simd/kernels.h"
#include "library/engines/seeder.h"
#include "library/engines/shared/host.h"
#include "library/os/os.h"

#include <stdlib.h>

enum { TILE_PLACES = 256, TILE_ASKERS = 48, ALIGNMENT = 64, BARRED = INT32_MAX };

typedef struct host_field {
    glc_field base;
    unsigned char *scratch; /* on cpu, a strip for each thread */
} host_field;

/* Writes the keys' bits, and returns the least. Without branches, so that it runs on vectors. */
static inline int32_t rate(bool weighs, glc_tag asker, const glc_tag *restrict tags,
                           const glc_block *block, int32_t *restrict keys) {
    const float *restrict dist2 = block->dist2;
    const size_t count = block->count;
    int32_t least = BARRED;
    for (size_t i = 0; i < count; i++) {
        float key = dist2[i];
        if (weighs) key *= glc_reciprocal(asker.lightness + tags[i].lightness);
        int32_t bits = 0;
        memcpy(&bits, &key, sizeof bits);
        const int32_t barred = (tags[i].group == asker.group) | (tags[i].group == GLC_NOBODY);
        keys[i] = bits = (bits | -barred) & BARRED;
        least = bits < least ? bits : least;
    }
    return least;
}

/* Lowers the bid of the block's center, which other threads may be lowering too. */
GLC_WIDE static void compete(const glc_field *field, const glc_askers *askers,
                             const glc_block *block) {
    int32_t keys[GLC_MAX_SEGMENT_ROWS];
    const glc_tag asker = askers->tags[block->center];
    const glc_tag *tags = field->tags + block->first;
    const int32_t least = field->weighs ? rate(true, asker, tags, block, keys)
                                        : rate(false, asker, tags, block, keys);
    uint64_t *standing = &askers->bids[block->center];
    uint64_t seen = GLC_ATOMIC_LOAD(standing);
    if (least == BARRED || glc_bid((uint32_t)least, block->first) > seen) return;
    size_t i = 0;
    while (keys[i] != least) i++;
    const uint64_t bid = glc_bid((uint32_t)least, block->first + i);
    while (bid < seen)
        if (GLC_COMPARE_EXCHANGE(standing, &seen, bid)) break;
}

static size_t strip_bytes(const glc_rows *rows) {
    return GLC_STRIP_ROWS * rows->d * sizeof(float);
}

static void run_tile(const host_field *field, const glc_askers *askers, size_t first_asker,
                     size_t first_place) {
    const glc_points *points = field->base.points;
    const glc_rows *rows = points->rows;
    unsigned char *scratch = field->scratch + -(uintptr_t)field->scratch % ALIGNMENT;
    const glc_tile tile = {.x = glc_row(rows, first_place),
                           .count = glc_min(TILE_PLACES, rows->n - first_place),
                           .d = rows->d,
                           .stride = rows->stride,
                           .centers = askers->x + first_asker * rows->d,
                           .k = glc_min(TILE_ASKERS, askers->count - first_asker),
                           .scratch = (float *)(scratch + glc_thread_index() * strip_bytes(rows)),
                           .metric = rows->metric};
    enum { PITCH = TILE_PLACES + 16 }; /* a power of two would crowd a few cache sets */
    _Alignas(ALIGNMENT) float dist2[TILE_ASKERS * PITCH];
    points->ctx->kernels->distances(&tile, dist2, PITCH);
    for (size_t a = 0; a < tile.k; a++) {
        const glc_block block = {first_place, tile.count, .dist2 = dist2 + a * PITCH,
                                 .center = first_asker + a};
        compete(&field->base, askers, &block);
    }
}

static glc_status ask_cpu(glc_field *field, const glc_askers *askers) {
    const glc_rows *rows = field->points->rows;
    const size_t across = glc_div_up(rows->n, TILE_PLACES);
    const size_t tiles = across * glc_div_up(askers->count, TILE_ASKERS);
#pragma omp parallel for schedule(guided)                                                          \
    num_threads(glc_threads_for(field->points->ctx, rows->n * rows->d * askers->count))
    for (size_t t = 0; t < tiles; t++)
        run_tile((host_field *)field, askers, t / across * TILE_ASKERS, t % across * TILE_PLACES);
    return GLC_OK;
}

typedef struct contest {
    const glc_field *field;
    glc_askers askers; /* those of one sweep */
} contest;

static void visit(void *user, const glc_block *block) {
    const contest *c = user;
    compete(c->field, &c->askers, block);
}

static glc_status ask_raster(glc_field *field, const glc_askers *askers) {
    glc_points *points = field->points;
    for (size_t first = 0; first < askers->count; first += GLC_MAX_CANDIDATES) {
        contest c = {field,
                     {glc_min(GLC_MAX_CANDIDATES, askers->count - first),
                      askers->x + first * points->rows->d, askers->tags + first,
                      askers->bids + first}};
        glc_sweep sweep = {.centers = c.askers.x, .k = c.askers.count, .visit = visit, .user = &c};
        GLC_TRY(((glc_host_points *)points)->distances(points, &sweep));
    }
    return GLC_OK;
}

static glc_status create(const glc_field *plan, glc_field **out) {
    glc_context *ctx = plan->points->ctx;
    host_field *field = glc_alloc(ctx, 1, sizeof *field);
    if (!field) return GLC_ERR_MEMORY;
    *out = &field->base;
    field->base = *plan;
    if (plan->points->engine != &glc_cpu_engine) return GLC_OK;
    field->scratch = glc_alloc(ctx, 1, ctx->threads * strip_bytes(plan->points->rows) + ALIGNMENT);
    return field->scratch ? GLC_OK : GLC_ERR_MEMORY;
}

static void destroy(glc_field *field) {
    if (!field) return;
    free(((host_field *)field)->scratch);
    free(field);
}

/* The cpu engine reads rows and tags where they lie. */
static void leave_in_place(glc_field *field, size_t place) {
    (void)field;
    (void)place;
}

const glc_field_ops glc_cpu_field_ops = {create, destroy, leave_in_place, ask_cpu};
const glc_field_ops glc_raster_field_ops = {create, destroy, NULL, ask_raster};
