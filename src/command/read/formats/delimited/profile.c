#include "command/read/formats/delimited/profile.h"

#include "command/read/cell/number.h"

#include <ctype.h>
#include <stdlib.h>

/* The other separator that joins a number to the text in `cell`, on the side of the other columns;
 * else 0. Spaces also come before integers in plain text, as in "Room 12". */
static char hidden_separator(span cell, bool is_first, const sample *s) {
    for (size_t n = 1; n < cell.length; n++) {
        const char c = cell.text[is_first ? cell.length - 1 - n : n];
        const span part = is_first ? span_after(cell, cell.length - n) : (span){cell.text, n};
        if (!c || !strchr("\t;|, ", c)) continue;
        double value = 0;
        const bool is_number = number_parse(part, '.', 0, &value);
        const bool is_plain_text =
            c == s->how.separator || (c == ' ' && (!is_first || !span_has(part, '.')));
        return (char)(is_number && !is_plain_text ? c : 0);
    }
    return 0;
}

/* Under a name without the second separator, "A1BG|1" is text. A tab is never text. */
static bool check_edge(const reading *job, sample rows, size_t index, io_error *error) {
    const column *c = &job->columns.at[index];
    if (c->role != ROLE_LEFT_OUT || c->kind != COLUMN_TEXT) return true;
    ptrdiff_t lead = 0; /* of the rows that hide a number */
    for (bool is_told = false; sample_next(&rows);) {
        if (index >= rows.row->count) continue;
        const char other = hidden_separator(rows.row->at[index], index == 0, &rows);
        if (other && other != '\t' && c->name && !strchr(c->name, other)) return true;
        lead += other ? 1 : -1;
        if (!other || is_told) continue;
        is_told = true;
        reading_fail_cell(job, rows.record.line, index, rows.row->at[index], error,
                          "holds a number, since the file has both %s and %s between its fields; "
                          "use one separator, or name the column in --ignore",
                          separator_name(other), separator_name(rows.how.separator));
    }
    return lead <= 0;
}

static bool is_punctuation(span cell) {
    for (size_t i = 0; i < cell.length; i++)
        if (!ispunct((unsigned char)cell.text[i])) return false;
    return true;
}

/* False if memory ran out. */
static bool observe(column *c, span cell, const missing_marks *missing) {
    const char *unit = column_is_used(c) && !c->unit ? cell_unit(cell) : NULL;
    if (unit && cell_classify(cell, missing) == CELL_NUMBER) c->unit = unit;
    if (c->kind != COLUMN_TEXT || cell_classify(cell, missing) != CELL_TEXT) return true;
    if (c->words++ == 0) c->placeholder = text_copy(excerpt(cell).text);
    if (c->placeholder) c->placeholders += span_is(cell, c->placeholder) || is_punctuation(cell);
    return c->placeholder != NULL;
}

bool profile_columns(const reading *job, sample rows, io_error *error) {
    const columns *all = &job->columns;
    if (!check_edge(job, rows, 0, error) || !check_edge(job, rows, all->count - 1, error))
        return false;

    while (sample_next(&rows)) {
        if (!row_fits(rows.row, all->count, rows.how)) continue;
        for (size_t i = 0; i < all->count; i++)
            if (!observe(&all->at[i], rows.row->at[i], rows.missing)) return io_fail_memory(error);
    }
    for (column *c = all->at; c < all->at + all->count; c++) {
        if (c->placeholders >= 2 && 10 * c->placeholders >= 9 * c->words) continue;
        free(c->placeholder);
        c->placeholder = NULL;
    }
    return true;
}
