#include "command/job/annotation.h"

#include "command/base/console.h"
#include "command/read/cell/number.h"
#include "command/read/dictionary.h"
#include "command/read/json/parser.h"
#include "command/read/message.h"
#include "command/read/reread.h"
#include "command/write/decimal.h"
#include "command/write/extension.h"
#include "command/write/json_lines.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>

bool annotation_plan(output_set *outputs, const char *path, output **out, io_error *error) {
    return extension_plan(outputs, "--annotate", path, ".csv, .tsv or .jsonl", out, error);
}

bool annotation_is_json(const output *out, bool input_is_json) {
    return json_lines_are_wanted(output_path(out), input_is_json);
}

/* 1 for "cluster", n for "cluster_n" and 0 for any other name. */
static uint64_t cluster_ordinal(span name) {
    static const char stem[] = "cluster";
    const size_t length = strlen(stem);
    if (name.length < length || !span_is((span){name.text, length}, stem)) return 0;
    size_t ordinal = 0;
    if (name.length == length) return 1;
    const bool numbered =
        name.text[length] == '_' && number_parse_index(span_after(name, length + 1), &ordinal);
    return numbered && ordinal < 100000000 ? ordinal : 0;
}

static void attach(annotation *a, cell_writer *w) {
    a->writer = w;
    a->is_json = annotation_is_json(w->out, a->input_is_json);
    a->copies_objects = a->is_json && a->input_is_json;
    uint64_t taken = 0;
    for (size_t j = 0; j < a->width; j++) {
        const char *name = a->name(a->input, j);
        if (!name) continue;
        /* In JSON, the column "cluster.size" lies within the field "cluster". */
        const uint64_t ordinal =
            cluster_ordinal((span){name, strcspn(name, a->input_is_json ? "." : "")});
        if (ordinal > taken) taken = ordinal;
    }
    snprintf(a->label_name, sizeof a->label_name, taken ? "cluster_%llu" : "cluster",
             (unsigned long long)taken + 1);
}

static bool put_header(const annotation *a, io_error *error) {
    if (a->header_mark && !cell_put_mark(a->writer, a->header_mark, error)) return false;
    for (size_t j = 0; j < a->width; j++) {
        const char *name = a->name(a->input, j);
        if (!cell_put(a->writer, span_of(name ? name : ""), false, error)) return false;
    }
    return cell_put(a->writer, span_of(a->label_name), true, error);
}

/* A column without a name goes by its number. */
static span field_name(const annotation *a, size_t index, char number[static 24]) {
    const char *name = a->name(a->input, index);
    return name && *name ? span_of(name)
                         : (span){number, (size_t)snprintf(number, 24, "%zu", index + 1)};
}

/* Of two fields with one name, a reader of JSON would keep one. */
static bool check_field_names(const annotation *a, io_error *error) {
    dictionary seen = {0};
    bool ok = true;
    for (size_t j = 0; ok && j < a->width; j++) {
        char number[24];
        const span name = field_name(a, j, number);
        int32_t id = 0;
        ok = dictionary_add(&seen, name, name, &id, error) &&
             ((size_t)id == j ||
              io_fail(error,
                      "--annotate %s: two columns are called '%s', which JSON cannot hold; rename "
                      "one, or write a .csv file",
                      output_path(a->writer->out), excerpt(name).text));
    }
    dictionary_free(&seen);
    return ok;
}

bool annotation_open(annotation *a, cell_writer *w, output *out, io_error *error) {
    *w = (cell_writer){.out = out, .separator = csv_separator(out, a->separator)};
    attach(a, w);
    if (a->is_json)
        return (a->copies_objects || check_field_names(a, error)) && output_open(out, error);
    return output_open(out, error) && (!a->has_header || put_header(a, error));
}

static int put_piece(const char *bytes, size_t size, void *user) {
    void **both = (void **)user;
    return cell_put_raw(both[0], (span){bytes, size}, both[1]) ? 0 : -1;
}

static bool put_string(cell_writer *w, span text, io_error *error) {
    json_t *value = json_stringn(text.length ? text.text : "", text.length);
    if (!value)
        return io_fail(error,
                       "--annotate %s: '%s' is not UTF-8, which JSON needs; name the input's "
                       "--encoding",
                       output_path(w->out), excerpt(text).text);
    void *both[] = {w, error};
    const bool put = json_dump_callback(value, put_piece, (void *)both, JSON_ENCODE_ANY) == 0;
    json_decref(value);
    return put;
}

static bool end_object(const annotation *a, bool is_empty, int32_t label, io_error *error) {
    char end[64];
    snprintf(end, sizeof end, "%s\"%s\":%" PRId32 "}\n", is_empty ? "" : ",", a->label_name, label);
    return cell_put_raw(a->writer, span_of(end), error);
}

/* Few objects hold the name at all, so only those are parsed. */
static bool has_field(span object, const char *name) {
    span rest = object;
    while (rest.length > 0 && !(rest.text[0] == '"' && span_starts(span_after(rest, 1), name)))
        rest = span_after(rest, 1);
    if (rest.length == 0) return false;
    json_parser parser = {0};
    json_t *parsed = NULL;
    const bool found = json_parse(&parser, (record){object, 0}, "", &parsed, &(io_error){0}) &&
                       json_object_get(parsed, name);
    json_parser_free(&parser);
    json_decref(parsed);
    return found;
}

static bool is_json_space(char c) {
    return is_blank(c) || c == '\r' || c == '\n';
}

/* The object's bytes are kept, since a parser would respell its numbers. JSON has line ends only
 * between its tokens, so they can go, with the indentation that follows them. */
static bool put_object(const annotation *a, span object, int32_t label, io_error *error) {
    if (has_field(object, a->label_name))
        return io_fail(error,
                       "--annotate %s: an object has a field '%s', which the first objects lack, "
                       "and its label would replace that; rename the field in '%s'",
                       output_path(a->writer->out), a->label_name, excerpt(object).text);
    while (object.length > 1 && is_json_space(span_end(object)[-1])) object.length--;
    object.length -= object.length > 1; /* the closing brace */
    while (object.length > 1 && is_json_space(span_end(object)[-1])) object.length--;
    const bool is_empty = span_end(object)[-1] == '{';
    while (object.length > 0) {
        while (is_json_space(object.text[0])) object = span_after(object, 1);
        span line = {object.text, 0};
        while (line.length < object.length && *span_end(line) != '\r' && *span_end(line) != '\n')
            line.length++;
        if (!cell_put_raw(a->writer, line, error)) return false;
        object = span_after(object, line.length);
    }
    return end_object(a, is_empty, label, error);
}

/* `numbers` has the JSON of each cell that was read as a number, or is NULL. */
static bool put_fields(const annotation *a, const span *cells, const number_text *numbers,
                       int32_t label, io_error *error) {
    cell_writer *w = a->writer;
    for (size_t j = 0; j < a->width; j++) {
        char number[24];
        if (!cell_put_raw(w, span_of(j ? "," : "{"), error) ||
            !put_string(w, field_name(a, j, number), error) ||
            !cell_put_raw(w, span_of(":"), error) ||
            !(numbers && *numbers[j].text ? cell_put_raw(w, span_of(numbers[j].text), error)
                                          : put_string(w, cells ? cells[j] : span_of(""), error)))
            return false;
    }
    return end_object(a, false, label, error);
}

bool annotation_put(const annotation *a, const span *cells, int32_t label, io_error *error) {
    if (a->copies_objects) return put_object(a, cells ? cells[0] : span_of("{}"), label, error);
    if (a->is_json) return put_fields(a, cells, NULL, label, error);
    for (size_t j = 0; j < a->width; j++)
        if (!cell_put(a->writer, cells ? cells[j] : span_of(""), false, error)) return false;
    char digits[DECIMAL_MAX];
    return cell_put(a->writer, span_between(digits, decimal_int32(digits, label)), true, error);
}

bool annotation_end(cell_writer *w, io_error *error) {
    return cell_flush(w, error) && output_close(w->out, error);
}

static const char *name_in_table(const void *t, size_t index) {
    return table_column_name(t, index);
}

static annotation annotation_of(const table *t) {
    return (annotation){.input = t,
                        .name = name_in_table,
                        .width = table_column_count(t),
                        .has_header = table_has_header(t),
                        .header_mark = table_header_mark(t),
                        .separator = table_separator(t),
                        .input_is_json = table_is_json(t)};
}

bool annotation_begin(cell_writer *w, output *out, const table *t, io_error *error) {
    annotation a = annotation_of(t);
    return annotation_open(&a, w, out, error);
}

/* A feature's cell becomes a number of JSON, and null if it is empty. What else it may hold, such
 * as NA or 5%, stays text. */
static void spell_features(const table *t, const span *cells, number_text *numbers) {
    const number_marks marks = table_marks(t);
    for (size_t f = 0; f < table_feature_count(t); f++) {
        if (table_feature_value(t, f)) continue;
        const size_t j = table_feature_numbers(t)[f] - 1;
        double value = 0;
        numbers[j] = cells[j].length ? (number_text){""} : (number_text){"null"};
        if (number_parse(cells[j], (char)(marks.decimal ? marks.decimal : '.'), marks.thousands,
                         &value) &&
            fabs(value) < NUMBER_EXACT_INTEGERS)
            number_spell(value, false, &numbers[j]);
    }
}

/* A row of JSON that is no object of its own, such as an array, is made from its cells. */
static bool put_row(const annotation *a, const span *cells, span object, int32_t label,
                    io_error *error) {
    if (!a->is_json || !cells) return annotation_put(a, cells, label, error);
    if (object.length > 0) return put_object(a, object, label, error);
    number_text *numbers = calloc(a->width, sizeof *numbers);
    if (!numbers) return io_fail(error, "out of memory");
    spell_features(a->input, cells, numbers);
    const bool put = put_fields(a, cells, numbers, label, error);
    free(numbers);
    return put;
}

bool annotation_append_row(cell_writer *w, const table *t, const span *cells, int32_t label,
                           io_error *error) {
    annotation a = annotation_of(t);
    attach(&a, w);
    return put_row(&a, cells, cells && a.copies_objects ? cells[a.width] : span_of(""), label,
                   error);
}

bool annotation_append(cell_writer *w, table *t, const int32_t *labels, size_t count,
                       io_error *error) {
    annotation a = annotation_of(t);
    attach(&a, w);
    for (size_t i = 0; i < count; i++) {
        const span *cells = NULL;
        if (!table_cells(t, i, &cells, error) ||
            !put_row(&a, cells, table_object(t, i), labels[i], error))
            return false;
    }
    return cell_flush(w, error);
}

typedef struct annotator {
    cell_writer writer;
    table *source;
    const int32_t *labels;
    size_t n;
} annotator;

static bool annotate_rows(void *user, const table_batch *batch, size_t first, io_error *error) {
    annotator *a = user;
    char done[32];
    snprintf(done, sizeof done, "%zu rows", first);
    console_progress("annotating", (double)first / (double)a->n, done);
    return annotation_append(&a->writer, a->source, a->labels + first, batch->features.n, error);
}

bool annotation_write(output *out, table *t, const int32_t *labels, size_t n, io_error *error) {
    annotator a = {.source = t, .labels = labels, .n = n};
    const bool written = annotation_begin(&a.writer, out, t, error) &&
                         reread_batches(t, n, annotate_rows, &a, error) &&
                         annotation_end(&a.writer, error);
    cell_writer_free(&a.writer);
    return written;
}
