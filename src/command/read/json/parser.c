#include "command/read/json/parser.h"

#include "command/base/unicode.h"
#include "command/read/array.h"

#include <stdio.h>

bool text_buffer_add(text_buffer *b, span text, io_error *error) {
    if (!array_reserve((void *)&b->text, &b->capacity, b->length + text.length + 1, 1, error))
        return false;
    memcpy(b->text + b->length, text.text, text.length);
    b->length += text.length;
    return true;
}

/* Whether it is well formed is judged where it is used, as for any cell. */
static size_t number_length(span text) {
    static const bool belongs[256] = {
        ['0'] = true, ['1'] = true, ['2'] = true, ['3'] = true, ['4'] = true,
        ['5'] = true, ['6'] = true, ['7'] = true, ['8'] = true, ['9'] = true,
        ['.'] = true, ['-'] = true, ['+'] = true, ['e'] = true, ['E'] = true};
    const size_t sign = span_starts(text, "-");
    if (sign < text.length && is_digit(text.text[sign])) {
        size_t length = sign;
        while (length < text.length && belongs[(unsigned char)text.text[length]]) length++;
        return length;
    }
    if (span_starts(span_after(text, sign), "NaN")) return sign + strlen("NaN");
    return span_starts(span_after(text, sign), "Infinity") ? sign + strlen("Infinity") : 0;
}

static size_t string_length(span text) {
    size_t length = 1;
    while (length < text.length && text.text[length] != '"')
        length += text.text[length] == '\\' ? 2 : 1;
    return length < text.length ? length + 1 : text.length;
}

/* Of a comma and the space around it; 0 without a comma. */
static size_t comma_length(span text, size_t *lines) {
    size_t length = 0;
    bool has_comma = false;
    for (*lines = 0; length < text.length; length++) {
        const char c = text.text[length];
        if (c == ',' ? has_comma : !is_blank(c) && c != '\r' && c != '\n') break;
        has_comma |= c == ',';
        *lines += c == '\n';
    }
    return has_comma ? length : 0;
}

/* Moves the numbers at the start of `*text` to the list. Their line ends stay, for messages. */
static bool take_run(json_parser *p, span *text, bool is_in_array, io_error *error) {
    span_list *all = &p->numbers;
    size_t lines = 0;
    for (size_t length = number_length(*text);;) {
        if (!array_reserve(&all->at, &all->capacity, all->count + 1, sizeof(span), error))
            return false;
        all->at[all->count++] = (span){text->text, length};
        *text = span_after(*text, length);
        size_t more_lines = 0;
        const size_t gap = is_in_array ? comma_length(*text, &more_lines) : 0;
        length = gap > 0 ? number_length(span_after(*text, gap)) : 0;
        if (length == 0) break;
        *text = span_after(*text, gap);
        lines += more_lines;
    }
    char digits[24];
    char *first = digits + sizeof digits;
    *--first = ' ';
    size_t index = p->run_count;
    do *--first = (char)('0' + index % 10);
    while ((index /= 10) > 0);
    *--first = ' ';
    bool ok =
        array_reserve(&p->run_ends, &p->run_capacity, p->run_count + 1, sizeof(size_t), error) &&
        text_buffer_add(&p->outline, span_between(first, digits + sizeof digits), error);
    if (ok) p->run_ends[p->run_count++] = all->count;
    for (; ok && lines > 0; lines--) ok = text_buffer_add(&p->outline, span_of("\n"), error);
    return ok;
}

static bool outline(json_parser *p, record r, const char *file, io_error *error) {
    bool is_array[JSON_MAX_DEPTH + 1] = {false};
    size_t depth = 0;
    const char *copied = r.text.text;
    p->numbers.count = p->run_count = p->outline.length = 0;
    for (span rest = r.text; rest.length > 0;) {
        const char c = rest.text[0];
        if (c != '"' && number_length(rest) > 0) {
            if (!text_buffer_add(&p->outline, span_between(copied, rest.text), error) ||
                !take_run(p, &rest, is_array[depth], error))
                return false;
            copied = rest.text;
            continue;
        }
        if ((c == '[' || c == '{') && depth == JSON_MAX_DEPTH) {
            io_fail_at(error, file, r.line, "the record is nested deeper than the limit of %d",
                       JSON_MAX_DEPTH);
            return io_blame_row(error);
        }
        if (c == '[' || c == '{') is_array[++depth] = c == '[';
        depth -= (c == ']' || c == '}') && depth > 0;
        rest = span_after(rest, c == '"' ? string_length(rest) : 1);
    }
    return text_buffer_add(&p->outline, span_between(copied, span_end(r.text)), error);
}

static bool fail_syntax(record r, const char *file, json_error_t *cause, io_error *error) {
    const uint64_t line = r.line + (uint64_t)(cause->line > 1 ? cause->line - 1 : 0);
    const enum json_error_code code = json_error_code(cause);
    if (code == json_error_out_of_memory) return io_fail_memory(error);
    char *near = strstr(cause->text, " near '");
    if (near && is_digit(near[strlen(" near '")])) *near = '\0'; /* not the file's number */
    for (char *c = cause->text; *c; c++)
        if ((unsigned char)*c < ' ') *c = ' ';
    if (code == json_error_invalid_utf8)
        io_fail_at(error, file, line, "this " IS_NOT_UTF8);
    else if (code == json_error_premature_end_of_input)
        io_fail_at(error, file, r.line, "the record '%s' is cut off; complete it or remove it",
                   excerpt(r.text).text);
    else
        io_fail_at(error, file, line, "the record '%s' cannot be read as JSON: %s",
                   excerpt(r.text).text, cause->text);
    return io_blame_row(error);
}

bool json_parse(json_parser *p, record r, const char *file, json_t **out, io_error *error) {
    *out = NULL;
    if (!outline(p, r, file, error)) return false;
    json_error_t cause;
    *out = json_loadb(p->outline.text, p->outline.length, JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL,
                      &cause);
    return *out || fail_syntax(r, file, &cause, error);
}

void json_parser_free(json_parser *p) {
    free(p->numbers.at);
    free(p->run_ends);
    free(p->outline.text);
    *p = (json_parser){0};
}

const span *json_numbers(const json_parser *p, const json_t *run, size_t *count) {
    const size_t index = (size_t)json_integer_value(run);
    const size_t first = index > 0 ? p->run_ends[index - 1] : 0;
    *count = p->run_ends[index] - first;
    return p->numbers.at + first;
}

size_t json_length(const json_parser *p, const json_t *array) {
    size_t length = 0;
    for (size_t i = 0; i < json_array_size(array); i++) {
        size_t count = 1;
        if (json_is_integer(json_array_get(array, i)))
            json_numbers(p, json_array_get(array, i), &count);
        length += count;
    }
    return length;
}

json_t *json_elements(const json_parser *p, const json_t *array) {
    json_t *all = json_array();
    int status = 0;
    for (size_t i = 0; i < json_array_size(array); i++) {
        json_t *value = json_array_get(array, i);
        size_t count = 0;
        const span *numbers = json_is_integer(value) ? json_numbers(p, value, &count) : NULL;
        if (!numbers) status |= json_array_append(all, value);
        for (size_t j = 0; numbers && j < count; j++)
            status |= json_array_append_new(all, json_stringn(numbers[j].text, numbers[j].length));
    }
    if (status == 0) return all;
    json_decref(all);
    return NULL;
}

span json_cell(const json_parser *p, const json_t *value) {
    size_t count = 0;
    if (json_is_integer(value)) return *json_numbers(p, value, &count);
    if (json_is_string(value)) return (span){json_string_value(value), json_string_length(value)};
    if (json_is_boolean(value)) return span_of(json_is_true(value) ? "true" : "false");
    return span_of("");
}

static bool dump(json_t *scalar, text_buffer *to, io_error *error) {
    char *text = json_dumps(scalar, JSON_ENCODE_ANY);
    const bool added = text ? text_buffer_add(to, span_of(text), error) : io_fail_memory(error);
    free(text);
    return added;
}

/* NOLINTNEXTLINE(misc-no-recursion): JSON_MAX_DEPTH bounds it */
bool json_spell(const json_parser *p, json_t *value, text_buffer *to, io_error *error) {
    bool ok = true;
    size_t count = 0;
    if (json_is_integer(value)) {
        const span *numbers = json_numbers(p, value, &count);
        for (size_t i = 0; ok && i < count; i++)
            ok = text_buffer_add(to, span_of(i ? "," : ""), error) &&
                 text_buffer_add(to, numbers[i], error);
        return ok;
    }
    if (!json_is_container(value)) return dump(value, to, error);
    ok = text_buffer_add(to, span_of(json_is_array(value) ? "[" : "{"), error);
    for (size_t i = 0; ok && i < json_array_size(value); i++)
        ok = text_buffer_add(to, span_of(i ? "," : ""), error) &&
             json_spell(p, json_array_get(value, i), to, error);
    for (void *at = json_object_iter(value); ok && at; at = json_object_iter_next(value, at)) {
        json_t *key = json_string(json_object_iter_key(at));
        ok = text_buffer_add(to, span_of(count++ ? "," : ""), error) && dump(key, to, error) &&
             text_buffer_add(to, span_of(":"), error) &&
             json_spell(p, json_object_iter_value(at), to, error);
        json_decref(key);
    }
    return ok && text_buffer_add(to, span_of(json_is_array(value) ? "]" : "}"), error);
}
