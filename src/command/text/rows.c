/* A document in each row of delimited text or of ARFF, or on each line of plain text. */
#include "command/text/corpus_format.h"

#include "command/base/unicode.h"
#include "command/read/arff/arff.h"
#include "command/read/delimited/row.h"
#include "command/read/message.h"
#include "command/read/reading.h"
#include "command/text/rows_guess.h"
#include "command/text/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NO_COLUMN SIZE_MAX

enum { LINES_TO_GUESS_FROM = 20 };

typedef struct rows {
    source *input;
    const char *file;
    reading arff; /* without a reader for other text */
    records text;
    dialect how; /* no separator: plain lines */
    size_t width;
    fields row;
    fields header; /* of no fields without one; valid while opening */
    size_t texts[MAX_TEXT_COLUMNS], text_count, id, truth;
    size_t empty_rows; /* since the latest document; they count only if another comes */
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

static bool choose_columns(corpus *c, rows *r, size_t longest, io_error *error) {
    const corpus_options *o = &c->options;
    r->id = find_name(&r->header, span_of("id"));
    if (o->possible_truth && find_name(&r->header, span_of(o->possible_truth)) != NO_COLUMN)
        c->options.truth = o->possible_truth;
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

static bool settle_columns(corpus *c, rows *r, header_choice header, io_error *error) {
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

/* The string attribute with the most text in the rows at hand. */
static size_t longest_attribute(const rows *r, line_reader *lines, size_t *bytes) {
    enum { SAMPLED_ROWS = 100 };
    size_t longest = 0;
    cursor at = lines->text.next;
    record line;
    for (int i = 0; i < SAMPLED_ROWS && lines_next_in(&at, lines->comment, &line) &&
                    lines->cut(lines, line, &(io_error){0});
         i++)
        for (size_t j = 0; j < r->width; j++) {
            if (arff_is_string(lines, j)) bytes[j] += 1 + lines->cells[j].length;
            if (bytes[j] > bytes[longest]) longest = j;
        }
    return longest;
}

static bool open_arff(corpus *c, rows *r, io_error *error) {
    if (!reading_open(&r->arff, r->input, &(table_options){0}, error) ||
        !reading_start(&r->arff, error))
        return false;
    line_reader *lines = r->arff.reader;
    if (!records_look_ahead(&lines->text, LINES_TO_GUESS_FROM, error)) return false;
    r->width = r->arff.columns.count;
    r->header = (fields){.at = calloc(r->width, sizeof(span)), .count = r->width};
    size_t *bytes = calloc(r->width, sizeof *bytes);
    for (size_t j = 0; r->header.at && j < r->width; j++)
        r->header.at[j] = span_of(r->arff.columns.at[j].name);
    const bool ok = r->header.at && bytes
                        ? choose_columns(c, r, longest_attribute(r, lines, bytes), error)
                        : io_fail_memory(error);
    free(bytes);
    return ok;
}

static bool open_rows(corpus *c, source *input, io_error *error) {
    rows *r = c->reader = malloc(sizeof *r);
    if (!r) {
        source_close(input);
        return io_fail_memory(error);
    }
    *r = (rows){.input = input, .file = source_name(input), .truth = NO_COLUMN};
    span start;
    if (!source_peek(input, SOURCE_PEEK_MAX, &start, error)) return false;
    if (arff_format.recognizes(NULL, start)) return open_arff(c, r, error);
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

static span cell(const rows *r, const span *cells, size_t index) {
    if (index >= r->width || (r->arff.reader && span_is(cells[index], "?"))) return span_of("");
    return cells[index];
}

static bool add_document(corpus *c, const rows *r, const span *cells, uint64_t line,
                         io_error *error) {
    span parts[MAX_TEXT_COLUMNS];
    for (size_t i = 0; i < r->text_count; i++) {
        parts[i] = cell(r, cells, r->texts[i]);
        if (!text_is_utf8(parts[i]))
            return io_fail(error, "%s, line %" PRIu64 ": the file " NOT_UTF8_ADVICE, r->file, line);
    }
    return corpus_add(c, cell(r, cells, r->id), cell(r, cells, r->truth), parts, r->text_count,
                      error);
}

static bool read_arff(corpus *c, const rows *r, io_error *error) {
    line_reader *lines = r->arff.reader;
    for (record line; !corpus_batch_is_full(c);) {
        if (!lines_next(lines, &line, error)) return false;
        if (line.text.length == 0) break;
        if (!lines->cut(lines, line, error) || !add_document(c, r, lines->cells, line.line, error))
            return false;
    }
    return true;
}

/* Two stray quotes make one field of the rows between them. A text seldom holds tabs, so among tabs
 * this shows as several lines that each have the table's width. */
static bool swallows_rows(rows *r, record whole) {
    const dialect bare = {'\t', 0, false};
    if (r->how.separator != '\t' || r->width == 1 || !span_has(whole.text, '\n')) return false;
    cursor lines = {.rest = whole.text, .is_last = true};
    record line;
    for (split_status status; rows_next(&lines, bare, &r->row, &line, &status);)
        if (status != SPLIT_OK || r->row.count != r->width) return false;
    return true;
}

/* Sets `*waits` if the batch has filled up with the empty rows above this one. */
static bool add_row(corpus *c, rows *r, record line, bool *waits, io_error *error) {
    const split_status status = !c->options.table.quote && swallows_rows(r, line)
                                    ? SPLIT_BAD_QUOTE
                                    : fields_split(&r->row, line.text, r->how);
    if (status != SPLIT_OK) return row_fail_split(r->file, line.line, status, error);
    /* A row of empty cells keeps the labels in step. In a single column it is a blank line. */
    if (fields_filled(&r->row) == 0) {
        r->empty_rows += r->width == 1 || r->row.count > 1;
        return true;
    }
    if (r->row.count < r->width || fields_trimmed_count(&r->row) > r->width)
        return io_fail(error,
                       "%s, line %" PRIu64 ": it has %zu field%s between %s, expected %zu; put "
                       "each text in quotes, or check --separator and --quote",
                       r->file, line.line, r->row.count, plural(r->row.count),
                       separator_name(r->how.separator), r->width);
    for (; r->empty_rows > 0 && !corpus_batch_is_full(c); r->empty_rows--)
        if (!corpus_add(c, span_of(""), span_of(""), NULL, 0, error)) return false;
    *waits = corpus_batch_is_full(c);
    return *waits || add_document(c, r, r->row.at, line.line, error);
}

static bool read_rows(corpus *c, io_error *error) {
    rows *r = c->reader;
    if (r->arff.reader) return read_arff(c, r, error);
    while (!corpus_batch_is_full(c)) {
        const cursor before = r->text.next;
        record line;
        bool waits = false;
        if (cursor_next(&r->text.next, r->how, &line)) {
            if (!add_row(c, r, line, &waits, error)) return false;
            if (waits) r->text.next = before;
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
    reading_close(&r->arff);
    records_close(&r->text);
    source_close(r->input);
    free(r);
}

const corpus_format rows_format = {open_rows, read_rows, close_rows};
