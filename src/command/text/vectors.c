#include "command/text/vectors.h"

#include "command/read/message.h"
#include "library/os/threads.h"

#include <math.h>
#include <stdlib.h>

/* A Shell sort, which on a document's few terms is several times as quick as qsort(). */
static void sort_by_term(term_count *terms, size_t count) {
    for (size_t gap = count; gap > 1;) {
        gap = gap / 3 | 1;
        for (size_t i = gap; i < count; i++) {
            const term_count moved = terms[i];
            size_t at = i;
            for (; at >= gap && terms[at - gap].term > moved.term; at -= gap)
                terms[at] = terms[at - gap];
            terms[at] = moved;
        }
    }
}

/* Keeps the vocabulary's terms, under their columns' numbers and in that order. */
static void renumber(bag *one, const int32_t *column_of) {
    size_t kept = 0;
    for (size_t i = 0; i < one->count; i++) {
        const int32_t index = column_of[one->terms[i].term];
        if (index >= 0) one->terms[kept++] = (term_count){(uint32_t)index, one->terms[i].count};
    }
    one->count = kept;
    sort_by_term(one->terms, kept);
}

typedef struct job {
    bags *b;
    const vocabulary *v;
    const size_t *starts;
    uint32_t *indices;
    double *values;
} job;

static void find_columns(void *user, size_t first, size_t end) {
    const job *j = user;
    for (size_t t = j->b->column_count + first; t < j->b->column_count + end; t++)
        j->b->columns[t] = vocabulary_find(j->v, j->b->stems.entries[t].text);
}

static void renumber_bags(void *user, size_t first, size_t end) {
    const job *j = user;
    for (size_t i = first; i < end; i++) renumber(&j->b->at[i], j->b->columns);
}

static bool renumber_all(bags *b, const vocabulary *v, io_error *error) {
    int32_t *columns = realloc(b->columns, (b->stems.count + 1) * sizeof *columns);
    if (!columns) return io_fail_memory(error);
    b->columns = columns;
    job j = {.b = b, .v = v};
    glc_parallel_for(glc_max_threads(b->threads), b->stems.count - b->column_count, GLC_ANY_CHUNK,
                     find_columns, &j);
    b->column_count = b->stems.count;
    glc_parallel_for(glc_max_threads(b->threads), b->count, 64, renumber_bags, &j);
    return true;
}

static void weigh(const bag *one, const vocabulary *v, uint32_t *indices, double *values) {
    uint32_t most = 0;
    for (size_t i = 0; i < one->count; i++)
        if (one->terms[i].count > most) most = one->terms[i].count;
    for (size_t i = 0; i < one->count; i++) {
        indices[i] = one->terms[i].term;
        values[i] = vocabulary_weight(v, indices[i], one->terms[i].count, most);
    }
}

static void weigh_bags(void *user, size_t first, size_t end) {
    const job *j = user;
    for (size_t i = first; i < end; i++) {
        weigh(&j->b->at[i], j->v, j->indices + j->starts[i], j->values + j->starts[i]);
        free(j->b->at[i].terms);
        j->b->at[i] = (bag){0};
    }
}

bool vectors_make(bags *b, const vocabulary *v, glc_sparse_matrix *out, io_error *error) {
    size_t *starts = calloc(b->count + 1, sizeof *starts);
    *out = (glc_sparse_matrix){.n = b->count, .d = v->count, .starts = starts, .type = GLC_FLOAT64};
    if (!starts) return io_fail_memory(error);
    if (!renumber_all(b, v, error)) return false;
    for (size_t i = 0; i < b->count; i++) starts[i + 1] = starts[i] + b->at[i].count;
    uint32_t *indices = malloc((starts[b->count] + 1) * sizeof *indices);
    double *values = malloc((starts[b->count] + 1) * sizeof *values);
    out->columns = indices;
    out->values = values;
    if (!indices || !values) return io_fail_memory(error);
    glc_parallel_for(glc_max_threads(b->threads), b->count, 64, weigh_bags,
                     &(job){b, v, starts, indices, values});
    return true;
}

double vectors_cosine(const glc_sparse_matrix *x, size_t row, const double *center) {
    const double *values = x->values;
    double product = 0;
    double squares = 0;
    for (size_t at = x->starts[row]; at < x->starts[row + 1]; at++) {
        product += values[at] * center[x->columns[at]];
        squares += values[at] * values[at];
    }
    return product / sqrt(squares);
}

void vectors_free(glc_sparse_matrix *x) {
    free((void *)x->starts);
    free((void *)x->columns);
    free((void *)x->values);
    *x = (glc_sparse_matrix){0};
}
