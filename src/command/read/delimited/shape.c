/* Other tables are found by their numbers. Here the separator is the one that gives most rows the
 * same width, and the header is the first row that fills it. Numbers still have their say where
 * they know more: about aligned spaces, and about what lies above the header. */
#include "command/read/delimited/shape.h"

#include "command/read/delimited/layout.h"
#include "command/read/delimited/names.h"
#include "command/read/delimited/row.h"
#include "command/read/delimited/separator.h"
#include "command/read/message.h"

typedef struct shape {
    dialect how;
    size_t width;
    size_t rows; /* of that width */
} shape;

/* The commonest width. Unless most rows or the last have it, it is chance, and has no rows. */
static shape try_separator(sample s, char separator) {
    size_t widths[SAMPLE_ROWS];
    size_t count = 0;
    s.how.separator = separator;
    while (count < SAMPLE_ROWS && sample_next(&s)) widths[count++] = s.row->count;
    shape best = {.how = s.how};
    for (size_t i = 0; i < count; i++) {
        if (widths[i] < 2 || widths[i] == best.width) continue;
        size_t rows = 0;
        for (size_t j = 0; j < count; j++) rows += widths[j] == widths[i];
        const bool is_usual = 2 * rows >= count || widths[i] == widths[count - 1];
        if (is_usual && rows > best.rows) best = (shape){s.how, widths[i], rows};
    }
    return best;
}

static size_t count_rows(sample s, dialect how, size_t width, bool with_numbers) {
    size_t count = 0;
    for (s.how = how; sample_next(&s);)
        count += row_fits(s.row, width, how) && (!with_numbers || sample_count_numbers(&s) > 0);
    return count;
}

static shape shape_by_width(sample s, const syntax *given) {
    const char only[] = {given->how.separator, '\0'};
    shape best = {.how = s.how, .width = 1};
    if (!*only) best.how.separator = ';'; /* a lone column needs none */
    for (const char *separator = *only ? only : "\t;|,"; *separator; separator++) {
        const shape tried = try_separator(s, *separator);
        if (tried.rows > best.rows) best = tried;
    }
    return best;
}

static shape shape_by_numbers(sample s, const syntax *given) {
    const size_t width = separator_settle(&s, given);
    return (shape){s.how, width, width ? count_rows(s, s.how, width, false) : 0};
}

/* As "room" is above "Room 12" and "Room 13". */
static bool is_lone_name(sample s, shape found) {
    s.how = found.how;
    return found.how.separator == ' ' && sample_next(&s) && s.row->count == 1 && sample_next(&s) &&
           !s.after_gap && sample_count_numbers(&s) > 0;
}

static shape choose_shape(sample s, const syntax *given) {
    const shape widths = shape_by_width(s, given);
    const shape numbers = shape_by_numbers(s, given);
    const bool agree = numbers.how.separator == widths.how.separator;
    if (numbers.rows == 0 || (!agree && is_lone_name(s, numbers))) return widths;
    return numbers.rows + agree > widths.rows ? numbers : widths;
}

bool shape_is_visible(sample rows, const syntax *given) {
    const shape found = choose_shape(rows, given);
    return count_rows(rows, found.how, found.width, false) >= (given->header == HEADER_NO ? 1 : 2);
}

/* Without the empty columns at the end. */
static size_t used_width(sample s, size_t width) {
    size_t used = 1;
    while (sample_next(&s))
        if (row_fits(s.row, width, s.how) && fields_trimmed_count(s.row) > used)
            used = fields_trimmed_count(s.row);
    return used;
}

/* The first cell may be empty, above row names. */
static bool fills(const sample *s, size_t width) {
    return row_fits(s->row, width, s->how) &&
           fields_filled(s->row) + (s->row->at[0].length == 0) >= width;
}

static bool starts_with_names(sample s, size_t width) {
    if (!sample_next_line(&s) || s.is_marked || !fills(&s, width) || sample_count_numbers(&s) > 0)
        return false;
    return !sample_next(&s) || (!s.after_gap && row_fits(s.row, width, s.how));
}

/* Stands on the first row of the table. Where no row is full, that is the first of all. */
static bool find_top(sample *s, const syntax *given, size_t width) {
    if (!sample_next(s)) return false;
    if (given->has_skip) return true;
    sample walk = *s;
    do {
        const size_t filled = fields_filled(walk.row);
        const bool is_wide = row_fits(walk.row, width, walk.how) && 2 * filled > width;
        if (fills(&walk, width) || is_wide) {
            *s = walk;
            return true;
        }
    } while (sample_next(&walk));
    s->next = s->before;
    s->rows_seen = 0;
    return sample_next(s);
}

static bool settle_by_width(reading *job, const syntax *given, size_t width, sample *rows,
                            io_error *error) {
    sample top = *rows;
    if (!find_top(&top, given, width))
        return io_fail(error, "%s: there is no table, not even a header", job->file);
    if (top.status != SPLIT_OK)
        return row_fail_split(job->file, top.record.line, top.status, error);
    const bool has_header = given->header != HEADER_NO;
    if (!columns_create(&job->columns, width, job->file, error) ||
        (has_header && !names_adopt(job, given, width, top, error)))
        return false;
    layout_note_skipped(job, *rows, top.record.line);
    rows->next = has_header ? top.next : top.before;
    return true;
}

/* Whether the only rows with numbers begin like "#17". */
static bool hashes_name_rows(sample s, const syntax *given) {
    const size_t width = separator_settle(&s, given);
    return s.hash_may_name_rows && width > 1 && count_rows(s, s.how, width, true) > 0;
}

bool shape_settle(reading *job, const syntax *given, sample *rows, io_error *error) {
    rows->hash_may_name_rows = hashes_name_rows(*rows, given);
    const shape found = choose_shape(*rows, given);
    rows->how = found.how;
    size_t used = used_width(*rows, found.width);
    const bool has_numbers = 2 * count_rows(*rows, found.how, found.width, true) >= found.rows;
    const bool settled = found.rows > 0 && has_numbers && !starts_with_names(*rows, used)
                             ? layout_settle(job, given, found.width, rows, error)
                             : settle_by_width(job, given, used, rows, error);
    return settled &&
           layout_judge_columns(&job->columns, *rows, job->columns.count, true, &used, error);
}
