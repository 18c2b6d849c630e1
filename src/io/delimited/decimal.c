/* "2,6" and "0,125" show a decimal comma, but "1,234" shows nothing: it may be a thousand and more.
 * With no better evidence the mark is a point, and the row reader refuses "1,234" with advice.
 * "1.234" is doubted only among semicolons, which come from places that write thousands so. */
#include "io/delimited/decimal.h"

#include "io/message.h"
#include "io/number.h"

static bool reads_with(span cell, char decimal) {
    double value = 0;
    return number_parse(cell, decimal, 0, &value) || cell_thousands_mark(cell, decimal);
}

void decimal_guess(const reading *job, sample rows, syntax *s) {
    const columns *all = &job->columns;
    size_t points = 0;
    size_t commas = 0;
    while (sample_next(&rows)) {
        if (!row_fits(rows.row, all->count, rows.how)) continue;
        for (size_t i = 0; i < all->count; i++) {
            if (!column_is_used(&all->at[i])) continue;
            const bool point = reads_with(rows.row->at[i], '.');
            const bool comma = reads_with(rows.row->at[i], ',');
            points += point && !comma;
            commas += comma && !point;
        }
    }
    s->decimal = commas > points ? ',' : '.';
    s->doubts_points = points + commas == 0 && rows.how.separator == ';' && all->count > 1;
    if (s->decimal == ',')
        io_note(&job->options, "%s: read the commas in numbers as decimal marks", job->file);
}

bool decimal_check_comma(const reading *job, sample rows, io_error *error) {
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
    return !padded.line ||
           io_fail(error,
                   "%s, line %" PRIu64 ": '%s' could be two numbers or one; say which with "
                   "--separator , or --decimal , or --thousands ,",
                   job->file, padded.line, excerpt(padded.text).text);
}
