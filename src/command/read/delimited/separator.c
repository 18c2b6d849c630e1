/* Each candidate splits the sample, and scores the bytes that then read as numbers in rows of the
 * usual width. So "1,5;2,5" is two numbers with semicolons and not two halves with commas. Spaces
 * also occur inside text ("Room 12,3"), so they win only where no other separator makes sense. */
#include "command/read/delimited/separator.h"

#include <limits.h>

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

size_t separator_settle(sample *rows, const syntax *given) {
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

char separator_commonest(span text) {
    size_t counts[UCHAR_MAX + 1] = {0};
    for (size_t i = 0; i < text.length; i++) counts[(unsigned char)text.text[i]]++;
    unsigned char best = ',';
    for (const unsigned char *c = (const unsigned char *)";\t| "; *c; c++)
        if (counts[*c] > counts[best]) best = *c;
    return (char)best;
}

void separator_obey_line(cursor *next, syntax *s) {
    cursor after = *next;
    record line;
    if (!cursor_next(&after, (dialect){0}, &line) || line.text.length != strlen("sep=;") ||
        !span_starts(line.text, "sep=") || !strchr(",;|\t", span_end(line.text)[-1]))
        return;
    if (!s->how.separator) s->how.separator = span_end(line.text)[-1];
    *next = after;
}
