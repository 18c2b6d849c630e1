/* JSON and JSON Lines. The first records are read twice: once to find the columns, and once as
 * rows. A row's cells are texts, which are then read as those of CSV are. */
#include "command/read/array.h"
#include "command/read/cell/kind.h"
#include "command/read/cell/number.h"
#include "command/read/formats/formats.h"
#include "command/read/formats/lines.h"
#include "command/read/json/document.h"
#include "command/read/json/fields.h"
#include "command/read/json/records.h"

#include <stdio.h>

enum {
    SURVEY_BYTES = 4 << 20,
    FEWEST_SURVEYED = 8,
    MOST_BAD_FIRST_ROWS = 100,
    BATCH_BYTES = 4 << 20
};

typedef struct json_reader {
    reading *job;
    json_records text;
    json_parser parser;
    json_fields fields;
    json_document document; /* has rows if the file is one value that holds them */
    size_t next_row;        /* of the document */
    record counted;         /* the document from its latest row on, and that row's line */
    cell_place *cells;      /* of the batch */
    text_buffer cell_text;
    bool has_fault; /* that waits for the rows before it to be delivered */
    io_error fault;
} json_reader;

/* Jansson keeps no places, but a row's first number still lies in the text. */
static uint64_t line_in_document(json_reader *r, json_t *row) {
    json_t *value = json_array_get(row, 0);
    for (size_t i = 1; value && !json_is_integer(value); i++) value = json_array_get(row, i);
    for (void *at = json_object_iter(row); at && !json_is_integer(value);
         at = json_object_iter_next(row, at))
        value = json_object_iter_value(at);
    const char *number = json_is_integer(value) ? json_cell(&r->parser, value).text : NULL;
    for (; number && r->counted.text.text < number; r->counted.text.text++)
        r->counted.line += *r->counted.text.text == '\n';
    return r->counted.line;
}

/* `*row` is for json_decref(). It is NULL at the end and, unless it `may_read`, for want of
 * input. */
static bool next_row(json_reader *r, bool may_read, json_t **row, record *where, io_error *error) {
    *row = NULL;
    if (r->document.rows) {
        *row = json_incref(json_array_get(r->document.rows, r->next_row++));
        *where = (record){.line = line_in_document(r, *row)};
        return true;
    }
    return json_records_next(&r->text, may_read, where, error) &&
           (!where->text.text || json_parse(&r->parser, *where, r->job->file, row, error));
}

/* Whether a lone value is a row of the kind that a model asks for. */
static bool is_wanted_row(const table_options *o, const json_t *value) {
    if (json_is_array(value)) return o->feature_count > 1;
    if (o->feature_count == 0 || !o->feature_names) return false;
    const char *name = o->feature_names[0];
    const size_t stem = strcspn(name, ".=");
    const json_t *member = json_object_getn(value, name, stem);
    return member && (name[stem] == '.' || !json_is_container(member));
}

/* The record after the next, or none if the input ends or pauses first. */
static bool look_ahead(json_reader *r, record *second, io_error *error) {
    source *input = r->job->input;
    if (!json_records_next(&r->text, true, second, error)) return false;
    while (json_records_next(&r->text, false, second, error)) {
        if (second->text.text || r->text.place.phase == JSON_AT_END ||
            (source_is_late(input) && source_falls_silent(input)))
            return true;
        if (!json_records_refill(&r->text, error)) break;
    }
    return false;
}

static bool open_document(json_reader *r, io_error *error) {
    const json_place top = r->text.place;
    record text;
    if (!look_ahead(r, &text, error)) return false;
    const bool is_alone = !text.text.text && r->text.place.phase == JSON_AT_END;
    json_records_return(&r->text, top);
    if (!is_alone) return true;
    json_t *root = NULL;
    const bool ok = next_row(r, true, &root, &text, error) &&
                    (!root || r->text.place.phase != JSON_IN_SEQUENCE ||
                     is_wanted_row(&r->job->options, root) ||
                     json_document_open(&r->document, root, &r->parser, r->job->input,
                                        &r->job->options, error));
    json_decref(root);
    json_records_return(&r->text, top);
    r->counted = text;
    return ok;
}

static size_t count_numbers(const json_reader *r, const json_t *array) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(array); i++)
        count += cell_classify(json_cell(&r->parser, json_array_get(array, i)), &r->job->missing) ==
                 CELL_NUMBER;
    return count;
}

static bool is_all_strings(const json_t *array) {
    for (size_t i = 0; i < json_array_size(array); i++)
        if (!json_is_string(json_array_get(array, i))) return false;
    return json_array_size(array) > 0;
}

/* An array of words above one with numbers names the columns. Leaves the reader below it. */
static void find_header(json_reader *r) {
    const char *given = r->job->options.header;
    if (r->document.names || (given && span_is(span_of(given), "no"))) return;
    io_error *error = &(io_error){0}; /* the survey will meet the same fault */
    const json_place top = r->text.place;
    json_t *first = NULL;
    json_t *second = NULL;
    record where;
    const bool has_words = next_row(r, true, &first, &where, error) && json_is_array(first) &&
                           (given || (is_all_strings(first) && count_numbers(r, first) == 0));
    const json_place below = r->text.place;
    const bool is_header =
        has_words &&
        (given || (next_row(r, true, &second, &where, error) && count_numbers(r, second) > 0));
    r->document.names = is_header ? json_elements(&r->parser, first) : NULL;
    r->next_row = is_header;
    json_records_return(&r->text, is_header ? below : top);
    json_decref(first);
    json_decref(second);
}

/* Where many records share a line, the line alone would not find the fault. */
static bool add_record_number(const json_reader *r, io_error *error) {
    if (!error->bad_row || (!r->document.rows && r->text.place.phase == JSON_IN_SEQUENCE))
        return false;
    const size_t length = strlen(error->message);
    (void)snprintf(error->message + length, sizeof error->message - length,
                   " (this is record %" PRIu64 ")",
                   r->document.rows ? (uint64_t)r->next_row : r->text.place.count);
    return false;
}

typedef enum survey_step { SURVEYED, BAD_ROW, NO_ROW, FAILED } survey_step;

static survey_step survey_row(json_reader *r, io_error *error) {
    json_t *row = NULL;
    record where;
    const bool ok = next_row(r, r->fields.count == 0, &row, &where, error) &&
                    (!row || json_fields_survey(&r->fields, row, where.line, error));
    const survey_step step = row ? SURVEYED : NO_ROW;
    json_decref(row);
    if (ok) return step;
    add_record_number(r, error);
    return r->job->options.streaming && error->bad_row ? BAD_ROW : FAILED;
}

/* Goes on up to `bytes` of text, or until a pipe pauses. A stream meets its bad rows again later,
 * unless it has nothing else. */
static bool survey(json_reader *r, size_t bytes, bool *is_cut_short, io_error *error) {
    size_t bad_rows = 0;
    *is_cut_short = false;
    while (r->text.place.offset < (r->fields.surveyed < FEWEST_SURVEYED ? 16 * bytes : bytes)) {
        io_error fault = {0};
        const survey_step step = survey_row(r, &fault);
        if (step == FAILED || (step == BAD_ROW && bad_rows++ == 0)) *error = fault;
        const size_t most_bad_rows = step == NO_ROW ? 0 : MOST_BAD_FIRST_ROWS;
        if (step == FAILED || (r->fields.count == 0 && bad_rows > most_bad_rows)) return false;
        if (step != NO_ROW) continue;
        if (r->document.rows || r->text.place.phase == JSON_AT_END || source_is_late(r->job->input))
            return true;
        if (!json_records_refill(&r->text, error)) return false;
    }
    *is_cut_short = true;
    return true;
}

/* Whether the columns that the options name have been found, and have shown a value. Spoils them.
 */
static bool has_named_columns(reading *job) {
    table_options o = job->options;
    io_error unheard;
    o.note = NULL;
    if (!o.columns && !o.ignore && !o.truth && !o.weights && o.feature_count == 0) return true;
    if (!columns_choose(&job->columns, &o, job->file, &unheard)) return false;
    for (const column *c = job->columns.at; c < job->columns.at + job->columns.count; c++)
        if (column_is_used(c) && c->kind == COLUMN_EMPTY) return false;
    return true;
}

static bool find_columns(json_reader *r, io_error *error) {
    bool has_more = true;
    for (size_t bytes = SURVEY_BYTES; has_more && bytes <= (size_t)JSON_MAX_HELD_MIB << 20;
         bytes *= 2) {
        if (!survey(r, bytes, &has_more, error) || !json_fields_make_columns(&r->fields, error))
            return false;
        if (has_named_columns(r->job)) break;
    }
    return json_fields_make_columns(&r->fields, error);
}

static size_t lines_to_skip(const reading *job) {
    size_t count = 0;
    return job->options.skip && number_parse_index(span_of(job->options.skip), &count) ? count : 0;
}

static bool json_open(reading *job, io_error *error) {
    json_reader *r = job->reader;
    r->job = job;
    const table_options *o = &job->options;
    if (o->thousands || (o->decimal && strcmp(o->decimal, ".") != 0))
        return io_fail_usage(error,
                             "%s: this is JSON, whose numbers have a decimal point and no groups "
                             "of digits, in strings too; leave out --decimal and --thousands",
                             job->file);
    if (!json_records_open(&r->text, job->input, error)) return false;
    r->text.skipped_lines = lines_to_skip(job);
    r->text.keeps_text = true;
    if (!open_document(r, error)) return false;
    const record top_of_document = r->counted;
    find_header(r);
    r->fields = (json_fields){job, &r->parser, r->document.names,
                              .index_names_rows = r->document.index_names_rows};
    const json_place top = r->text.place;
    const size_t first_row = r->next_row;
    if (!find_columns(r, error)) return false;
    json_records_return(&r->text, top);
    r->text.keeps_text = false;
    r->next_row = first_row;
    r->counted = top_of_document;
    error->bad_row = false; /* of a row that the survey passed over */
    return true;
}

static bool json_start(reading *job, io_error *error) {
    json_reader *r = job->reader;
    if (!batch_open(job, GLC_FLOAT64, job->columns.count, error)) return false;
    r->cells = malloc(job->batch.capacity * job->columns.count * sizeof *r->cells);
    return r->cells ? text_buffer_add(&r->cell_text, span_of(""), error) : io_fail_memory(error);
}

static span cell_at(const json_reader *r, size_t row, size_t index) {
    const cell_place place = r->cells[row * r->job->columns.count + index];
    return (span){r->cell_text.text + place.start, place.length};
}

static const char *put_cell(reading *job, column *c, span cell) {
    double value = 0;
    if (number_parse(cell, '.', 0, &value)) return batch_put(job, c, value);
    if (cell_parse(cell, '.', 0, &value)) {
        if (!c->unit) c->unit = cell_unit(cell);
        return c->unit == cell_unit(cell) ? batch_put(job, c, value)
                                          : "has another unit than the numbers above";
    }
    const cell_kind kind = cell_classify(cell, &job->missing);
    if (kind == CELL_TEXT && job->words_are_missing) return batch_put(job, c, NAN);
    if (kind == CELL_NUMBER && !cell_is_infinity(cell))
        return OR_IGNORE(job, "is not written as JSON writes numbers; give it a decimal point and "
                              "no groups of digits");
    return batch_put_text(job, c, cell);
}

/* As in delimited text, such a row keeps its place and joins no cluster. */
static bool lacks_all_features(const json_reader *r, size_t row) {
    const reading *job = r->job;
    double value = 0;
    for (size_t j = 0; j < job->columns.count; j++) {
        const span cell = cell_at(r, row, j);
        if (job->columns.at[j].role == ROLE_FEATURE && !is_missing_word(&job->missing, cell) &&
            !(number_parse(cell, '.', 0, &value) && is_missing_number(&job->missing, value)))
            return false;
    }
    return job->columns.feature_count > 1;
}

static bool add_row(json_reader *r, json_t *object, record where, io_error *error) {
    reading *job = r->job;
    const size_t row = job->batch.rows;
    if (!json_fields_cut(&r->fields, object, where.line, r->cells + row * job->columns.count,
                         &r->cell_text, error))
        return false;
    const bool is_empty = lacks_all_features(r, row);
    for (size_t j = 0; j < job->columns.count; j++) {
        column *c = &job->columns.at[j];
        if (!column_is_used(c)) continue;
        span cell = cell_at(r, row, j);
        if (is_empty && c->role == ROLE_WEIGHTS && is_missing_word(&job->missing, cell))
            cell = span_of("0");
        const char *objection = put_cell(job, c, cell);
        if (!objection || (is_empty && c->role == ROLE_FEATURE)) continue;
        reading_fail_cell(job, where.line, j, cell.length > 0 ? cell : span_of("null"), error, "%s",
                          objection);
        return io_blame_row(error);
    }
    job->batch.records[job->batch.rows++] = where;
    return true;
}

/* Reads only while it has no row at all, so a pipe is served promptly and the records stay put. */
static bool fill_batch(json_reader *r, io_error *error) {
    const reading *job = r->job;
    r->cell_text.length = 0;
    while (job->batch.rows < job->batch.capacity && r->cell_text.length < BATCH_BYTES) {
        json_t *row = NULL;
        record where;
        if (!next_row(r, job->batch.rows == 0, &row, &where, error))
            return add_record_number(r, error);
        if (!row) break;
        const bool added = add_row(r, row, where, error);
        json_decref(row);
        if (!added) return add_record_number(r, error);
    }
    return true;
}

static bool json_read(reading *job, io_error *error) {
    json_reader *r = job->reader;
    if (!r->has_fault) r->has_fault = !fill_batch(r, &r->fault);
    if (!r->has_fault || reading_defers_fault(job)) return true;
    *error = r->fault;
    r->has_fault = false;
    return false;
}

static bool json_cell_of(reading *job, size_t row, size_t index, span *text, io_error *error) {
    (void)error;
    *text = cell_at(job->reader, row, index);
    return true;
}

static void json_close(reading *job) {
    json_reader *r = job->reader;
    json_fields_free(&r->fields);
    json_document_close(&r->document);
    json_parser_free(&r->parser);
    json_records_close(&r->text);
    free(r->cells);
    free(r->cell_text.text);
}

static bool json_recognizes(const reading *job, span start) {
    cursor window = lines_preview(start);
    record line;
    for (size_t left = lines_to_skip(job); left > 0; left--)
        if (!cursor_next(&window, (dialect){0}, &line)) return false;
    return !job->options.separator && json_recognize(window.rest);
}

const format json_format = {.reader_size = sizeof(json_reader),
                            .recognizes = json_recognizes,
                            .open = json_open,
                            .start = json_start,
                            .read = json_read,
                            .cell = json_cell_of,
                            .close = json_close};
