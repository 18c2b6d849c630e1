/* A step of k-means++ is so short that waiting for it takes longer than running it. So many are
 * queued at once, each as three passes:
 *
 *     seed_draw.comp      draws the candidates, and finds each seed's limit against them
 *     seed_estimate.comp  marks the rows that each would win, and adds up its gain
 *     seed_take.comp      chooses the winner, and gives it its rows
 *
 * D is the rule's, but potentials and gains are rounded sums with a known error. A draw or a choice
 * that this error could change stops the queue, and the caller takes that step in exact sums. So
 * the picks are those of every other engine. */
#include "library/engines/compute/seed_queue.h"

#include "library/core/distance/metric.h"
#include "library/os/os.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* As in seed_queue.glsl. */
enum { MOST_CANDIDATES = 16, MOST_STEPS = GLC_MAX_QUEUED_SEEDS, WORKGROUP = 128, CODE_ROWS = 32 };

typedef struct potential {
    uint32_t words[3], unused;
} potential;

typedef struct outcome {
    float gain_error;
    uint32_t stopped, doubts, pairs;
    int32_t picks[MOST_STEPS];
} outcome;

typedef struct queue_state {
    uint32_t gains[16][64];
    float offset_norms[MOST_CANDIDATES][4];
    int32_t drawn[MOST_CANDIDATES];
    float units_per_potential;
    int32_t potential_low;
    outcome outcome;
    uint64_t fractions[MOST_STEPS * MOST_CANDIDATES];
} queue_state;

typedef enum pass { DRAW, ESTIMATE, TAKE, ENCODE } pass;
static const char *const pass_files[] = {"compute/seed_draw.comp", "compute/seed_estimate.comp",
                                         "compute/seed_take.comp", "compute/seed_encode.comp"};

struct glc_seed_queue {
    glc_seeder *seeder;
    const glc_compute *compute;
    size_t candidates, turns;
    bool wide;    /* the rows, which are then never read just to measure a winner again */
    bool filters; /* by the 8-bit copy */
    const glc_buffer *least, *nearest;
    glc_buffer *marks, *codes; /* for each chunk */
    glc_buffer state, centers, potentials;
    size_t sent_seeds;
    size_t steps;      /* to queue next */
    size_t close_call; /* the count of seeds at which it last stopped */
    GLuint programs[ENCODE + 1];
    potential *rounded_potentials;
    queue_state host_state;
};

static size_t tiles_of(const glc_seed_queue *queue, size_t rows) {
    return glc_div_up(rows, queue->turns * WORKGROUP);
}

static size_t marks_bytes(const glc_seed_queue *queue, size_t rows) {
    const size_t padded = tiles_of(queue, rows) * queue->turns * WORKGROUP;
    return queue->candidates * (padded / 8 + (queue->wide ? padded * sizeof(float) : 0));
}

static size_t code_quads(const glc_seed_queue *queue) {
    return glc_div_up(queue->compute->groups, 4);
}

static size_t codes_bytes(const glc_seed_queue *queue, size_t rows) {
    return glc_div_up(rows, CODE_ROWS) * CODE_ROWS * (code_quads(queue) + 1) * 16;
}

/* Where a seed begins in the buffer of centers. */
static size_t seed_offset(const glc_seed_queue *queue, size_t seed) {
    return 16 * ((queue->candidates + 1 + seed) * queue->compute->groups +
                 queue->candidates * 4 * code_quads(queue));
}

static bool can_filter(const glc_seed_queue *queue) {
    enum { SHARED_BYTES = 16 << 10 };
    const glc_metric metric = queue->compute->base.rows->metric;
    const glc_gl *gl = queue->compute->gl;
    /* Only llvmpipe is known to cut loops short, and a tile may have to measure all its pairs. */
    const size_t steps =
        queue->turns * WORKGROUP * queue->candidates * (queue->compute->groups + 8) / 4;
    return queue->wide && (metric == GLC_METRIC_EUCLIDEAN || glc_metric_is_angular(metric)) &&
           gl->limits.shared_bytes >= SHARED_BYTES &&
           (!gl->device.view.software || steps <= gl->limits.loop_steps);
}

/* Returns whether a queue pays and fits. It leaves half of the free memory to others. */
static bool plan(glc_seed_queue *queue) {
    enum { LEAST_ROWS = 1 << 15, MOST_ROWS = 1 << 28, LEAST_SEEDS = 16, GROUP_STEPS = 32 };
    const glc_compute *compute = queue->compute;
    const size_t n = compute->base.rows->n;
    const glc_gl *gl = compute->gl;
    const size_t most = queue->seeder->seeds->most;
    const size_t potentials_bytes = queue->seeder->segments * sizeof(potential);
    const bool large = n > LEAST_ROWS || n * compute->groups > (size_t)32 * LEAST_ROWS;
    /* A software driver has no waits to save, and compiles for long. */
    const bool pays = large && most >= LEAST_SEEDS && !gl->device.view.software;
    if (!pays && !gl->ctx->always_prune) return false;
    if (n > MOST_ROWS || compute->groups * GROUP_STEPS > gl->limits.loop_steps ||
        compute->segment_rows != GLC_MAX_SEGMENT_ROWS ||
        glc_max(seed_offset(queue, most), potentials_bytes) > gl->limits.block_bytes)
        return false;
    queue->wide = compute->groups > 16;
    /* More turns share more reads, but leave fewer workgroups. */
    queue->turns = compute->groups > 64 ? 2 : compute->groups > 4 ? 4 : 8;
    while (queue->turns > 1 && tiles_of(queue, n) < 256 && !gl->ctx->always_prune)
        queue->turns /= 2;
    const size_t room = glc_gl_available(gl) / 2;
    const size_t bytes = marks_bytes(queue, n) + seed_offset(queue, most) + sizeof(queue_state) +
                         most * sizeof(float) + potentials_bytes;
    queue->filters = can_filter(queue) && bytes + codes_bytes(queue, n) <= room;
    return bytes <= room;
}

static glc_status get_program(glc_seed_queue *queue, pass which) {
    glc_defines defines = glc_compute_defines(queue->compute);
    glc_compute_define_weighted(queue->compute, &defines);
    glc_define_each(&defines, "CANDIDATE", queue->candidates);
    glc_define_each(&defines, "TURN", queue->turns);
    glc_define(&defines, "WIDE", queue->wide);
    glc_define(&defines, "FILTERS", queue->filters);
    return glc_program_get(queue->compute->gl, pass_files[which], &defines,
                           &queue->programs[which]);
}

static glc_status create_for_chunks(const glc_seed_queue *queue, const char *name,
                                    size_t (*bytes)(const glc_seed_queue *, size_t),
                                    glc_buffer **out) {
    const glc_compute *compute = queue->compute;
    *out = glc_alloc(compute->gl->ctx, compute->chunk_count, sizeof **out);
    if (!*out) return GLC_ERR_MEMORY;
    for (size_t c = 0; c < compute->chunk_count; c++)
        GLC_TRY(
            glc_buffer_create(compute->gl, name, bytes(queue, compute->chunks[c].count), *out + c));
    return GLC_OK;
}

static glc_status encode_rows(glc_seed_queue *queue) {
    const glc_compute *compute = queue->compute;
    const size_t d = compute->base.rows->d;
    GLC_TRY(create_for_chunks(queue, "8-bit rows", codes_bytes, &queue->codes));
    GLC_TRY(get_program(queue, ENCODE));
    float *middle = glc_alloc(compute->gl->ctx, d, sizeof *middle);
    if (!middle) return GLC_ERR_MEMORY;
    glc_find_middle(compute->base.rows, middle);
    glc_buffer_write(&queue->centers, 16 * queue->candidates * compute->groups, d * sizeof *middle,
                     middle);
    free(middle);
    glUseProgram(queue->programs[ENCODE]);
    glc_buffer_bind(&queue->centers, GLC_BIND_CENTERS);
    glc_gl_begin_pass(compute->gl, "seeding: %s", pass_files[ENCODE]);
    for (size_t c = 0; c < compute->chunk_count; c++) {
        glc_compute_bind_chunk(&compute->chunks[c]);
        glc_buffer_bind(&queue->codes[c], GLC_BIND_SUMS);
        glDispatchCompute((GLuint)glc_div_up(compute->chunks[c].count, WORKGROUP), 1, 1);
        glFlush();
    }
    glc_gl_end_pass(compute->gl);
    glc_compute_barrier();
    return GLC_OK;
}

glc_status glc_seed_queue_create(glc_seeder *seeder, size_t candidates, const glc_buffer *least,
                                 const glc_buffer *nearest, glc_seed_queue **out) {
    const glc_compute *compute = (glc_compute *)seeder->points;
    glc_gl *gl = compute->gl;
    glc_seed_queue planned = {seeder,    compute, candidates, .least = least, .nearest = nearest,
                              .steps = 2};
    *out = NULL;
    if (!plan(&planned)) return GLC_OK;
    glc_seed_queue *queue = *out = glc_alloc(gl->ctx, 1, sizeof *queue);
    if (!queue) return GLC_ERR_MEMORY;
    *queue = planned;
    const size_t most = seeder->seeds->most;
    queue->rounded_potentials = glc_alloc(gl->ctx, seeder->segments, sizeof(potential));
    if (!queue->rounded_potentials) return GLC_ERR_MEMORY;
    GLC_TRY(glc_buffer_create(gl, "queued steps", sizeof(queue_state) + most * sizeof(float),
                              &queue->state));
    GLC_TRY(glc_buffer_create(gl, "rounded potentials", seeder->segments * sizeof(potential),
                              &queue->potentials));
    GLC_TRY(
        glc_buffer_create(gl, "candidates and seeds", seed_offset(queue, most), &queue->centers));
    glc_buffer_fill(&queue->centers, 0); /* for the padding */
    GLC_TRY(create_for_chunks(queue, "rows won", marks_bytes, &queue->marks));
    for (pass p = DRAW; p <= TAKE; p++) GLC_TRY(get_program(queue, p));
    return queue->filters ? encode_rows(queue) : GLC_OK;
}

void glc_seed_queue_destroy(glc_seed_queue *queue) {
    if (!queue) return;
    glc_compute_free_row_words(queue->compute, queue->marks);
    glc_compute_free_row_words(queue->compute, queue->codes);
    glc_buffer_destroy(queue->compute->gl, &queue->state);
    glc_buffer_destroy(queue->compute->gl, &queue->centers);
    glc_buffer_destroy(queue->compute->gl, &queue->potentials);
    free(queue->rounded_potentials);
    free(queue);
}

/* It errs upward, so that taking away what its rows lose never leaves less than nothing. */
static potential round_potential(const glc_exact *exact, int low) {
    const double value = ldexp(glc_exact_to_double(exact), -low) * (1 + 0x1p-51);
    const uint32_t high_word = (uint32_t)(value * 0x1p-64);
    const uint64_t low_words = (uint64_t)(value - high_word * 0x1p64);
    return (potential){{(uint32_t)low_words, (uint32_t)(low_words >> 32), high_word}, 0};
}

/* Sends the draws, the potentials, and the seeds that the caller took.
 *
 * The whole potential starts below 2^94, and its rounding here adds under 2^-50 of it. From then on
 * each row errs by less than 1, however often it is won. A draw compares two sums, one of them cut
 * by under 2^34, so together they err by less than POTENTIAL_ERROR, 2^46.
 *
 * A gain loses under 2^-20 units with each row, and under 2^-11 with each tile. */
static void send_state(glc_seed_queue *queue, double total, glc_random random, size_t steps) {
    const glc_seeder *seeder = queue->seeder;
    const glc_rows *rows = seeder->points->rows;
    queue_state *state = &queue->host_state;
    state->potential_low = ilogb(total) - 93;
    for (size_t s = 0; s < seeder->segments; s++)
        queue->rounded_potentials[s] =
            round_potential(&seeder->potentials[s], state->potential_low);
    glc_buffer_write(&queue->potentials, 0, queue->potentials.bytes, queue->rounded_potentials);

    state->outcome = (outcome){.gain_error = (float)rows->n * 0x1p-20F +
                                             (float)tiles_of(queue, rows->n) * 0x1p-11F};
    memset(state->outcome.picks, -1, sizeof state->outcome.picks);
    for (size_t i = 0; i < steps * queue->candidates; i++)
        state->fractions[i] = glc_random_next(&random);
    glc_buffer_fill(&queue->state, GLC_GREATEST_FLOAT_BITS); /* for the limits */
    glc_buffer_write(&queue->state, 0, sizeof *state, state);

    for (; queue->sent_seeds < seeder->seeds->count; queue->sent_seeds++)
        glc_buffer_write(&queue->centers, seed_offset(queue, queue->sent_seeds),
                         rows->d * sizeof(float),
                         seeder->seeds->centers + queue->sent_seeds * rows->d);
}

static void dispatch_chunk(const glc_seed_queue *queue, pass which, size_t c, size_t seeds) {
    const glc_chunk *chunk = &queue->compute->chunks[c];
    glc_compute_bind_chunk(chunk);
    glc_buffer_bind(&queue->least[c], GLC_BIND_DIST2);
    glc_buffer_bind(&queue->nearest[c], GLC_BIND_LABELS);
    glc_buffer_bind(&queue->marks[c], GLC_BIND_LISTS);
    const bool reads_codes = which == ESTIMATE && queue->filters;
    glc_buffer_bind(reads_codes ? &queue->codes[c] : &queue->potentials, GLC_BIND_SUMS);
    if (which != ESTIMATE) glUniform1i(GLC_AT_FIRST_ROW, (GLint)chunk->first);
    const size_t seed_runs = glc_min(glc_div_up(seeds, 16), 32);
    if (which == DRAW) glDispatchCompute((GLuint)queue->candidates, 1 + (GLuint)seed_runs, 1);
    if (which == ESTIMATE) glDispatchCompute((GLuint)tiles_of(queue, chunk->count), 1, 1);
    if (which == TAKE)
        glDispatchCompute((GLuint)glc_div_up(chunk->count, GLC_MAX_SEGMENT_ROWS), 1, 1);
    if (which == ESTIMATE) glFlush(); /* keeps a submission short */
}

static void queue_step(const glc_seed_queue *queue, size_t step) {
    const size_t seeds = queue->seeder->seeds->count + step;
    const glc_limit_rule rule = glc_seeder_limit_rule(queue->seeder);
    for (pass p = DRAW; p <= TAKE; p++) {
        glc_gl_begin_pass(queue->compute->gl, "seeding: %s", pass_files[p]);
        glUseProgram(queue->programs[p]);
        if (p != ESTIMATE) glUniform2i(GLC_AT_CHOICE, (GLint)step, (GLint)seeds);
        if (p == DRAW) {
            glUniform1i(GLC_AT_PAGE, (GLint)queue->seeder->segments);
            glUniform2f(GLC_AT_PART, (float)(rule.factor * (1 - 0x1p-21)), (float)rule.error);
        }
        for (size_t c = 0; c < queue->compute->chunk_count; c++) dispatch_chunk(queue, p, c, seeds);
        glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
        glc_gl_end_pass(queue->compute->gl);
    }
}

/* The caller reports progress and saves checkpoints between runs, so a run stays brief. After a
 * close call it queues fewer steps, since those after the next one are wasted. The filter goes once
 * it leaves more reading than it saves, unless the seeds are so few that most rows are won. */
static glc_status learn(glc_seed_queue *queue, const outcome *o, size_t taken, double seconds) {
    const double run_seconds = 0.1;
    const double fitting = run_seconds * (double)taken / fmax(seconds, 1e-6);
    const size_t most = glc_min(MOST_STEPS, (o->stopped ? 1 : 16) * taken);
    queue->steps = glc_max(1, (size_t)fmin(fitting, (double)most));
    const size_t seeds = queue->seeder->seeds->count;
    if (o->stopped) queue->close_call = seeds;
    if (!queue->filters || seeds < 4 * queue->candidates || o->pairs / 2 <= o->doubts ||
        queue->compute->gl->ctx->always_prune)
        return GLC_OK;
    queue->filters = false;
    return get_program(queue, ESTIMATE);
}

glc_status glc_seed_queue_run(glc_seed_queue *queue, glc_random random) {
    glc_seeds *seeds = queue->seeder->seeds;
    const glc_rows *rows = queue->seeder->points->rows;
    if (seeds->count == queue->close_call) return GLC_OK;
    const double begun = glc_now();
    double total = 0;
    for (size_t s = 0; s < queue->seeder->segments; s++)
        total += glc_exact_to_double(&queue->seeder->potentials[s]);
    /* NVIDIA's driver made wrong picks from potentials near the end of float32's range. So the
     * caller takes the steps at both ends. */
    if (total < 0x1p-80 || total > 0x1p80) return GLC_OK;
    const size_t steps = glc_min(queue->steps, seeds->most - seeds->count);
    send_state(queue, total, random, steps);
    glc_buffer_bind(&queue->state, GLC_BIND_COUNTERS);
    glc_buffer_bind(&queue->centers, GLC_BIND_CENTERS);
    for (size_t step = 0; step < steps; step++) queue_step(queue, step);
    glc_compute_barrier();
    outcome *o = &queue->host_state.outcome;
    GLC_TRY(glc_download_part(queue->compute->gl, &queue->state, offsetof(queue_state, outcome),
                              sizeof *o, o));
    size_t taken = 0;
    for (; taken < steps && (size_t)o->picks[taken] < rows->n; taken++)
        glc_copy_row(rows, (size_t)o->picks[taken], seeds->centers + seeds->count++ * rows->d);
    queue->sent_seeds = seeds->count;
    return learn(queue, o, taken, glc_now() - begun);
}
