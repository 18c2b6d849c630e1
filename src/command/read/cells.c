#include "command/read/cells.h"

#include "command/base/unicode.h"
#include "command/read/array.h"
#include "command/read/cell/number.h"
#include "command/read/formats/formats.h"
#include "command/read/layout/layout.h"
#include "command/read/layout/total.h"

#include <stdio.h>

enum { BATCH_CELLS = 1 << 15 };

typedef struct column_state {
    bool is_text; /* by the user's wish */
    bool told_of_zeros;
} column_state;

struct cell_table {
    source *input;
    reading job;
    layout layout;
    column_state *columns;
    totals above;
    double *numbers; /* of the latest row; NULL on a pipe, whose last row cannot be waited for */
    bool has_started;
};

static bool number_columns(cell_table *t, io_error *error) {
    columns *all = &t->job.columns;
    for (size_t i = 0; i < all->count; i++) {
        char name[24];
        snprintf(name, sizeof name, "c%zu", i + 1);
        if (!columns_name(all, i, span_of(name), t->job.file, 0, error)) return false;
    }
    if (t->layout.syntax.header != HEADER_NO)
        io_note(
            &t->job.options,
            "%s: found no header, so the columns are c1, c2 and so on (--header overrides this)",
            t->job.file);
    return true;
}

/* Its format cuts the rows into cells, none of which it is to read as a number. */
static bool open_json(cell_table *t, io_error *error) {
    t->job.options.streaming = true;
    t->layout.syntax.decimal = '.';
    return reading_begin(&t->job, error) && t->job.format->start(&t->job, error);
}

static bool find_table(cell_table *t, io_error *error) {
    reading *job = &t->job;
    job->content = CONTENT_MIXED;
    if (job->format != &delimited_format && job->format != &json_format)
        return io_fail(error, "%s: this is neither delimited text nor JSON; save the table as CSV",
                       job->file);
    if (job->format == &json_format
            ? !open_json(t, error)
            : !layout_open(&t->layout, job, error) || !layout_settle(&t->layout, error))
        return false;
    t->columns = calloc(job->columns.count, sizeof *t->columns);
    if (!t->columns) return io_fail_memory(error);
    return job->columns.has_header || number_columns(t, error);
}

bool cells_open(const char *path, const table_options *options, cell_table **out, io_error *error) {
    cell_table *t = calloc(1, sizeof *t);
    *out = NULL;
    if (!t) return io_fail_memory(error);
    if (!source_open_paced(path, (source_pace){true, options->cancelled}, &t->input, error) ||
        !reading_recognize(&t->job, t->input, options, error) || !find_table(t, error)) {
        cells_close(t);
        return false;
    }
    *out = t;
    return true;
}

void cells_close(cell_table *t) {
    if (!t) return;
    layout_close(&t->layout);
    reading_close(&t->job);
    source_close(t->input);
    totals_close(&t->above);
    free(t->numbers);
    free(t->columns);
    free(t);
}

size_t cells_width(const cell_table *t) {
    return t->job.columns.count;
}

const char *cells_name(const cell_table *t, size_t index) {
    return t->job.columns.at[index].name;
}

void cells_keep_text(cell_table *t, size_t index) {
    t->columns[index].is_text = true;
    t->job.columns.at[index].kind = COLUMN_TEXT; /* so "#17" there is no row commented out */
}

bool cells_is_kept_text(const cell_table *t, size_t index) {
    return t->columns[index].is_text;
}

bool cells_blame(const cell_table *t, uint64_t line, size_t index, span spelling, const char *fault,
                 io_error *error) {
    return reading_fail_cell(&t->job, line, index, spelling, error, "%s", fault);
}

/* A cell on its way into a batch. */
typedef struct raw_cell {
    cell_table *table;
    uint64_t line;
    size_t index;
    span text;
} raw_cell;

static bool refuse(raw_cell raw, const char *fault, io_error *error) {
    return cells_blame(raw.table, raw.line, raw.index, raw.text, fault, error);
}

static span without_sign(span number) {
    return span_after(number, number.text[0] == '-' || number.text[0] == '+');
}

/* Digits alone are exact or, beyond 64 bits, no number at all: as doubles they would collide. */
static glc_join_value exact_value(span number, double nearest) {
    const span digits = without_sign(number);
    uint64_t size = 0;
    bool fits = true;
    for (size_t i = 0; i < digits.length; i++) {
        if (!is_digit(digits.text[i]))
            return (glc_join_value){isinf(nearest) ? GLC_JOIN_TYPE_TEXT : GLC_JOIN_TYPE_REAL,
                                    .real = nearest};
        fits &= !GLC_MULTIPLY_OVERFLOWS(size, 10, &size) &&
                !GLC_ADD_OVERFLOWS(size, (unsigned)(digits.text[i] - '0'), &size);
    }
    const bool negative = number.text[0] == '-' && size > 0;
    if (!fits || (negative && size - 1 > INT64_MAX))
        return (glc_join_value){.type = GLC_JOIN_TYPE_TEXT};
    if (negative)
        return (glc_join_value){GLC_JOIN_TYPE_INTEGER, .integer = -(int64_t)(size - 1) - 1};
    return (glc_join_value){size > INT64_MAX ? GLC_JOIN_TYPE_UNSIGNED : GLC_JOIN_TYPE_INTEGER,
                            .unsigned_integer = size};
}

/* Spells the number at `room`. False if the cell is none. */
static bool read_number(raw_cell raw, char *room, typed_cell *cell) {
    const syntax *s = &raw.table->layout.syntax;
    char *end = number_respell(raw.text, s->decimal, s->thousands, room);
    double nearest = 0;
    if (!end || number_scan(room, end, s->decimal, &nearest) != end) return false;
    char *mark = s->decimal == '.' ? NULL : memchr(room, s->decimal, (size_t)(end - room));
    if (mark) *mark = '.';
    const span number = span_between(room, end);
    *cell = (typed_cell){exact_value(number, nearest), number};
    if (is_missing_number(&raw.table->job.missing, nearest)) *cell = (typed_cell){0};
    return cell->value.type != GLC_JOIN_TYPE_TEXT;
}

static bool has_leading_zero(span number) {
    const span digits = number.length > 1 ? without_sign(number) : number;
    return digits.length > 1 && digits.text[0] == '0' && is_digit(digits.text[1]);
}

static bool check_number(raw_cell raw, const typed_cell *cell, io_error *error) {
    if (decimal_is_unclear(&raw.table->layout.syntax, raw.text))
        return refuse(raw, UNCLEAR_POINT, error);
    bool *told = &raw.table->columns[raw.index].told_of_zeros;
    if (!has_leading_zero(cell->spelling) || *told) return true;
    *told = true;
    io_error note;
    refuse(raw, "is compared as a number; if its zeros matter, name the column in --text", &note);
    io_note(&raw.table->job.options, "%s", note.message);
    return true;
}

/* Among numbers, one in another notation must not pass for text, which sorts after them all. */
static bool check_word(raw_cell raw, io_error *error) {
    const reading *job = &raw.table->job;
    const syntax *s = &raw.table->layout.syntax;
    double value = 0;
    if (!column_is_used(&job->columns.at[raw.index]) || cell_unit(raw.text) ||
        number_parse(raw.text, s->decimal, s->thousands, &value))
        return true;
    if (cell_is_infinity(raw.text))
        return refuse(raw, "is infinite; correct it, or name it in --na", error);
    if (cell_classify(raw.text, &job->missing) == CELL_NUMBER)
        return refuse(raw,
                      "is not written like the other numbers; use --decimal or --thousands, or "
                      "name the column in --text",
                      error);
    return true;
}

static bool is_ascii(span text) {
    unsigned bits = 0;
    for (size_t i = 0; i < text.length; i++) bits |= (unsigned char)text.text[i];
    return bits < 0x80;
}

static bool is_marked_missing(const missing_marks *marks, span text) {
    for (size_t i = 0; i < marks->words.count; i++)
        if (span_equals(marks->words.at[i], text)) return true;
    return false;
}

/* The spelling goes to `room`, which is as long as the cell. */
static bool read_cell(raw_cell raw, char *room, typed_cell *cell, io_error *error) {
    const missing_marks *marks = &raw.table->job.missing;
    const bool is_text = raw.table->columns[raw.index].is_text;
    if (raw.text.length > 0 && !is_text && read_number(raw, room, cell))
        return check_number(raw, cell, error);
    *cell = (typed_cell){0};
    if (raw.text.length == 0 || (is_text ? is_marked_missing : is_missing_word)(marks, raw.text))
        return true;
    if (!is_ascii(raw.text) && !unicode_is_valid(raw.text)) {
        raw.text = span_of("...");
        return refuse(raw, IS_NOT_UTF8, error);
    }
    memcpy(room, raw.text.text, raw.text.length);
    *cell = (typed_cell){{GLC_JOIN_TYPE_TEXT, (uint32_t)raw.text.length, .text = room},
                         {room, raw.text.length}};
    return check_word(raw, error);
}

/* Only the columns of numbers have a say about the decimal mark. */
static bool start(cell_table *t, io_error *error) {
    columns *all = &t->job.columns;
    all->feature_count = 0;
    for (size_t i = 0; i < all->count; i++) {
        if (all->at[i].kind != COLUMN_NUMBERS) continue;
        all->at[i].role = ROLE_FEATURE;
        all->at[i].feature = all->feature_count++;
    }
    if (!t->layout.syntax.decimal) decimal_guess(&t->job, t->layout.rows, &t->layout.syntax);
    t->has_started = true;
    if (all->feature_count == 0 || source_is_pipe(t->input)) return true;
    t->numbers = malloc(all->feature_count * sizeof *t->numbers);
    return t->numbers ? totals_open(&t->above, &t->job, t->layout.rows, error)
                      : io_fail_memory(error);
}

static double nearest_double(glc_join_value value) {
    if (value.type == GLC_JOIN_TYPE_INTEGER) return (double)value.integer;
    if (value.type == GLC_JOIN_TYPE_UNSIGNED) return (double)value.unsigned_integer;
    return value.type == GLC_JOIN_TYPE_REAL ? value.real : NAN;
}

/* How many rows follow; `most` stands for that many or more. */
static size_t rows_below(const cell_table *t, size_t most) {
    cursor at = t->layout.text.next;
    size_t count = at.is_last ? 0 : most;
    for (record r; count < most && cursor_next(&at, t->layout.syntax.how, &r);)
        count += span_trim(r.text).length > cells_width(t) - 1; /* more than separators */
    return count;
}

static bool refuse_total(cell_table *t, const typed_cell *cells, uint64_t line, io_error *error) {
    const columns *all = &t->job.columns;
    for (size_t i = 0; i < all->count; i++)
        if (all->at[i].role == ROLE_FEATURE)
            t->numbers[all->at[i].feature] = nearest_double(cells[i].value);
    const bool has_label = isnan(nearest_double(cells[0].value)); /* or a gap, but no id or time */
    const size_t below = has_label ? rows_below(t, TOTALS_MOST_ROWS) : TOTALS_MOST_ROWS;
    if (below < TOTALS_MOST_ROWS &&
        below < totals_rows_from_end(&t->above, &t->layout.row, t->numbers))
        return io_fail_at(error, t->job.file, line,
                          "this row looks like a total of the rows above; delete it, or if it is "
                          "data, give the file through a pipe");
    totals_add(&t->above, t->numbers);
    return true;
}

static bool read_row(cell_table *t, record r, cell_batch *batch, char **room, io_error *error) {
    const size_t width = cells_width(t);
    const row_status status = row_split(&t->job, t->layout.syntax.how, r, &t->layout.row, error);
    if (status == ROW_PASSED)
        row_note_commented_out(&t->job, r, &t->layout.row, t->layout.syntax.how);
    if (status != ROW_READ) return status == ROW_PASSED;
    typed_cell *cells = batch->cells + batch->rows * width;
    for (size_t i = 0; i < width; i++) {
        if (!read_cell((raw_cell){t, r.line, i, t->layout.row.at[i]}, *room, &cells[i], error))
            return false;
        *room += cells[i].spelling.length;
    }
    if (t->numbers && !refuse_total(t, cells, r.line, error)) return false;
    batch->lines[batch->rows++] = r.line;
    return true;
}

/* No spelling is longer than its cell, so the window's length is room enough for all. */
static bool read_window(cell_table *t, cell_batch *batch, io_error *error) {
    const size_t most = 1 + BATCH_CELLS / (cells_width(t) + 1);
    cursor *next = &t->layout.text.next;
    if (!array_reserve(&batch->cells, &batch->cell_capacity, most * cells_width(t),
                       sizeof *batch->cells, error) ||
        !array_reserve(&batch->lines, &batch->line_capacity, most, sizeof *batch->lines, error) ||
        !array_reserve(&batch->text, &batch->text_capacity, next->rest.length + 1, 1, error))
        return false;
    char *room = batch->text;
    record r;
    while (batch->rows < most && cursor_next(next, t->layout.syntax.how, &r))
        if (!read_row(t, r, batch, &room, error)) return false;
    return true;
}

static bool read_json(cell_table *t, cell_batch *batch, io_error *error) {
    reading *job = &t->job;
    const size_t width = cells_width(t);
    job->batch.rows = 0;
    if (!job->format->read(job, error)) return false;
    const size_t rows = job->batch.rows;
    size_t bytes = 1;
    span text;
    for (size_t i = 0; i < rows * width; i++, bytes += text.length)
        if (!reading_cell(job, i / width, i % width, &text, error)) return false;
    if (!array_reserve(&batch->cells, &batch->cell_capacity, rows * width, sizeof *batch->cells,
                       error) ||
        !array_reserve(&batch->lines, &batch->line_capacity, rows, sizeof *batch->lines, error) ||
        !array_reserve(&batch->text, &batch->text_capacity, bytes, 1, error))
        return false;
    for (char *room = batch->text; batch->rows < rows; batch->rows++) {
        const uint64_t line = batch->lines[batch->rows] = job->batch.records[batch->rows].line;
        typed_cell *cells = batch->cells + batch->rows * width;
        for (size_t j = 0; j < width; room += cells[j++].spelling.length)
            if (!reading_cell(job, batch->rows, j, &text, error) ||
                !read_cell((raw_cell){t, line, j, text}, room, &cells[j], error))
                return false;
    }
    return true;
}

bool cells_read(cell_table *t, cell_batch *batch, io_error *error) {
    batch->rows = 0;
    if (t->job.format == &json_format) return read_json(t, batch, error);
    if (!t->has_started && !start(t, error)) return false;
    while (read_window(t, batch, error)) {
        if (batch->rows > 0 || t->layout.text.next.is_last) return true;
        if (!records_refill(&t->layout.text, error)) break;
    }
    return false;
}

void cell_batch_free(cell_batch *batch) {
    free(batch->cells);
    free(batch->lines);
    free(batch->text);
    *batch = (cell_batch){0};
}
