/* Window joins on the GPU: the nested loops, one step at a time for many arrivals at once.
 *
 * A step extends a list of *prefixes*, the tuples chosen so far, by ordered compaction. One pass
 * counts each cell's matches and ranks them within its workgroup; the host adds up the workgroups;
 * a second pass writes every match at its rank. So the order needs neither atomics nor a sort, and
 * any range of ranks can be written alone. That is the paging: matches that overflow a list go to
 * the next step a page at a time. shaders/join/match.glsl explains cells. */
#include "library/methods/join/joiner.h"

#include "library/engines/compute/compute.h"
#include "library/methods/join/compute/rings.h"

#include <stdlib.h>

/* As in join/match.glsl. */
enum { BIND_KEYS, BIND_TESTS, BIND_ENDS, BIND_PREFIXES, BIND_CELLS, BIND_GROUPS, BIND_EXTENDED };
enum {
    AT_STEP,
    AT_TESTS,
    AT_ORIGINS,
    AT_SLOTS,
    AT_ARRIVALS,
    AT_WINDOW,
    AT_SEGMENTS,
    AT_CELLS,
    AT_LISTED,
    AT_PAGE
};
enum { WORKGROUP = 256, SEGMENT_WORDS = 32 };

enum {
    MOST_ROWS = 1 << 20, /* so many cells have at most 2^30 matches, and ranks fit 32 bits */
    MOST_GROUPS = MOST_ROWS / WORKGROUP,
    ROW_BYTES = 96, /* in all buffers together, at most */
    FEW_TESTS = 8   /* in a step; each one costs every invocation a word of memory */
};

/* A step's own memory, which must last while later steps work through its pages. */
typedef struct level {
    glc_buffer cells, groups, extended;
    uint32_t first_ranks[MOST_GROUPS + 1];
} level;

typedef struct compute_joiner {
    glc_joiner base;
    glc_gl *gl;
    size_t rows; /* most arrivals in a run, cells in a pass, and prefixes in a list */
    glc_join_rings rings;
    glc_buffer tests, ends;
    level levels[GLC_MAX_JOIN_WAYS];
} compute_joiner;

/* A task in progress. */
typedef struct search {
    compute_joiner *joiner;
    const glc_join_task *task;
    GLuint count_program, write_program;
    uint32_t first_step;      /* 1 if the arrivals have no tests of their own */
    uint32_t first, arrivals; /* the present run of them */
    uint32_t *matches;
    uint64_t room, found;
} search;

/* Some cells of a step. */
typedef struct pass {
    uint32_t step;
    size_t segments, words; /* of each prefix's window, and in each segment */
    size_t first_cell, cells;
} pass;

static glc_status create(const glc_joiner *wanted, glc_joiner **out) {
    compute_joiner *joiner = glc_alloc(wanted->ctx, 1, sizeof *joiner);
    if (!joiner) return GLC_ERR_MEMORY;
    *out = &joiner->base;
    joiner->base = *wanted;
    glc_gl *gl = joiner->gl = wanted->ctx->gl;
    const size_t by_block = gl->limits.block_bytes / (GLC_MAX_JOIN_WAYS * sizeof(uint32_t));
    const size_t by_memory = glc_gl_available(gl) / 4 / ROW_BYTES;
    const size_t useful = glc_min(MOST_ROWS, glc_max(4 * (size_t)wanted->batch, wanted->page));
    const size_t groups = glc_min(useful, glc_min(by_block, by_memory)) / WORKGROUP;
    joiner->rows = glc_max(1, glc_min(groups, gl->limits.workgroups)) * WORKGROUP;
    const size_t ends = (GLC_MAX_JOIN_WAYS - 1) * glc_min(joiner->rows, wanted->batch);
    GLC_TRY(glc_buffer_create(gl, "windows' ends", ends * sizeof(uint32_t), &joiner->ends));
    return glc_buffer_create(gl, "tests", GLC_MAX_JOIN_TESTS * sizeof(glc_join_test),
                             &joiner->tests);
}

static void destroy(glc_joiner *base) {
    compute_joiner *joiner = (compute_joiner *)base;
    if (!joiner) return;
    for (level *own = joiner->levels; own < joiner->levels + GLC_MAX_JOIN_WAYS; own++) {
        glc_buffer_destroy(joiner->gl, &own->cells);
        glc_buffer_destroy(joiner->gl, &own->groups);
        glc_buffer_destroy(joiner->gl, &own->extended);
    }
    glc_buffer_destroy(joiner->gl, &joiner->rings.keys);
    glc_buffer_destroy(joiner->gl, &joiner->tests);
    glc_buffer_destroy(joiner->gl, &joiner->ends);
    free(joiner);
}

static glc_status load(glc_joiner *base, const glc_join_keys *streams) {
    return glc_join_rings_load(&((compute_joiner *)base)->rings, base, streams);
}

/* Binds one of a level's buffers, which are made when they are first needed. */
static glc_status bind_own(glc_gl *gl, glc_buffer *buffer, const char *name, size_t words,
                           GLuint binding) {
    if (!buffer->name) GLC_TRY(glc_buffer_create(gl, name, words * sizeof(uint32_t), buffer));
    glc_buffer_bind(buffer, binding);
    return GLC_OK;
}

static const glc_join_ring *ring_of(const search *s, uint32_t step) {
    return &s->joiner->rings.streams[s->task->plan->steps[step].stream];
}

static size_t tests_in(const glc_join_plan *plan, uint32_t step) {
    return plan->steps[step].end_test - plan->steps[step].first_test;
}

static void set_uniforms(const search *s, const pass *p) {
    const glc_join_plan *plan = s->task->plan;
    GLuint origins[GLC_MAX_JOIN_WAYS] = {0};
    GLuint slots[GLC_MAX_JOIN_WAYS] = {0};
    for (uint32_t step = 0; step < plan->ways; step++) {
        origins[step] = ring_of(s, step)->origin;
        slots[step] = ring_of(s, step)->slots;
    }
    glUniform1ui(AT_STEP, p->step);
    glUniform2ui(AT_TESTS, plan->steps[p->step].first_test, plan->steps[p->step].end_test);
    glUniform4uiv(AT_ORIGINS, 1, origins);
    glUniform4uiv(AT_SLOTS, 1, slots);
    glUniform2ui(AT_ARRIVALS, s->first, s->arrivals);
    glUniform3ui(AT_WINDOW, plan->window, s->task->from[p->step], s->task->to[p->step]);
    glUniform2ui(AT_SEGMENTS, (GLuint)p->segments, (GLuint)p->words);
    glUniform3ui(AT_CELLS, (GLuint)(p->first_cell / p->segments),
                 (GLuint)(p->first_cell % p->segments), (GLuint)p->cells);
    glUniform1i(AT_LISTED, p->step > s->first_step);
}

static glc_status use(const search *s, const pass *p, GLuint program) {
    compute_joiner *joiner = s->joiner;
    level *own = &joiner->levels[p->step];
    glUseProgram(program);
    set_uniforms(s, p);
    /* Without a list, any buffer will do: it is not read. */
    glc_buffer_bind(p->step > s->first_step ? &own[-1].extended : &joiner->ends, BIND_PREFIXES);
    GLC_TRY(bind_own(joiner->gl, &own->cells, "cells", 2 * joiner->rows, BIND_CELLS));
    return bind_own(joiner->gl, &own->groups, "workgroups' matches", joiner->rows / WORKGROUP,
                    BIND_GROUPS);
}

static void dispatch(const search *s, const pass *p, const char *doing, size_t groups) {
    glc_gl_begin_pass(s->joiner->gl, "%s the matches of step %u", doing, p->step);
    glDispatchCompute((GLuint)groups, 1, 1);
    glc_gl_end_pass(s->joiner->gl);
    glc_compute_barrier();
}

/* Fills the level's first_ranks, with the total after the last. */
static glc_status rank_matches(const search *s, const pass *p, size_t groups) {
    level *own = &s->joiner->levels[p->step];
    GLC_TRY(use(s, p, s->count_program));
    dispatch(s, p, "count", groups);
    GLC_TRY(glc_download_part(s->joiner->gl, &own->groups, 0, groups * sizeof(uint32_t),
                              own->first_ranks + 1));
    for (size_t g = 0; g < groups; g++) own->first_ranks[g + 1] += own->first_ranks[g];
    return GLC_OK;
}

/* Writes the matches of `count` ranks from `first` to the level's list. */
static glc_status write_page(const search *s, const pass *p, size_t first, size_t count) {
    compute_joiner *joiner = s->joiner;
    level *own = &joiner->levels[p->step];
    size_t group = 0;
    while (own->first_ranks[group + 1] <= first) group++;
    size_t end = group + 1;
    while (own->first_ranks[end] < first + count) end++;
    GLC_TRY(use(s, p, s->write_program));
    GLC_TRY(bind_own(joiner->gl, &own->extended, "prefixes", (p->step + 1) * joiner->rows,
                     BIND_EXTENDED));
    glUniform3ui(AT_PAGE, (GLuint)first, (GLuint)count, (GLuint)group);
    dispatch(s, p, "write", end - group);
    return GLC_OK;
}

static glc_status collect(search *s, const level *last, size_t count) {
    const size_t ways = s->task->plan->ways;
    uint32_t *to = s->matches + s->found * ways;
    s->found += count;
    return glc_download_part(s->joiner->gl, &last->extended, 0, count * ways * sizeof *to, to);
}

static glc_status extend(search *s, uint32_t step, size_t prefixes);

/* NOLINTNEXTLINE(misc-no-recursion): once for each step */
static glc_status run_pass(search *s, const pass *p) {
    const level *own = &s->joiner->levels[p->step];
    const size_t groups = glc_div_up(p->cells, WORKGROUP);
    GLC_TRY(rank_matches(s, p, groups));
    const size_t total = own->first_ranks[groups];
    const bool last = p->step + 1 == s->task->plan->ways;
    if (total == 0 || (last && s->found + total > s->room)) {
        s->found += total;
        return GLC_OK;
    }
    glc_buffer_write(&own->groups, 0, groups * sizeof(uint32_t), own->first_ranks);
    for (size_t first = 0; first < total; first += s->joiner->rows) {
        const size_t count = glc_min(s->joiner->rows, total - first);
        GLC_TRY(write_page(s, p, first, count));
        GLC_TRY(last ? collect(s, own, count) : extend(s, p->step + 1, count));
    }
    return GLC_OK;
}

/* The most tuples that a prefix meets. */
static size_t longest_window(const search *s, uint32_t step) {
    if (step == 0) return 1;
    const size_t end = glc_min(s->task->to[step], ring_of(s, step)->live);
    return glc_min(s->task->plan->window, end - glc_min(end, s->task->from[step]));
}

/* Takes the previous step's list through this step and all later ones. */
/* NOLINTNEXTLINE(misc-no-recursion): once for each step */
static glc_status extend(search *s, uint32_t step, size_t prefixes) {
    const glc_gl_limits *limits = &s->joiner->gl->limits;
    const size_t tuples = longest_window(s, step);
    if (tuples == 0) return GLC_OK;
    /* A window may begin at a word's last tuple. Each test, and the writing, may loop over it. */
    const size_t words = glc_div_up(tuples + GLC_JOIN_WORD - 1, GLC_JOIN_WORD);
    const size_t word_steps = (tests_in(s->task->plan, step) + 1) * (GLC_JOIN_WORD + 4);
    const size_t most_words = glc_max(1, glc_min(SEGMENT_WORDS, limits->loop_steps / word_steps));
    pass p = {.step = step, .segments = glc_div_up(words, most_words)};
    p.words = glc_div_up(words, p.segments);
    const size_t cells = prefixes * p.segments;
    const size_t cell_steps = p.words * word_steps;
    const size_t work = glc_gl_work(s->joiner->gl, (double)cells * (double)cell_steps);
    const size_t by_work = glc_max(WORKGROUP, work / cell_steps);
    for (; p.first_cell < cells; p.first_cell += p.cells) {
        p.cells = glc_min(cells - p.first_cell, glc_min(s->joiner->rows, by_work));
        GLC_TRY(run_pass(s, &p));
    }
    return GLC_OK;
}

static glc_status get_programs(search *s) {
    size_t most = 0;
    for (uint32_t step = 0; step < s->task->plan->ways; step++)
        most = glc_max(most, tests_in(s->task->plan, step));
    glc_defines defines = {.length = 0};
    glc_define(&defines, "MOST_TESTS", most <= FEW_TESTS ? FEW_TESTS : GLC_MAX_JOIN_TESTS);
    GLC_TRY(glc_program_get(s->joiner->gl, "join/count.comp", &defines, &s->count_program));
    return glc_program_get(s->joiner->gl, "join/write.comp", &defines, &s->write_program);
}

/* The shaders know an attribute by where its ring begins. */
static glc_join_operand locate(const search *s, glc_join_operand operand) {
    operand.attribute =
        (uint32_t)glc_join_attribute_start(ring_of(s, operand.step), operand.attribute);
    return operand;
}

static void upload_tests(const search *s) {
    const glc_join_plan *plan = s->task->plan;
    glc_join_test tests[GLC_MAX_JOIN_TESTS];
    for (uint32_t t = 0; t < plan->test_count; t++) {
        tests[t] = plan->tests[t];
        tests[t].left = locate(s, tests[t].left);
        tests[t].right = locate(s, tests[t].right);
    }
    glc_buffer_write(&s->joiner->tests, 0, plan->test_count * sizeof *tests, tests);
}

static glc_status upload_ends(const search *s) {
    const glc_join_task *task = s->task;
    const size_t bytes = s->arrivals * sizeof(uint32_t);
    glc_piece pieces[GLC_MAX_JOIN_WAYS - 1];
    for (uint32_t step = 1; step < task->plan->ways; step++)
        pieces[step - 1] =
            (glc_piece){task->ends[step] + (s->first - task->first), bytes, (step - 1) * bytes};
    return glc_upload_pieces(s->joiner->gl, pieces, task->plan->ways - 1, &s->joiner->ends);
}

static glc_status match(glc_joiner *base, const glc_join_task *task, uint32_t *matches, size_t room,
                        uint64_t *found) {
    compute_joiner *joiner = (compute_joiner *)base;
    search s = {joiner, task, .first_step = tests_in(task->plan, 0) == 0, .room = room};
    s.matches = matches;
    GLC_TRY(get_programs(&s));
    upload_tests(&s);
    glc_buffer_bind(&joiner->rings.keys, BIND_KEYS);
    glc_buffer_bind(&joiner->tests, BIND_TESTS);
    glc_buffer_bind(&joiner->ends, BIND_ENDS);
    const uint32_t end = task->first + task->count;
    for (s.first = task->first; s.first < end; s.first += s.arrivals) {
        s.arrivals = (uint32_t)glc_min(joiner->rows, end - s.first);
        GLC_TRY(upload_ends(&s));
        GLC_TRY(extend(&s, s.first_step, s.arrivals));
    }
    *found = s.found;
    return GLC_OK;
}

const glc_joiner_ops glc_compute_joiner_ops = {create, destroy, load, match};
