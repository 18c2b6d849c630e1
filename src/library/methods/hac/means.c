#include "library/methods/hac/means.h"

#include "library/core/distance/rule.h"
#include "library/core/math/bits.h"
#include "library/core/math/random.h"

#include <stdlib.h>

enum { HIGHEST_EXPONENT = 36 }; /* dist2 is then at most 2^91, and Ward's factor 2^32 */

static void round_mean(glc_means *m, size_t cluster) {
    const size_t d = m->rows.d;
    const size_t slot = m->slots[cluster];
    for (size_t j = 0; j < d; j++)
        m->x[slot * d + j] = glc_working_float(m->exact[cluster * d + j] * m->scale);
    /* With a quarter, no key is less than its dist2, so none is subnormal. */
    m->inverse_sizes[slot] = 0.25F / (float)m->sizes[cluster];
    m->neighbors[cluster] = (glc_neighbor){0, GLC_NO_ROW};
}

static void note_change(glc_means *m, uint32_t cluster) {
    m->changed[cluster] = m->merges->count;
    if (m->update_count < GLC_MOST_UPDATES) m->updates[m->update_count] = m->slots[cluster];
    m->update_count++;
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
    m->sizes[gone] = 0;
    m->clusters[m->slots[gone]] = GLC_NO_ROW;
    round_mean(m, kept);
    note_change(m, kept);
    note_change(m, gone);
    return kept;
}

static void close_index(glc_means *m) {
    m->engine->neighbors->destroy(m->index);
    glc_points_close(m->points);
    m->index = NULL;
    m->points = NULL;
}

static glc_status pack(glc_means *m) {
    const size_t d = m->rows.d;
    close_index(m);
    uint32_t count = 0;
    for (size_t slot = 0; slot < m->rows.n; slot++) {
        const uint32_t cluster = m->clusters[slot];
        if (cluster == GLC_NO_ROW) continue;
        memmove(m->x + count * d, m->x + slot * d, d * sizeof *m->x);
        m->inverse_sizes[count] = m->inverse_sizes[slot];
        m->clusters[count] = cluster;
        m->slots[cluster] = count++;
    }
    m->rows.n = count;
    (void)glc_find_range(m->ctx, m->x, count, d, d, &m->rows.x_range);
    GLC_TRY(glc_points_open(m->ctx, m->engine, &m->rows, &m->points));
    const glc_index plan = {m->points,
                            1,
                            m->ward ? GLC_RANK_WARD : GLC_RANK_DIST2,
                            {m->clusters, m->ward ? m->inverse_sizes : NULL}};
    return m->engine->neighbors->create(&plan, &m->index);
}

/* A few changes are written in place. After many, or once an eighth of the slots are empty, the
 * means are packed anew. */
static glc_status update_index(glc_means *m) {
    const glc_neighbor_ops *ops = m->engine->neighbors;
    const size_t count = m->update_count;
    const size_t empty = m->rows.n - (m->n - m->merges->count);
    m->update_count = 0;
    if (!m->index || count > (ops->update ? GLC_MOST_UPDATES : 0) || empty > m->rows.n / 8)
        return pack(m);
    for (size_t i = 0; i < count; i++) ops->update(m->index, m->updates[i]);
    return GLC_OK;
}

glc_status glc_means_search(glc_means *means, const uint32_t *clusters, size_t count) {
    glc_means *m = means;
    GLC_TRY(update_index(m));
    for (size_t i = 0; i < count; i++) m->queries[i] = m->slots[clusters[i]];
    GLC_TRY(glc_index_search_own(m->index, m->queries, count, m->found));
    for (size_t i = 0; i < count; i++) {
        glc_neighbor found = m->found[m->queries[i]];
        found.row = found.row < m->rows.n ? m->clusters[found.row] : GLC_NO_ROW;
        m->neighbors[clusters[i]] = found;
        m->searched[clusters[i]] = m->merges->count;
    }
    return GLC_OK;
}

static uint64_t hash_row(const float *x, size_t d) {
    uint64_t hash = 0;
    for (size_t j = 0; j < d; j++) hash = glc_mix(hash ^ glc_bits_of_float(x[j])) + GLC_GOLDEN;
    return hash;
}

/* Equal rows would all choose the lowest of them, and merge one to a search. */
static glc_status merge_equal_rows(glc_means *m) {
    const size_t d = m->rows.d;
    const size_t slots = glc_max(1, 2 * m->rows.n);
    uint32_t *table = glc_alloc(m->ctx, slots, sizeof *table);
    if (!table) return GLC_ERR_MEMORY;
    for (size_t slot = 0; slot < slots; slot++) table[slot] = GLC_NO_ROW;
    for (uint32_t row = 0; row < m->rows.n; row++) {
        const float *x = glc_row(&m->rows, row);
        size_t slot = hash_row(x, d) % slots;
        while (table[slot] != GLC_NO_ROW &&
               memcmp(x, glc_row(&m->rows, table[slot]), d * sizeof *x) != 0)
            slot = (slot + 1) % slots;
        table[slot] = table[slot] == GLC_NO_ROW ? row : glc_means_merge(m, table[slot], row);
    }
    free(table);
    return GLC_OK;
}

static glc_status allocate(glc_means *m, size_t n, size_t d) {
    m->exact = glc_alloc(m->ctx, n * d, sizeof *m->exact);
    m->x = glc_alloc(m->ctx, n * (d + 1), sizeof *m->x);
    m->sizes = glc_alloc(m->ctx, 4 * n, sizeof *m->sizes);
    m->neighbors = glc_alloc(m->ctx, 2 * n, sizeof *m->neighbors);
    m->changed = glc_alloc(m->ctx, 2 * n, sizeof *m->changed);
    if (!m->exact || !m->x || !m->sizes || !m->neighbors || !m->changed) return GLC_ERR_MEMORY;
    m->inverse_sizes = m->x + n * d;
    m->slots = m->sizes + n;
    m->clusters = m->sizes + 2 * n;
    m->queries = m->sizes + 3 * n;
    m->found = m->neighbors + n;
    m->searched = m->changed + n;
    return GLC_OK;
}

glc_status glc_means_init(glc_means *means, glc_points *points, bool ward, glc_merges *merges) {
    glc_means *m = means;
    const glc_rows *rows = points->rows;
    const size_t d = rows->d;
    const int excess = rows->x_range.high - HIGHEST_EXPONENT;
    *m = (glc_means){points->ctx, points->engine,
                     ward,        merges,
                     rows->n,     .scale = ldexp(1, ward && excess > 0 ? -excess : 0)};
    GLC_TRY(allocate(m, rows->n, d));
    m->rows = (glc_rows){.x = m->x, .n = rows->n, .d = d, .stride = d};
    for (uint32_t row = 0; row < rows->n; row++) {
        for (size_t j = 0; j < d; j++) m->exact[row * d + j] = glc_row(rows, row)[j];
        m->sizes[row] = 1;
        m->slots[row] = m->clusters[row] = row;
        round_mean(m, row);
    }
    return merge_equal_rows(m);
}

void glc_means_free(glc_means *means) {
    close_index(means);
    free(means->exact);
    free(means->x);
    free(means->sizes);
    free(means->neighbors);
    free(means->changed);
}
