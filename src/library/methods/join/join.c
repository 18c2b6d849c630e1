/* A join's life: made, described and destroyed.
 *
 * After Jiang, Qian and Chen, "GPU based window joins over uncertain data streams", 2014. They send
 * the GPU one arrival at a time. Here a batch goes at once, and each of its arrivals is told where
 * the other windows ended when it came, so the results are the same. */
#include "library/methods/join/join.h"

#include "library/core/options.h"

#include <stdlib.h>
#include <string.h>

enum {
    CPU_BATCH = 1 << 17,
    COMPUTE_BATCH = 1 << 19, /* fewer arrivals leave a large GPU idle */
    RASTER_BATCH = 1 << 14,  /* it is slow, and can be interrupted only between batches */
    MOST_BATCH = 1 << 24,
    ALL_PAGES = 1 << 21, /* results, shared among the queries */
    MOST_PAGE = 1 << 24
};

static const glc_join_options defaults = {.min_probability = 0};

void glc_join_options_init(glc_join_options *options, size_t size) {
    glc_options_init(options, size, &defaults, sizeof defaults);
}

static glc_status read_options(glc_join *join, const glc_join_options *given) {
    glc_context *ctx = join->ctx;
    glc_join_options *options = &join->options;
    *options = defaults;
    GLC_TRY(glc_options_read(ctx, options, sizeof *options, given));
    if (!(options->min_probability >= 0 && options->min_probability <= 1))
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "join: min_probability is %g, expected 0..1",
                        options->min_probability);
    if (options->batch > MOST_BATCH)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "join: batch is %u, expected 0..%d", options->batch,
                        MOST_BATCH);
    if (options->page > MOST_PAGE)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "join: page is %u, expected 0..%d", options->page,
                        MOST_PAGE);
    if (ctx->options.profile == GLC_PROFILE_2007 && ctx->options.engine == GLC_ENGINE_RASTER)
        return glc_fail(ctx, GLC_ERR_UNSUPPORTED,
                        "join: the raster engine's 2007 profile has no integers to compare; use "
                        "the modern profile");
    return GLC_OK;
}

static bool is_named(const glc_join_stream *stream) {
    if (!stream->name || (stream->column_count && !stream->columns)) return false;
    for (size_t c = 0; c < stream->column_count; c++)
        if (!stream->columns[c]) return false;
    return true;
}

static glc_status add_streams(glc_join *join, const glc_join_stream *streams, size_t count,
                              glc_query_schema *schemas) {
    glc_context *ctx = join->ctx;
    if (!streams || count < 2 || count > GLC_MAX_JOIN_STREAMS)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "join: the streams number %zu, expected 2..%d",
                        streams ? count : 0, GLC_MAX_JOIN_STREAMS);
    join->stream_count = count;
    for (size_t s = 0; s < count; s++) {
        const glc_join_stream *stream = &streams[s];
        if (stream->column_count > GLC_MAX_COLUMNS)
            return glc_fail(ctx, GLC_ERR_ARGUMENT, "join: stream %zu has %zu columns, at most %d",
                            s, stream->column_count, GLC_MAX_COLUMNS);
        if (!is_named(stream))
            return glc_fail(ctx, GLC_ERR_ARGUMENT,
                            "join: stream %zu or one of its columns has no name", s);
        for (size_t other = 0; other < s; other++)
            if (strcmp(stream->name, streams[other].name) == 0)
                return glc_fail(ctx, GLC_ERR_ARGUMENT, "join: two streams are named %s",
                                stream->name);
        GLC_TRY(glc_window_init(ctx, &join->windows[s], stream));
        schemas[s] =
            (glc_query_schema){stream->name, stream->columns, (uint32_t)stream->column_count};
    }
    return GLC_OK;
}

static glc_window_column *column_of(glc_join *join, const glc_query *tree, glc_query_column at) {
    return &join->windows[tree->streams[at.from]].columns[at.column];
}

static void mark_operand(glc_join *join, const glc_query *tree, const glc_query_node *node,
                         const glc_operand *operand) {
    if (!glc_is_leaf(node) || operand->kind != GLC_OPERAND_COLUMN) return;
    glc_window_column *column = column_of(join, tree, operand->column);
    column->kept = true;
    column->under_abs |= node->kind == GLC_NODE_DISTANCE;
}

static glc_status describe_query(glc_join *join, const glc_query *tree, glc_join_query *query) {
    query->outputs = glc_alloc(join->ctx, tree->output_count, sizeof *query->outputs);
    if (!query->outputs) return GLC_ERR_MEMORY;
    query->info = (glc_join_query_info){.ways = tree->stream_count,
                                        .window = tree->window,
                                        .outputs = query->outputs,
                                        .output_count = tree->output_count};
    for (size_t from = 0; from < tree->stream_count; from++)
        query->info.streams[from] = tree->streams[from];
    for (size_t o = 0; o < tree->output_count; o++) {
        const glc_query_column source = tree->outputs[o].source;
        const size_t stream = tree->streams[source.from];
        query->outputs[o] = (glc_join_output){stream, source.column, tree->outputs[o].name};
    }
    return GLC_OK;
}

/* Tells the windows what to keep for this query. */
static void claim_windows(glc_join *join, const glc_query *tree) {
    for (size_t from = 0; from < tree->stream_count; from++) {
        glc_window *window = &join->windows[tree->streams[from]];
        window->longest = (uint32_t)glc_max(window->longest, tree->window);
    }
    for (const glc_query_node *node = tree->nodes; node < tree->nodes + tree->node_count; node++) {
        mark_operand(join, tree, node, &node->left);
        mark_operand(join, tree, node, &node->right);
    }
    for (size_t o = 0; o < tree->output_count && join->options.results; o++)
        column_of(join, tree, tree->outputs[o].source)->kept = true;
}

/* Among several queries, a fault says which. */
static glc_status parse_query(glc_join *join, size_t q, const char *text,
                              const glc_query_schema *schemas) {
    glc_context *ctx = join->ctx;
    const glc_status status =
        glc_query_parse(ctx, text, schemas, (uint32_t)join->stream_count, &join->trees[q]);
    if (status != GLC_ERR_ARGUMENT || join->query_count == 1) return status;
    char fault[sizeof ctx->message];
    memcpy(fault, ctx->message, sizeof fault);
    return glc_fail(ctx, status, "query %zu, %s", q + 1, fault);
}

static glc_status add_queries(glc_join *join, const char *const *texts, size_t count,
                              const glc_query_schema *schemas) {
    glc_context *ctx = join->ctx;
    if (!texts || count < 1 || count > GLC_MAX_JOIN_QUERIES)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "join: the queries number %zu, expected 1..%d",
                        texts ? count : 0, GLC_MAX_JOIN_QUERIES);
    join->queries = glc_alloc(ctx, count, sizeof *join->queries);
    if (!join->queries) return GLC_ERR_MEMORY;
    join->query_count = join->info.query_count = count;
    join->info.queries = join->query_infos;
    join->info.seconds = &join->seconds;
    for (size_t q = 0; q < count; q++) {
        if (!texts[q]) return glc_fail(ctx, GLC_ERR_ARGUMENT, "join: query %zu is NULL", q + 1);
        GLC_TRY(parse_query(join, q, texts[q], schemas));
        const uint32_t size = glc_plan_size(join->trees[q], 2);
        if (size > GLC_MAX_JOIN_TESTS)
            return glc_fail(ctx, GLC_ERR_ARGUMENT,
                            "join: query %zu needs %u tests, at most %d; an abs() of two streams "
                            "takes 4, or 8 with = or !=",
                            q + 1, size, GLC_MAX_JOIN_TESTS);
        GLC_TRY(describe_query(join, join->trees[q], &join->queries[q]));
        join->query_infos[q] = &join->queries[q].info;
        claim_windows(join, join->trees[q]);
    }
    return GLC_OK;
}

/* Ranks cost as much as windows and batch together, so a batch is no shorter than a window. */
static void choose_sizes(glc_join *join) {
    const glc_engine engine = join->ctx->options.engine;
    size_t batch = engine == GLC_ENGINE_RASTER    ? RASTER_BATCH
                   : engine == GLC_ENGINE_COMPUTE ? COMPUTE_BATCH
                                                  : CPU_BATCH;
    for (size_t s = 0; s < join->stream_count; s++)
        batch = glc_max(batch, join->windows[s].longest);
    if (!join->options.batch) join->options.batch = (uint32_t)batch;
    if (!join->options.page) join->options.page = (uint32_t)(ALL_PAGES / join->query_count);
    join->stride = join->options.batch;
}

static glc_status allocate_windows(glc_join *join) {
    size_t columns = 0;
    for (size_t s = 0; s < join->stream_count; s++) columns += join->windows[s].column_count;
    join->kept = glc_alloc(join->ctx, columns, sizeof *join->kept);
    join->order = glc_alloc(join->ctx, join->options.batch, sizeof *join->order);
    if (!join->kept || !join->order) return GLC_ERR_MEMORY;
    for (size_t s = 0; s < join->stream_count; s++) {
        glc_window *window = &join->windows[s];
        GLC_TRY(glc_window_allocate(join->ctx, window, join->options.batch, glc_join_lists(join)));
        for (size_t c = 0; c < window->column_count; c++)
            if (window->columns[c].kept) join->kept[join->kept_count++] = (glc_kept_column){s, c};
    }
    return GLC_OK;
}

/* A number for each of a batch's arrivals, and one more for loops that write before they count. */
static glc_status allocate_once(const glc_join *join, uint32_t **numbers) {
    if (!*numbers) *numbers = glc_alloc(join->ctx, join->options.batch + 1, sizeof **numbers);
    return *numbers ? GLC_OK : GLC_ERR_MEMORY;
}

static glc_status allocate_for_query(glc_join *join, glc_join_query *query) {
    const size_t *streams = query->info.streams;
    const size_t ways = query->info.ways;
    for (size_t a = 0; a < ways; a++)
        for (size_t b = 0; b < ways; b++)
            if (a != b) GLC_TRY(allocate_once(join, &join->ends[streams[a]][streams[b]]));
    if (!glc_join_lists(join)) return GLC_OK;
    for (size_t a = 0; a < ways; a++) GLC_TRY(allocate_once(join, &join->turns[streams[a]]));
    query->page = glc_alloc(join->ctx, join->options.page, ways * sizeof *query->page);
    return query->page ? allocate_once(join, &join->places) : GLC_ERR_MEMORY;
}

static glc_status allocate(glc_join *join) {
    choose_sizes(join);
    GLC_TRY(allocate_windows(join));
    for (size_t q = 0; q < join->query_count; q++)
        GLC_TRY(allocate_for_query(join, &join->queries[q]));
    return GLC_OK;
}

glc_status glc_join_create(glc_context *ctx, const glc_join_stream *streams, size_t stream_count,
                           const char *const *queries, size_t query_count,
                           const glc_join_options *options, glc_join **out) {
    if (out) *out = NULL;
    if (!ctx || !ctx->open) return GLC_ERR_ARGUMENT;
    if (!out) return glc_fail(ctx, GLC_ERR_ARGUMENT, "join: out is NULL");
    glc_join *join = glc_alloc(ctx, 1, sizeof *join);
    if (!join) return GLC_ERR_MEMORY;
    join->ctx = ctx;
    glc_query_schema schemas[GLC_MAX_JOIN_STREAMS];
    glc_status status = read_options(join, options);
    if (status == GLC_OK) status = add_streams(join, streams, stream_count, schemas);
    if (status == GLC_OK) status = add_queries(join, queries, query_count, schemas);
    if (status == GLC_OK) status = allocate(join);
    if (status == GLC_OK) status = glc_join_prepare(join);
    if (status == GLC_OK)
        *out = join;
    else
        glc_join_destroy(join);
    return status;
}

void glc_join_destroy(glc_join *join) {
    if (!join) return;
    if (join->joiner && glc_engine_enter(join->ctx) == GLC_OK) {
        glc_join_drop_joiner(join);
        glc_engine_leave(join->ctx);
    }
    for (size_t q = 0; q < join->query_count; q++) {
        glc_query_destroy(join->trees[q]);
        free(join->queries[q].outputs);
        free(join->queries[q].page);
    }
    for (size_t s = 0; s < join->stream_count; s++) {
        glc_window_free(&join->windows[s]);
        free(join->turns[s]);
        for (size_t t = 0; t < join->stream_count; t++) free(join->ends[s][t]);
    }
    glc_attributes_free(&join->attributes);
    glc_ranker_free(&join->ranker);
    free(join->attribute_keys);
    free(join->queries);
    free(join->kept);
    free(join->order);
    free(join->places);
    free(join->results);
    free(join);
}

const glc_join_info *glc_join_describe(const glc_join *join) {
    return join ? &join->info : NULL;
}
