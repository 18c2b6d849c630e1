#include "command/write/cell_writer.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

enum { BUFFER_SIZE = 1 << 16 };

char csv_separator(const output *out, char usual) {
    if (output_has_extension(out, ".tsv")) return '\t';
    if (output_has_extension(out, ".csv") && (usual == '\t' || usual == ' ')) return ',';
    return usual;
}

bool csv_starts_formula(char first) {
    return first != '\0' && strchr("=+-@\t\r", first);
}

const char *csv_unguarded(const char *cell) {
    return cell[0] == '\'' && csv_starts_formula(cell[1]) ? cell + 1 : cell;
}

static bool is_among(char c, const char *set) {
    return c != '\0' && strchr(set, c);
}

/* Digits in any country's dress, as in -1.5, +1.234,5 and -2e-3. None can be a formula. */
static bool is_number(span cell) {
    static const char *const signed_words[] = {"-nan", "+nan", "-inf", "+inf", NULL};
    if (span_is_any(cell, signed_words)) return true;
    for (size_t i = 0; i < cell.length; i++) {
        const char c = cell.text[i];
        const bool fits = is_digit(c) || is_among(c, ".,' %") ||
                          (is_among(c, "+-") && (i == 0 || is_among(cell.text[i - 1], "eEdD"))) ||
                          (is_among(c, "eEdD") && i > 0 && !is_among(cell.text[i - 1], "+-eEdD, "));
        if (!fits) return false;
    }
    return true;
}

/* Text is shielded from the other usual separators too, since a spreadsheet may split at them. */
static bool needs_quotes(span cell, char separator, bool number) {
    if (cell.length == 0) return separator == ' ';
    if (is_among(cell.text[0], " '#") || cell.text[cell.length - 1] == ' ') return true;
    for (size_t i = 0; i < cell.length; i++)
        if (cell.text[i] == separator || (!number && is_among(cell.text[i], "\",;\t\r\n")))
            return true;
    return false;
}

bool cell_flush(cell_writer *w, io_error *error) {
    const size_t size = w->used;
    w->used = 0;
    return output_write(w->out, w->buffer, size, error);
}

static bool make_room(cell_writer *w, size_t size, io_error *error) {
    if (w->used + size <= w->capacity) return true;
    if (!cell_flush(w, error)) return false;
    if (size <= w->capacity) return true;
    char *grown = realloc(w->buffer, size + BUFFER_SIZE);
    if (!grown) return io_fail(error, "cannot write %s: out of memory", output_path(w->out));
    w->buffer = grown;
    w->capacity = size + BUFFER_SIZE;
    return true;
}

bool cell_put_mark(cell_writer *w, const char *mark, io_error *error) {
    return cell_flush(w, error) && (!*mark || output_write(w->out, mark, strlen(mark), error));
}

bool cell_put_raw(cell_writer *w, span bytes, io_error *error) {
    if (!make_room(w, bytes.length + 1, error)) return false;
    memcpy(w->buffer + w->used, bytes.text, bytes.length);
    w->used += bytes.length;
    return true;
}

bool cell_put(cell_writer *w, span cell, bool last, io_error *error) {
    const size_t most = 2 * cell.length + 4; /* every character may be a quote, and doubled */
    if (!make_room(w, most, error)) return false;
    char *end = w->buffer + w->used;
    const bool number = is_number(cell);
    if (!number && csv_starts_formula(cell.text[0])) {
        /* Quoted one place further on, so that the apostrophe can go inside the quotes. */
        w->used += 1 + csv_write(end + 1, most - 1, cell.text, cell.length);
        end[0] = '"';
        end[1] = '\'';
    } else if (needs_quotes(cell, w->separator, number)) {
        w->used += csv_write(end, most, cell.length ? cell.text : "", cell.length);
    } else if (cell.length > 0) {
        memcpy(end, cell.text, cell.length);
        w->used += cell.length;
    }
    w->buffer[w->used++] = (char)(last ? '\n' : w->separator);
    return true;
}

void cell_writer_free(cell_writer *w) {
    free(w->buffer);
    *w = (cell_writer){0};
}
