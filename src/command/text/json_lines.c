/* JSON Lines: an object on each line, with the text in one or more of its fields. */
#include "command/read/cell/number.h"
#include "command/read/message.h"
#include "command/read/split/records.h"
#include "command/text/corpus.h"
#include "command/text/words.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct json_lines {
    records text;
    char *fields; /* between commas; NULL until the first object */
} json_lines;

static bool open_lines(corpus *c, io_error *error) {
    json_lines *r = c->reader;
    return records_open(&r->text, c->input, error);
}

static json_t *field(json_t *object, span name) {
    const char *key = NULL;
    json_t *value = json_object_getn(object, name.text, name.length);
    if (value) return value;
    json_object_foreach(object, key, value) if (span_is(name, key)) return value;
    return NULL;
}

/* The one called text, another with a telling name, or else the longest. */
static const char *guess_field(json_t *object) {
    if (field(object, span_of("text"))) return "text";
    const char *best = NULL;
    size_t longest = 0;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        if (corpus_is_text_name(span_of(key)) && !json_is_number(value)) return key;
        if (json_string_length(value) <= longest) continue;
        longest = json_string_length(value);
        best = key;
    }
    return best;
}

static bool is_listed(const char *list, span name) {
    for (span rest = span_of(list ? list : ""); rest.length > 0;) {
        const span item = corpus_take_item(&rest);
        if (item.length == name.length && glc_strncasecmp(item.text, name.text, name.length) == 0)
            return true;
    }
    return false;
}

static bool is_used(const corpus *c, const json_lines *r, span name) {
    const corpus_options *o = &c->options;
    return is_listed(r->fields, name) || is_listed(o->id, name) || is_listed(o->truth, name);
}

/* As with numbers, --columns ignores the fields that no option names. */
static bool list_fields(corpus *c, const json_lines *r, json_t *object, io_error *error) {
    const corpus_options *o = &c->options;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        const span name = span_of(key);
        if (dictionary_find(&c->columns, name) >= 0) continue;
        const bool is_ignored = is_listed(o->table.ignore, name);
        if (is_ignored && is_used(c, r, name))
            return io_fail_usage(error, "--ignore: field '%s' " IGNORED_BUT_USED,
                                 excerpt(name).text);
        const bool is_name = !o->id && span_is(name, "id");
        c->hides_names |= is_name && o->column;
        const bool is_detail = !is_ignored && !o->column && !is_name && !is_used(c, r, name);
        if (!corpus_add_column(c, name, name, is_detail, error)) return false;
    }
    return true;
}

/* A string as it is, null as an empty cell, and anything else as JSON, in `*made` for free(). */
static bool cell_of(const json_t *value, span *cell, char **made) {
    *cell = json_is_string(value) ? (span){json_string_value(value), json_string_length(value)}
                                  : span_of("");
    if (!value || json_is_string(value) || json_is_null(value)) return true;
    *made = json_is_real(value)
                ? span_copy(number_spell(json_real_value(value), false, &(number_text){{0}}))
                : json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
    if (*made) *cell = span_of(*made);
    return *made != NULL;
}

static bool keep_cells(corpus *c, const json_t *object, io_error *error) {
    const size_t width = c->columns.count;
    span *cells = calloc(width, sizeof *cells);
    char **made = (char **)calloc(width, sizeof *made);
    bool ok = cells && made;
    for (size_t j = 0; ok && j < width; j++)
        ok = cell_of(json_object_get(object, c->columns.entries[j].text), &cells[j], &made[j]);
    ok = ok ? corpus_keep_row(c, cells, width, error) : io_fail_memory(error);
    for (size_t j = 0; made && j < width; j++) free(made[j]);
    free((void *)made);
    free(cells);
    return ok;
}

static bool choose_fields(corpus *c, json_lines *r, json_t *first, io_error *error) {
    const char *possible = c->options.possible_truth;
    if (possible && field(first, span_of(possible))) c->options.truth = possible;
    const char *chosen = c->options.column;
    span usual = span_of(c->options.usual_column ? c->options.usual_column : "");
    if (!chosen && field(first, corpus_take_item(&usual))) chosen = c->options.usual_column;
    if (!chosen && (chosen = guess_field(first)))
        io_note(&c->options.table, "%s: the text is taken from field '%s'; --columns names another",
                source_name(c->input), excerpt(span_of(chosen)).text);
    r->fields = text_copy(chosen ? chosen : "");
    if (!r->fields) return io_fail_memory(error);
    return chosen ||
           io_fail(error, "%s: the first object has no text; name its field with --columns",
                   source_name(c->input));
}

/* A string as it is, and a number or truth value as JSON writes it. */
static span label(json_t *object, const char *name, char spare[static 64]) {
    const json_t *value = name ? field(object, span_of(name)) : NULL;
    if (json_is_string(value)) return span_of(json_string_value(value));
    const size_t length = json_is_null(value) ? 0 : json_dumpb(value, spare, 64, JSON_ENCODE_ANY);
    return (span){spare, length <= 64 ? length : 0};
}

static bool add_object(corpus *c, json_lines *r, json_t *object, record line, io_error *error) {
    if (!r->fields && !choose_fields(c, r, object, error)) return false;
    if (!list_fields(c, r, object, error)) return false;
    span parts[MAX_TEXT_COLUMNS];
    size_t count = 0;
    for (span list = span_of(r->fields); list.length > 0;) {
        const span name = corpus_take_item(&list);
        const json_t *value = field(object, name);
        if (!value || json_is_null(value)) continue;
        if (!json_is_string(value))
            return io_fail_at(error, source_name(c->input), line.line,
                              "field '%s' is no string; check --columns", excerpt(name).text);
        if (count == MAX_TEXT_COLUMNS)
            return io_fail_usage(error, "--columns takes at most %d fields", MAX_TEXT_COLUMNS);
        parts[count++] = (span){json_string_value(value), json_string_length(value)};
    }
    char id[64];
    char class_name[64];
    const char *usual_id = is_listed(c->options.table.ignore, span_of("id")) ? NULL : "id";
    return corpus_add(c, label(object, c->options.id ? c->options.id : usual_id, id),
                      label(object, c->options.truth, class_name), parts, count, error) &&
           (c->keeps == ROWS_CELLS ? keep_cells(c, object, error)
                                   : corpus_keep_row(c, &line.text, 1, error));
}

static bool add_line(corpus *c, json_lines *r, record line, io_error *error) {
    if (span_starts(span_trim(line.text), "["))
        return io_fail_at(error, source_name(c->input), line.line,
                          "this is an array, but JSON Lines has one whole object on each line; jq "
                          "-c '.[]' converts an array of objects");
    json_error_t cause;
    json_t *object = json_loadb(line.text.text, line.text.length, JSON_ALLOW_NUL, &cause);
    const bool added =
        json_is_object(object)
            ? add_object(c, r, object, line, error)
            : io_fail_at(error, source_name(c->input), line.line, "%s; %s",
                         excerpt(span_of(cause.text)).text,
                         text_is_utf8(line.text) ? "JSON Lines has one whole object on each line"
                                                 : "name the file's --encoding");
    json_decref(object);
    return added;
}

/* Any object may lack a field, so a misspelled one shows only at the end. */
static bool check_seen(const corpus *c, const char *flag, const char *list, io_error *error) {
    const dictionary *seen = &c->columns;
    for (span rest = span_of(list ? list : ""); rest.length > 0;) {
        const span name = corpus_take_item(&rest);
        char names[400] = "";
        size_t j = 0;
        for (; j < seen->count && !span_is(name, seen->entries[j].text); j++)
            snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", j ? ", " : "",
                     seen->entries[j].text);
        if (j < seen->count) continue;
        return io_fail_usage(error, "%s: %s has no field '%s'; it has %s", flag,
                             source_name(c->input), excerpt(name).text, names);
    }
    return true;
}

static bool read_lines(corpus *c, io_error *error) {
    json_lines *r = c->reader;
    for (record line;;) {
        bool ends = false;
        if (!corpus_batch_ends(c, &r->text, (dialect){0}, &ends, error)) return false;
        if (ends) break;
        if (!records_next(&r->text, (dialect){0}, &line, error)) return false;
        if (!line.text.text)
            return check_seen(c, "--columns", c->options.column, error) &&
                   check_seen(c, "--ignore", c->options.table.ignore, error) &&
                   check_seen(c, "--id", c->options.id, error) &&
                   check_seen(c, "--truth", c->options.truth, error);
        if (span_trim(line.text).length > 0 && !add_line(c, r, line, error)) return false;
    }
    return true;
}

static void close_lines(void *reader) {
    json_lines *r = reader;
    records_close(&r->text);
    free(r->fields);
}

const corpus_format json_lines_format = {sizeof(json_lines), open_lines, read_lines, close_lines};
