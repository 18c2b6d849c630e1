#include "command/text/rows_guess.h"

#include "command/text/corpus_format.h"

#include <string.h>

enum { SAMPLED_ROWS = 100 };

typedef struct trial {
    dialect how;
    size_t width;  /* the commonest */
    double share;  /* of the rows that have it */
    size_t quoted; /* rows with a quote at the start of a field */
} trial;

bool rows_next(cursor *at, dialect how, fields *row, record *line, split_status *status) {
    while (cursor_next(at, how, line)) {
        *status = fields_split(row, line->text, how);
        if (*status != SPLIT_OK || fields_filled(row) > 0) return true;
    }
    return false;
}

static bool opens_quote(span line, dialect how) {
    for (size_t i = 0; i < line.length; i++)
        if (line.text[i] == how.quote && (i == 0 || line.text[i - 1] == how.separator)) return true;
    return false;
}

static trial try_dialect(cursor at, dialect how, fields *row) {
    trial t = {.how = how, .width = 1};
    size_t widths[SAMPLED_ROWS];
    size_t count = 0;
    record line;
    for (split_status status; count < SAMPLED_ROWS && rows_next(&at, how, row, &line, &status);) {
        widths[count++] = status == SPLIT_OK ? row->count : 0;
        t.quoted += how.quote && opens_quote(line.text, how);
    }
    for (size_t i = 0; i < count; i++) {
        size_t alike = 0;
        for (size_t j = 0; j < count; j++) alike += widths[j] == widths[i];
        const double share = (double)alike / (double)count;
        if (widths[i] == 0 || share <= t.share) continue;
        t.width = widths[i];
        t.share = share;
    }
    return t;
}

static bool is_better(const trial *a, const trial *b) {
    return a->share > b->share || (a->share == b->share && a->quoted > b->quoted);
}

static trial try_quotes(const corpus *c, cursor start, dialect how, fields *row) {
    trial best = try_dialect(start, how, row);
    if (c->options.table.quote) return best;
    const trial single = try_dialect(start, (dialect){how.separator, '\'', false}, row);
    if (single.quoted > 0 && is_better(&single, &best)) best = single;
    if (how.separator != '\t') return best;
    const trial bare = try_dialect(start, (dialect){'\t', 0, false}, row);
    return is_better(&bare, &best) ? bare : best;
}

size_t rows_guess_dialect(const corpus *c, cursor start, fields *row, dialect *how) {
    const corpus_options *o = &c->options;
    const bool is_table = o->column || o->id || o->truth || how->separator || o->table.quote ||
                          corpus_has_extension(c, ".csv") || corpus_has_extension(c, ".tsv");
    /* Commas come last, and not at all in a .txt file, because prose is full of them. */
    const char *separators = !is_table && corpus_has_extension(c, ".txt") ? "\t" : "\t;|,";
    const char given[] = {how->separator, 0};
    if (how->separator) separators = given;
    trial best = {.how = *how, .width = 1};
    for (const char *s = separators; *s; s++) {
        const trial t = try_quotes(c, start, (dialect){*s, how->quote, false}, row);
        if ((t.width > 1 || how->separator) && is_better(&t, &best)) best = t;
    }
    if (!is_table && best.share < 0.9) best = (trial){.width = 1};
    if (is_table && !best.how.separator)
        best.how.separator = corpus_has_extension(c, ".tsv") ? '\t' : ',';
    *how = best.how;
    return best.width;
}

size_t rows_guess_column(cursor start, dialect how, size_t width, fields *row, size_t *length) {
    enum { WIDEST = 1024 };
    size_t bytes[WIDEST] = {0};
    size_t rows = 0;
    size_t best = 0;
    record line;
    for (split_status s; rows < SAMPLED_ROWS && rows_next(&start, how, row, &line, &s); rows++)
        for (size_t j = 0; j < row->count && j < width && j < WIDEST; j++) {
            bytes[j] += row->at[j].length;
            if (bytes[j] > bytes[best]) best = j;
        }
    *length = rows ? bytes[best] / rows : 0;
    return best;
}

static size_t leading_digits(span cell) {
    size_t count = 0;
    while (count < cell.length && is_digit(cell.text[count])) count++;
    return count;
}

/* A number in the first row is a value, unless it is a year above cells of another kind. */
static bool is_value(span cell, size_t column, cursor below, dialect how) {
    enum { YEAR_DIGITS = 4 };
    if (leading_digits(cell) == 0) return false;
    const bool is_year = leading_digits(cell) == YEAR_DIGITS &&
                         (memcmp(cell.text, "19", 2) == 0 || memcmp(cell.text, "20", 2) == 0);
    if (!is_year) return true;
    fields row = {0};
    record line;
    size_t rows = 0;
    size_t alike = 0;
    for (split_status s; rows < SAMPLED_ROWS && rows_next(&below, how, &row, &line, &s); rows++)
        alike += column < row.count && leading_digits(row.at[column]) == YEAR_DIGITS;
    fields_free(&row);
    return 2 * alike >= rows;
}

bool rows_guess_header(const fields *first, cursor below, dialect how, size_t text_column,
                       size_t length) {
    enum { LONGEST_NAME = 40 };
    if (text_column < first->count && corpus_is_text_name(first->at[text_column])) return true;
    for (size_t j = 0; j < first->count; j++) {
        const span cell = first->at[j];
        if (cell.length > LONGEST_NAME || is_value(cell, j, below, how)) return false;
    }
    if (text_column >= first->count) return false;
    const span name = first->at[text_column];
    return span_is(first->at[0], "id") ||
           (name.length > 0 && name.length * (span_has(name, ' ') ? 5 : 2) < length);
}
