#include "command/commands/join/request.h"

#include "library/methods/join/lexer.h"
#include "library/os/command/file.h"

#include <stdlib.h>

/* The length of NAME in NAME=FILE, or 0. A query has a blank or a star before any equals sign. */
static size_t name_length(const char *operand) {
    const size_t length = strcspn(operand, "= \t\n*/");
    return operand[length] == '=' ? length : 0;
}

/* Whatever is no file counts as a query where one is due, so that the parser can fault it. */
static bool is_query(const char *operand, bool is_first) {
    if (name_length(operand) > 0 || strcmp(operand, "-") == 0 || os_exists(operand)) return false;
    for (glc_token t = glc_token_first(operand); t.kind != GLC_TOKEN_END && !is_first;
         t = glc_token_after(&t)) {
        if (glc_token_is_word(&t, "from") || glc_token_is_word(&t, "select")) return true;
        if (t.kind == GLC_TOKEN_INVALID) break;
    }
    return is_first;
}

static bool add_query(request *r, span text, io_error *error) {
    if (r->query_count == GLC_MAX_JOIN_QUERIES)
        return io_fail_usage(error, "join takes at most %d queries", GLC_MAX_JOIN_QUERIES);
    r->queries[r->query_count] = span_copy(text);
    return r->queries[r->query_count++] || io_fail(error, "out of memory");
}

static bool add_queries(request *r, const char *text, io_error *error) {
    for (glc_token t = glc_token_first(text);
         t.kind != GLC_TOKEN_END && t.kind != GLC_TOKEN_INVALID; t = glc_token_after(&t)) {
        const glc_token next = glc_token_after(&t);
        if (!glc_token_is_symbol(&t, ';') || next.kind == GLC_TOKEN_END) continue;
        if (!add_query(r, span_between(text, t.start), error)) return false;
        text = next.start;
    }
    return add_query(r, span_of(text), error);
}

static bool add_stream(request *r, span name, io_error *error) {
    if (r->stream_count == GLC_MAX_JOIN_STREAMS)
        return io_fail_usage(error, "join takes at most %d streams", GLC_MAX_JOIN_STREAMS);
    r->names[r->stream_count] = span_copy(name);
    return r->names[r->stream_count++] || io_fail(error, "out of memory");
}

static bool add_file(request *r, const char *operand, io_error *error) {
    const span name = {operand, name_length(operand)};
    const char *path = name.length > 0 ? span_end(name) + 1 : operand;
    if (r->is_interleaved || (name.length == 0 && r->path_count > 0))
        return io_fail_usage(error,
                             "'%s' names no stream; write NAME=FILE for each, or give one FILE "
                             "that holds them all",
                             r->is_interleaved ? r->paths[0] : operand);
    if (!*path) return io_fail_usage(error, "%s needs a file after the equals sign", operand);
    if (name.length > 0 && request_find_stream(r, name) < r->stream_count)
        return io_fail_usage(error, "the stream %.*s is given twice", (int)name.length, name.text);
    for (size_t i = 0; i < r->path_count; i++)
        if (strcmp(path, "-") == 0 && strcmp(r->paths[i], "-") == 0)
            return io_fail_usage(error, "only one NAME=- can read standard input; if its rows "
                                        "name their streams, give - alone");
    r->is_interleaved = name.length == 0;
    if (!r->is_interleaved && !add_stream(r, name, error)) return false;
    r->paths[r->path_count++] = path;
    return true;
}

static bool is_stream_name(const glc_token *t) {
    return t->kind == GLC_TOKEN_QUOTED ||
           (t->kind == GLC_TOKEN_WORD && !glc_token_is_word(t, "where") &&
            !glc_token_is_word(t, "window"));
}

static bool add_named_stream(request *r, const glc_token *t, io_error *error) {
    char *name = malloc(t->length + 1);
    if (!name) return io_fail(error, "out of memory");
    glc_token_unquote(t, name);
    const bool ok = request_find_stream(r, span_of(name)) < r->stream_count ||
                    add_stream(r, span_of(name), error);
    free(name);
    return ok;
}

/* Only glances at the query: the library will judge it. */
static bool add_streams_after_from(request *r, const char *query, io_error *error) {
    bool is_listing = false;
    glc_token before = glc_token_first(query);
    while (before.kind != GLC_TOKEN_END && before.kind != GLC_TOKEN_INVALID) {
        const glc_token t = glc_token_after(&before);
        if (is_listing && is_stream_name(&t)) {
            if (!add_named_stream(r, &t, error)) return false;
        } else if (!glc_token_is_symbol(&t, ',')) {
            is_listing = glc_token_is_word(&t, "from") && !glc_token_is_symbol(&before, '.');
        }
        before = t;
    }
    return true;
}

static bool name_streams(request *r, io_error *error) {
    for (size_t i = 0; i < r->query_count; i++)
        if (!add_streams_after_from(r, r->queries[i], error)) return false;
    /* A query without streams is wrong, and the library shows where once it has any. */
    return r->stream_count > 0 ||
           (add_stream(r, span_of("R"), error) && add_stream(r, span_of("S"), error));
}

bool request_parse(request *r, const settings *s, io_error *error) {
    for (size_t i = 0; i < MAX_OPERANDS && s->operands[i]; i++) {
        const char *operand = s->operands[i];
        if (!(is_query(operand, i == 0) ? add_queries : add_file)(r, operand, error)) return false;
    }
    if (r->query_count == 0 || r->path_count == 0)
        return io_fail_usage(error,
                             "join needs %s, as in: glcluster join 'select * from R, S where R.a "
                             "= S.d window 100' R=r.csv S=s.csv",
                             r->query_count == 0 ? "a query" : "its streams' files");
    if (s->given[OPTION_STREAM] && !r->is_interleaved)
        return io_fail_usage(error, "--stream is for one FILE of all the streams, without NAME=");
    return !r->is_interleaved || name_streams(r, error);
}

void request_free(request *r) {
    for (size_t i = 0; i < r->query_count; i++) free(r->queries[i]);
    for (size_t i = 0; i < r->stream_count; i++) free(r->names[i]);
}

size_t request_find_stream(const request *r, span name) {
    size_t found = r->stream_count;
    for (size_t i = 0; i < r->stream_count; i++) {
        if (span_equals(name, span_of(r->names[i]))) return i;
        if (span_is(name, r->names[i])) found = i;
    }
    return found;
}
