#include "command/read/lines.h"

#include "command/read/message.h"

#include <stdlib.h>

cursor lines_preview(span start) {
    const size_t mark = span_starts(start, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    return (cursor){.rest = span_after(start, mark), .line = 1, .is_last = true};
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

bool lines_start(void *reader, io_error *error) {
    line_reader *r = reader;
    if (!tray_open(&r->batch, r->job, GLC_FLOAT64, error)) return false;
    r->cells = malloc(r->job->columns.count * sizeof *r->cells);
    r->lines = malloc(r->batch.capacity * sizeof *r->lines);
    return (r->cells && r->lines) || io_fail_memory(error);
}

static bool convert_row(line_reader *r, record line, io_error *error) {
    const columns *all = &r->job->columns;
    if (!r->cut(r, line, error)) return false;
    for (size_t j = 0; j < all->count; j++) {
        const column *c = &all->at[j];
        const char *objection = column_is_used(c) ? tray_put_text(&r->batch, c, r->cells[j]) : NULL;
        if (objection)
            return io_fail(error, "%s, line %" PRIu64 ", column %s: '%s' %s", r->job->file,
                           line.line, column_label(j, c->name).text, excerpt(r->cells[j]).text,
                           objection);
    }
    r->row_in_cells = r->batch.rows;
    r->lines[r->batch.rows++] = line;
    return true;
}

/* Only the first line may move the window, so that the batch's lines stay in it. */
bool lines_read(void *reader, table_batch *batch, io_error *error) {
    line_reader *r = reader;
    record line;
    if (!lines_next(r, &line, error)) return false;
    cursor before = r->text.next;
    for (bool more = line.text.length > 0; more;) {
        if (!convert_row(r, line, error)) {
            if (!format_defers_fault(r->job, r->batch.rows)) return io_blame_row(error);
            r->text.next = before;
            r->row_in_cells = SIZE_MAX;
            break;
        }
        before = r->text.next;
        more = r->batch.rows < r->batch.capacity && lines_next_in(&r->text.next, r->comment, &line);
    }
    *batch = tray_serve(&r->batch);
    return true;
}

bool lines_cell(void *reader, size_t row, size_t index, span *text, io_error *error) {
    line_reader *r = reader;
    if (row != r->row_in_cells && !r->cut(r, r->lines[row], error)) return false;
    r->row_in_cells = row;
    *text = r->cells[index];
    return true;
}

uint64_t lines_line(void *reader, size_t row) {
    return ((const line_reader *)reader)->lines[row].line;
}

void lines_close(void *reader) {
    line_reader *r = reader;
    records_close(&r->text);
    tray_close(&r->batch);
    free(r->cells);
    free(r->lines);
    free(r);
}
