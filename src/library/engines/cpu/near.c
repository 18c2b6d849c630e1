/* Near rows on the processor: a thread takes a pair of tiles through the distance kernel. */
#include "library/engines/near.h"

#include "library/engines/cpu/simd/kernels.h"
#include "library/os/os.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { STRIP_CELLS = GLC_NEAR_TILE * GLC_STRIP_ROWS, ALIGNMENT = 64 };

typedef struct cpu_near {
    glc_near base;
    float beyond[STRIP_CELLS]; /* the least dist2 that is not near, in each cell */
    unsigned char scratch[];   /* a strip for each thread */
} cpu_near;

static size_t strip_bytes(const glc_rows *rows) {
    return GLC_STRIP_ROWS * rows->d * sizeof(float);
}

static glc_status create(const glc_near *wanted, glc_near **out) {
    const size_t scratch = wanted->ctx->threads * strip_bytes(wanted->rows) + ALIGNMENT;
    cpu_near *near = glc_alloc(wanted->ctx, 1, sizeof *near + scratch);
    if (!near) return GLC_ERR_MEMORY;
    *out = &near->base;
    near->base = *wanted;
    for (size_t i = 0; i < STRIP_CELLS; i++) near->beyond[i] = nextafterf(wanted->limit, INFINITY);
    return GLC_OK;
}

static void destroy(glc_near *near) {
    free(near);
}

static void compare_tiles(cpu_near *near, glc_tile_pair pair, uint64_t *bits) {
    const glc_rows *rows = near->base.rows;
    const glc_kernels *kernels = near->base.ctx->kernels;
    unsigned char *scratch = near->scratch + -(uintptr_t)near->scratch % ALIGNMENT;
    glc_tile tile = {.count = GLC_STRIP_ROWS,
                     .d = rows->d,
                     .stride = rows->d,
                     .centers = glc_row(rows, (size_t)pair.a * GLC_NEAR_TILE),
                     .k = GLC_NEAR_TILE,
                     .scratch = (float *)(scratch + glc_thread_index() * strip_bytes(rows)),
                     .metric = rows->metric};
    for (size_t first = 0; first < GLC_NEAR_TILE; first += GLC_STRIP_ROWS) {
        _Alignas(ALIGNMENT) float dist2[STRIP_CELLS];
        uint16_t cells[STRIP_CELLS];
        tile.x = glc_row(rows, (size_t)pair.b * GLC_NEAR_TILE + first);
        kernels->distances(&tile, dist2, GLC_STRIP_ROWS);
        const size_t count = kernels->list_less(dist2, near->beyond, STRIP_CELLS, cells);
        for (size_t c = 0; c < count; c++) {
            const size_t i = cells[c] / GLC_STRIP_ROWS;
            const size_t j = first + cells[c] % GLC_STRIP_ROWS;
            bits[i / 8 * GLC_PATCHES_ACROSS + j / 8] |= (uint64_t)1 << (i % 8 * 8 + j % 8);
        }
    }
}

static glc_status find(glc_near *near, const glc_tile_pair *pairs, size_t count, glc_patch *patches,
                       size_t *found) {
    size_t total = 0;
#pragma omp parallel for num_threads(glc_threads_for(near->ctx, 4096 * count * near->rows->d))     \
    schedule(dynamic, 8)
    for (size_t p = 0; p < count; p++) {
        uint64_t bits[GLC_PAIR_PATCHES] = {0};
        glc_patch own[GLC_PAIR_PATCHES];
        compare_tiles((cpu_near *)near, pairs[p], bits);
        const size_t listed = glc_list_patches(pairs[p], bits, own);
        const size_t place = GLC_ATOMIC_ADD(&total, listed);
        memcpy(patches + place, own, listed * sizeof *own);
    }
    *found = total;
    return GLC_OK;
}

const glc_near_ops glc_cpu_near_ops = {create, destroy, find};
