#include "command/commands/join/history.h"

#include "command/read/array.h"

static size_t start_of(const history *h, size_t cell) {
    return cell > 0 ? h->ends[cell - 1] : 0;
}

bool history_add(history *h, span cell, io_error *error) {
    const size_t start = start_of(h, h->cells);
    if (!array_reserve(&h->text, &h->text_capacity, start + cell.length + 1, 1, error) ||
        !array_reserve(&h->ends, &h->cell_capacity, h->cells + 1, sizeof *h->ends, error))
        return false;
    if (cell.length > 0) memcpy(h->text + start, cell.text, cell.length);
    h->ends[h->cells++] = start + cell.length;
    return true;
}

span history_cell(const history *h, uint64_t tuple, size_t column) {
    const size_t cell = (size_t)(tuple - h->first) * h->width + column;
    return span_between(h->text + start_of(h, cell), h->text + h->ends[cell]);
}

/* Waits until half can go, so that each tuple is moved once at most. */
void history_trim(history *h, uint64_t count) {
    const size_t kept = (size_t)count * h->width;
    if (h->cells <= 2 * kept) return;
    const size_t gone = h->cells - kept;
    const size_t bytes_gone = start_of(h, gone);
    memmove(h->text, h->text + bytes_gone, start_of(h, h->cells) - bytes_gone);
    for (size_t i = 0; i < kept; i++) h->ends[i] = h->ends[gone + i] - bytes_gone;
    h->first += gone / h->width;
    h->cells = kept;
}

void history_free(history *h) {
    free(h->text);
    free(h->ends);
}
