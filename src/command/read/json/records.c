#include "command/read/json/records.h"

#include "command/read/array.h"

enum { READ_BYTES = 1 << 20 };

static bool is_space(char c) {
    return is_blank(c) || c == '\n' || c == '\r';
}

static bool is_opener(char c) {
    return c == '{' || c == '[';
}

static span skip_space(span text) {
    while (text.length > 0 && is_space(text.text[0])) text = span_after(text, 1);
    return text;
}

static bool is_comment(span text) {
    return span_starts(text, "#") || span_starts(text, "//") || span_starts(text, "```");
}

/* Unlike "[1] 0.5", which R prints, "[12:30] 0.5" or the interval in "[0,10),0.5". */
static bool is_flat_array(span inside) {
    span line = {inside.text, 0};
    while (line.length < inside.length && !strchr("\r\n", line.text[line.length])) line.length++;
    const bool is_whole = line.length < inside.length || inside.length < SOURCE_PEEK_MAX;
    line = span_trim(line);
    if (span_end(line)[-1] == ',') line.length--;
    if (!is_whole || span_end(line)[-1] == ']') return true;
    return !span_has(line, ']') && (span_has(line, '"') || !span_has(line, ')'));
}

bool json_recognize(span start) {
    if (span_starts(start, BYTE_ORDER_MARK)) start = span_after(start, strlen(BYTE_ORDER_MARK));
    for (start = skip_space(start); is_comment(start); start = skip_space(start))
        while (start.length > 0 && start.text[0] != '\n') start = span_after(start, 1);
    if (start.length == 0 || !is_opener(start.text[0])) return false;
    const span inside = skip_space(span_after(start, 1));
    if (inside.length == 0) return true;
    const char next = inside.text[0];
    if (start.text[0] == '{') return next == '"' || next == '\'' || next == '}';
    if (is_opener(next) || next == ']') return true;
    static const char *const openings[] = {"\"", "-", "null", "true", "false", "NaN"};
    bool is_value = is_digit(next);
    for (size_t i = 0; i < sizeof openings / sizeof *openings; i++)
        is_value |= span_starts(inside, openings[i]);
    return is_value && is_flat_array(inside);
}

bool json_records_open(json_records *r, source *input, io_error *error) {
    *r = (json_records){.input = input, .place.line = 1};
    span start;
    if (!source_peek(input, strlen(BYTE_ORDER_MARK), &start, error)) return false;
    const size_t mark = span_starts(start, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    while (r->length <= mark && !r->has_ended)
        if (!json_records_refill(r, error)) return false;
    r->place.offset = mark;
    return true;
}

void json_records_close(json_records *r) {
    free(r->buffer);
    *r = (json_records){0};
}

bool json_records_refill(json_records *r, io_error *error) {
    if (r->length - r->place.offset > (size_t)JSON_MAX_HELD_MIB << 20)
        return io_fail_at(error, source_name(r->input), r->place.line,
                          "the JSON value that starts here is longer than the limit of %d MiB; an "
                          "array of records and JSON Lines have no limit, and jq -c '.data[]' "
                          "takes the records out of a field named data",
                          JSON_MAX_HELD_MIB);
    if (!r->keeps_text && r->place.offset > 0) {
        r->length -= r->place.offset;
        memmove(r->buffer, r->buffer + r->place.offset, r->length);
        r->place.offset = 0;
    }
    size_t got = 0;
    if (!array_reserve((void *)&r->buffer, &r->capacity, r->length + READ_BYTES, 1, error) ||
        !source_read_some(r->input, r->buffer + r->length, READ_BYTES, &got, error))
        return false;
    r->length += got;
    r->has_ended = got == 0;
    return true;
}

static span unread(const json_records *r) {
    return (span){r->buffer + r->place.offset, r->length - r->place.offset};
}

/* The text after a record that starts with no bracket is no record either, up to its line's end. */
static bool find_line_end(json_records *r) {
    const span text = unread(r);
    json_search *s = &r->search;
    const char *end = memchr(text.text + s->length, '\n', text.length - s->length);
    s->length = end ? (size_t)(end - text.text) : text.length;
    return end != NULL;
}

static bool find_closing_bracket(json_records *r) {
    static const bool matters[256] = {['"'] = true, ['\\'] = true, ['\n'] = true, ['{'] = true,
                                      ['}'] = true, ['['] = true,  [']'] = true};
    const span text = unread(r);
    json_search s = r->search;
    bool found = false;
    for (; s.length < text.length && !found; s.length++) {
        const char c = text.text[s.length];
        if (!matters[(unsigned char)c]) continue;
        if (c == '\n' && s.in_string) { /* no string holds one, so the line is torn */
            found = true;
            break;
        }
        if (c == '\\' && s.length + 1 == text.length) break;
        if (c == '\n')
            s.lines++;
        else if (c == '\\')
            s.length += text.text[s.length + 1] != '\n';
        else if (c == '"')
            s.in_string = !s.in_string;
        else if (!s.in_string && is_opener(c))
            s.depth++;
        else if (!s.in_string)
            found = --s.depth == 0;
    }
    r->search = s;
    return found;
}

static bool find_end(json_records *r) {
    const span text = unread(r);
    if (!is_opener(text.text[0])) return find_line_end(r);
    if (!r->place.is_by_line) return find_closing_bracket(r);
    const size_t searched = r->search.length;
    const char *line_end = memchr(text.text + searched, '\n', text.length - searched);
    const size_t length = r->length;
    if (line_end) r->length = (size_t)(line_end - r->buffer);
    const bool is_closed = find_closing_bracket(r);
    r->length = length;
    if (line_end && !is_closed) r->search.length = (size_t)(line_end - text.text);
    return is_closed || line_end;
}

typedef enum step { STEP_AT_RECORD, STEP_STARVED, STEP_FAILED } step;

/* After an array of objects may come another, as from an API that answers in pages. */
static step enter_array(json_records *r, io_error *error) {
    json_place *p = &r->place;
    const span text = unread(r);
    const span inside = skip_space(span_after(text, 1));
    if (text.text[0] == '[' && inside.length == 0 && !r->has_ended) return STEP_STARVED;
    const bool holds_records = text.text[0] == '[' && inside.length > 0 &&
                               (is_opener(inside.text[0]) || inside.text[0] == ']');
    if (p->phase == JSON_AFTER_ARRAY && (!holds_records || p->has_rows_as_arrays)) {
        io_fail_at(error, source_name(r->input), p->line,
                   "more follows the array of rows; give one array of rows, or a flat array or "
                   "an object on each line");
        return STEP_FAILED;
    }
    p->phase = holds_records ? JSON_IN_ARRAY : JSON_IN_SEQUENCE;
    p->has_rows_as_arrays = holds_records && inside.text[0] == '[';
    p->offset += holds_records;
    return STEP_AT_RECORD;
}

/* Passes over what lies between records. */
static step approach(json_records *r, io_error *error) {
    json_place *p = &r->place;
    while (p->offset < r->length) {
        const char c = r->buffer[p->offset];
        if (c != '\n' && (p->line <= r->skipped_lines || is_comment(unread(r)))) {
            if (!find_line_end(r) && !r->has_ended) break;
            p->offset += r->search.length;
            r->search.length = 0;
        } else if (strchr("/`", c) && unread(r).length < strlen("```") && !r->has_ended) {
            break;
        } else if (is_space(c) || (c == ',' && p->count > 0)) {
            p->line += c == '\n';
            p->offset++;
        } else if (p->phase == JSON_IN_ARRAY && c == ']') {
            p->phase = JSON_AFTER_ARRAY;
            p->offset++;
        } else if (p->phase == JSON_IN_ARRAY || p->phase == JSON_IN_SEQUENCE) {
            return STEP_AT_RECORD;
        } else {
            const step entered = enter_array(r, error);
            if (entered != STEP_AT_RECORD) return entered;
        }
    }
    return STEP_STARVED;
}

static record take_record(json_records *r) {
    json_place *p = &r->place;
    const record taken = {{unread(r).text, r->search.length}, p->line};
    if (p->count++ == 0) p->is_by_line = p->phase == JSON_IN_SEQUENCE && r->search.lines == 0;
    p->offset += r->search.length;
    p->line += r->search.lines;
    r->search = (json_search){0};
    return taken;
}

bool json_records_next(json_records *r, bool may_read, record *out, io_error *error) {
    for (*out = (record){0};;) {
        const step next = approach(r, error);
        if (next == STEP_FAILED) return false;
        if (next == STEP_AT_RECORD && r->place.phase == JSON_IN_ARRAY &&
            !is_opener(unread(r).text[0]))
            return io_fail_at(error, source_name(r->input), r->place.line,
                              "'%s' stands among the rows, and is neither an object nor an array",
                              excerpt(unread(r)).text);
        if (next == STEP_AT_RECORD && (find_end(r) || r->has_ended)) {
            *out = take_record(r);
            return true;
        }
        if (r->has_ended) break;
        if (!may_read) return true;
        if (!json_records_refill(r, error)) return false;
    }
    if (r->place.phase == JSON_IN_ARRAY)
        return io_fail_at(error, source_name(r->input), r->place.line,
                          "the text ends before the array's closing ], so it was cut off");
    r->place.phase = JSON_AT_END;
    return true;
}
