#include "command/commands/documents/labels.h"

#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/write/decimal.h"

corpus_rows labels_rows_wanted(const output *annotated, const corpus *from) {
    if (!annotated) return ROWS_NONE;
    return corpus_is_json(from) && annotation_is_json(annotated, true) ? ROWS_OBJECTS : ROWS_CELLS;
}

static bool put_named(cell_writer *w, const char *name, span cluster, io_error *error) {
    return cell_put(w, span_of(name), false, error) && cell_put(w, cluster, true, error);
}

static bool begin_labels(label_writer *w, output *out, io_error *error) {
    if (output_has_extension(out, ".npy")) {
        w->plain = (array){.out = out, .type = ARRAY_INT32, .threads = 1};
        return array_begin_uncounted(&w->plain, error);
    }
    w->named = (cell_writer){.out = out, .separator = csv_separator(out, ',')};
    return output_open(out, error) && put_named(&w->named, "document", span_of("cluster"), error);
}

static const char *column_name(const void *from, size_t index) {
    return ((const corpus *)from)->columns.entries[index].text;
}

static bool begin_annotation(label_writer *w, output *out, const corpus *from, io_error *error) {
    if (corpus_is_json(from) && labels_rows_wanted(out, from) == ROWS_CELLS &&
        from->columns.count > MAX_JSON_COLUMNS)
        return io_fail(error,
                       "--annotate %s: the objects of %s have %s in all, too many for a table; "
                       "write a .jsonl file",
                       output_path(out), source_name(from->input),
                       counted(from->columns.count, "field").text);
    w->rows = (annotation){.input = from,
                           .name = column_name,
                           .width = from->columns.count,
                           .has_header = from->has_header,
                           .separator = from->separator,
                           .input_is_json = corpus_is_json(from)};
    return annotation_open(&w->rows, &w->annotated, out, error);
}

bool labels_begin(label_writer *w, output *labels_file, output *annotated, const corpus *from,
                  io_error *error) {
    return (!labels_file || begin_labels(w, labels_file, error)) &&
           (!annotated || begin_annotation(w, annotated, from, error));
}

static bool append_labels(label_writer *w, const corpus *from, const int32_t *labels,
                          io_error *error) {
    w->plain.rows += from->count;
    if (w->plain.out) return array_append(&w->plain, labels, from->count, error);
    for (size_t i = 0; w->named.out && i < from->count; i++) {
        char digits[DECIMAL_MAX];
        const span label = span_between(digits, decimal_int32(digits, labels[i]));
        if (!put_named(&w->named, from->documents[i].name, label, error)) return false;
    }
    return !w->named.out || cell_flush(&w->named, error);
}

/* A folder's row is the file's name, so its files need not be read again. */
static bool append_rows(label_writer *w, const corpus *from, const int32_t *labels,
                        io_error *error) {
    for (size_t i = 0; i < from->count; i++) {
        const span name = span_of(from->documents[i].name);
        if (!annotation_put(&w->rows, from->is_folder ? &name : from->rows[i], labels[i], error))
            return false;
    }
    return cell_flush(&w->annotated, error);
}

bool labels_append(label_writer *w, const corpus *from, const int32_t *labels, io_error *error) {
    return append_labels(w, from, labels, error) &&
           (!w->annotated.out || append_rows(w, from, labels, error));
}

bool labels_end(label_writer *w, io_error *error) {
    return (!w->plain.out || array_end_uncounted(&w->plain, error)) &&
           (!w->named.out || output_close(w->named.out, error)) &&
           (!w->annotated.out || annotation_end(&w->annotated, error));
}

void labels_free(label_writer *w) {
    cell_writer_free(&w->named);
    cell_writer_free(&w->annotated);
}

typedef struct annotator {
    const annotation *rows;
    const int32_t *labels;
    size_t n;
} annotator;

static bool annotate_row(void *user, size_t index, const span *cells, io_error *error) {
    const annotator *a = user;
    if (index % BATCH_DOCUMENTS == 0)
        console_progress("annotating", (double)index / (double)a->n,
                         counted(index, "document").text);
    return annotation_put(a->rows, cells, a->labels[index], error);
}

static bool annotate_all(label_writer *w, corpus *from, const int32_t *labels, io_error *error) {
    if (from->is_folder) return append_rows(w, from, labels, error);
    return corpus_reread(from, labels_rows_wanted(w->annotated.out, from), annotate_row,
                         &(annotator){&w->rows, labels, from->count}, error);
}

bool labels_write(output *labels_file, output *annotated, corpus *from, const int32_t *labels,
                  io_error *error) {
    /* Counted in advance, the array can go to a pipe too. */
    const bool is_array = labels_file && output_has_extension(labels_file, ".npy");
    label_writer w = {0};
    const bool written =
        (!is_array ||
         array_write(&(array){labels_file, ARRAY_INT32, from->count, 0, NULL, 1}, labels, error)) &&
        labels_begin(&w, is_array ? NULL : labels_file, annotated, from, error) &&
        append_labels(&w, from, labels, error) &&
        (!annotated || annotate_all(&w, from, labels, error)) && labels_end(&w, error);
    labels_free(&w);
    return written;
}
