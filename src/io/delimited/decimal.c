/* "2,6" and "0,125" show a decimal comma, but "1,234" shows nothing: it may be a thousand and more.
 * With no better evidence the mark is a point, and the row reader refuses "1,234" with advice.
 * "1.234" is doubted only among semicolons, which come from places that write thousands so. */
#include "io/delimited/decimal.h"

#include "io/message.h"
#include "io/number.h"

typedef struct evidence {
    size_t points, commas;
    uint64_t doubtful_line; /* of the first number like 1.234; 0 without one */
    size_t doubtful_column;
    phrase doubtful;
} evidence;

static bool reads_with(span cell, char decimal) {
    double value = 0;
    return number_parse(cell, decimal, 0, &value) || cell_thousands_mark(cell, decimal);
}

static void weigh(evidence *e, const sample *s, size_t index) {
    const span cell = s->row->at[index];
    if (!span_has(cell, '.') && !span_has(cell, ',')) return;
    const bool point = reads_with(cell, '.');
    const bool comma = reads_with(cell, ',');
    e->points += point && !comma;
    e->commas += comma && !point;
    if (point && comma && span_has(cell, '.') && e->doubtful_line == 0) {
        e->doubtful_line = s->record.line;
        e->doubtful_column = index;
        e->doubtful = excerpt(cell);
    }
}

bool decimal_guess(const reading *job, sample rows, char *decimal, io_error *error) {
    const columns *all = &job->columns;
    evidence e = {0};
    while (sample_next(&rows)) {
        if (!row_fits(rows.row, all->count, rows.how)) continue;
        for (size_t i = 0; i < all->count; i++)
            if (column_is_used(&all->at[i])) weigh(&e, &rows, i);
    }
    *decimal = e.commas > e.points ? ',' : '.';
    if (*decimal == ',')
        io_note(&job->options, "%s: read the commas in numbers as decimal marks", job->file);
    if (e.points + e.commas > 0 || e.doubtful_line == 0 || rows.how.separator != ';' ||
        all->count == 1)
        return true;
    return io_fail(error,
                   "%s, line %" PRIu64 ", column %s: the point in '%s' could mark decimals or "
                   "thousands; say which with --decimal . or --thousands .",
                   job->file, e.doubtful_line,
                   column_label(e.doubtful_column, all->at[e.doubtful_column].name).text,
                   e.doubtful.text);
}
