#include "library/methods/hac/means.h"

#include "library/core/distance/rule.h"
#include "library/core/math/random.h"

#include <stdlib.h>

enum { HIGHEST_EXPONENT = 36 }; /* dist2 is then at most 2^91, and Ward's factor 2^32 */

static void round_mean(glc_means *m, size_t cluster) {
    const size_t d = m->rows.d;
    for (size_t j = cluster * d; j < (cluster + 1) * d; j++)
        m->x[j] = glc_working_float(m->exact[j] * m->scale);
    /* With a quarter, no key is less than its dist2, so none is subnormal. */
    m->lightness[cluster] = 0.25F / (float)m->sizes[cluster];
    m->partners[cluster] = (glc_partner){0, GLC_NOBODY};
}

uint32_t glc_means_merge(glc_means *means, uint32_t a, uint32_t b) {
    glc_means *m = means;
    const uint32_t kept = a < b ? a : b;
    const uint32_t gone = a < b ? b : a;
    double *mean = m->exact + kept * m->rows.d;
    const double *other = m->exact + gone * m->rows.d;
    const double share = (double)m->sizes[gone] / (m->sizes[kept] + m->sizes[gone]);
    double dist2 = 0;
    for (size_t j = 0; j < m->rows.d; j++) {
        const double step = other[j] - mean[j];
        dist2 += step * step;
        mean[j] += share * step;
    }
    glc_merges_add(m->merges, kept, gone,
                   sqrt(m->ward ? 2 * share * m->sizes[kept] * dist2 : dist2));
    m->sizes[kept] += m->sizes[gone];
    m->groups[gone] = GLC_NOBODY;
    m->changed[a] = m->changed[b] = m->merges->count;
    round_mean(m, kept);
    glc_search_touch(m->search, kept);
    glc_search_touch(m->search, gone);
    return kept;
}

glc_status glc_means_ask(glc_means *means, const uint32_t *askers, size_t count) {
    for (size_t i = 0; i < count; i++) means->asked[askers[i]] = means->merges->count;
    return glc_search_run(means->search, askers, count, means->partners);
}

static uint64_t hash_row(const float *x, size_t d) {
    uint64_t hash = 0;
    for (size_t j = 0; j < d; j++) {
        uint32_t bits = 0;
        memcpy(&bits, &x[j], sizeof bits);
        hash = glc_mix(hash ^ bits) + GLC_GOLDEN;
    }
    return hash;
}

/* Equal rows would all choose the lowest of them, and merge one to a search. */
static glc_status merge_equal_rows(glc_means *m) {
    const size_t d = m->rows.d;
    const size_t slots = glc_max(1, 2 * m->rows.n);
    uint32_t *table = glc_alloc(m->ctx, slots, sizeof *table);
    if (!table) return GLC_ERR_MEMORY;
    for (size_t slot = 0; slot < slots; slot++) table[slot] = GLC_NOBODY;
    for (uint32_t row = 0; row < m->rows.n; row++) {
        const float *x = glc_row(&m->rows, row);
        size_t slot = hash_row(x, d) % slots;
        while (table[slot] != GLC_NOBODY &&
               memcmp(x, glc_row(&m->rows, table[slot]), d * sizeof *x) != 0)
            slot = (slot + 1) % slots;
        table[slot] = table[slot] == GLC_NOBODY ? row : glc_means_merge(m, table[slot], row);
    }
    free(table);
    return GLC_OK;
}

static glc_status allocate(glc_means *m, size_t n, size_t d) {
    m->exact = glc_alloc(m->ctx, n * d, sizeof *m->exact);
    m->x = glc_alloc(m->ctx, n * d, sizeof *m->x);
    m->lightness = glc_alloc(m->ctx, n, sizeof *m->lightness);
    m->sizes = glc_alloc(m->ctx, n, sizeof *m->sizes);
    m->groups = glc_alloc(m->ctx, n, sizeof *m->groups);
    m->partners = glc_alloc(m->ctx, n, sizeof *m->partners);
    m->changed = glc_alloc(m->ctx, n, sizeof *m->changed);
    m->asked = glc_alloc(m->ctx, n, sizeof *m->asked);
    const bool has_means = m->exact && m->x && m->lightness && m->sizes && m->groups;
    return has_means && m->partners && m->changed && m->asked ? GLC_OK : GLC_ERR_MEMORY;
}

glc_status glc_means_init(glc_means *means, glc_points *points, bool ward, glc_merges *merges) {
    glc_means *m = means;
    const glc_rows *rows = points->rows;
    const size_t d = rows->d;
    const int excess = rows->x_range.high - HIGHEST_EXPONENT;
    *m =
        (glc_means){points->ctx, ward, merges, .scale = ldexp(1, ward && excess > 0 ? -excess : 0)};
    GLC_TRY(allocate(m, rows->n, d));
    m->rows = (glc_rows){.x = m->x, .n = rows->n, .d = d, .stride = d};
    for (uint32_t row = 0; row < rows->n; row++) {
        for (size_t j = 0; j < d; j++) m->exact[row * d + j] = glc_row(rows, row)[j];
        m->sizes[row] = 1;
        m->groups[row] = row;
        round_mean(m, row);
    }
    const glc_members members = {&m->rows, m->groups, ward ? m->lightness : NULL};
    GLC_TRY(glc_search_create(m->ctx, points->engine, &members, &m->search));
    return merge_equal_rows(m);
}

void glc_means_free(glc_means *means) {
    glc_search_destroy(means->search);
    free(means->exact);
    free(means->x);
    free(means->lightness);
    free(means->sizes);
    free(means->groups);
    free(means->partners);
    free(means->changed);
    free(means->asked);
}
