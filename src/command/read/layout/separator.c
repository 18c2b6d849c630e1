/* Each candidate splits the sample, and scores the bytes that then read as numbers in rows of the
 * usual width. So "1,5;2,5" is two numbers with semicolons and not two halves with commas. Spaces
 * also occur inside text ("Room 12,3"), so they win only where no other separator makes sense.
 * In a table that may lack numbers, the separator that gives most rows one width competes. */
#include "command/read/layout/separator.h"

typedef struct row_summary {
    size_t width;
    size_t filled;
    size_t numbers;
    size_t score;
} row_summary;

typedef struct trial {
    dialect how;
    size_t width;
    size_t rows; /* of that width, with numbers */
    size_t rows_tried;
    size_t score;
    bool glued;    /* some text is really several numbers, as in "5 2" */
    bool leftover; /* some text holds a comma or a semicolon */
    bool padded;   /* widths differ, and only by empty fields */
} trial;

static bool is_several_numbers(span text, const missing_marks *missing) {
    const span first = span_take_word(&text);
    return cell_classify(first, missing) == CELL_NUMBER &&
           cell_classify(span_take_word(&text), missing) == CELL_NUMBER;
}

static row_summary summarize(const sample *s, trial *t) {
    row_summary row = {.width = s->row->count, .filled = fields_filled(s->row)};
    bool glued = false;
    bool leftover = false;
    for (size_t i = 0; i < row.width; i++) {
        const span cell = s->row->at[i];
        const cell_kind kind = sample_cell(s, i);
        if (kind == CELL_NUMBER) {
            row.numbers++;
            row.score += cell.length + 1;
        } else if (kind == CELL_TEXT) {
            glued |= is_several_numbers(cell, s->missing);
            leftover |= span_has(cell, ',') || span_has(cell, ';');
        }
    }
    t->glued |= glued && row.numbers > 0;
    t->leftover |= leftover && row.numbers > 1;
    return row;
}

/* A row of numbers outweighs "Report 2024", and a header breaks ties. */
static size_t vote(const row_summary *row) {
    if (row->numbers == 0) return 1;
    return row->numbers > 1 || row->numbers == row->filled ? 4 : 2;
}

static size_t usual_width(const row_summary *rows, size_t count) {
    size_t best = 0;
    size_t most = 0;
    for (size_t i = 0; i < count; i++) {
        if (rows[i].numbers == 0 || rows[i].width == best) continue;
        size_t votes = 0;
        bool has_header = false;
        for (size_t j = 0; j < count; j++) {
            if (rows[j].width != rows[i].width) continue;
            if (rows[j].numbers > 0 || !has_header) votes += vote(&rows[j]);
            has_header |= rows[j].numbers == 0;
        }
        if (votes > most) {
            most = votes;
            best = rows[i].width;
        }
    }
    return best;
}

static bool is_padded(const row_summary *rows, size_t count) {
    const row_summary *first = NULL;
    bool widths_differ = false;
    for (size_t i = 0; i < count; i++) {
        if (rows[i].numbers == 0) continue;
        if (!first) {
            first = &rows[i];
            /* Under a header of single tabs, every row may have the same doubled ones. */
            widths_differ =
                i > 0 && rows[i - 1].width == first->filled && first->width > first->filled;
        }
        if (rows[i].filled != first->filled) return false;
        widths_differ |= rows[i].width != first->width;
    }
    return widths_differ;
}

static trial try_dialect(sample s, dialect how) {
    row_summary rows[SAMPLE_ROWS];
    size_t count = 0;
    trial t = {.how = how};
    s.how = how;
    while (count < SAMPLE_ROWS && sample_next(&s)) rows[count++] = summarize(&s, &t);
    t.rows_tried = count;
    t.width = usual_width(rows, count);
    t.padded = is_padded(rows, count);
    for (size_t i = 0; i < count; i++) {
        if (rows[i].width != t.width || rows[i].numbers == 0) continue;
        t.rows++;
        t.score += rows[i].score;
    }
    return t;
}

static trial try_separator(const sample *s, char separator) {
    const trial t = try_dialect(*s, (dialect){separator, s->how.quote, false});
    if (separator == ' ' && t.rows < t.rows_tried && span_has(s->next.rest, s->how.quote)) {
        const trial bare = try_dialect(*s, (dialect){separator, 0, false});
        if (bare.rows > t.rows) return bare; /* " is one of the words */
    }
    if (separator != '\t' || !t.padded) return t;
    return try_dialect(*s, (dialect){separator, s->how.quote, true});
}

static bool spaces_win(const trial *spaces, const trial *other, const syntax *given) {
    if (other->rows == 0 || 2 * other->rows < spaces->rows) return true;
    if (other->how.separator == ',' && (given->decimal == ',' || given->thousands == ','))
        return spaces->score >= other->score;
    const bool tabs_only_align = other->how.separator == '\t' && spaces->rows > other->rows;
    return (other->glued || tabs_only_align) && !spaces->leftover && spaces->score > other->score;
}

static trial best_trial(const sample *s, const syntax *given) {
    if (given->how.separator) return try_separator(s, given->how.separator);
    trial best = {0};
    for (const char *separator = "\t;|,"; *separator; separator++) {
        if (!span_has(s->next.rest, *separator)) continue;
        const trial t = try_separator(s, *separator);
        if (t.width > 1 && t.score > best.score) best = t;
    }
    trial spaces = try_separator(s, ' ');
    if (!spaces_win(&spaces, &best, given)) return best;
    /* A lone column needs no separator, and its name may hold spaces. */
    if (spaces.width == 1) spaces.how.separator = ';';
    return spaces;
}

static size_t width_by_numbers(sample *rows, const syntax *given) {
    trial best = best_trial(rows, given);
    if (best.rows == 0) {
        rows->hash_may_name_rows = true;
        best = best_trial(rows, given);
    }
    /* In long prose, some lines have a number and the same count of words by chance. */
    if (best.how.separator == ' ' && best.rows_tried > 200 && best.rows < best.rows_tried / 10)
        return 0;
    if (best.rows > 0) rows->how = best.how;
    return best.width;
}

table_shape separator_try_width(sample s, dialect how, size_t least, size_t most_rows) {
    size_t widths[SAMPLE_ROWS];
    size_t count = 0;
    for (s.how = how; count < most_rows && sample_next(&s);) widths[count++] = s.row->count;
    table_shape best = {how, 1, 0, count};
    for (size_t i = 0; i < count; i++) {
        if (widths[i] < least || (best.rows > 0 && widths[i] == best.width)) continue;
        size_t rows = 0;
        for (size_t j = 0; j < count; j++) rows += widths[j] == widths[i];
        const bool is_usual = 2 * rows >= count || widths[i] == widths[count - 1];
        if (is_usual && rows > best.rows) best = (table_shape){how, widths[i], rows, count};
    }
    return best;
}

static table_shape shape_by_width(sample s, const syntax *given) {
    const char only[] = {given->how.separator, '\0'};
    table_shape best = {.how = s.how, .width = 1};
    if (!*only) best.how.separator = ';'; /* a lone column needs none */
    for (const char *separator = *only ? only : "\t;|,"; *separator; separator++) {
        const table_shape tried =
            separator_try_width(s, (dialect){*separator, s.how.quote, false}, 2, SAMPLE_ROWS);
        if (tried.rows > best.rows) best = tried;
    }
    return best;
}

/* As "room" is above "Room 12" and "Room 13". */
static bool is_lone_name(sample s) {
    return s.how.separator == ' ' && sample_next(&s) && s.row->count == 1 && sample_next(&s) &&
           !s.after_gap && sample_count_numbers(&s) > 0;
}

table_shape separator_settle(sample *rows, const syntax *given, table_content content) {
    sample s = *rows;
    table_shape best = {.width = width_by_numbers(&s, given)};
    best.how = s.how;
    rows->hash_may_name_rows = s.hash_may_name_rows;
    if (content != CONTENT_NUMBERS) {
        rows->hash_may_name_rows &= best.width > 1 && sample_count_rows(s, best.width, true) > 0;
        best.rows = best.width ? sample_count_rows(s, best.width, false) : 0;
        const table_shape other = shape_by_width(*rows, given);
        const bool agree = best.how.separator == other.how.separator;
        if (best.rows == 0 || (!agree && is_lone_name(s)) || best.rows + agree <= other.rows)
            best = other;
    }
    rows->how = best.how;
    return best;
}
