/* Radix selection. Floats become integer keys of the same order. Each of four passes counts, among
 * the keys that begin as a sought one does, how many have each next byte, and so finds that byte.
 * Counts add up over threads and ranks, and the rows are only read, from first to last. */
#include "library/data/quartiles.h"

#include "library/core/group.h"
#include "library/core/math/bits.h"
#include "library/os/threads.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    BAND = 64,  /* columns at a time, so that a thread's counters fit its cache */
    SOUGHT = 6, /* the values on either side of each quartile */
    RADIX = 256,
    COUNTERS = (SOUGHT + 1) * RADIX /* of a column; the first histogram takes all other keys */
};

#define SIGN_BIT 0x80000000U

static uint32_t key_of(float value) {
    const uint32_t bits = glc_bits_of_float(value);
    return bits & SIGN_BIT ? ~bits : bits | SIGN_BIT;
}

static double value_of(uint32_t key) {
    return glc_float_of_bits(key & SIGN_BIT ? key ^ SIGN_BIT : ~key);
}

typedef struct selection {
    uint64_t count;             /* of the column's values */
    uint32_t prefix[SOUGHT];    /* the bytes found so far */
    uint32_t histogram[SOUGHT]; /* from 1; equal prefixes share one */
    uint64_t rank[SOUGHT];      /* among the keys with that prefix */
} selection;

typedef struct band {
    const glc_rows *rows;
    size_t first, count; /* columns */
    unsigned threads;
    unsigned shift; /* of the byte that this pass finds */
    uint64_t *counters;
    selection columns[BAND];
} band;

static void count_bytes(void *user, size_t first, size_t end) {
    const band *b = user;
    const size_t count = b->count;
    const unsigned shift = b->shift;
    const uint32_t known = (uint32_t)(UINT64_MAX << (shift + 8));
    uint64_t *counters = b->counters + glc_thread_index() * count * COUNTERS;
    for (size_t i = first; i < end; i++) {
        glc_pace_rows(b->rows, 1);
        const float *row = glc_row(b->rows, i) + b->first;
        for (size_t j = 0; j < count; j++) {
            if (isnan(row[j])) continue;
            const selection *s = &b->columns[j];
            const uint32_t key = key_of(row[j]);
            size_t histogram = 0; /* found without a branch, which would be guessed badly */
            GLC_UNROLL(6)
            for (size_t t = 0; t < SOUGHT; t++)
                histogram |= s->histogram[t] & -(uint32_t)((key & known) == s->prefix[t]);
            counters[j * COUNTERS + histogram * RADIX + (key >> shift) % RADIX]++;
        }
    }
}

/* Quartile q lies at q (count - 1) / 4 in the sorted column. */
static void set_ranks(selection *s, const uint64_t *histogram) {
    for (size_t byte = 0; byte < RADIX; byte++) s->count += histogram[byte];
    for (size_t t = 0; t < SOUGHT && s->count > 0; t++)
        s->rank[t] = ((t / 2 + 1) * (s->count - 1) + (t % 2 ? 3 : 0)) / 4;
}

static void find_bytes(selection *s, const uint64_t *counters, unsigned shift) {
    for (size_t t = 0; t < SOUGHT; t++) {
        const uint64_t *histogram = counters + (size_t)s->histogram[t] * RADIX;
        uint32_t byte = 0;
        while (byte + 1 < RADIX && s->rank[t] >= histogram[byte]) s->rank[t] -= histogram[byte++];
        s->prefix[t] |= byte << shift;
        uint32_t same = 0;
        while (s->prefix[same] != s->prefix[t]) same++;
        s->histogram[t] = same + 1;
    }
}

static double quartile(const selection *s, size_t q) {
    if (s->count == 0) return NAN;
    const double below = value_of(s->prefix[2 * q - 2]);
    const double above = value_of(s->prefix[2 * q - 1]);
    return below + (above - below) * (double)(q * (s->count - 1) % 4) / 4;
}

static glc_status select_band(glc_context *ctx, band *b, glc_quartiles *quartiles) {
    const size_t size = b->count * COUNTERS;
    for (size_t j = 0; j < b->count; j++)
        b->columns[j] = (selection){.histogram = {1, 1, 1, 1, 1, 1}};
    for (unsigned pass = 0; pass < 4; pass++) {
        b->shift = 24 - 8 * pass;
        memset(b->counters, 0, b->threads * size * sizeof *b->counters);
        glc_parallel_for(b->threads, b->rows->n, GLC_ANY_CHUNK, count_bytes, b);
        for (size_t thread = 1; thread < b->threads; thread++)
            for (size_t c = 0; c < size; c++) b->counters[c] += b->counters[thread * size + c];
        GLC_TRY(glc_group_sum(ctx, b->counters, size));
        for (size_t j = 0; j < b->count; j++) {
            if (pass == 0) set_ranks(&b->columns[j], b->counters + j * COUNTERS + RADIX);
            find_bytes(&b->columns[j], b->counters + j * COUNTERS, b->shift);
        }
    }
    for (size_t j = 0; j < b->count; j++) {
        const selection *s = &b->columns[j];
        quartiles[j] = (glc_quartiles){quartile(s, 1), quartile(s, 2), quartile(s, 3)};
    }
    return GLC_OK;
}

glc_status glc_column_quartiles(glc_context *ctx, const glc_rows *rows, glc_quartiles **out) {
    const size_t width = glc_min(rows->d, BAND);
    /* A thread must have more rows to count than counters to clear. */
    const size_t threads =
        glc_min(glc_threads_for(ctx, 4 * rows->n * width), 1 + rows->n / COUNTERS);
    band b = {.rows = rows, .threads = (unsigned)threads};
    *out = glc_alloc(ctx, rows->d, sizeof **out);
    b.counters = glc_alloc(ctx, threads * width * COUNTERS, sizeof *b.counters);
    glc_status status = *out && b.counters ? GLC_OK : GLC_ERR_MEMORY;
    for (; b.first < rows->d && status == GLC_OK; b.first += BAND) {
        b.count = glc_min(BAND, rows->d - b.first);
        status = select_band(ctx, &b, *out + b.first);
    }
    free(b.counters);
    return status;
}
