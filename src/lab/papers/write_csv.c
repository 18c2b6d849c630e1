#include "lab/papers/write.h"

#include "command/write/cell_writer.h"

#include <math.h>

enum { COLUMNS = 10 };

static bool put_row(cell_writer *w, const char *const cells[static COLUMNS], io_error *error) {
    for (size_t i = 0; i < COLUMNS; i++)
        if (!cell_put(w, span_of(cells[i]), i + 1 == COLUMNS, error)) return false;
    return true;
}

static sentence digits(double value) {
    return sentence_of("%.10g", value);
}

static bool put_curve(cell_writer *w, const study *s, size_t index, curve c, io_error *error) {
    const experiment *e = &s->paper->experiments[index];
    const grid *g = study_grid(s, index);
    const spread *values = study_curve(s, index, c);
    for (size_t i = 0; i < grid_count(g); i++) {
        const spread v = values[i];
        if (isnan(v.median)) continue;
        const sentence numbers[] = {digits(g->x[i]), digits((double)grid_rows(g, i)),
                                    digits(v.median), digits(v.low), digits(v.high)};
        const char *const cells[] = {e->name,         e->contestants[c.contestant].name,
                                     e->x_symbol,     numbers[0].text,
                                     numbers[1].text, s->paper->quantities[c.quantity].name,
                                     numbers[2].text, numbers[3].text,
                                     numbers[4].text, s->machine.renderer.text};
        if (!put_row(w, cells, error)) return false;
    }
    return true;
}

bool study_write_csv(const study *s, output *out, io_error *error) {
    static const char *const header[] = {"experiment", "series", "variable", "x",    "rows",
                                         "quantity",   "median", "low",      "high", "renderer"};
    cell_writer w = {.out = out, .separator = ','};
    bool ok = output_open(out, error) && put_row(&w, header, error);
    for (size_t e = 0; s->paper->experiments[e].name; e++)
        for (size_t c = 0; s->paper->experiments[e].contestants[c].name; c++)
            for (size_t q = 0; s->paper->quantities[q].name; q++)
                ok = ok && put_curve(&w, s, e, (curve){c, q}, error);
    ok = ok && cell_flush(&w, error) && output_close(out, error);
    cell_writer_free(&w);
    return ok;
}
