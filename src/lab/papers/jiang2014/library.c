#include "lab/papers/jiang2014/library.h"

#include "library/core/context.h"
#include "library/os/os.h"

#include <glcluster/join.h>

#include <stdio.h>
#include <stdlib.h>

enum { A, D, E, F, COLUMNS };

/* The streams as a push takes them. */
typedef struct feed {
    const streams *in;
    uint8_t *order;
    int64_t *columns[COLUMNS];
} feed;

static bool fill_feed(glc_context *ctx, feed *f) {
    const int32_t *const narrow[COLUMNS] = {f->in->a, f->in->d, f->in->e, f->in->f};
    const size_t length = streams_length(f->in);
    for (size_t c = 0; c < COLUMNS; c++) {
        f->columns[c] = glc_alloc(ctx, length, sizeof(int64_t));
        if (!f->columns[c]) return false;
        for (size_t i = 0; i < length; i++) f->columns[c][i] = narrow[c][i];
    }
    f->order = glc_alloc(ctx, STREAMS, length);
    for (size_t i = 0; f->order && i < STREAMS * length; i++) f->order[i] = (uint8_t)(i % STREAMS);
    return f->order != NULL;
}

/* Joins `count` arrivals, from each stream's tuple `first` on. */
static glc_status push(glc_join *join, const feed *f, size_t first, size_t count) {
    static const size_t first_column[STREAMS] = {A, D, F};
    glc_join_column columns[COLUMNS];
    for (size_t c = 0; c < COLUMNS; c++)
        columns[c] = (glc_join_column){GLC_JOIN_TYPE_INTEGER, f->columns[c] + first};
    glc_join_tuples tuples[STREAMS];
    for (size_t s = 0; s < STREAMS; s++)
        tuples[s] = (glc_join_tuples){count / STREAMS + (s < count % STREAMS),
                                      columns + first_column[s], f->in->p[s] + first};
    GLC_TRY(glc_join_push(join, f->order, count, tuples));
    return glc_join_flush(join);
}

static glc_status create(glc_context *ctx, size_t window, answer *sum, glc_join **join) {
    static const char *const names[COLUMNS] = {"a", "d", "e", "f"};
    const glc_join_stream schema[STREAMS] = {
        {"R", names + A, 1}, {"S", names + D, 2}, {"T", names + F, 1}};
    char query[96];
    (void)snprintf(query, sizeof query,
                   "select * from R, S, T where R.a = S.d and S.e = T.f window %zu", window);
    glc_join_options options;
    glc_join_options_init(&options, sizeof options);
    options.results = answer_take;
    options.user = sum;
    return glc_join_create(ctx, schema, STREAMS, (const char *const[]){query}, 1, &options, join);
}

static glc_status run(glc_join *join, const feed *f, answer *sum, double *seconds) {
    GLC_TRY(push(join, f, 0, STREAMS * f->in->window));
    *sum = (answer){0, 0}; /* what was found while the windows filled does not count */
    const double begun = glc_now();
    GLC_TRY(push(join, f, f->in->window, f->in->arrivals));
    *seconds = glc_now() - begun;
    return GLC_OK;
}

glc_status library_join(glc_context *ctx, const streams *in, answer *out, double *seconds) {
    feed f = {.in = in};
    glc_join *join = NULL;
    *out = (answer){0, 0};
    glc_status status = fill_feed(ctx, &f) ? create(ctx, in->window, out, &join) : GLC_ERR_MEMORY;
    if (status == GLC_OK) status = run(join, &f, out, seconds);
    glc_join_destroy(join);
    free(f.order);
    for (size_t c = 0; c < COLUMNS; c++) free(f.columns[c]);
    return status;
}
