/* A document in each row of delimited text or of ARFF, or on each line of plain text. */
#include "command/base/unicode.h"
#include "command/read/formats/arff.h"
#include "command/read/formats/formats.h"
#include "command/text/rows_layout.h"
#include "command/text/text_file.h"
#include "command/text/words.h"

#include <stdio.h>
#include <stdlib.h>

#define NO_COLUMN SIZE_MAX

typedef struct rows {
    reading job;
    layout layout; /* not of ARFF */
    size_t texts[MAX_TEXT_COLUMNS], text_count, id, truth;
    size_t empty_rows; /* since the latest document; they count only if another comes */
} rows;

static size_t find_name(const columns *all, const char *name) {
    for (size_t j = 0; name && j < all->count; j++)
        if (all->at[j].name && unicode_same_letters(span_of(all->at[j].name), span_of(name)))
            return j;
    return NO_COLUMN;
}

static bool find_column(rows *r, const char *flag, span word, size_t *index, io_error *error) {
    return columns_find(&r->job.columns, &r->job.options, r->job.file, flag, word, index, error);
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
    const columns *all = &r->job.columns;
    r->id = find_name(all, "id");
    if (find_name(all, o->possible_truth) != NO_COLUMN) c->options.truth = o->possible_truth;
    if ((o->id && !find_column(r, "--id", span_of(o->id), &r->id, error)) ||
        (o->truth && !find_column(r, "--truth", span_of(o->truth), &r->truth, error)))
        return false;
    if (o->column) return find_texts(r, o->column, error);
    if (o->usual_column && find_texts(r, o->usual_column, &(io_error){0})) return true;
    const size_t named = find_name(all, "text");
    r->texts[0] = named == NO_COLUMN ? longest : named;
    r->text_count = 1;
    if (all->count > 1 || all->has_header)
        io_note(&o->table, "%s: the text is taken from column %s, %s; see --columns and --header",
                r->job.file, column_label(r->texts[0], all->at[r->texts[0]].name).text,
                all->has_header ? "below a header" : "without a header");
    return true;
}

static bool is_text(const rows *r, size_t index) {
    for (size_t i = 0; i < r->text_count; i++)
        if (r->texts[i] == index) return true;
    return false;
}

/* As with numbers, --columns ignores the columns that no option names. */
static bool mark_ignored(const corpus *c, rows *r, io_error *error) {
    const corpus_options *o = &c->options;
    columns *all = &r->job.columns;
    for (size_t j = 0; j < all->count; j++)
        all->at[j].role = o->column && !(o->id && j == r->id) ? ROLE_IGNORED : ROLE_LEFT_OUT;
    for (span rest = span_of(o->table.ignore ? o->table.ignore : ""); rest.length > 0;) {
        size_t j = 0;
        if (!find_column(r, "--ignore", corpus_take_item(&rest), &j, error)) return false;
        if (is_text(r, j) || j == r->truth || (o->id && j == r->id))
            return io_fail_usage(error, "--ignore: column %s " IGNORED_BUT_USED,
                                 column_label(j, all->at[j].name).text);
        all->at[j].role = ROLE_IGNORED;
        if (j == r->id) r->id = NO_COLUMN;
    }
    return true;
}

static bool list_columns(corpus *c, const rows *r, io_error *error) {
    const columns *all = &r->job.columns;
    const char separator = (char)(r->job.reader ? ',' : r->layout.syntax.how.separator);
    if (separator) c->separator = separator;
    c->has_header = all->has_header || !separator;
    c->hides_names = r->id != NO_COLUMN && all->at[r->id].role == ROLE_IGNORED;
    for (size_t j = 0; j < all->count; j++) {
        const column *one = &all->at[j];
        const char *name = one->name ? one->name : separator ? "" : "text";
        const bool is_used = is_text(r, j) || j == r->id || j == r->truth;
        char key[24];
        snprintf(key, sizeof key, "%zu", j);
        if (!corpus_add_column(c, span_of(key), span_of(name),
                               !is_used && one->role != ROLE_IGNORED, error))
            return false;
    }
    return true;
}

/* Finds the string attribute with the most text in the rows at hand. */
static bool open_arff(reading *job, size_t *longest, io_error *error) {
    enum { FEWEST_LINES = 20, SAMPLED_ROWS = 100 };
    job->format = &arff_format;
    if (!reading_begin(job, error) || !job->format->start(job, error)) return false;
    line_reader *lines = job->reader;
    if (!records_look_ahead(&lines->text, FEWEST_LINES, error)) return false;
    size_t *bytes = calloc(job->columns.count, sizeof *bytes);
    if (!bytes) return io_fail_memory(error);
    cursor at = lines->text.next;
    record line;
    for (int i = 0; i < SAMPLED_ROWS && lines_next_in(&at, lines->comment, &line) &&
                    lines->cut(lines, line, &(io_error){0});
         i++)
        for (size_t j = 0; j < job->columns.count; j++) {
            if (arff_is_string(lines, j)) bytes[j] += 1 + lines->cells[j].length;
            if (bytes[j] > bytes[*longest]) *longest = j;
        }
    free(bytes);
    return true;
}

/* Takes the first rows of a slow pipe, and puts them back unless they are plain lines. */
static bool try_slow_lines(corpus *c, rows *r, bool *are_lines, io_error *error) {
    records *text = &r->layout.text;
    source_remember(c->input);
    if (!records_open(text, c->input, error) || !records_look_ahead(text, 1, error)) return false;
    *are_lines = !records_are_full(text) && rows_start_as_lines(c, text->next.rest);
    if (!*are_lines) records_close(text);
    const bool ok = *are_lines || source_replay(c->input, error);
    source_forget(c->input);
    return ok;
}

static bool open_delimited(corpus *c, rows *r, size_t *longest, io_error *error) {
    bool are_lines = false;
    if (c->options.table.streaming && source_is_pipe(c->input) &&
        !try_slow_lines(c, r, &are_lines, error))
        return false;
    if (!are_lines)
        return layout_open(&r->layout, &r->job, error) &&
               rows_settle_layout(c, &r->layout, longest, error);
    io_note(&c->options.table, "%s: each line is a document; --separator reads a table",
            r->job.file);
    return columns_create(&r->job.columns, 1, r->job.file, error);
}

static bool open_rows(corpus *c, io_error *error) {
    rows *r = c->reader;
    r->job = (reading){c->input, source_name(c->input), c->options.table, .content = CONTENT_TEXT};
    r->truth = NO_COLUMN;
    span start;
    size_t longest = 0;
    return source_glimpse(c->input, SOURCE_PEEK_MAX, text_has_line, &start, error) &&
           (arff_format.recognizes(NULL, start) ? open_arff(&r->job, &longest, error)
                                                : open_delimited(c, r, &longest, error)) &&
           choose_columns(c, r, longest, error) && mark_ignored(c, r, error) &&
           list_columns(c, r, error);
}

static span cell(const rows *r, const span *cells, size_t index) {
    if (index >= r->job.columns.count || (r->job.reader && span_is(cells[index], "?")))
        return span_of("");
    return cells[index];
}

static bool add_document(corpus *c, const rows *r, const span *cells, uint64_t line,
                         io_error *error) {
    span parts[MAX_TEXT_COLUMNS];
    for (size_t i = 0; i < r->text_count; i++) {
        parts[i] = cell(r, cells, r->texts[i]);
        if (!text_is_utf8(parts[i]))
            return io_fail_at(error, r->job.file, line, "the file " NOT_UTF8_ADVICE);
    }
    return corpus_add(c, cell(r, cells, r->id), cell(r, cells, r->truth), parts, r->text_count,
                      error) &&
           corpus_keep_row(c, cells, r->job.columns.count, error);
}

static bool read_arff(corpus *c, const rows *r, io_error *error) {
    line_reader *lines = r->job.reader;
    for (record line;;) {
        bool ends = false;
        if (!corpus_batch_ends(c, &lines->text, (dialect){0}, &ends, error)) return false;
        if (ends) break;
        if (!lines_next(lines, &line, error)) return false;
        if (line.text.length == 0) break;
        if (!lines->cut(lines, line, error) || !add_document(c, r, lines->cells, line.line, error))
            return false;
    }
    return true;
}

/* Two stray quotes make one field of the rows between them. A text seldom holds tabs, so among tabs
 * this shows as several lines that each have the table's width. */
static bool swallows_rows(layout *l, span text, size_t width) {
    if (l->syntax.how.separator != '\t' || width == 1 || !span_has(text, '\n')) return false;
    sample lines = {
        {.rest = text, .is_last = true}, {'\t', 0, false}, .row = &l->row, .has_no_comments = true};
    while (sample_next(&lines))
        if (l->row.count != width) return false;
    return true;
}

static bool split_row(rows *r, record line, io_error *error) {
    const size_t width = r->job.columns.count;
    const dialect how = r->layout.syntax.how;
    fields *row = &r->layout.row;
    const split_status status = !r->job.options.quote && swallows_rows(&r->layout, line.text, width)
                                    ? SPLIT_BAD_QUOTE
                                    : fields_split(row, line.text, how);
    if (status != SPLIT_OK) return record_fail_split(r->job.file, line.line, status, true, error);
    return fields_filled(row) == 0 || (row->count >= width && fields_trimmed_count(row) <= width) ||
           io_fail_at(error, r->job.file, line.line,
                      "it has %zu field%s between %s, expected %zu; put each text in quotes, or "
                      "check --separator and --quote",
                      row->count, plural(row->count), separator_name(how.separator), width);
}

static bool read_rows(corpus *c, io_error *error) {
    rows *r = c->reader;
    if (r->job.reader) return read_arff(c, r, error);
    layout *l = &r->layout;
    for (record line;;) {
        bool ends = false;
        if (!corpus_batch_ends(c, &l->text, l->syntax.how, &ends, error)) return false;
        if (ends) break;
        if (!records_next(&l->text, l->syntax.how, &line, error)) return false;
        if (!line.text.text) break;
        if (!split_row(r, line, error)) return false;
        /* A row of empty cells keeps the labels in step. In a single column it is a blank line. */
        if (fields_filled(&l->row) == 0) {
            r->empty_rows += r->job.columns.count == 1 || l->row.count > 1;
            continue;
        }
        for (; r->empty_rows > 0 && !corpus_batch_is_full(c); r->empty_rows--)
            if (!corpus_add(c, span_of(""), span_of(""), NULL, 0, error)) return false;
        if (corpus_batch_is_full(c))
            l->text.next = records_place_of(&l->text, line);
        else if (!add_document(c, r, l->row.at, line.line, error))
            return false;
    }
    return true;
}

static void close_rows(void *reader) {
    rows *r = reader;
    layout_close(&r->layout);
    reading_close(&r->job);
}

const corpus_format rows_format = {sizeof(rows), open_rows, read_rows, close_rows};
