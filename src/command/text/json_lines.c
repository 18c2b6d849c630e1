/* JSON Lines, or an array of objects: each has a text in one or more of its fields. */
#include "command/read/json/parser.h"
#include "command/read/json/records.h"
#include "command/read/message.h"
#include "command/text/corpus.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct json_lines {
    json_records text;
    json_parser parser;
    char *fields;   /* between commas; NULL until the first object */
    phrase wrapper; /* the first object's field with an array of objects, if it has one */
} json_lines;

static bool open_lines(corpus *c, io_error *error) {
    json_lines *r = c->reader;
    return json_records_open(&r->text, c->input, error);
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

/* An object or array becomes JSON again, and is gathered in `nested`. */
static bool cut_cells(const corpus *c, const json_parser *parser, const json_t *object, span *cells,
                      text_buffer *nested, io_error *error) {
    for (size_t j = 0; j < c->columns.count; j++) {
        json_t *value = json_object_get(object, c->columns.entries[j].text);
        const size_t start = nested->length;
        if (json_is_container(value) && !json_spell(parser, value, nested, error)) return false;
        cells[j] = json_is_container(value) ? (span){NULL, nested->length - start}
                                            : json_cell(parser, value);
    }
    for (size_t j = 0, start = 0; j < c->columns.count; j++) { /* the text has stopped moving */
        if (cells[j].text) continue;
        cells[j].text = nested->text + start;
        start += cells[j].length;
    }
    return true;
}

static bool keep_cells(corpus *c, const json_lines *r, const json_t *object, io_error *error) {
    span *cells = calloc(c->columns.count, sizeof *cells);
    if (!cells) return io_fail_memory(error);
    text_buffer nested = {0};
    const bool kept = cut_cells(c, &r->parser, object, cells, &nested, error) &&
                      corpus_keep_row(c, cells, c->columns.count, error);
    free(nested.text);
    free(cells);
    return kept;
}

static bool fail_wrapped(const corpus *c, const json_lines *r, io_error *error) {
    return io_fail(error,
                   "%s: the documents seem to lie inside field '%s' of one object; save that array "
                   "alone, as jq .NAME does",
                   source_name(c->input), r->wrapper.text);
}

static bool choose_fields(corpus *c, json_lines *r, json_t *first, io_error *error) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(first, key, value) {
        if (json_is_object(json_array_get(value, 0))) r->wrapper = excerpt(span_of(key));
    }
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
    if (!chosen && *r->wrapper.text) return fail_wrapped(c, r, error);
    return chosen ||
           io_fail(error, "%s: the first object has no text; name its field with --columns",
                   source_name(c->input));
}

static span label(const json_lines *r, json_t *object, const char *name) {
    return json_cell(&r->parser, name ? field(object, span_of(name)) : NULL);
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
    const char *usual_id = is_listed(c->options.table.ignore, span_of("id")) ? NULL : "id";
    return corpus_add(c, label(r, object, c->options.id ? c->options.id : usual_id),
                      label(r, object, c->options.truth), parts, count, error) &&
           (c->keeps == ROWS_CELLS ? keep_cells(c, r, object, error)
                                   : corpus_keep_row(c, &line.text, 1, error));
}

static bool add_record(corpus *c, json_lines *r, record one, io_error *error) {
    json_t *object = NULL;
    const bool added =
        json_parse(&r->parser, one, source_name(c->input), &object, error) &&
        (json_is_object(object)
             ? add_object(c, r, object, one, error)
             : io_fail_at(
                   error, source_name(c->input), one.line,
                   "this is an array, but a document is an object, as in {\"text\": \"...\"}"));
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

static bool check_end(const corpus *c, const json_lines *r, io_error *error) {
    const corpus_options *o = &c->options;
    if (c->forgotten + c->count == 1 && *r->wrapper.text && !o->column &&
        !corpus_is_text_name(span_of(r->fields)))
        return fail_wrapped(c, r, error);
    return check_seen(c, "--columns", o->column, error) &&
           check_seen(c, "--ignore", o->table.ignore, error) &&
           check_seen(c, "--id", o->id, error) && check_seen(c, "--truth", o->truth, error);
}

static bool read_lines(corpus *c, io_error *error) {
    json_lines *r = c->reader;
    for (record one; !corpus_batch_is_full(c);) {
        if (!json_records_next(&r->text, false, &one, error)) return false;
        if (!one.text.text && r->text.place.phase == JSON_AT_END) return check_end(c, r, error);
        if (!one.text.text && c->text_count > 0 && source_is_late(c->input)) break;
        if (!(one.text.text ? add_record(c, r, one, error) : json_records_refill(&r->text, error)))
            return false;
    }
    return true;
}

static void close_lines(void *reader) {
    json_lines *r = reader;
    json_records_close(&r->text);
    json_parser_free(&r->parser);
    free(r->fields);
}

const corpus_format json_lines_format = {sizeof(json_lines), open_lines, read_lines, close_lines};
