/* k-means++ that measures only the rows which a candidate could win (Raff 2021).
 *
 * Let a be the center that gave row x its D, and c a candidate. In exact numbers
 * |x - c| >= |c - a| - |x - a|, so c is no nearer than a if |c - a|^2 >= 4 |x - a|^2.
 *
 * The rule rounds. Each square passes through at most m = ceil(d / 4) + 4 roundings: the difference
 * (which counts twice), the product, ceil(d / 4) - 1 additions in its lane and two across lanes.
 * Nothing underflows and no term is negative, so with u = 2^-24 the rule's result lies between
 * L = (1 - u)^m and H = (1 + u)^m times the true value. Let r = sqrt(D / L), which is at least
 * |x - a|. If dist2(c, a) >= 4 D H / L, then |c - a| >= 2 r, so |x - c| >= r, and
 * dist2(x, c) >= L r^2 = D: the row keeps its D. As L / H >= 1 - 2 m u, a row is safe when
 *
 *     D <= dist2(c, a) (1 - 2 (m + 1) u) / 4,
 *
 * where the extra 2 u pays for rounding this limit to a float. Such rows add nothing to the gain.
 *
 * Pricing the candidates also marks the rows that each would win, so taking one reads no others. */
#include "library/engines/shared/seeder.h"

#include "library/core/distance/rule.h"
#include "library/core/store.h"
#include "library/engines/cpu/simd/kernels.h"
#include "library/engines/seeder.h"
#include "library/os/os.h"

#include <stdlib.h>
#include <string.h>

enum { SEGMENT = GLC_MAX_SEGMENT_ROWS, ALIGNMENT = 64, AHEAD = 8, LEAST_ROWS = 2048 };

/* A bit for each row of a segment. */
typedef uint64_t row_set[SEGMENT / 64];

typedef struct cpu_seeder {
    glc_host_seeder plain;
    bool pruned;
    uint16_t *owners; /* each row's a */
    float *centers;   /* those taken */
    float *limits;    /* for each of them, the D up to which its rows are safe */
    size_t taken, capacity;
    float *candidates; /* those priced since the last take */
    size_t priced;
    row_set *won;           /* [candidate][segment] */
    unsigned char *scratch; /* for each thread, gathered rows and then their strip */
} cpu_seeder;

/* Some rows of one segment. */
typedef struct selection {
    size_t first, count;
    uint16_t offsets[SEGMENT];
} selection;

static size_t strip_floats(const glc_rows *rows) {
    return GLC_STRIP_ROWS * rows->d;
}

static glc_status create(glc_points *points, glc_seeder **out) {
    GLC_TRY(glc_host_seeder_create(points, sizeof(cpu_seeder), out));
    cpu_seeder *seeder = (cpu_seeder *)*out;
    glc_context *ctx = points->ctx;
    const glc_rows *rows = points->rows;
    seeder->pruned = glc_may_prune_rows(ctx, rows) && (ctx->always_prune || rows->n >= LEAST_ROWS);
    if (!seeder->pruned) return GLC_OK;
    seeder->owners = glc_store_alloc(ctx, rows->n, sizeof *seeder->owners);
    seeder->candidates = glc_alloc(ctx, GLC_MAX_CANDIDATES * rows->d, sizeof(float));
    seeder->won = glc_store_alloc(ctx, GLC_MAX_CANDIDATES * (*out)->segments, sizeof(row_set));
    seeder->scratch =
        glc_alloc(ctx, 1, 2 * strip_floats(rows) * sizeof(float) * ctx->threads + ALIGNMENT);
    const bool made = seeder->owners && seeder->candidates && seeder->won && seeder->scratch;
    return made ? GLC_OK : GLC_ERR_MEMORY;
}

static void destroy(glc_seeder *base) {
    cpu_seeder *seeder = (cpu_seeder *)base;
    if (!seeder) return;
    glc_store_free(seeder->owners);
    free(seeder->centers);
    free(seeder->limits);
    free(seeder->candidates);
    glc_store_free(seeder->won);
    free(seeder->scratch);
    glc_host_seeder_ops.destroy(base);
}

static unsigned threads_for(const cpu_seeder *seeder, size_t distances) {
    const glc_points *points = seeder->plain.base.points;
    return glc_threads_for(points->ctx, distances * (points->rows->d + 8));
}

static void set_limits(const cpu_seeder *seeder) {
    const glc_points *points = seeder->plain.base.points;
    const size_t d = points->rows->d;
    const double factor = (1 - (double)(glc_groups(points->rows) + 5) * 0x1p-23) / 4;
#pragma omp parallel for num_threads(threads_for(seeder, seeder->taken * seeder->priced))
    for (size_t a = 0; a < seeder->taken; a++) {
        float least = INFINITY;
        for (size_t c = 0; c < seeder->priced; c++) {
            const float dist2 = glc_dist2(seeder->centers + a * d, seeder->candidates + c * d, d);
            least = dist2 < least ? dist2 : least;
        }
        /* A limit too small for a normal float is below every D but zero, however it rounds. */
        seeder->limits[a] = (float)(least * factor);
    }
}

/* The rows that are not safe; or all of them, when gathering those would cost more. */
static void select_unsafe(const cpu_seeder *seeder, size_t segment, selection *s) {
    const glc_points *points = seeder->plain.base.points;
    s->first = segment * SEGMENT;
    const size_t count = glc_min(SEGMENT, points->rows->n - s->first);
    float limits[SEGMENT];
    for (size_t i = 0; i < count; i++) limits[i] = seeder->limits[seeder->owners[s->first + i]];
    const float *least = seeder->plain.least + s->first;
    size_t unsafe = 0;
    for (size_t i = 0; i < count; i++) unsafe += limits[i] < least[i];
    if (3 * unsafe < 2 * count || points->ctx->always_prune) {
        s->count = points->ctx->kernels->list_less(limits, least, count, s->offsets);
        return;
    }
    s->count = count;
    for (size_t i = 0; i < count; i++) s->offsets[i] = (uint16_t)i;
}

static void gather(const glc_rows *rows, const selection *s, size_t from, size_t count,
                   float *out) {
    const size_t d = rows->d;
    const size_t ahead = d > 64 ? AHEAD : 4 * AHEAD;
    for (size_t i = from; i < from + count; i++, out += d) {
        const float *next = glc_row(rows, s->first + s->offsets[glc_min(i + ahead, s->count - 1)]);
        for (size_t j = 0; j < glc_min(d, 128); j += 16) GLC_PREFETCH(next + j);
        GLC_PREFETCH(next + d - 1);
        memcpy(out, glc_row(rows, s->first + s->offsets[i]), d * sizeof *out);
    }
}

/* Writes dist2[center x SEGMENT + place in the selection]. */
static void measure(const cpu_seeder *seeder, const selection *s, const float *centers, size_t k,
                    float *dist2) {
    const glc_points *points = seeder->plain.base.points;
    const glc_rows *rows = points->rows;
    float *gathered = (float *)(seeder->scratch + -(uintptr_t)seeder->scratch % ALIGNMENT);
    gathered += 2 * strip_floats(rows) * glc_thread_index();
    glc_tile tile = {
        .d = rows->d, .centers = centers, .k = k, .scratch = gathered + strip_floats(rows)};
    if (s->count > 0 && s->offsets[s->count - 1] == s->count - 1) { /* a run without gaps */
        tile.x = glc_row(rows, s->first);
        tile.count = s->count;
        tile.stride = rows->stride;
        points->ctx->kernels->distances(&tile, dist2, SEGMENT);
        return;
    }
    tile.x = gathered;
    tile.stride = rows->d;
    for (size_t from = 0; from < s->count; from += GLC_STRIP_ROWS) {
        tile.count = glc_min(GLC_STRIP_ROWS, s->count - from);
        gather(rows, s, from, tile.count, gathered);
        points->ctx->kernels->distances(&tile, dist2 + from, SEGMENT);
    }
}

static void price_segment(const cpu_seeder *seeder, size_t segment) {
    const glc_seeder *base = &seeder->plain.base;
    glc_pace_rows(base->points->rows, SEGMENT);
    selection s;
    select_unsafe(seeder, segment, &s);
    float dist2[GLC_MAX_CANDIDATES][SEGMENT];
    measure(seeder, &s, seeder->candidates, seeder->priced, dist2[0]);
    float least[SEGMENT];
    for (size_t i = 0; i < s.count; i++) least[i] = seeder->plain.least[s.first + s.offsets[i]];

    for (size_t c = 0; c < seeder->priced; c++) {
        uint16_t nearer[SEGMENT];
        const size_t count =
            base->points->ctx->kernels->list_less(dist2[c], least, s.count, nearer);
        uint64_t *won = memset(seeder->won[c * base->segments + segment], 0, sizeof(row_set));
        double terms[2 * SEGMENT];
        for (size_t t = 0; t < count; t++) {
            const size_t offset = s.offsets[nearer[t]];
            const double weight = glc_weight(base->points->rows, s.first + offset);
            terms[2 * t] = weight * least[nearer[t]];
            terms[2 * t + 1] = -weight * dist2[c][nearer[t]];
            won[offset / 64] |= (uint64_t)1 << offset % 64;
        }
        glc_exact_add_terms(&seeder->plain.gains[glc_thread_index()][c], terms, 2 * count);
    }
}

static glc_status find_gains(glc_seeder *base, const float *candidates, size_t count,
                             glc_exact *gains) {
    cpu_seeder *seeder = (cpu_seeder *)base;
    if (!seeder->pruned) return glc_host_seeder_ops.gains(base, candidates, count, gains);
    const glc_rows *rows = base->points->rows;
    memcpy(seeder->candidates, candidates, count * rows->d * sizeof *candidates);
    seeder->priced = count;
    set_limits(seeder);
#pragma omp parallel for num_threads(threads_for(seeder, rows->n)) schedule(guided)
    for (size_t segment = 0; segment < base->segments; segment++) price_segment(seeder, segment);
    glc_host_seeder_collect(&seeder->plain, count, gains);
    return GLC_OK;
}

/* Gives the latest center the rows that it won as a candidate. */
static void hand_over(const cpu_seeder *seeder, size_t candidate, size_t segment) {
    const glc_seeder *base = &seeder->plain.base;
    const glc_rows *rows = base->points->rows;
    const uint64_t *won = seeder->won[candidate * base->segments + segment];
    glc_pace_rows(rows, SEGMENT);
    selection s;
    s.first = segment * SEGMENT;
    s.count = 0;
    for (size_t word = 0; word < SEGMENT / 64; word++)
        for (uint64_t bits = won[word]; bits; bits &= bits - 1)
            s.offsets[s.count++] = (uint16_t)(64 * word + (size_t)glc_trailing_zeros(bits));
    for (size_t i = 0; i < s.count; i++) GLC_PREFETCH(glc_row(rows, s.first + s.offsets[i]));

    double terms[2 * SEGMENT];
    for (size_t i = 0; i < s.count; i++) {
        const size_t row = s.first + s.offsets[i];
        const float dist2 =
            glc_dist2(glc_row(rows, row), seeder->candidates + candidate * rows->d, rows->d);
        terms[2 * i] = glc_weight(rows, row) * dist2;
        terms[2 * i + 1] = -glc_weight(rows, row) * seeder->plain.least[row];
        seeder->plain.least[row] = dist2;
        seeder->owners[row] = (uint16_t)seeder->taken;
    }
    glc_exact_add_terms(&base->potentials[segment], terms, 2 * s.count);
}

static glc_status take_another(cpu_seeder *seeder, const float *center) {
    glc_seeder *base = &seeder->plain.base;
    const glc_rows *rows = base->points->rows;
    size_t c = 0;
    const size_t bytes = rows->d * sizeof *center;
    while (c < seeder->priced && memcmp(seeder->candidates + c * rows->d, center, bytes) != 0) c++;
    if (c == seeder->priced) {
        glc_exact gain;
        GLC_TRY(find_gains(base, center, 1, &gain));
        c = 0;
    }
#pragma omp parallel for num_threads(threads_for(seeder, rows->n / 8)) schedule(guided)
    for (size_t segment = 0; segment < base->segments; segment++) hand_over(seeder, c, segment);
    seeder->priced = 0;
    return GLC_OK;
}

static glc_status make_room(cpu_seeder *seeder) {
    if (seeder->taken < seeder->capacity) return GLC_OK;
    const glc_points *points = seeder->plain.base.points;
    const size_t capacity = glc_max(8, 2 * seeder->capacity);
    float *centers =
        glc_realloc(points->ctx, seeder->centers, capacity * points->rows->d, sizeof *centers);
    if (!centers) return GLC_ERR_MEMORY;
    seeder->centers = centers;
    float *limits = glc_realloc(points->ctx, seeder->limits, capacity, sizeof *limits);
    if (!limits) return GLC_ERR_MEMORY;
    seeder->limits = limits;
    seeder->capacity = capacity;
    return GLC_OK;
}

static glc_status take(glc_seeder *base, const float *center) {
    _Static_assert(GLC_MAX_CLUSTERS - 1 <= UINT16_MAX, "an owner has 16 bits");
    cpu_seeder *seeder = (cpu_seeder *)base;
    if (!seeder->pruned) return glc_host_seeder_ops.take(base, center);
    GLC_TRY(make_room(seeder));
    GLC_TRY(seeder->taken ? take_another(seeder, center) : glc_host_seeder_ops.take(base, center));
    const size_t d = base->points->rows->d;
    memcpy(seeder->centers + seeder->taken++ * d, center, d * sizeof *center);
    return GLC_OK;
}

static glc_status read_segment(glc_seeder *base, size_t segment, float *dist2) {
    return glc_host_seeder_ops.read_segment(base, segment, dist2);
}

const glc_seeder_ops glc_cpu_seeder_ops = {
    .create = create,
    .destroy = destroy,
    .take = take,
    .gains = find_gains,
    .read_segment = read_segment,
};
