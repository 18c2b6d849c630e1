#include "command/job/annotation.h"

#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/job/reread.h"

#include "command/write/decimal.h"
#include "command/write/extension.h"
#include "library/os/caseless.h"

bool annotation_plan(output_set *outputs, const char *path, output **out, io_error *error) {
    return extension_plan(outputs, "--annotate", path, ".csv or .tsv", out, error);
}

/* 1 for "cluster", n for "cluster_n" and 0 for any other name. */
static uint64_t cluster_ordinal(const char *name) {
    static const char stem[] = "cluster";
    const size_t length = strlen(stem);
    if (!name || glc_strncasecmp(name, stem, length) != 0) return 0;
    uint64_t ordinal = 0;
    if (name[length] == '\0') return 1;
    const bool numbered = name[length] == '_' && parse_integer(name + length + 1, &ordinal);
    return numbered && ordinal < UINT32_MAX ? ordinal : 0;
}

static bool put_header(cell_writer *w, const table *t, io_error *error) {
    uint64_t taken = 0;
    if (!cell_put_mark(w, table_header_mark(t), error)) return false;
    for (size_t j = 0; j < table_column_count(t); j++) {
        const char *name = table_column_name(t, j);
        if (cluster_ordinal(name) > taken) taken = cluster_ordinal(name);
        if (!cell_put(w, span_of(name ? name : ""), false, error)) return false;
    }
    char name[32] = "cluster";
    if (taken) snprintf(name, sizeof name, "cluster_%llu", (unsigned long long)taken + 1);
    return cell_put(w, span_of(name), true, error);
}

bool annotation_begin(cell_writer *w, output *out, const table *t, io_error *error) {
    *w = (cell_writer){.out = out, .separator = csv_separator(out, table_separator(t))};
    return output_open(out, error) && (!table_has_header(t) || put_header(w, t, error));
}

bool annotation_append(cell_writer *w, table *t, const int32_t *labels, size_t count,
                       io_error *error) {
    const size_t width = table_column_count(t);
    for (size_t i = 0; i < count; i++) {
        const span *cells = NULL;
        if (!table_cells(t, i, &cells, error)) return false;
        for (size_t j = 0; j < width; j++)
            if (!cell_put(w, cells[j], false, error)) return false;
        char label[DECIMAL_MAX];
        const size_t length = (size_t)(decimal_int32(label, labels[i]) - label);
        if (!cell_put(w, (span){label, length}, true, error)) return false;
    }
    return cell_flush(w, error);
}

bool annotation_end(cell_writer *w, io_error *error) {
    return cell_flush(w, error) && output_close(w->out, error);
}

typedef struct annotator {
    cell_writer writer;
    table *source;
    const int32_t *labels;
    size_t n;
} annotator;

static bool annotate_rows(void *user, const glc_matrix *rows, size_t first, io_error *error) {
    annotator *a = user;
    console_progress("annotating", (double)first / (double)a->n, counted(first, "row").text);
    return annotation_append(&a->writer, a->source, a->labels + first, rows->n, error);
}

bool annotation_write(output *out, table *t, const int32_t *labels, size_t n, io_error *error) {
    annotator a = {.source = t, .labels = labels, .n = n};
    const bool written = annotation_begin(&a.writer, out, t, error) &&
                         reread_rows(t, n, annotate_rows, &a, error) &&
                         annotation_end(&a.writer, error);
    cell_writer_free(&a.writer);
    return written;
}
