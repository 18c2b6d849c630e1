#include "command/read/layout/sample.h"

bool sample_next_line(sample *s) {
    for (s->after_gap = false; s->rows_seen < SAMPLE_ROWS; s->after_gap = true) {
        s->before = s->next;
        if (!cursor_next(&s->next, s->how, &s->record)) return false;
        s->status = fields_split(s->row, s->record.text, s->how);
        if (s->status != SPLIT_OK) s->row->count = 0;
        if (s->status == SPLIT_OK && fields_filled(s->row) == 0) continue;
        s->is_marked = !s->has_no_comments && row_is_marked(s->record.text);
        s->rows_seen += !s->is_marked;
        return true;
    }
    return false;
}

bool sample_next(sample *s) {
    while (sample_next_line(s)) {
        if (!s->is_marked) return true;
        /* "#17,0.5,2" and "#ff8800,3" are more likely rows with a name than comments. */
        const span first = s->row->count > 1 ? s->row->at[0] : (span){0};
        if (s->hash_may_name_rows && first.length > 1 && !span_has(first, ' ')) {
            s->rows_seen++;
            return true;
        }
    }
    return false;
}

size_t sample_count_numbers(const sample *s) {
    size_t count = 0;
    for (size_t i = 0; i < s->row->count; i++) count += sample_cell(s, i) == CELL_NUMBER;
    return count;
}

size_t sample_count_rows(sample s, size_t width, bool with_numbers) {
    size_t count = 0;
    while (sample_next(&s))
        count += row_fits(s.row, width, s.how) && (!with_numbers || sample_count_numbers(&s) > 0);
    return count;
}
