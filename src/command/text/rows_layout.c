#include "command/text/rows_layout.h"

#include "command/base/unicode.h"
#include "command/read/cell/number.h"
#include "command/read/layout/separator.h"

enum { SAMPLED_ROWS = 100 };

/* The rows that have a quote at the start of a field. */
static size_t count_quoted(sample s, dialect how) {
    size_t count = 0;
    for (s.how = how; how.quote && s.rows_seen < SAMPLED_ROWS && sample_next(&s);) {
        const span line = s.record.text;
        size_t i = 0;
        while (i < line.length &&
               (line.text[i] != how.quote || (i > 0 && line.text[i - 1] != how.separator)))
            i++;
        count += i < line.length;
    }
    return count;
}

static bool is_better(sample s, table_shape a, table_shape b) {
    if (a.rows == 0 || b.rows == 0) return a.rows > 0;
    if (a.rows * b.rows_tried != b.rows * a.rows_tried)
        return a.rows * b.rows_tried > b.rows * a.rows_tried;
    return count_quoted(s, a.how) > count_quoted(s, b.how);
}

static table_shape try_quotes(const corpus *c, sample s, char separator) {
    table_shape best =
        separator_try_width(s, (dialect){separator, s.how.quote, false}, 1, SAMPLED_ROWS);
    const dialect others[] = {{separator, '\'', false}, {separator, 0, false}};
    for (size_t i = 0; i < 2 && !c->options.table.quote; i++) {
        if (others[i].quote ? count_quoted(s, others[i]) == 0 : separator != '\t') continue;
        const table_shape other = separator_try_width(s, others[i], 1, SAMPLED_ROWS);
        if (is_better(s, other, best)) best = other;
    }
    return best;
}

static bool is_said_to_be_table(const corpus *c) {
    const corpus_options *o = &c->options;
    return o->column || o->id || o->truth || o->table.quote || corpus_has_extension(c, ".tsv") ||
           corpus_has_extension(c, ".csv");
}

static table_shape guess_shape(const corpus *c, sample s) {
    const char given[] = {s.how.separator, 0};
    const bool is_tsv = corpus_has_extension(c, ".tsv");
    const bool is_table = *given || is_said_to_be_table(c);
    /* Commas come last, and not at all in a .txt file, because prose is full of them. */
    const char *usual = !is_table && corpus_has_extension(c, ".txt") ? "\t" : "\t;|,";
    table_shape best = {.how = s.how, .width = 1};
    if (!*given) best.how.separator = is_tsv ? '\t' : ',';
    for (const char *separator = *given ? given : usual; *separator; separator++) {
        const table_shape tried = try_quotes(c, s, *separator);
        if ((tried.width > 1 || *given) && is_better(s, tried, best)) best = tried;
    }
    const bool is_regular = best.rows > 0 && 10 * best.rows >= 9 * best.rows_tried;
    return is_table || is_regular ? best : (table_shape){.width = 1};
}

typedef struct text_column {
    size_t index, mean_length;
} text_column;

static text_column find_longest(sample s, size_t width) {
    enum { WIDEST = 1024 };
    size_t bytes[WIDEST] = {0};
    size_t best = 0;
    while (s.rows_seen < SAMPLED_ROWS && sample_next(&s))
        for (size_t j = 0; j < s.row->count && j < width && j < WIDEST; j++) {
            bytes[j] += s.row->at[j].length;
            if (bytes[j] > bytes[best]) best = j;
        }
    return (text_column){best, s.rows_seen ? bytes[best] / s.rows_seen : 0};
}

/* A number in the first row is a value, unless it is a year above cells of another kind. */
static bool is_value(sample s, size_t index) {
    enum { YEAR_DIGITS = 4 };
    const span cell = s.row->at[index];
    if (number_count_digits(cell) != YEAR_DIGITS ||
        !(span_starts(cell, "19") || span_starts(cell, "20")))
        return number_count_digits(cell) > 0;
    fields row = {0};
    size_t alike = 0;
    for (s.row = &row, s.rows_seen = 0; s.rows_seen < SAMPLED_ROWS && sample_next(&s);)
        alike += index < row.count && number_count_digits(row.at[index]) == YEAR_DIGITS;
    fields_free(&row);
    return 2 * alike >= s.rows_seen;
}

/* Whether the row holds a name that an option asks for. */
static bool has_wanted_name(const corpus_options *o, const fields *row) {
    const char *const lists[] = {o->column, o->id, o->truth, o->usual_column};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        span list = span_of(lists[i] ? lists[i] : "");
        const span name = corpus_take_item(&list);
        for (size_t j = 0; number_count_digits(name) < name.length && j < row->count; j++)
            if (unicode_same_letters(row->at[j], name)) return true;
    }
    return false;
}

static bool is_header(const corpus *c, sample s, text_column text) {
    enum { LONGEST_NAME = 40 };
    if (has_wanted_name(&c->options, s.row)) return true;
    if (!s.how.separator || text.index >= s.row->count) return false;
    const span name = s.row->at[text.index];
    if (corpus_is_text_name(name)) return true;
    for (size_t j = 0; j < s.row->count; j++)
        if (s.row->at[j].length > LONGEST_NAME || is_value(s, j)) return false;
    return span_is(s.row->at[0], "id") ||
           (name.length > 0 && name.length * (span_has(name, ' ') ? 5 : 2) < text.mean_length);
}

static bool reads_as_header(const corpus *c, const fields *row) {
    bool are_words = row->count > 1;
    for (size_t j = 0; j < row->count; j++) {
        if (row->count > 1 && corpus_is_text_name(row->at[j])) return true;
        are_words = are_words && !span_has(row->at[j], ' ');
    }
    return are_words || has_wanted_name(&c->options, row);
}

bool rows_start_as_lines(const corpus *c, span start) {
    const table_options *o = &c->options.table;
    cursor top = {.rest = start, .is_last = true};
    record first = {.text = span_of("")};
    while (span_trim(first.text).length == 0 && cursor_next(&top, (dialect){0}, &first)) continue;
    bool is_table = is_said_to_be_table(c) || c->options.possible_truth || o->separator ||
                    o->header || o->skip || span_has(first.text, '\t');
    /* A sentence has a blank behind each comma, and a header has none. */
    fields row = {0};
    for (const char *separator = ";|,"; !is_table && *separator; separator++) {
        const char *found = memchr(first.text.text, *separator, first.text.length);
        if (found && (found + 1 == span_end(first.text) || found[1] == ' ')) continue;
        is_table = fields_split(&row, first.text, (dialect){*separator, '"', false}) == SPLIT_OK &&
                   reads_as_header(c, &row);
    }
    fields_free(&row);
    return !is_table;
}

static bool is_lone_cell(const fields *row) {
    return fields_filled(row) == 1 && row->at[0].length > 0 && !is_digit(row->at[0].text[0]);
}

/* Passes over a title: rows of one cell above a table of several. With no header below it, such a
 * row may instead be the header, or a document whose other cells are empty. */
static void skip_title(const corpus *c, layout *l, size_t width) {
    const text_column text = find_longest(l->rows, width);
    sample s = l->rows;
    while (sample_next(&s) && is_lone_cell(s.row)) continue;
    const bool is_above_header = !is_lone_cell(s.row) && is_header(c, s, text);
    for (s = l->rows; sample_next(&s) && is_lone_cell(s.row); l->rows.next = s.next) {
        const span first = s.row->at[0];
        const bool is_name = (s.row->count == 1 && !span_has(first, ' ')) ||
                             corpus_is_text_name(first) || has_wanted_name(&c->options, s.row);
        const bool is_document = text.index == 0 && s.row->count == width;
        if (!is_above_header && (is_name || is_document)) break;
        io_note(&c->options.table,
                "%s, line %" PRIu64 ": passed over as a title; --skip 0 keeps it", l->job->file,
                s.record.line);
    }
}

bool rows_settle_layout(const corpus *c, layout *l, size_t *longest, io_error *error) {
    const char *file = l->job->file;
    columns *all = &l->job->columns;
    const table_shape shape = guess_shape(c, l->rows);
    l->syntax.how = l->rows.how = shape.how;
    if (!shape.how.separator) io_note(&c->options.table, "%s: each line is a document", file);
    if (!l->syntax.has_skip && shape.width > 1) skip_title(c, l, shape.width);
    const text_column text = find_longest(l->rows, shape.width);
    sample first = l->rows;
    const bool has_header = l->syntax.header != HEADER_NO && sample_next(&first) &&
                            first.status == SPLIT_OK &&
                            (l->syntax.header == HEADER_YES || is_header(c, first, text));
    l->text.next = has_header ? first.next : l->rows.next;
    if (!columns_create(all, has_header ? first.row->count : shape.width, file, error))
        return false;
    all->has_header = has_header;
    for (size_t j = 0; has_header && j < all->count; j++)
        if (!columns_name(all, j, first.row->at[j], file, first.record.line, error)) return false;
    *longest = text.index < all->count ? text.index : 0;
    return true;
}
