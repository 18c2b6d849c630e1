#include "lab/papers/jiang2014/streams.h"

#include <stdlib.h>

static int32_t *draw_attributes(size_t n, uint32_t values, glc_random random) {
    int32_t *column = malloc(n * sizeof *column);
    for (size_t i = 0; column && i < n; i++)
        column[i] = (int32_t)(glc_random_next(&random) % values);
    return column;
}

static double *draw_probabilities(size_t n, glc_random random) {
    double *column = malloc(n * sizeof *column);
    for (size_t i = 0; column && i < n; i++) column[i] = glc_random_unit(&random);
    return column;
}

bool streams_generate(streams *s, uint32_t values, uint64_t seed) {
    const size_t n = streams_length(s);
    uint64_t column = 0;
    s->a = draw_attributes(n, values, glc_random_stream(seed, GLC_RANDOM_ROW, column++));
    s->d = draw_attributes(n, values, glc_random_stream(seed, GLC_RANDOM_ROW, column++));
    s->e = draw_attributes(n, values, glc_random_stream(seed, GLC_RANDOM_ROW, column++));
    s->f = draw_attributes(n, values, glc_random_stream(seed, GLC_RANDOM_ROW, column++));
    for (size_t i = 0; i < STREAMS; i++)
        s->p[i] = draw_probabilities(n, glc_random_stream(seed, GLC_RANDOM_ROW, column++));
    return s->a && s->d && s->e && s->f && s->p[STREAM_R] && s->p[STREAM_S] && s->p[STREAM_T];
}

void streams_free(streams *s) {
    free(s->a);
    free(s->d);
    free(s->e);
    free(s->f);
    for (size_t i = 0; i < STREAMS; i++) free(s->p[i]);
}
