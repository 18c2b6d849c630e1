/* The k nearest rows on the GPU. A chunk's rows are cut into *spans*, so that even one query keeps
 * many workgroups busy. Each span returns its best few candidates for each query, and the host
 * merges them. A greater k takes several rounds, each of which resumes after the last. */
#include "library/engines/shared/neighbors.h"

#include "library/engines/compute/compute.h"

#include <stdlib.h>

enum { SIDE = 64, MOST_RANKS = 8, ENOUGH_WORKGROUPS = 2048, MOST_CANDIDATES = 1 << 22 };

/* Bindings, as in k_nearest.comp. Each side's terms follow its groups. */
enum { BIND_QUERIES = 1, BIND_ROW_TAGS = 2, BIND_QUERY_TAGS = 4, BIND_AFTER = 6, BIND_FOUND = 7 };

typedef struct compute_index {
    glc_index base;
    const glc_compute *compute;
    GLuint program;
    size_t ranks;               /* in one round */
    size_t longest_span;        /* in steps of SIDE rows */
    size_t room;                /* for so many spans' answers to one query */
    glc_buffer *groups, *terms; /* for each chunk */
    glc_buffer queries, query_groups, query_terms, after, found;
} compute_index;

/* Some queries that one dispatch takes. */
typedef struct batch {
    size_t first, count;
    const glc_buffer *x;
    size_t first_in_x;
} batch;

static glc_status upload_tags(const glc_compute *compute, const void *words, glc_buffer **out) {
    if (!words) return GLC_OK;
    GLC_TRY(glc_compute_row_words(compute, "rows' tags", 1, out));
    for (size_t c = 0; c < compute->chunk_count; c++)
        glc_buffer_write(*out + c, 0, 4 * compute->chunks[c].count,
                         (const char *)words + 4 * compute->chunks[c].first);
    return GLC_OK;
}

static glc_status create(const glc_index *plan, glc_index **out) {
    const glc_compute *compute = (glc_compute *)plan->points;
    glc_gl *gl = compute->gl;
    compute_index *index = glc_alloc(gl->ctx, 1, sizeof *index);
    if (!index) return GLC_ERR_MEMORY;
    *out = &index->base;
    const size_t ranks = glc_min(plan->k, MOST_RANKS);
    *index = (compute_index){
        *plan, compute, .ranks = ranks,
        .longest_span = glc_max(1, gl->limits.loop_steps / (compute->groups + 2)),
        .room = glc_min(MOST_CANDIDATES, gl->limits.block_bytes / sizeof(glc_candidate)) / ranks};
    GLC_TRY(upload_tags(compute, plan->tags.groups, &index->groups));
    GLC_TRY(upload_tags(compute, plan->tags.terms, &index->terms));
    glc_defines defines = glc_compute_defines(compute);
    glc_define(&defines, "RANKING", plan->ranking);
    glc_define(&defines, "GROUPED", plan->tags.groups != NULL);
    glc_define(&defines, "RESUMES", plan->k > ranks);
    glc_define_each(&defines, "RANK", ranks);
    return glc_program_get(gl, "compute/k_nearest.comp", &defines, &index->program);
}

static void destroy(glc_index *base) {
    compute_index *index = (compute_index *)base;
    if (!index) return;
    glc_compute_free_row_words(index->compute, index->groups);
    glc_compute_free_row_words(index->compute, index->terms);
    glc_gl *gl = index->compute->gl;
    glc_buffer_destroy(gl, &index->queries);
    glc_buffer_destroy(gl, &index->query_groups);
    glc_buffer_destroy(gl, &index->query_terms);
    glc_buffer_destroy(gl, &index->after);
    glc_buffer_destroy(gl, &index->found);
    free(index);
}

static void update(glc_index *base, size_t row) {
    const compute_index *index = (compute_index *)base;
    const glc_rows *rows = base->points->rows;
    const size_t c = row / index->compute->chunk_rows;
    const size_t i = row % index->compute->chunk_rows;
    if (index->groups) glc_buffer_write(&index->groups[c], 4 * i, 4, &base->tags.groups[row]);
    if (index->groups && base->tags.groups[row] == GLC_NO_ROW) return;
    if (index->terms) glc_buffer_write(&index->terms[c], 4 * i, 4, &base->tags.terms[row]);
    glc_buffer_write(&index->compute->chunks[c].points, i * 16 * index->compute->groups,
                     rows->d * sizeof(float), glc_row(rows, row));
}

/* Makes a buffer at least so large, writes `data` to it unless that is NULL, and binds it. */
static glc_status provide(glc_gl *gl, glc_buffer *buffer, size_t bytes, const void *data,
                          GLuint binding) {
    if (buffer->bytes < bytes) {
        glc_buffer_destroy(gl, buffer);
        GLC_TRY(glc_buffer_create(gl, "neighbor search", bytes, buffer));
    }
    if (data) glc_buffer_write(buffer, 0, bytes, data);
    glc_buffer_bind(buffer, binding);
    return GLC_OK;
}

/* Leaves `*lists` candidates for each query in `found`. */
static glc_status dispatch(compute_index *index, const batch *b, size_t c, size_t *lists) {
    glc_gl *gl = index->compute->gl;
    const glc_chunk *chunk = &index->compute->chunks[c];
    const size_t steps = glc_div_up(chunk->count, SIDE);
    const size_t teams = glc_div_up(b->count, SIDE);
    const size_t wanted = glc_min(glc_div_up(ENOUGH_WORKGROUPS, teams), index->room / b->count);
    const size_t span = glc_min(index->longest_span, glc_div_up(steps, wanted));
    const size_t spans = glc_div_up(steps, span);
    *lists = spans * index->ranks;
    GLC_TRY(
        provide(gl, &index->found, *lists * b->count * sizeof(glc_candidate), NULL, BIND_FOUND));
    glc_gl_begin_pass(gl, "find the nearest rows");
    glUseProgram(index->program);
    glc_buffer_bind(&chunk->points, GLC_BIND_POINTS);
    glc_buffer_bind(b->x, BIND_QUERIES);
    if (index->groups) glc_buffer_bind(&index->groups[c], BIND_ROW_TAGS);
    if (index->terms) glc_buffer_bind(&index->terms[c], BIND_ROW_TAGS + 1);
    glUniform3i(GLC_AT_ROWS, (GLint)chunk->first, (GLint)chunk->count, (GLint)(span * SIDE));
    glUniform2i(GLC_AT_PAGE, (GLint)b->first_in_x, (GLint)b->count);
    glDispatchCompute((GLuint)spans, (GLuint)teams, 1);
    glc_compute_barrier();
    glc_gl_end_pass(gl);
    return GLC_OK;
}

static glc_status merge(const compute_index *index, size_t lists, const glc_top_k *top) {
    glc_gl *gl = index->compute->gl;
    const size_t total = lists * top->count;
    uint32_t *rows = glc_alloc(gl->ctx, total, sizeof(glc_candidate));
    if (!rows) return GLC_ERR_MEMORY;
    const int32_t *keys = (const int32_t *)rows + total;
    const glc_status status =
        glc_download_part(gl, &index->found, 0, total * sizeof(glc_candidate), rows);
    for (size_t list = 0; list < total && status == GLC_OK; list += top->count)
        for (size_t q = 0; q < top->count; q++)
            glc_top_k_offer(top, q, glc_candidate_of(keys[list + q] & GLC_NO_KEY, rows[list + q]));
    free(rows);
    return status;
}

/* `top` is still empty, and for the caller to free. */
static glc_status search_batch(compute_index *index, const glc_queries *queries, const batch *b,
                               glc_top_k *top) {
    glc_gl *gl = index->compute->gl;
    const size_t k = index->base.k;
    const glc_tags tags = queries->tags;
    if (tags.groups)
        GLC_TRY(provide(gl, &index->query_groups, 4 * b->count, tags.groups + b->first,
                        BIND_QUERY_TAGS));
    if (tags.terms)
        GLC_TRY(provide(gl, &index->query_terms, 4 * b->count, tags.terms + b->first,
                        BIND_QUERY_TAGS + 1));
    for (size_t rank = 0; rank < k; rank += index->ranks) {
        const glc_candidate *after = rank > 0 ? top->best + (rank - 1) * b->count : NULL;
        if (k > index->ranks)
            GLC_TRY(provide(gl, &index->after, b->count * sizeof *after, after, BIND_AFTER));
        if (k > index->ranks && !after) glc_buffer_fill(&index->after, UINT32_MAX); /* -1 */
        for (size_t c = 0; c < index->compute->chunk_count; c++) {
            size_t lists = 0;
            GLC_TRY(dispatch(index, b, c, &lists));
            if (lists * index->compute->chunk_count == 1 && !queries->keys) /* nothing to merge */
                return glc_download_part(gl, &index->found, 0, 4 * b->count,
                                         queries->rows + b->first);
            if (!top->best) GLC_TRY(glc_top_k_init(&index->base, b->count, top));
            const glc_top_k round = {b->count, glc_min(index->ranks, k - rank),
                                     top->best + rank * b->count};
            GLC_TRY(merge(index, lists, &round));
        }
    }
    glc_top_k_write(top, queries, b->first);
    return GLC_OK;
}

/* Takes as many queries from b->first on as the limits allow, and puts them on the GPU. */
static glc_status next_batch(compute_index *index, const glc_queries *queries, batch *b) {
    const glc_compute *compute = index->compute;
    const size_t fewest_spans = glc_div_up(compute->chunks[0].count, SIDE * index->longest_span);
    const size_t by_size = glc_min(compute->chunk_rows, index->room / fewest_spans);
    const size_t wanted = glc_min(queries->count - b->first, by_size);
    b->count = glc_max(1, glc_min(wanted, glc_compute_most_centers(compute, wanted)));
    if (queries->points) {
        const glc_compute *own = (glc_compute *)queries->points;
        const glc_chunk *chunk = &own->chunks[b->first / own->chunk_rows];
        b->x = &chunk->points;
        b->first_in_x = b->first - chunk->first;
        b->count = glc_min(b->count, chunk->count - b->first_in_x);
        return GLC_OK;
    }
    b->x = &index->queries;
    GLC_TRY(
        provide(compute->gl, &index->queries, b->count * 16 * compute->groups, NULL, BIND_QUERIES));
    return glc_compute_write_centers(compute, queries->x + b->first * compute->base.rows->d,
                                     b->count, &index->queries);
}

static glc_status search(glc_index *base, const glc_queries *queries) {
    compute_index *index = (compute_index *)base;
    for (batch b = {.first = 0}; b.first < queries->count; b.first += b.count) {
        GLC_TRY(next_batch(index, queries, &b));
        glc_top_k top = {.best = NULL};
        const glc_status status = search_batch(index, queries, &b, &top);
        free(top.best);
        GLC_TRY(status);
    }
    return GLC_OK;
}

const glc_neighbor_ops glc_compute_neighbor_ops = {create, destroy, update, search};
