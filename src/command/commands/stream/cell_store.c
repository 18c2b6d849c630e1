#include "command/commands/stream/cell_store.h"

#include "command/read/array.h"

static size_t start_of(const cell_store *s, size_t cell) {
    return cell > 0 ? s->ends[cell - 1] : 0;
}

bool cell_store_add(cell_store *s, const span *cells, span object, io_error *error) {
    const size_t first = s->rows * s->width;
    if (!array_reserve(&s->ends, &s->end_capacity, first + s->width, sizeof *s->ends, error))
        return false;
    for (size_t j = 0; j < s->width; j++) {
        const span cell = !cells ? span_of("") : j + 1 < s->width ? cells[j] : object;
        const size_t start = start_of(s, first + j);
        if (!array_reserve(&s->text, &s->text_capacity, start + cell.length + 1, 1, error))
            return false;
        memcpy(s->text + start, cell.text, cell.length);
        s->ends[first + j] = start + cell.length;
    }
    s->rows++;
    return true;
}

const span *cell_store_get(const cell_store *s, size_t row, span *cells) {
    for (size_t j = 0, cell = row * s->width; j < s->width; j++, cell++)
        cells[j] = span_between(s->text + start_of(s, cell), s->text + s->ends[cell]);
    return span_end(cells[s->width - 1]) > cells[0].text ? cells : NULL;
}

void cell_store_free(cell_store *s) {
    free(s->text);
    free(s->ends);
}
