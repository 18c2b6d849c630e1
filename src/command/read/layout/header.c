/* A column holds numbers when at least half of its sampled values are numbers, so one stray word
 * does not make it text. The header is then a row with words where the numbers belong. Whatever
 * follows the header is data, and only prose is passed over above data without one: a faulty first
 * row must give an error like any other row. */
#include "command/read/layout/header.h"

#include "command/read/layout/names.h"

/* An amount or an address, which only looks like a number. */
static bool is_spelled_out(span cell) {
    size_t points = 0;
    for (size_t i = 0; i < cell.length; i++) points += cell.text[i] == '.';
    return cell_unit(cell) || (points == 3 && !span_has(cell, ','));
}

/* Sets the kinds of the first `width` columns, and returns the width without empty columns at the
 * end. With `as_words`, rows without numbers count too, and "$5" and "10.100.100.100" are text. */
static size_t classify_columns(columns *all, sample s, size_t width, bool as_words) {
    for (size_t i = 0; i < width; i++)
        all->at[i] = (column){all->at[i].name, .kind = as_words ? COLUMN_NUMBERS : COLUMN_EMPTY};
    size_t used = 0;
    while (sample_next(&s)) {
        if (!row_fits(s.row, width, s.how) || (!as_words && sample_count_numbers(&s) == 0))
            continue;
        if (fields_trimmed_count(s.row) > used) used = fields_trimmed_count(s.row);
        for (size_t i = 0; i < width; i++) {
            const cell_kind kind = sample_cell(&s, i);
            if (kind == CELL_MISSING) continue;
            all->at[i].lead +=
                kind == CELL_TEXT || (as_words && is_spelled_out(s.row->at[i])) ? -1 : 1;
            all->at[i].kind = all->at[i].lead >= 0 ? COLUMN_NUMBERS : COLUMN_TEXT;
        }
    }
    return used;
}

/* The kinds of names are in rising order of how much they look like a header. */
typedef enum row_kind {
    ROW_PROSE,
    ROW_DOUBTFUL, /* data with a fault, or details above the header */
    ROW_DATA,
    ROW_SOME_NAMES,
    ROW_MOSTLY_NAMES, /* and some numbers: "gene,0,10min,2h" */
    ROW_SHORT_NAMES,  /* one too few, as R writes them above row names */
    ROW_NAMES
} row_kind;

/* What a row has in the columns of numbers. */
typedef struct cell_counts {
    size_t columns, numbers, texts, blanks;
} cell_counts;

static cell_counts count_cells(const sample *s, const columns *all) {
    cell_counts c = {0};
    for (size_t i = 0; i < all->count; i++) {
        if (all->at[i].kind != COLUMN_NUMBERS) continue;
        const cell_kind kind = sample_cell(s, i);
        c.columns++;
        c.numbers += kind == CELL_NUMBER;
        c.texts += kind == CELL_TEXT;
        c.blanks += i > 0 && (i >= s->row->count || s->row->at[i].length == 0);
    }
    return c;
}

/* word2vec's first line counts the words and their dimensions. */
static bool is_size_line(const sample *s, const columns *all) {
    double value = 0;
    return s->record.line == 1 && s->row->count == 2 && all->count > 2 &&
           all->at[0].kind == COLUMN_TEXT && cell_as_integer(s->row->at[0], &value) &&
           cell_as_integer(s->row->at[1], &value) && value + 1 == (double)all->count;
}

static row_kind classify_row(const sample *s, const columns *all, size_t width) {
    if (s->status != SPLIT_OK) return ROW_DOUBTFUL;
    const bool fits = row_fits(s->row, all->count, s->how);
    const bool may_name = s->row->count >= all->count && fields_trimmed_count(s->row) <= width;
    const size_t filled = fields_filled(s->row);
    const size_t numbers = sample_count_numbers(s);
    const cell_counts c = count_cells(s, all);

    if (is_size_line(s, all)) return ROW_PROSE;
    if (c.numbers > 0 && c.texts == 0)
        return fits && 2 * c.numbers > c.columns ? ROW_DATA : ROW_DOUBTFUL;
    if (c.numbers > 0 && c.texts > c.numbers && may_name) return ROW_MOSTLY_NAMES;
    if (c.numbers > 0) return fits || 2 * numbers > filled ? ROW_DOUBTFUL : ROW_PROSE;
    if (filled == s->row->count && filled + 1 == all->count && numbers == 0) return ROW_SHORT_NAMES;
    if (!may_name) return numbers == filled ? ROW_DOUBTFUL : ROW_PROSE;
    if (c.texts > 0 && c.blanks == 0) return ROW_NAMES;
    if (filled == 1 && s->row->at[0].length > 0 && sample_cell(s, 0) == CELL_TEXT) return ROW_PROSE;
    return c.texts > 0 ? ROW_SOME_NAMES : ROW_DOUBTFUL;
}

/* The rows that matter above the data. Each walk stands on its row. */
typedef struct top_rows {
    sample names; /* the likeliest header */
    row_kind names_kind;
    sample first;             /* the first row that is not prose */
    sample prose;             /* the last prose before `first` */
    sample comment;           /* the last comment before `first` */
    const char *comment_mark; /* that was taken off it, to read it as names */
} top_rows;

static bool is_found(const sample *s) {
    return s->row != NULL;
}

/* Of two rows of names that touch, the upper is the header, and the lower will be refused: it may
 * be units, but it may as well be data with stray words. */
static bool is_better_header(const top_rows *m, row_kind kind, bool set_apart) {
    if (kind < ROW_SOME_NAMES) return false;
    if (kind != ROW_NAMES && is_found(&m->first)) return false;
    return kind > m->names_kind || (set_apart && kind >= ROW_SHORT_NAMES);
}

/* Above two columns, or among spaces, a title easily has one word fewer than the rows have fields.
 * Unlike a header it is set apart from them. */
static void forget_title(top_rows *m, const sample *below, const columns *all) {
    if (m->names_kind != ROW_SHORT_NAMES || !below->after_gap) return;
    if (all->count > 2 && below->how.separator != ' ') return;
    m->names = (sample){0};
    m->names_kind = ROW_PROSE;
}

static row_kind obey_options(row_kind kind, const syntax *given) {
    if (given->header == HEADER_NO && kind >= ROW_SOME_NAMES)
        kind = kind == ROW_SHORT_NAMES ? ROW_PROSE : ROW_DOUBTFUL;
    return given->has_skip && kind == ROW_PROSE ? ROW_DOUBTFUL : kind;
}

static top_rows find_top_rows(const reading *job, sample s, size_t width, const syntax *given) {
    const columns *all = &job->columns;
    top_rows m = {0};
    row_kind previous = ROW_PROSE;
    while (previous != ROW_DATA && sample_next_line(&s)) {
        if (row_is_comment(job, s.record.text, s.row, s.how)) {
            if (!is_found(&m.first)) m.comment = s;
            continue;
        }
        if (previous == ROW_SHORT_NAMES) forget_title(&m, &s, all);
        const row_kind kind = obey_options(classify_row(&s, all, width), given);
        if (is_better_header(&m, kind, s.after_gap || previous == ROW_PROSE)) {
            m.names = s;
            m.names_kind = kind;
        }
        const bool is_row = kind == ROW_DOUBTFUL || kind == ROW_DATA;
        if (!is_found(&m.first)) *(is_row ? &m.first : &m.prose) = s;
        if (given->has_skip) break;
        previous = kind;
    }
    return m;
}

/* Walks share their fields, so one that has been put aside must split its row again. */
static const fields *row_of(const sample *s) {
    if (fields_split(s->row, s->record.text, s->how) != SPLIT_OK) s->row->count = 0;
    return s->row;
}

/* numpy.savetxt and gnuplot keep the names in a comment: "# x y". */
static bool comment_is_header(top_rows *m, const columns *all, size_t width) {
    sample *s = &m->comment;
    if (!is_found(s) || s->next.line != m->first.record.line || !span_has(s->record.text, '#'))
        return false;
    if (s->how.separator != ' ')
        m->comment_mark = span_starts(span_trim(s->record.text), "# ") ? "# " : "#";
    s->record.text = span_trim(span_after(span_trim(s->record.text), 1));
    row_of(s);
    return classify_row(s, all, width) == ROW_NAMES;
}

static bool prose_touches_data(const top_rows *m) {
    return is_found(&m->prose) && m->prose.next.line == m->first.record.line;
}

/* Without a header above it, "New York 1 2" is more likely a ragged first row than a title. */
static void doubt_last_prose(top_rows *m, const columns *all) {
    if (is_found(&m->names) || !prose_touches_data(m)) return;
    row_of(&m->prose);
    if (sample_count_numbers(&m->prose) == 0 || is_size_line(&m->prose, all)) return;
    m->first = m->prose;
    m->prose = (sample){0};
}

static bool prose_is_misfit_header(const top_rows *m) {
    return prose_touches_data(m) && m->prose.how.separator != ' ' &&
           fields_filled(row_of(&m->prose)) > 1;
}

static bool choose_header(reading *job, const syntax *given, size_t width, top_rows *m,
                          io_error *error) {
    if (given->header == HEADER_NO || is_found(&m->names)) return true;
    if (comment_is_header(m, &job->columns, width)) {
        m->names = m->comment;
        /* The # may belong to the name, as in "# of rooms", so rows written again keep it. */
        job->columns.first_name_mark = m->comment_mark;
    } else if (prose_is_misfit_header(m)) {
        m->names = m->prose; /* to be refused for its width */
    } else {
        bool is_header = given->header == HEADER_YES;
        if (!is_header && !names_weigh_numbers(job, m->first, &is_header, error)) return false;
        if (is_header) m->names = m->first;
    }
    return true;
}

static void note_skipped(const reading *job, sample s, uint64_t table_line) {
    if (!sample_next(&s) || s.record.line >= table_line) return;
    io_note(&job->options,
            "%s: the table starts on line %" PRIu64 "; passed over what is above it, from '%s' on "
            "(--skip overrides this)",
            job->file, table_line, excerpt(s.record.text).text);
}

/* Eisen's PCL and CDT files keep weights and orders in rows and columns with these names. */
static void pass_weights(reading *job, sample *rows) {
    static const char *const of_rows[] = {"EWEIGHT", "EORDER", "AID", NULL};
    static const char *const of_columns[] = {"GWEIGHT", "GORDER", NULL};
    bool is_pcl = false;
    for (column *c = job->columns.at; c < job->columns.at + job->columns.count; c++) {
        if (!c->name || !span_is_any(span_of(c->name), of_columns)) continue;
        c->kind = COLUMN_LABEL;
        is_pcl = true;
    }
    for (sample s = *rows; sample_next(&s) && s.row->count > 0 &&
                           span_is_any(s.row->at[0], of_rows) &&
                           (is_pcl || !span_is(s.row->at[0], "AID"));) {
        io_note(&job->options,
                "%s: passed over line %" PRIu64 ", '%s', which describes the columns", job->file,
                s.record.line, excerpt(s.row->at[0]).text);
        rows->next = s.next;
    }
}

static bool settle_by_numbers(reading *job, const syntax *given, size_t width, sample *rows,
                              io_error *error) {
    columns *all = &job->columns;
    if (!columns_create(all, width, job->file, error)) return false;
    /* Empty columns at the end count only if they are named. */
    all->count = classify_columns(all, *rows, width, false);
    top_rows m = find_top_rows(job, *rows, width, given);
    if (!is_found(&m.names) && !is_found(&m.first))
        return io_fail(error, "%s: found no rows of numbers; check --separator and --skip",
                       job->file);
    if (given->header != HEADER_YES) doubt_last_prose(&m, all);
    if (!choose_header(job, given, width, &m, error)) return false;

    const bool has_header = is_found(&m.names);
    note_skipped(job, *rows, has_header ? m.names.record.line : m.first.record.line);
    rows->next = has_header ? m.names.next : m.first.before;
    if (!has_header) {
        if (is_found(&m.comment))
            row_note_commented_out(job, m.comment.record, rows->row, rows->how);
        return true;
    }
    row_of(&m.names);
    /* A number in the header has had a say, as "1960" above an empty column. */
    if (sample_count_numbers(&m.names) > 0) classify_columns(all, *rows, width, false);
    row_of(&m.names);
    if (!names_adopt(job, given, width, m.names, error)) return false;
    pass_weights(job, rows);
    return true;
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

/* Without numbers to go by, the table starts at the first row that fills most of its width. */
static bool settle_by_width(reading *job, const syntax *given, size_t width, sample *rows,
                            io_error *error) {
    sample top = *rows;
    bool is_full = false;
    while (!is_full && !given->has_skip && sample_next(&top))
        is_full = fills(&top, width) ||
                  (row_fits(top.row, width, top.how) && 2 * fields_filled(top.row) > width);
    if (!is_full) top = *rows;
    if (!is_full && !sample_next(&top))
        return io_fail(error, "%s: there is no table, not even a header", job->file);
    if (top.status != SPLIT_OK)
        return record_fail_split(job->file, top.record.line, top.status, true, error);
    const bool has_header = given->header != HEADER_NO;
    if (!columns_create(&job->columns, width, job->file, error) ||
        (has_header && !names_adopt(job, given, width, top, error)))
        return false;
    note_skipped(job, *rows, top.record.line);
    rows->next = has_header ? top.next : top.before;
    return true;
}

bool header_settle(reading *job, const syntax *given, table_shape shape, sample *rows,
                   io_error *error) {
    if (job->content == CONTENT_NUMBERS)
        return settle_by_numbers(job, given, shape.width, rows, error);
    const size_t used = used_width(*rows, shape.width);
    const bool has_numbers =
        shape.rows > 0 && 2 * sample_count_rows(*rows, shape.width, true) >= shape.rows;
    const bool settled = has_numbers && !starts_with_names(*rows, used)
                             ? settle_by_numbers(job, given, shape.width, rows, error)
                             : settle_by_width(job, given, used, rows, error);
    if (settled) classify_columns(&job->columns, *rows, job->columns.count, true);
    return settled;
}
