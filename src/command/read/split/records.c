#include "command/read/split/records.h"

#include "command/read/message.h"

#include <stdlib.h>

#define WINDOW_BYTES ((size_t)1 << 20)
#define MAX_RECORD_BYTES ((size_t)MAX_RECORD_MIB << 20)

bool records_open(records *r, source *input, io_error *error) {
    *r = (records){.input = input, .buffer = malloc(WINDOW_BYTES), .capacity = WINDOW_BYTES};
    r->next = (cursor){.rest = {r->buffer, 0}, .line = 1};
    if (!r->buffer) return io_fail_memory(error);
    span start;
    size_t got = 0;
    if (!source_peek(input, 1, &start, error)) return false;
    if (start.length == 0 || start.text[0] != BYTE_ORDER_MARK[0])
        return true; /* a row may be short */
    return source_peek(input, strlen(BYTE_ORDER_MARK), &start, error) &&
           (!span_starts(start, BYTE_ORDER_MARK) ||
            source_read(input, r->buffer, strlen(BYTE_ORDER_MARK), &got, error));
}

void records_close(records *r) {
    free(r->buffer);
    *r = (records){0};
}

static bool fail_too_long(const records *r, uint64_t line, io_error *error) {
    return io_fail_at(error, source_name(r->input), line,
                      "the row is longer than the limit of %d MiB; if a quote on this line is "
                      "never closed, use --quote none",
                      MAX_RECORD_MIB);
}

static bool is_at_limit(const records *r) {
    return r->next.rest.length > MAX_RECORD_BYTES;
}

static bool grow(records *r, io_error *error) {
    if (is_at_limit(r)) return fail_too_long(r, r->next.line, error);
    size_t capacity = WINDOW_BYTES;
    while (capacity <= r->capacity) capacity *= 2;
    if (capacity >= MAX_RECORD_BYTES) capacity = MAX_RECORD_BYTES + sizeof "\r\n";
    char *grown = realloc(r->buffer, capacity);
    if (!grown) return io_fail_memory(error);
    r->buffer = grown;
    r->capacity = capacity;
    r->next.rest.text = grown;
    return true;
}

bool records_refill(records *r, io_error *error) {
    span *rest = &r->next.rest;
    if (rest->text != r->buffer) rest->text = memmove(r->buffer, rest->text, rest->length);
    if (rest->length == r->capacity && !grow(r, error)) return false;

    /* A long row is searched again after each refill, so it must at least double each time, unless
     * a slow pipe leaves time to spare. */
    const size_t before = rest->length;
    size_t got = 0;
    const bool read =
        before >= SOURCE_PEEK_MAX
            ? source_top_up(r->input, r->buffer, r->capacity, before + 1, rest, error)
            : source_read_some(r->input, r->buffer + before, r->capacity - before, &got, error);
    rest->length += got;
    r->next.is_last = rest->length == before;
    return read;
}

/* Looks in pieces, so that a file with only one kind of line end is not searched to its end for
 * the other kind at every line. */
static size_t line_length(span text) {
    enum { PIECE = 512 };
    for (size_t start = 0; start < text.length; start += PIECE) {
        const char *piece = text.text + start;
        const size_t length = text.length - start < PIECE ? text.length - start : PIECE;
        const char *lf = memchr(piece, '\n', length);
        const char *cr = memchr(piece, '\r', lf ? (size_t)(lf - piece) : length);
        if (cr || lf) return (size_t)((cr ? cr : lf) - text.text);
    }
    return text.length;
}

static bool may_leave_quote_open(span line, char quote) {
    if (!quote || !span_has(line, quote) || span_starts(line, "# ")) return false;
    unsigned count = 0;
    for (size_t i = 0; i < line.length; i++) count += line.text[i] == quote;
    return count % 2 == 1;
}

static uint64_t count_line_ends(span text) {
    uint64_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += text.text[i] == '\r' || (text.text[i] == '\n' && (!i || text.text[i - 1] != '\r'));
    return count;
}

bool cursor_next(cursor *c, dialect how, record *out) {
    if (c->after_cr && c->rest.length > 0) {
        c->rest = span_after(c->rest, c->rest.text[0] == '\n');
        c->after_cr = false;
    }
    span text = {c->rest.text, line_length(c->rest)};
    const bool joined = may_leave_quote_open(text, how.quote);
    if (joined) text.length = fields_record_length(c->rest, how);
    const bool has_line_end = text.length < c->rest.length;
    if (!has_line_end && (!c->is_last || text.length == 0)) return false;

    *out = (record){text, c->line};
    c->line += 1 + (joined ? count_line_ends(text) : 0);
    c->after_cr = has_line_end && *span_end(text) == '\r';
    c->rest = span_after(c->rest, text.length + has_line_end);
    return true;
}

bool records_look_ahead(records *r, size_t lines, io_error *error) {
    while (!r->next.is_last) {
        if (r->next.rest.length == r->capacity) {
            cursor ahead = r->next;
            record line;
            size_t found = 0;
            while (found < lines && cursor_next(&ahead, (dialect){0}, &line)) found++;
            if (found == lines) break;
            if (is_at_limit(r)) return found >= 2 || fail_too_long(r, ahead.line, error);
        }
        if (source_is_late(r->input)) break;
        if (!records_refill(r, error)) return false;
    }
    return true;
}

bool records_next(records *r, dialect how, record *out, io_error *error) {
    while (!cursor_next(&r->next, how, out)) {
        *out = (record){.line = r->next.line};
        if (r->next.is_last) break;
        if (!records_refill(r, error)) return false;
    }
    return true;
}

bool record_fail_split(const char *file, uint64_t line, split_status status, bool suggests_option,
                       io_error *error) {
    if (status == SPLIT_NO_MEMORY) return io_fail_memory(error);
    if (status == SPLIT_TOO_MANY)
        return io_fail_at(error, file, line, "the row has more than the limit of %d columns",
                          GLC_MAX_COLUMNS);
    return io_fail_at(error, file, line,
                      "a quote opens here and is not closed where a field ends; double the quotes "
                      "inside quoted text%s",
                      suggests_option ? ", or use --quote none" : "");
}
