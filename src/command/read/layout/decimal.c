/* "2,6" and "0,125" show a decimal comma, but "1,234" shows nothing: it may be a thousand and more.
 * With no better evidence the mark is a point, and the row reader refuses "1,234" with advice.
 * "1.234" is doubted among semicolons, which come from places that write thousands so, and in a
 * column with "999", which a program that writes three decimals would have made "999.000". */
#include "command/read/layout/decimal.h"

#include "command/read/cell/number.h"

static bool reads_with(span cell, char decimal) {
    double value = 0;
    return cell_parse(cell, decimal, 0, &value) || cell_thousands_mark(cell, decimal);
}

bool decimal_has_points(const columns *all) {
    for (const column *c = all->at; c < all->at + all->count; c++)
        if (c->has_point) return true;
    return false;
}

void decimal_guess(const reading *job, sample rows, syntax *s) {
    const columns *all = &job->columns;
    /* Small integers stand beside decimals in many a table typed by hand, which rarely has tabs. */
    const double least = rows.how.separator == '\t' ? 1 : 100;
    bool doubts = rows.how.separator == ';' && all->count > 1;
    size_t points = 0;
    size_t commas = 0;
    while (sample_next(&rows)) {
        if (!row_fits(rows.row, all->count, rows.how)) continue;
        for (size_t i = 0; i < all->count; i++) {
            column *c = &all->at[i];
            if (!column_is_used(c)) continue;
            const span cell = rows.row->at[i];
            const bool point = reads_with(cell, '.');
            const bool comma = reads_with(cell, ',');
            points += point && !comma;
            commas += comma && !point;
            double x = 0;
            if (!cell_parse(cell, '.', 0, &x) || is_missing_number(rows.missing, x)) continue;
            c->has_point |= span_has(cell, '.');
            c->has_integer |= !span_has(cell, '.') && fabs(x) >= least && fabs(x) < 1000;
            doubts |= c->has_point && c->has_integer;
        }
    }
    s->decimal = commas > points ? ',' : '.';
    const bool was_point = job->options.fitted_marks.decimal == '.';
    s->doubts_decimal = points + commas == 0 && !(was_point && decimal_has_points(all));
    s->doubts_points = s->doubts_decimal && doubts && !was_point;
    if (s->decimal == ',')
        io_note(&job->options, "%s: read the commas in numbers as decimal marks", job->file);
}

bool decimal_check_comma(const reading *job, sample rows, syntax *s, io_error *error) {
    const columns *all = &job->columns;
    if (rows.how.separator != ',' || all->count != 2 || job->options.separator || all->at[0].name)
        return true;
    record padded = {0}; /* nobody writes a number as 05 */
    while (sample_next(&rows)) {
        double value = 0;
        if (!number_parse(span_trim(rows.record.text), ',', 0, &value)) return true;
        if (!padded.line && rows.row->count == 2 && rows.row->at[1].length > 1 &&
            rows.row->at[1].text[0] == '0')
            padded = rows.record;
    }
    s->doubts_comma = true;
    return !padded.line || io_fail_at(error, job->file, padded.line,
                                      "'%s' could be two numbers or one; say which with "
                                      "--separator , or --decimal , or --thousands ,",
                                      excerpt(padded.text).text);
}
