/* Fuzzy c-means in six fragment passes: Anderson, Luke and Keller, "Speedup of fuzzy clustering
 * through stream processing on graphics processing units", IEEE Trans. Fuzzy Systems 16(4), 2008.
 *
 *     1 distances   2 memberships   3 products   4 their sums   5 the memberships' sums   6
 * division
 *
 * Passes 1 to 5 take a batch of rows at a time, so their textures do not grow with n. A fragment
 * needs any coordinate of its row, so the rows are kept once more, whole, in *pages*. Where
 * memory forbids that, there is one page, into which the tiles' rows are gathered by turns. */
#include "library/engines/fuzzy.h"

#include "library/engines/raster/raster.h"
#include "library/gl/program.h"

#include <glcluster/fcm.h>

#include <stdlib.h>
#include <string.h>

enum { LINE = GLC_GATHER_LINE, FOLD = 32 };
enum { DISTANCE, SCALE, MEMBERSHIP, PRODUCT, SUM, DIVIDE, PROGRAMS };
enum { POINTS_UNIT, WEIGHTS_UNIT, TABLE_UNIT, INPUT_UNIT, SECOND_INPUT_UNIT, UNITS };
typedef enum list {
    TABLE,
    DISTANCES,
    SCALES,
    SHARES,
    PRODUCTS,
    FOLDED,
    NUMERATORS,
    DENOMINATORS,
    MEANS,
    LISTS
} list;

typedef struct raster_fuzzy {
    glc_fuzzy base;
    glc_gl *gl;
    size_t terms; /* vec4s in a cluster's means */
    size_t page_rows, page_count, batch_rows, reserved_bytes;
    GLuint (*pages)[2];              /* points and weights */
    GLuint gather, page_framebuffer; /* 0 unless rows take turns */
    GLuint programs[PROGRAMS], textures[LISTS], framebuffers[LISTS], vertex_array;
    float *staging; /* whole lines of the longest list that goes up or comes down */
} raster_fuzzy;

typedef struct batch {
    size_t first, rows;
    size_t row_step, group_step; /* in its page */
} batch;

static GLsizei lines(size_t entries) {
    return (GLsizei)glc_div_up(entries, LINE);
}

static glc_status create_list(raster_fuzzy *fuzzy, const char *name, size_t entries, bool of_vec4s,
                              const float *values, GLuint *texture) {
    const size_t bytes = (size_t)lines(entries) * LINE * (of_vec4s ? 4 : 1) * sizeof(float);
    GLC_TRY(glc_gl_reserve(fuzzy->gl, bytes));
    fuzzy->reserved_bytes += bytes;
    glGenTextures(1, texture);
    glBindTexture(GL_TEXTURE_2D, *texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, of_vec4s ? GL_RGBA32F : GL_R32F, LINE, lines(entries), 0,
                 of_vec4s ? GL_RGBA : GL_RED, GL_FLOAT, values);
    glc_gl_name(fuzzy->gl, GL_TEXTURE, *texture, "%s", name);
    return glc_gl_check(fuzzy->gl, "allocating textures");
}

static void stage_weights(const raster_fuzzy *fuzzy, size_t first, size_t count) {
    const glc_rows *rows = fuzzy->base.points->rows;
    const float scale = glc_fuzzy_weight_scale(rows);
    for (size_t i = 0; i < count; i++)
        fuzzy->staging[i] = scale * (float)glc_weight(rows, first + i);
}

static glc_status upload_page(raster_fuzzy *fuzzy, size_t page) {
    const glc_rows *rows = fuzzy->base.points->rows;
    const size_t first = page * fuzzy->page_rows;
    const size_t count = glc_min(fuzzy->page_rows, rows->n - first);
    const size_t line = glc_fuzzy_line(rows->d);
    memset(fuzzy->staging, 0, count * line * sizeof(float));
    for (size_t i = 0; i < count; i++) glc_copy_row(rows, first + i, fuzzy->staging + i * line);
    GLC_TRY(create_list(fuzzy, "points", count * line / 4, true, fuzzy->staging,
                        &fuzzy->pages[page][POINTS_UNIT]));
    stage_weights(fuzzy, first, count);
    return create_list(fuzzy, "weights", count, false, fuzzy->staging,
                       &fuzzy->pages[page][WEIGHTS_UNIT]);
}

static glc_status prepare_turns(raster_fuzzy *fuzzy) {
    glGenFramebuffers(1, &fuzzy->page_framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, fuzzy->page_framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           fuzzy->pages[0][POINTS_UNIT], 0);
    GLC_TRY(glc_raster_check_framebuffer(fuzzy->gl));
    return glc_raster_gather_program(fuzzy->gl, &fuzzy->gather);
}

/* Returns whether the rows must take turns. */
static bool plan_pages(raster_fuzzy *fuzzy) {
    const glc_rows *rows = fuzzy->base.points->rows;
    const size_t groups = glc_groups(rows);
    const size_t room = glc_gl_available(fuzzy->gl) / (groups * GLC_TEXEL_BYTES + sizeof(float));
    const bool by_turns = rows->n > room / 2;
    fuzzy->page_rows = glc_min(rows->n, GLC_FUZZY_TABLE_VEC4S / groups);
    if (by_turns) fuzzy->page_rows = glc_min(fuzzy->page_rows, glc_max(1, room / 4));
    fuzzy->page_count = by_turns ? 1 : glc_div_up(rows->n, fuzzy->page_rows);
    return by_turns;
}

static size_t table_entries(const glc_fuzzy_plan *plan) {
    return plan->k * glc_fuzzy_cluster_size(plan) / 4;
}

static glc_status create_targets(raster_fuzzy *fuzzy) {
    const size_t k = fuzzy->base.plan.k;
    const size_t rows = fuzzy->batch_rows;
    const size_t sums = k * fuzzy->terms;
    const struct {
        const char *name;
        size_t entries;
        bool of_vec4s;
    } lists[LISTS] = {{"clusters", table_entries(&fuzzy->base.plan), true},
                      {"distances", k * rows, false},
                      {"the rows' scales", rows, true},
                      {"shares", k * rows, false},
                      {"products", sums * rows, true},
                      {"partial sums", sums * glc_div_up(rows, FOLD), true},
                      {"numerators", sums, true},
                      {"denominators", k, false},
                      {"means", sums, true}};
    glGenFramebuffers(LISTS, fuzzy->framebuffers);
    for (size_t t = 0; t < LISTS; t++) {
        GLC_TRY(create_list(fuzzy, lists[t].name, lists[t].entries, lists[t].of_vec4s, NULL,
                            &fuzzy->textures[t]));
        glBindFramebuffer(GL_FRAMEBUFFER, fuzzy->framebuffers[t]);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                               fuzzy->textures[t], 0);
        GLC_TRY(glc_raster_check_framebuffer(fuzzy->gl));
    }
    return GLC_OK;
}

static glc_status build_programs(raster_fuzzy *fuzzy) {
    static const char *const files[PROGRAMS] = {
        "raster/fuzzy_distance.frag", "raster/fuzzy_scale.frag", "raster/fuzzy_membership.frag",
        "raster/fuzzy_product.frag",  "raster/fuzzy_sum.frag",   "raster/fuzzy_divide.frag"};
    static const char *const samplers[UNITS] = {"u_points", "u_weights", "u_table", "u_input",
                                                "u_second_input"};
    const glc_fuzzy_plan *plan = &fuzzy->base.plan;
    for (size_t p = 0; p < PROGRAMS; p++) {
        const bool reads_rows = p == DISTANCE || p == PRODUCT; /* the others need one variant */
        glc_defines defines = {.length = 0};
        glc_define(&defines, "ROW_VEC4S", reads_rows ? (long)glc_div_up(plan->d, 4) : 1);
        glc_define(&defines, "SHAPED", reads_rows && plan->shaped);
        glc_define(&defines, "FOLD", FOLD);
        GLC_TRY(glc_program_get(fuzzy->gl, files[p], &defines, &fuzzy->programs[p]));
        const GLuint program = fuzzy->programs[p];
        glUseProgram(program);
        for (GLint unit = 0; unit < UNITS; unit++)
            glUniform1i(glGetUniformLocation(program, samplers[unit]), unit);
        glUniform1i(glGetUniformLocation(program, "u_clusters"), (GLint)plan->k);
        glUniform1i(glGetUniformLocation(program, "u_terms"), (GLint)fuzzy->terms);
        glUniform2f(glGetUniformLocation(program, "u_exponents"), (float)(1 / (plan->m - 1)),
                    (float)plan->m);
    }
    return GLC_OK;
}

static glc_status create(glc_points *points, const glc_fuzzy_plan *plan, glc_fuzzy **out) {
    glc_context *ctx = points->ctx;
    if (ctx->options.profile != GLC_PROFILE_MODERN)
        return glc_fail(ctx, GLC_ERR_UNSUPPORTED,
                        "fuzzy c-means on raster needs GLSL; leave out `GLC_PROFILE_2007`");
    raster_fuzzy *fuzzy = glc_alloc(ctx, 1, sizeof *fuzzy);
    if (!fuzzy) return GLC_ERR_MEMORY;
    *out = &fuzzy->base;
    *fuzzy = (raster_fuzzy){{points, *plan}, ctx->gl, .terms = glc_fuzzy_mean_size(plan) / 4};
    const size_t groups = glc_groups(points->rows);
    const bool by_turns = plan_pages(fuzzy);
    fuzzy->pages = glc_alloc(ctx, fuzzy->page_count, sizeof *fuzzy->pages);
    const size_t longest =
        glc_max(fuzzy->page_rows * groups, glc_max(table_entries(plan), plan->k * fuzzy->terms));
    fuzzy->staging = glc_alloc(ctx, longest + LINE, GLC_TEXEL_BYTES);
    if (!fuzzy->pages || !fuzzy->staging) return GLC_ERR_MEMORY;
    for (size_t page = 0; page < fuzzy->page_count; page++) GLC_TRY(upload_page(fuzzy, page));
    if (by_turns) GLC_TRY(prepare_turns(fuzzy));

    const size_t products =
        glc_min(GLC_FUZZY_TABLE_VEC4S, glc_gl_available(ctx->gl) / 4 / GLC_TEXEL_BYTES);
    fuzzy->batch_rows = glc_min(fuzzy->page_rows, glc_max(1, products / (plan->k * fuzzy->terms)));
    glGenVertexArrays(1, &fuzzy->vertex_array);
    GLC_TRY(create_targets(fuzzy));
    return build_programs(fuzzy);
}

static void destroy(glc_fuzzy *base) {
    raster_fuzzy *fuzzy = (raster_fuzzy *)base;
    if (!fuzzy) return;
    for (size_t page = 0; fuzzy->pages && page < fuzzy->page_count; page++)
        glDeleteTextures(2, fuzzy->pages[page]);
    glDeleteFramebuffers(1, &fuzzy->page_framebuffer);
    glDeleteFramebuffers(LISTS, fuzzy->framebuffers);
    glDeleteTextures(LISTS, fuzzy->textures);
    glDeleteVertexArrays(1, &fuzzy->vertex_array);
    glc_gl_unreserve(fuzzy->gl, fuzzy->reserved_bytes);
    free(fuzzy->pages);
    free(fuzzy->staging);
    free(fuzzy);
}

static void bind_texture(GLenum unit, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
}

/* One quad, which computes the first `entries` of list `to`. */
static void draw(const raster_fuzzy *fuzzy, size_t pass, batch b, list from, list and_from, list to,
                 size_t entries) {
    const GLuint program = fuzzy->programs[pass];
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "u_first_row"), (GLint)b.first);
    glUniform1i(glGetUniformLocation(program, "u_rows"), (GLint)b.rows);
    glUniform2i(glGetUniformLocation(program, "u_steps"), (GLint)b.row_step, (GLint)b.group_step);
    glUniform1i(glGetUniformLocation(program, "u_entries"), (GLint)entries);
    bind_texture(INPUT_UNIT, fuzzy->textures[from]);
    bind_texture(SECOND_INPUT_UNIT, fuzzy->textures[and_from]);
    glBindFramebuffer(GL_FRAMEBUFFER, fuzzy->framebuffers[to]);
    glViewport(0, 0, (GLsizei)glc_min(entries, LINE), lines(entries));
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

/* Adds each series of `from` to its entry of `totals`. It overwrites the products. */
static void reduce(const raster_fuzzy *fuzzy, batch b, list from, size_t series, list totals) {
    while (b.rows > FOLD) {
        const list to = from == FOLDED ? PRODUCTS : FOLDED;
        const size_t folded = glc_div_up(b.rows, FOLD);
        draw(fuzzy, SUM, b, from, from, to, series * folded);
        from = to;
        b.rows = folded;
    }
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    draw(fuzzy, SUM, b, from, from, totals, series);
    glDisable(GL_BLEND);
}

static void add_batch(const raster_fuzzy *fuzzy, batch b) {
    const size_t k = fuzzy->base.plan.k;
    glc_gl_begin_pass(fuzzy->gl, "passes 1 to 5, from row %zu of a page", b.first);
    draw(fuzzy, DISTANCE, b, TABLE, TABLE, DISTANCES, k * b.rows);
    draw(fuzzy, SCALE, b, DISTANCES, DISTANCES, SCALES, b.rows);
    draw(fuzzy, MEMBERSHIP, b, DISTANCES, SCALES, SHARES, k * b.rows);
    draw(fuzzy, PRODUCT, b, SHARES, SHARES, PRODUCTS, k * fuzzy->terms * b.rows);
    reduce(fuzzy, b, PRODUCTS, k * fuzzy->terms, NUMERATORS);
    reduce(fuzzy, b, SHARES, k, DENOMINATORS);
    glc_gl_end_pass(fuzzy->gl);
    glFlush();
}

static void begin_step(const raster_fuzzy *fuzzy, const float *clusters) {
    const size_t entries = table_entries(&fuzzy->base.plan);
    memcpy(fuzzy->staging, clusters, entries * GLC_TEXEL_BYTES);
    bind_texture(TABLE_UNIT, fuzzy->textures[TABLE]);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, LINE, lines(entries), GL_RGBA, GL_FLOAT,
                    fuzzy->staging);
    glBindVertexArray(fuzzy->vertex_array);
    for (size_t t = NUMERATORS; t <= DENOMINATORS; t++) {
        glBindFramebuffer(GL_FRAMEBUFFER, fuzzy->framebuffers[t]);
        glClearBufferfv(GL_COLOR, 0, (const float[4]){0});
    }
}

/* Pass 6. A mean times its share is exact in double, so where these are all the rows, the caller's
 * division gives the same mean back. */
static glc_status read_sums(const raster_fuzzy *fuzzy, double *sums) {
    const size_t k = fuzzy->base.plan.k;
    const size_t size = 4 * fuzzy->terms;
    float shares[GLC_MAX_FCM_CLUSTERS]; /* whole lines */
    glBindFramebuffer(GL_FRAMEBUFFER, fuzzy->framebuffers[DENOMINATORS]);
    glReadPixels(0, 0, LINE, lines(k), GL_RED, GL_FLOAT, shares);
    draw(fuzzy, DIVIDE, (batch){0}, NUMERATORS, DENOMINATORS, MEANS, k * fuzzy->terms);
    glReadPixels(0, 0, LINE, lines(k * fuzzy->terms), GL_RGBA, GL_FLOAT, fuzzy->staging);
    GLC_TRY(glc_gl_check(fuzzy->gl, "reading the fuzzy means"));
    for (size_t s = 0; s < k * size; s++) sums[s] += (double)fuzzy->staging[s] * shares[s / size];
    for (size_t j = 0; j < k; j++) sums[k * size + j] += shares[j];
    return GLC_OK;
}

static void add_page(const raster_fuzzy *fuzzy, size_t page, size_t rows) {
    batch b = {.row_step = fuzzy->gather ? 1 : glc_groups(fuzzy->base.points->rows),
               .group_step = fuzzy->gather ? rows : 1};
    bind_texture(POINTS_UNIT, fuzzy->pages[page][POINTS_UNIT]);
    bind_texture(WEIGHTS_UNIT, fuzzy->pages[page][WEIGHTS_UNIT]);
    for (; b.first < rows; b.first += b.rows) {
        b.rows = glc_min(fuzzy->batch_rows, rows - b.first);
        add_batch(fuzzy, b);
    }
}

static glc_status add_tile(const raster_fuzzy *fuzzy, const glc_raster_tile *tile) {
    glc_points *points = fuzzy->base.points;
    const size_t end = tile->first + tile->count;
    for (size_t first = tile->first; first < end; first += fuzzy->page_rows) {
        const size_t rows = glc_min(fuzzy->page_rows, end - first);
        GLC_TRY(glc_raster_gather((glc_raster *)points, fuzzy->gather, first, rows,
                                  fuzzy->page_framebuffer));
        if (points->rows->weights) {
            stage_weights(fuzzy, first, rows);
            bind_texture(WEIGHTS_UNIT, fuzzy->pages[0][WEIGHTS_UNIT]);
            glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, LINE, lines(rows), GL_RED, GL_FLOAT,
                            fuzzy->staging);
        }
        add_page(fuzzy, 0, rows);
    }
    return GLC_OK;
}

/* Little memory makes many batches, too many to blend in float32, so the host adds up the tiles. */
static glc_status add_by_turns(const raster_fuzzy *fuzzy, const float *clusters, double *sums) {
    const glc_raster *raster = (glc_raster *)fuzzy->base.points;
    for (size_t t = 0; t < raster->tile_count; t++) {
        begin_step(fuzzy, clusters);
        GLC_TRY(add_tile(fuzzy, &raster->tiles[t]));
        GLC_TRY(read_sums(fuzzy, sums));
    }
    return GLC_OK;
}

static glc_status add(glc_fuzzy *base, const float *clusters, double *sums) {
    const raster_fuzzy *fuzzy = (raster_fuzzy *)base;
    if (fuzzy->gather) return add_by_turns(fuzzy, clusters, sums);
    begin_step(fuzzy, clusters);
    for (size_t page = 0; page < fuzzy->page_count; page++)
        add_page(fuzzy, page,
                 glc_min(fuzzy->page_rows, base->points->rows->n - page * fuzzy->page_rows));
    return read_sums(fuzzy, sums);
}

const glc_fuzzy_ops glc_raster_fuzzy_ops = {create, destroy, add};
