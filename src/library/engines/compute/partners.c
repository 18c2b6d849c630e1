/* Partners on the GPU. A chunk's places are cut into *spans*, so that even one asker keeps many
 * workgroups busy. Each span returns a bid for each asker, and the host takes the least. */
#include "library/engines/partners.h"

#include "library/engines/compute/compute.h"

#include <stdlib.h>

enum { SIDE = 64, ENOUGH_WORKGROUPS = 2048, MOST_BIDS = 1 << 18 };

typedef struct compute_field {
    glc_field base;
    const glc_compute *compute;
    GLuint program;
    glc_buffer *tags; /* for each chunk */
    glc_buffer askers, asker_tags, bids;
    size_t batch;        /* askers in one dispatch */
    size_t longest_span; /* in steps of SIDE places */
    size_t bid_room;
    uint32_t (*span_bids)[2]; /* key bits and place */
} compute_field;

static void plan_dispatches(compute_field *f) {
    const glc_compute *compute = f->compute;
    const glc_gl_limits *limits = &compute->gl->limits;
    const size_t places = compute->chunks[0].count;
    f->longest_span = glc_max(1, limits->loop_steps / (compute->groups + 2));
    const size_t fewest_spans = glc_div_up(places, SIDE * f->longest_span);
    const size_t room = glc_min(MOST_BIDS, limits->block_bytes / sizeof *f->span_bids);
    const size_t by_size =
        glc_min(limits->block_bytes / (16 * compute->groups), room / fewest_spans);
    const size_t wanted = glc_min(GLC_MAX_ASKERS, compute->base.rows->n);
    const size_t by_work = glc_compute_most_centers(compute, wanted);
    f->batch = glc_max(1, glc_min(wanted, glc_min(by_size, by_work)));
    f->bid_room = glc_max(fewest_spans, glc_min(room, f->batch * glc_div_up(places, SIDE)));
}

static glc_status create(const glc_field *plan, glc_field **out) {
    const glc_compute *compute = (glc_compute *)plan->points;
    glc_gl *gl = compute->gl;
    compute_field *f = glc_alloc(gl->ctx, 1, sizeof *f);
    if (!f) return GLC_ERR_MEMORY;
    *out = &f->base;
    *f = (compute_field){*plan, .compute = compute};
    plan_dispatches(f);
    f->span_bids = glc_alloc(gl->ctx, f->bid_room, sizeof *f->span_bids);
    if (!f->span_bids) return GLC_ERR_MEMORY;
    GLC_TRY(glc_buffer_create(gl, "bids", f->bid_room * sizeof *f->span_bids, &f->bids));
    GLC_TRY(glc_buffer_create(gl, "askers", f->batch * 16 * compute->groups, &f->askers));
    GLC_TRY(glc_buffer_create(gl, "askers' tags", f->batch * sizeof(glc_tag), &f->asker_tags));
    GLC_TRY(glc_compute_row_words(compute, "tags", 2, &f->tags));
    for (size_t c = 0; c < compute->chunk_count; c++)
        glc_buffer_write(&f->tags[c], 0, compute->chunks[c].count * sizeof(glc_tag),
                         plan->tags + compute->chunks[c].first);
    glc_defines defines = glc_compute_defines(compute);
    glc_define(&defines, "WEIGHS", plan->weighs);
    return glc_program_get(gl, "compute/partners.comp", &defines, &f->program);
}

static void destroy(glc_field *field) {
    compute_field *f = (compute_field *)field;
    if (!f) return;
    glc_compute_free_row_words(f->compute, f->tags);
    glc_buffer_destroy(f->compute->gl, &f->askers);
    glc_buffer_destroy(f->compute->gl, &f->asker_tags);
    glc_buffer_destroy(f->compute->gl, &f->bids);
    free(f->span_bids);
    free(f);
}

static void rewrite(glc_field *field, size_t place) {
    const compute_field *f = (compute_field *)field;
    const glc_rows *rows = field->points->rows;
    const size_t c = place / f->compute->chunk_rows;
    const size_t i = place % f->compute->chunk_rows;
    glc_buffer_write(&f->tags[c], i * sizeof(glc_tag), sizeof(glc_tag), &field->tags[place]);
    if (field->tags[place].group == GLC_NOBODY) return;
    glc_buffer_write(&f->compute->chunks[c].points, i * 16 * f->compute->groups,
                     rows->d * sizeof(float), glc_row(rows, place));
}

static glc_status ask_chunk(const compute_field *f, size_t c, size_t count, uint64_t *bids) {
    glc_gl *gl = f->compute->gl;
    const glc_chunk *chunk = &f->compute->chunks[c];
    const size_t steps = glc_div_up(chunk->count, SIDE);
    const size_t teams = glc_div_up(count, SIDE);
    const size_t wanted = glc_min(glc_div_up(ENOUGH_WORKGROUPS, teams), f->bid_room / count);
    const size_t span = glc_min(f->longest_span, glc_div_up(steps, wanted));
    const size_t spans = glc_div_up(steps, span);

    glc_gl_begin_pass(gl, "find partners");
    glc_compute_bind_chunk(chunk);
    glc_buffer_bind(&f->tags[c], GLC_BIND_LABELS);
    glUniform2i(GLC_AT_PAGE, (GLint)(span * SIDE), (GLint)count);
    glDispatchCompute((GLuint)spans, (GLuint)teams, 1);
    glc_compute_barrier();
    glc_gl_end_pass(gl);
    GLC_TRY(glc_download_part(gl, &f->bids, 0, spans * count * sizeof *f->span_bids, f->span_bids));
    for (size_t s = 0; s < spans; s++)
        for (size_t a = 0; a < count; a++) {
            const uint32_t *found = f->span_bids[s * count + a];
            const uint64_t bid = glc_bid(found[0], chunk->first + found[1]);
            if (found[0] != GLC_NOBODY && bid < bids[a]) bids[a] = bid;
        }
    return GLC_OK;
}

static glc_status ask(glc_field *field, const glc_askers *askers) {
    const compute_field *f = (compute_field *)field;
    for (size_t first = 0; first < askers->count; first += f->batch) {
        const size_t count = glc_min(f->batch, askers->count - first);
        GLC_TRY(glc_compute_write_centers(f->compute, askers->x + first * field->points->rows->d,
                                          count, &f->askers));
        glc_buffer_write(&f->asker_tags, 0, count * sizeof(glc_tag), askers->tags + first);
        glUseProgram(f->program);
        glc_buffer_bind(&f->askers, GLC_BIND_CENTERS);
        glc_buffer_bind(&f->asker_tags, GLC_BIND_LISTS);
        glc_buffer_bind(&f->bids, GLC_BIND_DIST2);
        for (size_t c = 0; c < f->compute->chunk_count; c++)
            GLC_TRY(ask_chunk(f, c, count, askers->bids + first));
    }
    return GLC_OK;
}

const glc_field_ops glc_compute_field_ops = {create, destroy, rewrite, ask};
