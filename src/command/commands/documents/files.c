#include "command/commands/documents/files.h"

#include "command/write/array.h"
#include "command/write/cell_writer.h"
#include "command/write/csv_writer.h"
#include "command/write/decimal.h"

#include <stdlib.h>

static bool put_row(cell_writer *w, const char *name, span cluster, io_error *error) {
    return cell_put(w, span_of(name), false, error) && cell_put(w, cluster, true, error);
}

bool files_write_labels(output *out, const corpus *from, const int32_t *labels, io_error *error) {
    if (output_has_extension(out, ".npy"))
        return array_write(&(array){out, ARRAY_INT32, from->count, 0, NULL, 1}, labels, error);
    cell_writer w = {.out = out, .separator = csv_separator(out, ',')};
    bool ok = output_open(out, error) && put_row(&w, "document", span_of("cluster"), error);
    for (size_t i = 0; ok && i < from->count; i++) {
        char label[DECIMAL_MAX];
        ok = put_row(&w, from->documents[i].name,
                     span_between(label, decimal_int32(label, labels[i])), error);
    }
    ok = ok && cell_flush(&w, error) && output_close(out, error);
    cell_writer_free(&w);
    return ok;
}

bool files_write_centers(output *out, const collection *c, const glc_result *r, io_error *error) {
    const array centers = {out, ARRAY_FLOAT64, r->k, r->d, c->vocabulary.words, c->bags.threads};
    return array_write(&centers, r->centers, error);
}

bool files_write_reference(output *out, const collection *c, io_error *error) {
    char *text = reference_text(&c->bags);
    if (!text) return io_fail(error, "cannot write %s: out of memory", output_path(out));
    const bool written = output_write_whole(out, text, strlen(text), error);
    free(text);
    return written;
}
