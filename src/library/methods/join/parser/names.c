/* From names to streams and columns. A name that is spelled exactly wins; failing that, one that
 * differs in case alone. Two that fit equally well are an error. */
#include "library/methods/join/parser/parser.h"

#include <stdio.h>
#include <string.h>

/* The best fits among the names tried so far. */
typedef struct search {
    const char *wanted;
    enum fit { FIT_NONE, FIT_LETTERS, FIT_EXACT } fit;
    uint32_t count;
} search;

/* Whether `name` is now among the best. */
static bool consider(search *best, const char *name) {
    if (!glc_same_letters(best->wanted, strlen(best->wanted), name)) return false;
    const enum fit fit = strcmp(best->wanted, name) == 0 ? FIT_EXACT : FIT_LETTERS;
    if (fit < best->fit) return false;
    best->count = fit == best->fit ? best->count + 1 : 1;
    best->fit = fit;
    return true;
}

static const glc_query_schema *schema_at(const glc_parser *parser, uint32_t from) {
    return &parser->schemas[parser->query->streams[from]];
}

glc_status glc_parser_keep(glc_parser *parser, const glc_token *token, const char **text) {
    char *kept = glc_query_new_string(parser->ctx, parser->query, token->length + 1);
    if (!kept) return GLC_ERR_MEMORY;
    glc_token_unquote(token, kept);
    *text = kept;
    return GLC_OK;
}

static glc_status find_schema(glc_parser *parser, const glc_token *name, uint32_t *schema) {
    search best = {0};
    GLC_TRY(glc_parser_keep(parser, name, &best.wanted));
    for (uint32_t i = 0; i < parser->schema_count; i++)
        if (consider(&best, parser->schemas[i].name)) *schema = i;
    if (best.count == 1) return GLC_OK;

    glc_name_list known = {0};
    for (uint32_t i = 0; i < parser->schema_count; i++)
        glc_name_list_add(&known, NULL, parser->schemas[i].name);
    return glc_parser_fail(parser, name->start, "%s stream %.*s; the streams are %s",
                           best.count ? "ambiguous" : "unknown", glc_token_shown(name), name->start,
                           glc_name_list_text(&known));
}

/* The stream's place in FROM, or the number of places if it has none. */
static uint32_t place_of(const glc_query *query, uint32_t schema) {
    uint32_t from = 0;
    while (from < query->stream_count && query->streams[from] != schema) from++;
    return from;
}

glc_status glc_parser_add_stream(glc_parser *parser, const glc_token *name) {
    glc_query *query = parser->query;
    if (query->stream_count == GLC_QUERY_MAX_STREAMS)
        return glc_parser_fail(parser, name->start, "a query joins at most %d streams",
                               GLC_QUERY_MAX_STREAMS);
    uint32_t schema = 0;
    GLC_TRY(find_schema(parser, name, &schema));
    if (place_of(query, schema) < query->stream_count)
        return glc_parser_fail(parser, name->start,
                               "stream %.*s is named twice; to join it with itself, supply it "
                               "under a second name",
                               glc_token_shown(name), name->start);
    query->streams[query->stream_count++] = schema;
    return GLC_OK;
}

/* The places in FROM that a column's name may mean. */
typedef struct scope {
    uint32_t first, end;
} scope;

static glc_status find_scope(glc_parser *parser, const glc_column_name *name, scope *streams) {
    *streams = (scope){0, parser->query->stream_count};
    if (!name->qualified) return GLC_OK;
    uint32_t schema = 0;
    GLC_TRY(find_schema(parser, &name->stream, &schema));
    const uint32_t from = place_of(parser->query, schema);
    if (from == parser->query->stream_count)
        return glc_parser_fail(parser, name->stream.start,
                               "stream %.*s is not among those after `from`",
                               glc_token_shown(&name->stream), name->stream.start);
    *streams = (scope){from, from + 1};
    return GLC_OK;
}

/* Lists every column if none fits, and else those that do. */
static glc_status refuse_column(const glc_parser *parser, const glc_token *name, scope streams,
                                search best) {
    if (!best.count && glc_same_letters("p", 1, best.wanted))
        return glc_parser_fail(parser, name->start,
                               "p is the probability, which a query cannot name; every result "
                               "has one, and a minimum probability filters by it");
    const bool ambiguous = best.count > 0;
    glc_name_list known = {0};
    for (uint32_t from = streams.first; from < streams.end; from++) {
        const glc_query_schema *schema = schema_at(parser, from);
        for (uint32_t j = 0; j < schema->column_count; j++)
            if (!ambiguous || consider(&best, schema->columns[j]))
                glc_name_list_add(&known, schema->name, schema->columns[j]);
    }
    return glc_parser_fail(parser, name->start,
                           ambiguous ? "ambiguous column %.*s; it could be %s"
                                     : "unknown column %.*s; the columns are %s",
                           glc_token_shown(name), name->start, glc_name_list_text(&known));
}

glc_status glc_parser_find_column(glc_parser *parser, const glc_column_name *name,
                                  glc_query_column *column) {
    scope streams;
    search best = {0};
    GLC_TRY(find_scope(parser, name, &streams));
    GLC_TRY(glc_parser_keep(parser, &name->column, &best.wanted));
    for (uint32_t from = streams.first; from < streams.end; from++) {
        const glc_query_schema *schema = schema_at(parser, from);
        for (uint32_t j = 0; j < schema->column_count; j++)
            if (consider(&best, schema->columns[j])) *column = (glc_query_column){from, j};
    }
    return best.count == 1 ? GLC_OK : refuse_column(parser, &name->column, streams, best);
}

static glc_status name_output(glc_parser *parser, glc_query_output *output) {
    const glc_query_schema *schema = schema_at(parser, output->source.from);
    const char *column = schema->columns[output->source.column];
    const size_t size = strlen(schema->name) + strlen(column) + sizeof ".";
    char *name = glc_query_new_string(parser->ctx, parser->query, size);
    if (!name) return GLC_ERR_MEMORY;
    snprintf(name, size, "%s.%s", schema->name, column);
    output->name = name;
    return GLC_OK;
}

/* Results are keyed by these names, so no two may be the same, nor one that of the probability. */
static glc_status add_output(glc_parser *parser, const char *place, glc_query_column source,
                             const glc_token *alias) {
    glc_query *query = parser->query;
    if (query->output_count == GLC_QUERY_MAX_OUTPUTS)
        return glc_parser_fail(parser, place, "a query selects at most %d columns",
                               GLC_QUERY_MAX_OUTPUTS);
    glc_query_output output = {.source = source};
    GLC_TRY(alias ? glc_parser_keep(parser, alias, &output.name) : name_output(parser, &output));
    bool taken = strcmp(output.name, "p") == 0;
    for (uint32_t i = 0; i < query->output_count && !taken; i++)
        taken = strcmp(output.name, query->outputs[i].name) == 0;
    if (taken)
        return glc_parser_fail(
            parser, alias ? alias->start : place,
            "the results already have a column %s; choose another name with `as`", output.name);
    query->outputs[query->output_count++] = output;
    return GLC_OK;
}

glc_status glc_parser_add_outputs(glc_parser *parser, const glc_column_name *name,
                                  const glc_token *alias) {
    const char *place = name->column.start;
    glc_query_column column = {0};
    if (!glc_token_is_symbol(&name->column, '*')) {
        GLC_TRY(glc_parser_find_column(parser, name, &column));
        return add_output(parser, place, column, alias);
    }
    scope streams;
    GLC_TRY(find_scope(parser, name, &streams));
    for (column.from = streams.first; column.from < streams.end; column.from++) {
        const uint32_t count = schema_at(parser, column.from)->column_count;
        for (column.column = 0; column.column < count; column.column++)
            if (name->qualified || !glc_query_repeats_earlier(parser->query, column))
                GLC_TRY(add_output(parser, place, column, NULL));
    }
    return GLC_OK;
}
