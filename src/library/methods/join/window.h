/* One stream's tuples on the host, by column. Its *slots* hold, in this order, tuples that have
 * left every window, the longest window, and the arrivals that wait. The first are cleared away
 * once they outnumber the window, so a tuple is moved about once, and loops never wrap around. */
#ifndef GLC_METHODS_JOIN_WINDOW_H
#define GLC_METHODS_JOIN_WINDOW_H

#include "library/core/context.h"

#include <glcluster/join.h>

typedef struct glc_text {
    uint32_t length;
    char bytes[];
} glc_text;

typedef union glc_cell {
    int64_t integer; /* or the bits of another number */
    glc_text *text;  /* the cell's own */
} glc_cell;

typedef struct glc_window_column {
    char *name;
    bool kept;      /* a predicate or a result reads it; the others have no arrays */
    bool under_abs; /* so it must hold finite numbers */
    unsigned seen;  /* bit t: it has had a value of type t */
    uint8_t *types;
    glc_cell *cells;
} glc_window_column;

typedef struct glc_window {
    char *name;
    size_t column_count;
    glc_window_column *columns;
    double *probabilities; /* NULL if nothing reads them */
    uint32_t longest;      /* window among the queries; 0 if none names the stream */
    uint32_t slots;
    uint32_t first, waiting, end; /* the oldest live tuple, the first that waits, the first free */
    uint64_t origin;              /* the tuple in slot 0 */
} glc_window;

/* Copies the names. Then set `longest`, mark the columns, and allocate. */
glc_status glc_window_init(glc_context *ctx, glc_window *window, const glc_join_stream *stream);
glc_status glc_window_allocate(glc_context *ctx, glc_window *window, uint32_t batch,
                               bool with_probabilities);
void glc_window_free(glc_window *window);

/* Copies `count` values from `first` on, to the slots from `slot` on. False if memory ran out. */
bool glc_window_store(glc_window_column *column, size_t slot, const glc_join_column *from,
                      size_t first, size_t count);

/* The waiting arrivals have been joined. Returns by how many slots the live tuples moved down. */
uint32_t glc_window_advance(glc_window *window);

static inline glc_join_value glc_window_value(const glc_window_column *column, size_t slot) {
    const glc_cell cell = column->cells[slot];
    const glc_join_type type = column->types[slot];
    if (type != GLC_JOIN_TYPE_TEXT) return (glc_join_value){type, .integer = cell.integer};
    return (glc_join_value){type, cell.text->length, .text = cell.text->bytes};
}

#endif
