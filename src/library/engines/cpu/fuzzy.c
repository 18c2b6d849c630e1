/* Fuzzy c-means on the processor. A block of rows is transposed, so that every inner loop runs
 * along the rows and becomes vectors. Threads take *parts*, runs of blocks that depend on the shape
 * alone, so neither they nor the instruction set change a bit. */
#include "library/engines/fuzzy.h"

#include "library/core/math/power.h"
#include "library/os/os.h"

#include <stdlib.h>

enum { BLOCK = 128, LANES = 16, MOST_PARTS = 128, MOST_SUMS = 1 << 24 };

typedef float strip[BLOCK]; /* a value for each row of the block */

/* A thread's scratch. */
typedef struct block {
    size_t first, count;
    strip *x, *offsets;     /* d each */
    strip *ratios, *powers; /* k each; the ratios are dist2 at first */
    strip weight, least, total;
    strip scale; /* weight / total^m, which turns ratio^(m / (m - 1)) into a share */
} block;

typedef struct pass pass;
struct pass {
    const glc_rows *rows;
    const glc_fuzzy_plan *plan;
    const float *clusters;
    void (*add_block)(const pass *p, block *b, double *sums);
    size_t sum_count;
    int32_t *labels;
    float *memberships;
};

static void load(const glc_rows *rows, block *b) {
    const float scale = glc_fuzzy_weight_scale(rows);
    for (size_t i = 0; i < BLOCK; i++) {
        const size_t row = b->first + glc_min(i, b->count - 1);
        const float *x = glc_row(rows, row);
        for (size_t a = 0; a < rows->d; a++) b->x[a][i] = x[a];
        b->weight[i] = i < b->count ? scale * (float)glc_weight(rows, row) : 0;
    }
}

GLC_WIDE static void subtract(const block *b, size_t d, const float *restrict center,
                              strip *restrict offsets) {
    for (size_t a = 0; a < d; a++)
        for (size_t i = 0; i < BLOCK; i++) offsets[a][i] = b->x[a][i] - center[a];
}

GLC_WIDE static void measure_round(const block *b, size_t d, const float *center,
                                   float *restrict dist2) {
    for (size_t i = 0; i < BLOCK; i++) dist2[i] = 0;
    for (size_t a = 0; a < d; a++)
        for (size_t i = 0; i < BLOCK; i++) {
            const float offset = b->x[a][i] - center[a];
            dist2[i] += offset * offset;
        }
}

GLC_WIDE static void measure_shaped(block *b, size_t d, const float *cluster,
                                    float *restrict dist2) {
    subtract(b, d, cluster, b->offsets);
    for (size_t i = 0; i < BLOCK; i++) dist2[i] = 0;
    for (size_t a = 0; a < d; a++) {
        const float *line = cluster + (1 + a) * glc_fuzzy_line(d);
        strip white = {0};
        for (size_t c = 0; c <= a; c++)
            for (size_t i = 0; i < BLOCK; i++) white[i] += line[c] * b->offsets[c][i];
        for (size_t i = 0; i < BLOCK; i++) dist2[i] += white[i] * white[i];
    }
}

GLC_WIDE static void measure(const pass *p, block *b) {
    for (size_t i = 0; i < BLOCK; i++) b->least[i] = INFINITY;
    for (size_t j = 0; j < p->plan->k; j++) {
        const float *cluster = p->clusters + j * glc_fuzzy_cluster_size(p->plan);
        float *dist2 = b->ratios[j];
        if (p->plan->shaped)
            measure_shaped(b, p->plan->d, cluster, dist2);
        else
            measure_round(b, p->plan->d, cluster, dist2);
        for (size_t i = 0; i < BLOCK; i++)
            b->least[i] = dist2[i] < b->least[i] ? dist2[i] : b->least[i];
    }
}

GLC_WIDE static void raise_strip(const float *restrict bases, float exponent,
                                 float *restrict powers) {
    if (exponent == 1)
        memcpy(powers, bases, sizeof(strip));
    else
        for (size_t i = 0; i < BLOCK; i++) powers[i] = glc_fraction_power(bases[i], exponent);
}

GLC_WIDE static void compare(const glc_fuzzy_plan *plan, block *b) {
    for (size_t i = 0; i < BLOCK; i++) b->total[i] = 0;
    for (size_t j = 0; j < plan->k; j++) {
        float *ratios = b->ratios[j];
        for (size_t i = 0; i < BLOCK; i++) {
            const int32_t is_least = -(ratios[i] == b->least[i]);
            ratios[i] = glc_float_of_bits((glc_bits_of_float(b->least[i] / ratios[i]) & ~is_least) |
                                          (glc_bits_of_float(1) & is_least));
        }
        raise_strip(ratios, (float)(1 / (plan->m - 1)), b->powers[j]);
        for (size_t i = 0; i < BLOCK; i++) b->total[i] += b->powers[j][i];
    }
    strip inverse;
    for (size_t i = 0; i < BLOCK; i++) inverse[i] = 1 / b->total[i];
    raise_strip(inverse, (float)plan->m, b->scale);
    for (size_t i = 0; i < BLOCK; i++) b->scale[i] *= b->weight[i];
}

typedef float half_lanes GLC_UNALIGNED_VECTOR(LANES / 2 * sizeof(float), 4);

static inline float dot(const float *a, const float *b) {
    const half_lanes *left = (const half_lanes *)a;
    const half_lanes *right = (const half_lanes *)b;
    half_lanes even = {0};
    half_lanes odd = {0};
    for (size_t v = 0; v < 2 * BLOCK / LANES; v += 2) {
        even += left[v] * right[v];
        odd += left[v + 1] * right[v + 1];
    }
    const half_lanes s = even + odd;
    return ((s[0] + s[4]) + (s[1] + s[5])) + ((s[2] + s[6]) + (s[3] + s[7]));
}

GLC_WIDE static void add_moments(const pass *p, block *b, double *sums) {
    const glc_fuzzy_plan *plan = p->plan;
    const size_t size = glc_fuzzy_mean_size(plan);
    for (size_t j = 0; j < plan->k; j++) {
        strip share;
        for (size_t i = 0; i < BLOCK; i++) share[i] = b->powers[j][i] * b->ratios[j][i];
        sums[plan->k * size + j] += dot(share, b->scale);
        for (size_t i = 0; i < BLOCK; i++) share[i] *= b->scale[i];
        subtract(b, plan->d, p->clusters + j * glc_fuzzy_cluster_size(plan), b->offsets);
        for (size_t a = 0; a < plan->d; a++) sums[j * size + a] += dot(share, b->offsets[a]);
        for (size_t a = 0; plan->scatter && a < plan->d; a++) {
            double *line = sums + j * size + (1 + a) * glc_fuzzy_line(plan->d);
            strip moment;
            for (size_t i = 0; i < BLOCK; i++) moment[i] = share[i] * b->offsets[a][i];
            for (size_t c = 0; c <= a; c++) line[c] += dot(moment, b->offsets[c]);
        }
    }
}

enum { OBJECTIVE, LEAST, INERTIA, SQUARES, TOTALS };

static void add_totals(const pass *p, block *b, double *sums) {
    const size_t k = p->plan->k;
    for (size_t i = 0; i < b->count; i++) {
        const size_t row = b->first + i;
        size_t label = 0;
        float squares = 0;
        for (size_t j = k; j-- > 0;) {
            const float u = b->powers[j][i] / b->total[i];
            label = b->ratios[j][i] == 1 ? j : label;
            squares += u * u;
            if (p->memberships) p->memberships[row * k + j] = u;
        }
        if (p->labels) p->labels[row] = (int32_t)label;
        const float *center = p->clusters + label * glc_fuzzy_cluster_size(p->plan);
        const double weight = glc_weight(p->rows, row);
        sums[OBJECTIVE] +=
            (double)b->scale[i] * b->total[i] * b->least[i] / glc_fuzzy_weight_scale(p->rows);
        sums[LEAST] += weight * b->least[i];
        sums[INERTIA] += weight * glc_row_distance(p->rows, row, center);
        sums[SQUARES] += weight * squares;
    }
}

static void run_part(const pass *p, size_t first, size_t end, strip *scratch, double *sums) {
    const size_t d = p->plan->d;
    block b = {.x = scratch, .offsets = scratch + d, .ratios = scratch + 2 * d};
    b.powers = b.ratios + p->plan->k;
    for (b.first = first; b.first < end; b.first += BLOCK) {
        b.count = glc_min(BLOCK, end - b.first);
        glc_pace_rows(p->rows, b.count);
        load(p->rows, &b);
        measure(p, &b);
        compare(p->plan, &b);
        p->add_block(p, &b, sums);
    }
}

/* `*out` begins with the sums over all rows, and is for free(). */
static glc_status run(glc_context *ctx, const pass *p, double **out) {
    const size_t n = p->rows->n;
    const size_t pitch = p->sum_count + 8; /* no cache line serves two threads */
    const size_t part_rows = BLOCK * glc_div_up(n, BLOCK * glc_min(MOST_PARTS, MOST_SUMS / pitch));
    const size_t parts = glc_div_up(n, part_rows);
    const size_t strips = 2 * (p->plan->d + p->plan->k);
    const size_t threads =
        glc_min(parts, glc_threads_for(ctx, n * p->plan->k * glc_fuzzy_cluster_size(p->plan)));
    double *sums = *out = glc_alloc(ctx, parts * pitch, sizeof *sums);
    strip *scratch = aligned_alloc(64, threads * strips * sizeof *scratch);
    if (!sums || !scratch) {
        free(scratch);
        return glc_fail(ctx, GLC_ERR_MEMORY, "out of memory");
    }
#pragma omp parallel for num_threads((unsigned)threads) schedule(dynamic)
    for (size_t part = 0; part < parts; part++)
        run_part(p, part * part_rows, glc_min(n, (part + 1) * part_rows),
                 scratch + glc_thread_index() * strips, sums + part * pitch);
    for (size_t part = 1; part < parts; part++)
        for (size_t s = 0; s < p->sum_count; s++) sums[s] += sums[part * pitch + s];
    free(scratch);
    return GLC_OK;
}

glc_status glc_fuzzy_survey(glc_context *ctx, const glc_rows *rows, const glc_fuzzy_plan *plan,
                            const float *clusters, int32_t *labels, float *memberships,
                            glc_fuzzy_totals *totals) {
    pass p = {rows, plan, clusters, add_totals, .sum_count = TOTALS};
    p.labels = labels;
    p.memberships = memberships;
    double *sums = NULL;
    const glc_status status = run(ctx, &p, &sums);
    if (status == GLC_OK && totals)
        *totals = (glc_fuzzy_totals){sums[OBJECTIVE], sums[LEAST], sums[INERTIA], sums[SQUARES]};
    free(sums);
    return status;
}

static glc_status create(glc_points *points, const glc_fuzzy_plan *plan, glc_fuzzy **out) {
    *out = glc_alloc(points->ctx, 1, sizeof **out);
    if (!*out) return GLC_ERR_MEMORY;
    **out = (glc_fuzzy){points, *plan};
    return GLC_OK;
}

static void destroy(glc_fuzzy *fuzzy) {
    free(fuzzy);
}

static glc_status add(glc_fuzzy *fuzzy, const float *clusters, double *totals) {
    const pass p = {fuzzy->points->rows, &fuzzy->plan, clusters, add_moments,
                    .sum_count = glc_fuzzy_sum_count(&fuzzy->plan)};
    double *sums = NULL;
    const glc_status status = run(fuzzy->points->ctx, &p, &sums);
    for (size_t s = 0; status == GLC_OK && s < p.sum_count; s++) totals[s] += sums[s];
    free(sums);
    return status;
}

const glc_fuzzy_ops glc_cpu_fuzzy_ops = {create, destroy, add};
