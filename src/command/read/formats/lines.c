#include "command/read/formats/lines.h"

#include <stdlib.h>

cursor lines_preview(span start) {
    const size_t mark = span_starts(start, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    return (cursor){.rest = span_after(start, mark), .is_last = true};
}

bool lines_next_in(cursor *window, char comment, record *line) {
    while (cursor_next(window, (dialect){0}, line)) {
        line->text = span_trim(line->text);
        if (line->text.length > 0 && line->text.text[0] != comment) return true;
    }
    *line = (record){.line = window->line};
    return false;
}

bool lines_next(line_reader *r, record *line, io_error *error) {
    while (!lines_next_in(&r->text.next, r->comment, line) && !r->text.next.is_last)
        if (!records_refill(&r->text, error)) return false;
    return true;
}

bool lines_start(reading *job, io_error *error) {
    line_reader *r = job->reader;
    r->cells = malloc(job->columns.count * sizeof *r->cells);
    return r->cells ? batch_open(job, GLC_FLOAT64, job->columns.count, error)
                    : io_fail_memory(error);
}

static bool convert_row(line_reader *r, record line, io_error *error) {
    const columns *all = &r->job->columns;
    if (!r->cut(r, line, error)) return false;
    for (size_t j = 0; j < all->count; j++) {
        const column *c = &all->at[j];
        const char *objection = column_is_used(c) ? batch_put_text(r->job, c, r->cells[j]) : NULL;
        if (objection)
            return reading_fail_cell(r->job, line.line, j, r->cells[j], error, "%s", objection);
    }
    r->row_in_cells = r->job->batch.rows;
    r->job->batch.records[r->job->batch.rows++] = line;
    return true;
}

/* Only the first line may move the window, so that the batch's lines stay in it. */
bool lines_read(reading *job, io_error *error) {
    line_reader *r = job->reader;
    record line;
    if (!lines_next(r, &line, error)) return false;
    while (line.text.length > 0) {
        if (!convert_row(r, line, error)) {
            if (!reading_defers_fault(job)) return io_blame_row(error);
            r->text.next = records_place_of(&r->text, line);
            r->row_in_cells = SIZE_MAX;
            break;
        }
        if (job->batch.rows == job->batch.capacity) break;
        lines_next_in(&r->text.next, r->comment, &line);
    }
    return true;
}

bool lines_cell(reading *job, size_t row, size_t index, span *text, io_error *error) {
    line_reader *r = job->reader;
    if (row != r->row_in_cells && !r->cut(r, r->job->batch.records[row], error)) return false;
    r->row_in_cells = row;
    *text = r->cells[index];
    return true;
}

void lines_close(reading *job) {
    line_reader *r = job->reader;
    records_close(&r->text);
    free(r->cells);
}
