/* The input of the paper's query 2, and what is kept of its results:
 *
 *     select * from R, S, T where R.a = S.d and S.e = T.f window w
 *
 * The first w tuples of each stream fill its window. The arrivals follow in turn: R, S, T, R ... */
#ifndef GLC_LAB_PAPERS_JIANG2014_STREAMS_H
#define GLC_LAB_PAPERS_JIANG2014_STREAMS_H

#include "library/core/math/bits.h"
#include "library/core/math/random.h"

#include <glcluster/join.h>

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

enum { STREAM_R, STREAM_S, STREAM_T, STREAMS };

/* Only the columns that the query reads. Each has streams_length() values. */
typedef struct streams {
    size_t window, arrivals;
    int32_t *a, *d, *e, *f;
    double *p[STREAMS];
} streams;

static inline size_t streams_length(const streams *s) {
    return s->window + (s->arrivals + STREAMS - 1) / STREAMS;
}

/* How many tuples a stream has had when an arrival comes. In its own, that is its number. */
static inline size_t tuples_before(const streams *s, size_t arrival, size_t stream) {
    return s->window + arrival / STREAMS + (stream < arrival % STREAMS);
}

/* Fills the columns for the sizes that are set, with attributes from 0 to `values` - 1. An arrival
 * then has (window / values)^2 results on average. False without memory; free them then too. */
bool streams_generate(streams *s, uint32_t values, uint64_t seed);
void streams_free(streams *s);

/* The results' number, and a digest of their tuples and probabilities that ignores their order. */
typedef struct answer {
    uint64_t count, digest;
} answer;

static inline void answer_add(answer *sum, uint64_t r, uint64_t s, uint64_t t, double p) {
    sum->count++;
    sum->digest += glc_mix(glc_bits_of_double(p) + (r << 42) + (s << 21) + t);
}

/* A glc_join_fn whose `user` is an answer. */
static inline bool answer_take(void *user, const glc_join *join, const glc_join_result *results,
                               size_t count) {
    (void)join;
    answer sum = *(answer *)user;
    for (const glc_join_result *r = results; r < results + count; r++)
        answer_add(&sum, r->tuples[STREAM_R], r->tuples[STREAM_S], r->tuples[STREAM_T],
                   r->probability);
    *(answer *)user = sum;
    return true;
}

#endif
