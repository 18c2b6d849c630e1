#include "library/core/rows.h"

#include "library/core/distance/rule.h"
#include "library/core/math/bits.h"
#include "library/os/threads.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void glc_copy_row(const glc_rows *rows, size_t i, float *dense) {
    const glc_entries row = glc_row_entries(rows, i);
    if (!glc_is_sparse(rows)) {
        memcpy(dense, row.values, rows->d * sizeof *dense);
        return;
    }
    memset(dense, 0, rows->d * sizeof *dense);
    for (size_t e = 0; e < row.count; e++) dense[row.columns[e]] = row.values[e];
}

float glc_row_distance(const glc_rows *rows, size_t i, const float *center) {
    const glc_entries row = glc_row_entries(rows, i);
    if (glc_is_sparse(rows)) return glc_sparse_cosine(row.values, row.columns, row.count, center);
    return glc_distance(rows->metric, row.values, center, rows->d);
}

/* Magnitudes order like their bits, with NaN above infinity. */
static int32_t magnitude_bits(float value) {
    return (int32_t)(glc_bits_of_float(value) & INT32_MAX);
}

static int exponent_of(int32_t bits) {
    return (bits >> 23) - 127;
}

/* In magnitude bits. The least is kept less one, so that zero wraps to the top. */
typedef struct span {
    int32_t below_least, greatest;
} span;

GLC_WIDE static span widen(span s, const float *values, size_t count) {
    for (size_t j = 0; j < count; j++) {
        const int32_t bits = magnitude_bits(values[j]);
        const int32_t below = (bits - 1) & INT32_MAX;
        s.greatest = bits > s.greatest ? bits : s.greatest;
        s.below_least = below < s.below_least ? below : s.below_least;
    }
    return s;
}

/* `values` are rows of `width`, of which the last may be cut short. */
GLC_WIDE static void widen_box(float *restrict low, float *restrict high, size_t width,
                               const float *restrict values, size_t count) {
    for (size_t first = 0; first < count; first += width) {
        const size_t length = glc_min(width, count - first);
        for (size_t j = 0; j < length; j++) {
            const float value = values[first + j];
            low[j] = value < low[j] ? value : low[j];
            high[j] = value > high[j] ? value : high[j];
        }
    }
}

static void empty_box(float *box, size_t width) {
    for (size_t j = 0; j < 2 * width; j++) box[j] = j < width ? INFINITY : -INFINITY;
}

typedef struct scan_job {
    const float *x;
    size_t d;
    size_t stride;
    float *boxes; /* NULL, or for each thread a box of `width` columns and a gap */
    size_t width; /* a multiple of d, since narrow rows are taken several at a time */
    span *all;
} scan_job;

static float *box_of(const scan_job *job, size_t thread) {
    return job->boxes + thread * (2 * job->width + 16); /* shares no cache line */
}

static void scan_rows(void *user, size_t first, size_t end) {
    const scan_job job = *(const scan_job *)user;
    /* Rows without gaps are scanned many at a time, in runs that are long enough to vectorize. */
    const size_t run = job.stride == job.d ? glc_div_up(4096, job.d) : 1;
    float *box = job.boxes ? box_of(&job, glc_thread_index()) : NULL;
    span part = {magnitude_bits(1) - 1, magnitude_bits(1)};
    for (size_t i = first; i < end; i += run) {
        glc_store_pace(run * job.stride * sizeof *job.x);
        const size_t count = glc_min(run, end - i) * job.d;
        part = widen(part, job.x + i * job.stride, count);
        if (box) widen_box(box, box + job.width, job.width, job.x + i * job.stride, count);
    }
    glc_parallel_lock();
    if (part.greatest > job.all->greatest) job.all->greatest = part.greatest;
    if (part.below_least < job.all->below_least) job.all->below_least = part.below_least;
    glc_parallel_unlock();
}

static bool scan(scan_job job, size_t n, unsigned threads, glc_range *range) {
    span all = {magnitude_bits(1) - 1, magnitude_bits(1)};
    job.all = &all;
    glc_parallel_for(threads, n, GLC_ANY_CHUNK, scan_rows, &job);
    const int32_t least = all.below_least + 1;
    *range = (glc_range){exponent_of(least) - 23, exponent_of(all.greatest) + 1};
    return least >= magnitude_bits(GLC_TINY) && all.greatest <= magnitude_bits(GLC_HUGE);
}

bool glc_find_range(const glc_context *ctx, const float *x, size_t n, size_t d, size_t stride,
                    glc_range *range) {
    return scan((scan_job){.x = x, .d = d, .stride = stride}, n, glc_threads_for(ctx, n * d),
                range);
}

glc_status glc_find_range_and_box(glc_context *ctx, glc_rows *rows, float *box, bool *in_range) {
    const size_t d = rows->d;
    const unsigned threads = glc_threads_for(ctx, rows->n * d);
    scan_job job = {rows->x, d, rows->stride, .width = glc_div_up(256, d) * d};
    job.boxes = glc_alloc(ctx, threads, (2 * job.width + 16) * sizeof *job.boxes);
    if (!job.boxes) return GLC_ERR_MEMORY;
    for (size_t thread = 0; thread < threads; thread++) empty_box(box_of(&job, thread), job.width);
    *in_range = scan(job, rows->n, threads, &rows->x_range);
    empty_box(box, d);
    for (size_t thread = 0; thread < threads; thread++) {
        const float *part = box_of(&job, thread);
        for (size_t j = 0; j < job.width; j++) {
            box[j % d] = fminf(box[j % d], part[j]);
            box[d + j % d] = fmaxf(box[d + j % d], part[job.width + j]);
        }
    }
    free(job.boxes);
    return GLC_OK;
}

void glc_find_extremes(const float *x, size_t n, size_t d, size_t stride, float *low, float *high) {
    enum { PACE_ROWS = 256 };
    memcpy(low, x, d * sizeof *x);
    memcpy(high, x, d * sizeof *x);
    for (size_t i = 1; i < n; i++) {
        if (i % PACE_ROWS == 0) glc_store_pace(PACE_ROWS * stride * sizeof *x);
        for (size_t j = 0; j < d; j++) {
            const float value = x[i * stride + j];
            low[j] = value < low[j] ? value : low[j];
            high[j] = value > high[j] ? value : high[j];
        }
    }
}

void glc_find_middle(const glc_rows *rows, float *middle) {
    enum { SAMPLES = 15 };
    for (size_t j = 0; j < rows->d; j++) {
        float sorted[SAMPLES];
        for (size_t i = 0; i < SAMPLES; i++) {
            float carried = glc_row(rows, i * rows->n / SAMPLES)[j];
            for (size_t at = 0; at < i; at++) { /* an insertion sort without branches */
                const float held = sorted[at];
                sorted[at] = held < carried ? held : carried;
                carried = held > carried ? held : carried;
            }
            sorted[i] = carried;
        }
        middle[j] = sorted[SAMPLES / 2];
    }
}
