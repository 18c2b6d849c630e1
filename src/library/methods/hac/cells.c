/* A cluster is stored once, in the cell that holds its mean. One that lies within the margin of a
 * wall also searches the cell behind that, which is the overlap. */
#include "library/methods/hac/cells.h"

#include "library/core/distance/rule.h"
#include "library/core/math/bits.h"
#include "library/core/math/random.h"

#include <stdlib.h>

enum { MARGINS_PER_SIDE = 3 };

static double cell_at(const glc_cells *cells, double coordinate) {
    return floor(coordinate / (MARGINS_PER_SIDE * cells->margin)) + 0.0; /* never minus zero */
}

/* The list of the mean's own cell or, along each axis whose bit is set in `beyond`, of the cell
 * behind the near wall. NULL if no wall is that near. */
static uint32_t *list_for(const glc_cells *cells, uint32_t cluster, unsigned beyond) {
    const glc_rows *rows = &cells->means->rows;
    uint64_t hash = 0;
    for (size_t j = 0; j < rows->d; j++) {
        const double x = glc_means_row(cells->means, cluster)[j];
        const double own = cell_at(cells, x);
        double cell = own;
        if (beyond >> j & 1) {
            cell = cell_at(cells, x - cells->margin);
            if (cell == own) cell = cell_at(cells, x + cells->margin);
            if (cell == own) return NULL;
        }
        hash = glc_mix(hash ^ glc_bits_of_double(cell)) + GLC_GOLDEN;
    }
    return &cells->heads[hash % cells->buckets];
}

void glc_cells_add(glc_cells *cells, uint32_t cluster) {
    uint32_t *head = list_for(cells, cluster, 0);
    cells->next[cluster] = *head;
    *head = cluster;
}

void glc_cells_remove(glc_cells *cells, uint32_t cluster) {
    uint32_t *link = list_for(cells, cluster, 0);
    while (*link != cluster) link = &cells->next[*link];
    *link = cells->next[cluster];
}

static void fill(glc_cells *cells, float delta2) {
    const glc_means *means = cells->means;
    cells->delta2 = delta2;
    cells->margin = 1.001 * sqrt((double)delta2); /* ample for the rule's rounding */
    cells->buckets = 2 * (means->n - means->merges->count);
    for (size_t i = 0; i < cells->buckets; i++) cells->heads[i] = GLC_NO_ROW;
    for (uint32_t cluster = 0; cluster < means->n; cluster++)
        if (glc_means_alive(means, cluster)) glc_cells_add(cells, cluster);
}

glc_status glc_cells_init(glc_cells *cells, const glc_means *means, float delta2) {
    *cells = (glc_cells){.means = means,
                         .heads = glc_alloc(means->ctx, 2 * means->n, sizeof *cells->heads),
                         .next = glc_alloc(means->ctx, means->n, sizeof *cells->next)};
    if (!cells->heads || !cells->next) return GLC_ERR_MEMORY;
    fill(cells, delta2);
    return GLC_OK;
}

void glc_cells_free(glc_cells *cells) {
    free(cells->heads);
    free(cells->next);
}

void glc_cells_widen(glc_cells *cells) {
    fill(cells, 4 * cells->delta2);
}

glc_neighbor glc_cells_nearest(const glc_cells *cells, uint32_t cluster) {
    const glc_rows *rows = &cells->means->rows;
    glc_neighbor best = {INFINITY, GLC_NO_ROW};
    for (unsigned beyond = 0; beyond < 1U << rows->d; beyond++) {
        const uint32_t *head = list_for(cells, cluster, beyond);
        for (uint32_t c = head ? *head : GLC_NO_ROW; c != GLC_NO_ROW; c = cells->next[c]) {
            const float key = glc_dist2(glc_means_row(cells->means, cluster),
                                        glc_means_row(cells->means, c), rows->d);
            if (c != cluster && (key < best.key || (key == best.key && c < best.row)))
                best = (glc_neighbor){key, c};
        }
    }
    return best.key < cells->delta2 ? best : (glc_neighbor){cells->delta2, GLC_NO_ROW};
}
