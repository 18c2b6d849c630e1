#include "library/methods/join/window.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

glc_status glc_window_init(glc_context *ctx, glc_window *window, const glc_join_stream *stream) {
    window->columns = glc_alloc(ctx, stream->column_count, sizeof *window->columns);
    if (!window->columns) return GLC_ERR_MEMORY;
    window->column_count = stream->column_count;
    for (size_t c = 0; c < stream->column_count; c++)
        GLC_TRY(glc_copy_text(ctx, stream->columns[c], &window->columns[c].name));
    return glc_copy_text(ctx, stream->name, &window->name);
}

glc_status glc_window_allocate(glc_context *ctx, glc_window *window, uint32_t batch,
                               bool with_probabilities) {
    if (!window->longest) return GLC_OK;
    window->slots = 2 * window->longest + batch;
    for (size_t c = 0; c < window->column_count; c++) {
        glc_window_column *column = &window->columns[c];
        if (!column->kept) continue;
        column->types = glc_alloc(ctx, window->slots, sizeof *column->types);
        column->cells = glc_alloc(ctx, window->slots, sizeof *column->cells);
        if (!column->types || !column->cells) return GLC_ERR_MEMORY;
    }
    if (!with_probabilities) return GLC_OK;
    window->probabilities = glc_alloc(ctx, window->slots, sizeof *window->probabilities);
    return window->probabilities ? GLC_OK : GLC_ERR_MEMORY;
}

static void free_texts(glc_window_column *column, size_t end) {
    if (!(column->seen & 1U << GLC_JOIN_TYPE_TEXT)) return;
    for (size_t slot = 0; slot < end; slot++)
        if (column->types[slot] == GLC_JOIN_TYPE_TEXT) free(column->cells[slot].text);
}

void glc_window_free(glc_window *window) {
    for (size_t c = 0; c < window->column_count; c++) {
        glc_window_column *column = &window->columns[c];
        free_texts(column, window->end);
        free(column->types);
        free(column->cells);
        free(column->name);
    }
    free(window->columns);
    free(window->probabilities);
    free(window->name);
}

static glc_text *copy_text(glc_join_value value) {
    glc_text *text = calloc(1, sizeof *text + value.length + 1);
    if (!text) return NULL;
    text->length = value.length;
    if (value.length) memcpy(text->bytes, value.text, value.length);
    return text;
}

/* A text that finds no memory is stored as missing, so that the window can still be freed. */
static bool store_value(glc_window_column *column, size_t slot, glc_join_value value) {
    glc_cell cell = {0};
    if (value.type == GLC_JOIN_TYPE_TEXT)
        cell.text = copy_text(value);
    else if (value.type != GLC_JOIN_TYPE_MISSING)
        cell.integer = value.integer;
    const bool failed = value.type == GLC_JOIN_TYPE_TEXT && !cell.text;
    if (failed || (value.type == GLC_JOIN_TYPE_REAL && isnan(value.real)))
        value.type = GLC_JOIN_TYPE_MISSING;
    column->cells[slot] = cell;
    column->types[slot] = (uint8_t)value.type;
    column->seen |= 1U << value.type;
    return !failed;
}

bool glc_window_store(glc_window_column *column, size_t slot, const glc_join_column *from,
                      size_t first, size_t count) {
    bool stored = true;
    if (from->type == GLC_JOIN_TYPE_MIXED) {
        const glc_join_value *values = (const glc_join_value *)from->values + first;
        for (size_t i = 0; i < count; i++) stored &= store_value(column, slot + i, values[i]);
    } else if (from->type == GLC_JOIN_TYPE_REAL) {
        const double *reals = (const double *)from->values + first;
        for (size_t i = 0; i < count; i++)
            store_value(column, slot + i, (glc_join_value){GLC_JOIN_TYPE_REAL, .real = reals[i]});
    } else {
        memcpy(column->cells + slot, (const int64_t *)from->values + first,
               count * sizeof(int64_t));
        memset(column->types + slot, (int)from->type, count);
        column->seen |= 1U << from->type;
    }
    return stored;
}

uint32_t glc_window_advance(glc_window *window) {
    window->waiting = window->end;
    if (window->end > window->longest) window->first = window->end - window->longest;
    const uint32_t dead = window->first;
    const uint32_t live = window->end - dead;
    if (dead < window->longest) return 0;
    for (size_t c = 0; c < window->column_count; c++) {
        glc_window_column *column = &window->columns[c];
        if (!column->kept) continue;
        free_texts(column, dead);
        memmove(column->types, column->types + dead, live * sizeof *column->types);
        memmove(column->cells, column->cells + dead, live * sizeof *column->cells);
    }
    if (window->probabilities)
        memmove(window->probabilities, window->probabilities + dead, live * sizeof(double));
    window->origin += dead;
    window->first = 0;
    window->waiting = window->end = live;
    return dead;
}
