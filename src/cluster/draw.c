#include "cluster/draw.h"

enum { URN_SEGMENT_ROWS = 1024 };

/* The segment in which `*target` falls; `*target` becomes its place inside that segment. */
static size_t find_segment(const glc_exact *totals, glc_exact *target) {
    size_t segment = 0;
    while (glc_exact_compare(target, &totals[segment]) >= 0)
        glc_exact_subtract(target, &totals[segment++]);
    return segment;
}

/* `dist2` belongs to the rows from `first` on; NULL stands for ones. */
static size_t find_row(const glc_rows *rows, size_t first, size_t segment_rows, const float *dist2,
                       const glc_exact *target) {
    const size_t last = glc_min(segment_rows, rows->n - first) - 1;
    glc_exact prefix = {{0}};
    for (size_t i = 0; i < last; i++) {
        glc_exact_add_double(&prefix, glc_weight(rows, first + i) * (dist2 ? dist2[i] : 1));
        if (glc_exact_compare(&prefix, target) > 0) return first + i;
    }
    return first + last;
}

glc_status glc_urn_fill(glc_context *ctx, const glc_rows *rows, glc_urn *urn) {
    *urn = (glc_urn){.rows = rows};
    if (!rows->weights) return GLC_OK;
    const size_t segments = glc_div_up(rows->n, URN_SEGMENT_ROWS);
    urn->segment_weights = glc_alloc(ctx, segments, sizeof(glc_exact));
    if (!urn->segment_weights) return GLC_ERR_MEMORY;
    for (size_t i = 0; i < rows->n; i++)
        glc_exact_add_double(&urn->segment_weights[i / URN_SEGMENT_ROWS], rows->weights[i]);
    for (size_t s = 0; s < segments; s++) glc_exact_add(&urn->total, &urn->segment_weights[s]);
    return GLC_OK;
}

size_t glc_urn_draw(const glc_urn *urn, glc_random *random) {
    if (!urn->segment_weights) return glc_random_below(random, urn->rows->n);
    glc_exact target = glc_exact_portion(&urn->total, glc_random_next(random));
    const size_t segment = find_segment(urn->segment_weights, &target);
    return find_row(urn->rows, segment * URN_SEGMENT_ROWS, URN_SEGMENT_ROWS, NULL, &target);
}

glc_exact glc_total_potential(const glc_seeder *seeder) {
    glc_exact total = {{0}};
    for (size_t s = 0; s < seeder->segments; s++) glc_exact_add(&total, &seeder->potentials[s]);
    return total;
}

glc_status glc_draw_by_potential(glc_seeder *seeder, const glc_exact *total, glc_random *random,
                                 size_t *row) {
    glc_exact target = glc_exact_portion(total, glc_random_next(random));
    const size_t segment = find_segment(seeder->potentials, &target);
    float dist2[GLC_MAX_SEGMENT_ROWS];
    GLC_TRY(seeder->points->engine->seeder->read_segment(seeder, segment, dist2));
    *row = find_row(seeder->points->rows, segment * seeder->segment_rows, seeder->segment_rows,
                    dist2, &target);
    return GLC_OK;
}
