/* A document in each row of delimited text, or on each line of plain text. */
#include "text/corpus_format.h"

#include "io/delimited/row.h"
#include "io/message.h"
#include "io/unicode.h"
#include "text/rows_guess.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NO_COLUMN SIZE_MAX

typedef struct rows {
    source *input;
    const char *file;
    records text;
    dialect how; /* no separator: plain lines */
    size_t width;
    fields row;
    fields header; /* of no fields without one; valid while opening */
    size_t texts[MAX_TEXT_COLUMNS], text_count, id, truth;
} rows;

static size_t column_number(span word) {
    size_t number = 0;
    for (size_t i = 0; i < word.length; i++) {
        if (!is_digit(word.text[i]) || number > UINT32_MAX) return 0;
        number = 10 * number + (size_t)(word.text[i] - '0');
    }
    return number;
}

static size_t find_name(const fields *header, span name) {
    for (size_t j = 0; j < header->count; j++)
        if (unicode_same_letters(header->at[j], name)) return j;
    return NO_COLUMN;
}

static bool find_column(const rows *r, const char *flag, span word, size_t *index,
                        io_error *error) {
    *index = find_name(&r->header, word);
    if (*index == NO_COLUMN) *index = column_number(word) - 1;
    if (*index < r->width) return true;
    char names[400] = "";
    for (size_t j = 0; j < r->header.count; j++)
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s, ",
                 excerpt(r->header.at[j]).text);
    return io_fail_usage(error, "%s: %s has no column '%s'; expected %s%sa number from 1 to %zu",
                         flag, r->file, excerpt(word).text, names, *names ? "or " : "", r->width);
}

static bool find_texts(rows *r, const char *list, io_error *error) {
    r->text_count = 0;
    for (span rest = span_of(list); rest.length > 0; r->text_count++) {
        if (r->text_count == MAX_TEXT_COLUMNS)
            return io_fail_usage(error, "--columns takes at most %d columns", MAX_TEXT_COLUMNS);
        if (!find_column(r, "--columns", corpus_take_item(&rest), &r->texts[r->text_count], error))
            return false;
    }
    return true;
}

static bool choose_columns(const corpus *c, rows *r, size_t longest, io_error *error) {
    const corpus_options *o = &c->options;
    r->id = find_name(&r->header, span_of("id"));
    if ((o->id && !find_column(r, "--id", span_of(o->id), &r->id, error)) ||
        (o->truth && !find_column(r, "--truth", span_of(o->truth), &r->truth, error)))
        return false;
    if (o->column) return find_texts(r, o->column, error);
    if (o->usual_column && find_texts(r, o->usual_column, &(io_error){0})) return true;
    const size_t named = find_name(&r->header, span_of("text"));
    const size_t chosen = named == NO_COLUMN ? longest : named;
    r->texts[0] = chosen;
    r->text_count = 1;
    const phrase name = excerpt(chosen < r->header.count ? r->header.at[chosen] : span_of(""));
    if (r->width > 1 || r->header.count > 0)
        io_note(&o->table, "%s: the text is taken from column %s, %s; see --columns and --header",
                r->file, column_label(chosen, *name.text ? name.text : NULL).text,
                r->header.count ? "below a header" : "without a header");
    return true;
}

static bool is_named_in(const fields *first, const char *list) {
    span rest = span_of(list ? list : "");
    const span item = corpus_take_item(&rest);
    return item.length > 0 && !column_number(item) && find_name(first, item) != NO_COLUMN;
}

static bool names_a_column(const corpus_options *o, const fields *row) {
    return is_named_in(row, o->column) || is_named_in(row, o->id) || is_named_in(row, o->truth) ||
           is_named_in(row, o->usual_column);
}

static bool is_lone_cell(const fields *row) {
    return fields_filled(row) == 1 && row->at[0].length > 0 && !is_digit(row->at[0].text[0]);
}

/* Whether the first row of several cells reads as a header. */
static bool header_follows(const corpus *c, rows *r, size_t longest, size_t length) {
    record line;
    split_status status = SPLIT_OK;
    cursor at = r->text.next;
    while (rows_next(&at, r->how, &r->row, &line, &status) && status == SPLIT_OK)
        if (!is_lone_cell(&r->row))
            return names_a_column(&c->options, &r->row) ||
                   rows_guess_header(&r->row, at, r->how, longest, length);
    return false;
}

/* Passes over a title: rows of one cell above a table of several. With no header below it, such a
 * row may instead be the header, or a document whose other cells are empty. */
static void skip_title(const corpus *c, rows *r) {
    size_t length = 0;
    const size_t longest = rows_guess_column(r->text.next, r->how, r->width, &r->row, &length);
    const bool is_above_header = header_follows(c, r, longest, length);
    record line;
    split_status status = SPLIT_OK;
    for (cursor at = r->text.next; r->width > 1 && rows_next(&at, r->how, &r->row, &line, &status);
         r->text.next = at) {
        if (status != SPLIT_OK || !is_lone_cell(&r->row)) break;
        const span first = r->row.at[0];
        const bool is_one_word = r->row.count == 1 && !memchr(first.text, ' ', first.length);
        const bool is_header =
            is_one_word || corpus_is_text_name(first) || names_a_column(&c->options, &r->row);
        const bool is_document = longest == 0 && r->row.count == r->width;
        if (!is_above_header && (is_header || is_document)) break;
        io_note(&c->options.table,
                "%s, line %" PRIu64 ": passed over as a title; --skip 0 keeps it", r->file,
                line.line);
    }
}

static bool settle_columns(const corpus *c, rows *r, header_choice header, io_error *error) {
    const corpus_options *o = &c->options;
    size_t length = 0;
    const size_t longest = rows_guess_column(r->text.next, r->how, r->width, &r->row, &length);
    cursor below = r->text.next;
    record line;
    split_status status = SPLIT_OK;
    bool has_header = rows_next(&below, r->how, &r->header, &line, &status) && status == SPLIT_OK &&
                      header != HEADER_NO;
    if (has_header && header == HEADER_GUESS)
        has_header =
            names_a_column(o, &r->header) ||
            (r->how.separator && rows_guess_header(&r->header, below, r->how, longest, length));
    if (has_header) {
        r->text.next = below;
        r->width = r->header.count;
    } else {
        r->header.count = 0;
    }
    return choose_columns(c, r, longest < r->width ? longest : 0, error);
}

static bool open_rows(corpus *c, source *input, io_error *error) {
    enum { LINES_TO_GUESS_FROM = 20 };
    rows *r = c->reader = malloc(sizeof *r);
    if (!r) {
        source_close(input);
        return io_fail_memory(error);
    }
    *r = (rows){.input = input, .file = source_name(input), .truth = NO_COLUMN};
    syntax given;
    if (!syntax_from_options(&c->options.table, &given, error) ||
        !records_open(&r->text, input, error) || !records_skip_lines(&r->text, given.skip, error) ||
        !records_look_ahead(&r->text, LINES_TO_GUESS_FROM, error))
        return false;
    r->how = given.how;
    r->width = rows_guess_dialect(c, r->text.next, &r->row, &r->how);
    if (!r->how.separator) io_note(&c->options.table, "%s: each line is a document", r->file);
    if (!given.has_skip) skip_title(c, r);
    return settle_columns(c, r, given.header, error);
}

static span cell(const rows *r, size_t index) {
    return index < r->row.count ? r->row.at[index] : span_of("");
}

static bool add_row(corpus *c, rows *r, record line, io_error *error) {
    const split_status status = fields_split(&r->row, line.text, r->how);
    if (status != SPLIT_OK) return row_fail_split(r->file, line.line, status, error);
    /* In a single column, an empty line is an empty document, and keeps the labels in step. */
    if (r->width > 1 && fields_filled(&r->row) == 0) return true;
    if (r->row.count < r->width || fields_trimmed_count(&r->row) > r->width)
        return io_fail(error,
                       "%s, line %" PRIu64 ": it has %zu field%s between %s, expected %zu; put "
                       "each text in quotes, or check --separator and --quote",
                       r->file, line.line, r->row.count, plural(r->row.count),
                       separator_name(r->how.separator), r->width);
    span parts[MAX_TEXT_COLUMNS];
    for (size_t i = 0; i < r->text_count; i++) parts[i] = cell(r, r->texts[i]);
    return corpus_add(c, cell(r, r->id), cell(r, r->truth), parts, r->text_count, error);
}

static bool read_rows(corpus *c, io_error *error) {
    rows *r = c->reader;
    while (!corpus_batch_is_full(c)) {
        record line;
        if (cursor_next(&r->text.next, r->how, &line)) {
            if (!add_row(c, r, line, error)) return false;
        } else if (r->text.next.is_last) {
            break;
        } else if (!records_refill(&r->text, error)) {
            return false;
        }
    }
    return true;
}

static void close_rows(void *reader) {
    rows *r = reader;
    fields_free(&r->row);
    fields_free(&r->header);
    records_close(&r->text);
    source_close(r->input);
    free(r);
}

const corpus_format rows_format = {open_rows, read_rows, close_rows};
