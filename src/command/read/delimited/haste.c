#include "command/read/delimited/haste.h"

#include "command/read/delimited/separator.h"
#include "command/read/message.h"

/* It takes a second row of numbers to tell whether the first is a header. */
static bool suffices(sample rows, const syntax *given) {
    const size_t width = separator_settle(&rows, given);
    size_t count = 0;
    while (width > 0 && sample_next(&rows))
        count += rows.row->count == width && sample_count_numbers(&rows) > 0;
    return count >= (given->header == HEADER_NO ? 1U : 2U);
}

bool haste_await_rows(records *text, sample rows, const syntax *given, io_error *error) {
    while (!records_are_full(text)) {
        rows.next = text->next;
        if (source_is_late(text->input) && suffices(rows, given)) break;
        if (!records_refill(text, error)) return false;
    }
    return true;
}

static bool reads_with(span text, char decimal) {
    double value = 0;
    return cell_parse(span_trim(text), decimal, 0, &value);
}

haste haste_begin(const row_rules *rules, sample rows) {
    const reading *job = rules->job;
    const columns *all = &job->columns;
    haste h = {.doubts_decimal = !job->options.decimal && !job->options.thousands,
               .doubts_comma = rows.how.separator == ',' && !job->options.separator &&
                               all->count == 2 && !all->at[0].name};
    while (sample_next(&rows)) {
        h.rows_seen++;
        h.doubts_comma &= reads_with(rows.record.text, ',');
        for (size_t i = 0; i < all->count && i < rows.row->count; i++)
            if (column_is_used(&all->at[i]))
                h.doubts_decimal &=
                    reads_with(rows.row->at[i], '.') == reads_with(rows.row->at[i], ',');
    }
    h.rows_to_watch = h.rows_seen < SAMPLE_ROWS ? SAMPLE_ROWS : 0;
    return h;
}

/* What `cell` shows that the guess missed, with the remedy; NULL for nothing. */
static const char *surprise(const haste *h, const row_rules *rules, size_t index, span cell) {
    const column *c = &rules->job->columns.at[index];
    const bool seemed_numberless = c->kind == COLUMN_TEXT || c->kind == COLUMN_EMPTY;
    if (c->role == ROLE_LEFT_OUT && seemed_numberless &&
        cell_classify(cell, &rules->job->missing) == CELL_NUMBER)
        return "is a number in a column that was left out; name it in --columns or in --ignore";
    if (!column_is_used(c)) return NULL;
    if (h->doubts_decimal && !reads_with(cell, '.') && reads_with(cell, ','))
        return "may have a decimal comma; say so with --decimal , or else use --thousands ,";
    if (rules->syntax.doubts_points && span_has(cell, '.') && cell_thousands_mark(cell, ',') == '.')
        return "could have decimals or thousands; say which with --decimal . or --thousands .";
    if (h->doubts_comma && index == 1 && cell.length > 1 && cell.text[0] == '0')
        return "may be the decimals of column 1; say which with --separator , or --decimal ,";
    return NULL;
}

bool haste_check(haste *h, const row_rules *rules, record r, fields *scratch, io_error *error) {
    const reading *job = rules->job;
    const dialect how = rules->syntax.how;
    if (h->rows_to_watch == 0) return true;
    const bool fits = fields_split(scratch, r.text, how) == SPLIT_OK &&
                      row_fits(scratch, job->columns.count, how);
    h->doubts_comma &= reads_with(r.text, ',');
    for (size_t i = 0; fits && i < job->columns.count; i++) {
        const char *fault = surprise(h, rules, i, scratch->at[i]);
        if (fault)
            return io_fail(error,
                           "%s, line %" PRIu64 ", column %s: '%s' %s. The layout was guessed from "
                           "the %zu row%s that came first",
                           job->file, r.line, column_label(i, job->columns.at[i].name).text,
                           excerpt(scratch->at[i]).text, fault, h->rows_seen, plural(h->rows_seen));
    }
    h->rows_to_watch--;
    return true;
}
