/* A mixture's passes on the processor. Rows are transposed in panels, so that a vector holds one
 * coordinate of eight rows. A block's shares are found first; then each component gathers the rows
 * that have a share in it, which are few when the components lie apart.
 *
 * Threads take *parts* of the rows, which depend on the shape alone, so their number changes no
 * bit. */
#include "library/engines/mixer.h"

#include "library/os/os.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LANES = 8, VECTORS = 8, PANEL = LANES * VECTORS, MOST_PARTS = 128 };
enum { BLOCK_SHARES = 1 << 18, MOST_BLOCK_ROWS = 1024, MOST_PART_SUMS = 1 << 23 };

typedef float floats GLC_UNALIGNED_VECTOR(4 * LANES, 4);
typedef int32_t ints GLC_UNALIGNED_VECTOR(4 * LANES, 4);

/* One value for each row of a panel. */
typedef union line {
    floats vectors[VECTORS];
    float values[PANEL];
} line;

/* So that the helpers are compiled for the instruction set of their caller. */
#define EACH_VECTOR(v) _Pragma("GCC unroll 8") for (size_t v = 0; (v) < VECTORS; (v)++)

typedef struct cpu_mixer {
    glc_mixer base;
    size_t block_rows, part_rows, parts;
    size_t sum_count; /* of a component */
    unsigned threads;
    double *part_sums;
    line *scratch; /* for each thread */
    size_t scratch_lines;
} cpu_mixer;

/* A thread's view of one block of rows. */
typedef struct block {
    const cpu_mixer *mixer;
    const glc_expectation *pass;
    const glc_rows *rows;
    size_t first, count;
    line *x, *z;  /* d each */
    line *shares; /* [panel][component] */
    floats *sums; /* of one component, lane by lane */
    float likelihoods[MOST_BLOCK_ROWS];
    int32_t labels[MOST_BLOCK_ROWS];
} block;

GLC_INLINE floats splat(float value) {
    return (floats){value, value, value, value, value, value, value, value};
}

GLC_INLINE floats choose(ints mask, floats yes, floats no) {
    return (floats)((mask & (ints)yes) | (~mask & (ints)no));
}

GLC_INLINE floats lesser(floats a, floats b) {
    return choose(a < b, a, b);
}

/* e^x for x <= 0, as 2^n e^r with |r| <= ln 2 / 2. It is 0 well before it would be subnormal. */
GLC_INLINE floats exp_negative(floats x) {
    const ints alive = x > -64.0F;
    x = choose(alive, x, splat(0));
    const floats shifted = x * 1.442695F + 0x1.8p23F; /* whose low bits are n */
    const floats n = shifted - 0x1.8p23F;
    const floats r = (x - n * 0.693359375F) + n * 2.1219444e-4F;
    const floats tail = 1 / 24.0F + r * (1 / 120.0F + r * (1 / 720.0F));
    const floats series = 1 + r * (1 + r * (0.5F + r * (1 / 6.0F + r * tail)));
    return (floats)(alive & ((ints)series + ((ints)shifted - 0x4B400000) * (1 << 23)));
}

/* Transposes the listed rows of the block. The first also fills the panel up. */
GLC_INLINE void load_panel(const block *b, const uint16_t *list, size_t count) {
    const size_t d = b->rows->d;
    for (size_t i = 0; i < PANEL; i++) {
        const float *x = glc_row(b->rows, b->first + list[i < count ? i : 0]);
        for (size_t j = 0; j < d; j++) b->x[j].values[i] = x[j];
    }
}

GLC_INLINE void whiten(const block *b, const glc_gaussians *gaussians, size_t c) {
    const size_t d = b->rows->d;
    const bool full = b->mixer->base.full;
    const line *x = b->x;
    line *z = b->z;
    for (size_t j = 0; j < d; j++) {
        const float mean = gaussians->means[c * d + j];
        const float scale = full ? 1 : gaussians->whiteners[c * d + j];
        EACH_VECTOR(v) z[j].vectors[v] = (x[j].vectors[v] - mean) * scale;
    }
    /* From the last coordinate down, since each needs only those before it. */
    for (size_t j = full ? d : 0; j-- > 0;) {
        const float *whitener = gaussians->whiteners + (c * d + j) * d;
        floats sum[VECTORS];
        EACH_VECTOR(v) sum[v] = splat(0);
        for (size_t m = 0; m <= j; m++) EACH_VECTOR(v) sum[v] += z[m].vectors[v] * whitener[m];
        EACH_VECTOR(v) z[j].vectors[v] = sum[v];
    }
}

GLC_INLINE void find_log_densities(const block *b, line *logs) {
    const glc_gaussians *mixture = b->pass->mixture;
    for (size_t c = 0; c < b->mixer->base.k; c++) {
        whiten(b, mixture, c);
        floats sum[VECTORS];
        EACH_VECTOR(v) sum[v] = splat(0);
        for (const line *z = b->z; z < b->z + b->rows->d; z++)
            EACH_VECTOR(v) sum[v] += z->vectors[v] * z->vectors[v];
        const floats limit = splat(GLC_WHITE_LIMIT * GLC_WHITE_LIMIT);
        EACH_VECTOR(v) logs[c].vectors[v] = mixture->log_peaks[c] - 0.5F * lesser(sum[v], limit);
    }
}

/* Turns one vector's log densities into shares. `row` is its first in the block. */
GLC_INLINE void normalize(block *b, line *logs, size_t v, size_t row) {
    const size_t k = b->mixer->base.k;
    floats most = logs[0].vectors[v];
    ints label = {0};
    for (size_t c = 1; c < k; c++) {
        const ints more = logs[c].vectors[v] > most;
        most = choose(more, logs[c].vectors[v], most);
        label = (more & (int32_t)c) | (~more & label);
    }
    floats total = splat(0);
    for (size_t c = 0; c < k; c++) {
        logs[c].vectors[v] = exp_negative(logs[c].vectors[v] - most);
        total += logs[c].vectors[v];
    }
    const floats inverse = 1 / total;
    for (size_t c = 0; c < k; c++) logs[c].vectors[v] *= inverse;
    for (size_t lane = 0; lane < LANES; lane++) {
        b->likelihoods[row + lane] = most[lane] + logf(total[lane]);
        b->labels[row + lane] = label[lane];
    }
}

GLC_INLINE float share_of(const block *b, size_t row, size_t c) {
    return b->shares[row / PANEL * b->mixer->base.k + c].values[row % PANEL];
}

GLC_INLINE void find_shares(block *b) {
    for (size_t first = 0; first < b->count; first += PANEL) {
        uint16_t list[PANEL];
        for (size_t i = 0; i < PANEL; i++) list[i] = (uint16_t)(first + i);
        load_panel(b, list, b->count - first);
        line *logs = b->shares + first / PANEL * b->mixer->base.k;
        find_log_densities(b, logs);
        for (size_t v = 0; v < VECTORS; v++) normalize(b, logs, v, first + v * LANES);
    }
}

GLC_INLINE floats add_up(const floats *v) {
    return ((v[0] + v[1]) + (v[2] + v[3])) + ((v[4] + v[5]) + (v[6] + v[7]));
}

/* Adds the whitened panel's moments to the lanes' sums. */
GLC_INLINE void add_moments(const block *b, const line *weights) {
    const size_t d = b->rows->d;
    const size_t pitch = glc_sum_line(d);
    const bool full = b->mixer->base.full;
    const line *z = b->z;
    floats *firsts = b->sums + GLC_SUM_FIRST;
    for (size_t j = 0; j < d; j++) {
        floats weighted[VECTORS];
        EACH_VECTOR(v) weighted[v] = weights->vectors[v] * z[j].vectors[v];
        firsts[j] += add_up(weighted);
        floats *seconds = firsts + (1 + (full ? j : 0)) * pitch;
        for (size_t m = full ? 0 : j; m <= j; m++) {
            floats products[VECTORS];
            EACH_VECTOR(v) products[v] = weighted[v] * z[m].vectors[v];
            seconds[m] += add_up(products);
        }
    }
}

GLC_INLINE void sum_component(const block *b, size_t c, double *sums) {
    uint16_t list[MOST_BLOCK_ROWS] = {0};
    size_t listed = 0;
    const bool hard = b->pass->hard;
    for (size_t i = 0; i < b->count; i++) {
        list[listed] = (uint16_t)i;
        listed += hard ? b->labels[i] == (int32_t)c : share_of(b, i, c) > GLC_LEAST_SHARE;
    }
    if (listed == 0) return;
    memset(b->sums, 0, b->mixer->sum_count * sizeof *b->sums);
    double total = 0;
    double likelihood = 0;
    for (size_t first = 0; first < listed; first += PANEL) {
        line weights = {.values = {0}};
        for (size_t i = 0; i < glc_min(PANEL, listed - first); i++) {
            const size_t row = list[first + i];
            const double weight =
                glc_weight(b->rows, b->first + row) * (hard ? 1 : share_of(b, row, c));
            weights.values[i] = (float)weight;
            total += weight;
            likelihood += weight * b->likelihoods[row];
        }
        load_panel(b, list + first, listed - first);
        whiten(b, b->pass->basis, c);
        add_moments(b, &weights);
    }
    sums[GLC_SUM_WEIGHT] += total;
    sums[GLC_SUM_LIKELIHOOD] += likelihood;
    for (size_t s = GLC_SUM_FIRST; s < b->mixer->sum_count; s++) {
        const floats v = b->sums[s];
        sums[s] += ((v[0] + v[1]) + (v[2] + v[3])) + ((v[4] + v[5]) + (v[6] + v[7]));
    }
}

GLC_WIDE static void visit_block(block *b, double *sums) {
    const glc_expectation *pass = b->pass;
    const size_t k = b->mixer->base.k;
    find_shares(b);
    if (pass->labels) memcpy(pass->labels + b->first, b->labels, b->count * sizeof *b->labels);
    for (size_t i = 0; pass->shares && i < b->count; i++)
        for (size_t c = 0; c < k; c++) pass->shares[(b->first + i) * k + c] = share_of(b, i, c);
    for (size_t c = 0; pass->sums && c < k; c++)
        sum_component(b, c, sums + c * b->mixer->sum_count);
}

static void visit_part(const cpu_mixer *mixer, const glc_expectation *pass, size_t part) {
    block b = {.mixer = mixer, .pass = pass, .rows = mixer->base.points->rows};
    b.x = mixer->scratch + glc_thread_index() * mixer->scratch_lines;
    b.z = b.x + b.rows->d;
    b.shares = b.z + b.rows->d;
    b.sums = (floats *)(b.shares + mixer->block_rows / PANEL * mixer->base.k);
    const size_t count = mixer->base.k * mixer->sum_count;
    double *sums = memset(mixer->part_sums + part * count, 0, count * sizeof *sums);
    const size_t end = glc_min((part + 1) * mixer->part_rows, b.rows->n);
    for (b.first = part * mixer->part_rows; b.first < end; b.first += b.count) {
        b.count = glc_min(mixer->block_rows, end - b.first);
        glc_pace_rows(b.rows, b.count);
        visit_block(&b, sums);
    }
}

static glc_status expect(glc_mixer *base, const glc_expectation *pass) {
    const cpu_mixer *mixer = (cpu_mixer *)base;
#pragma omp parallel for schedule(dynamic) num_threads(mixer->threads)
    for (size_t part = 0; part < mixer->parts; part++) visit_part(mixer, pass, part);
    const size_t count = base->k * mixer->sum_count;
    for (size_t part = 0; pass->sums && part < mixer->parts; part++)
        for (size_t s = 0; s < count; s++) pass->sums[s] += mixer->part_sums[part * count + s];
    return GLC_OK;
}

static glc_status create(glc_mixer shape, glc_mixer **out) {
    glc_context *ctx = shape.points->ctx;
    const glc_rows *rows = shape.points->rows;
    cpu_mixer *mixer = glc_alloc(ctx, 1, sizeof *mixer);
    if (!mixer) return GLC_ERR_MEMORY;
    *out = &mixer->base;
    mixer->base = shape;
    mixer->sum_count = glc_sum_count(rows->d, shape.full);
    const size_t sums = shape.k * mixer->sum_count;
    const size_t panels =
        glc_min(MOST_BLOCK_ROWS / PANEL, glc_div_up(BLOCK_SHARES / PANEL, shape.k));
    const size_t most_parts = glc_min(MOST_PARTS, glc_div_up(MOST_PART_SUMS, sums));
    mixer->block_rows = panels * PANEL;
    mixer->part_rows = mixer->block_rows * glc_div_up(rows->n, most_parts * mixer->block_rows);
    mixer->parts = glc_div_up(rows->n, mixer->part_rows);
    mixer->threads = (unsigned)glc_min(glc_threads_for(ctx, rows->n * sums), mixer->parts);
    mixer->scratch_lines = 2 * rows->d + panels * shape.k + glc_div_up(mixer->sum_count, VECTORS);
    mixer->part_sums = glc_alloc(ctx, mixer->parts * sums, sizeof *mixer->part_sums);
    if (!mixer->part_sums) return GLC_ERR_MEMORY;
    mixer->scratch = aligned_alloc(64, mixer->threads * mixer->scratch_lines * sizeof(line));
    return mixer->scratch ? GLC_OK : glc_fail(ctx, GLC_ERR_MEMORY, "out of memory");
}

static void destroy(glc_mixer *base) {
    cpu_mixer *mixer = (cpu_mixer *)base;
    if (!mixer) return;
    free(mixer->part_sums);
    free(mixer->scratch);
    free(mixer);
}

const glc_mixer_ops glc_cpu_mixer_ops = {create, destroy, expect, NULL};
