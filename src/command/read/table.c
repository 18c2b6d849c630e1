/* Serving the rows of an open table. */
#include "command/read/table.h"

#include "command/read/array.h"
#include "command/read/formats/formats.h"
#include "command/read/table_state.h"

static bool identify_classes(table *t, table_batch *batch, io_error *error) {
    const size_t n = batch->features.n;
    if (!array_reserve(&t->class_ids, &t->class_id_capacity, n, sizeof *t->class_ids, error))
        return false;
    for (size_t i = 0; i < n; i++) {
        span cell;
        if (!reading_cell(&t->job, i, t->job.columns.truth, &cell, error) ||
            !reading_class(&t->job, &t->classes, cell, &t->class_ids[i], error))
            return false;
    }
    batch->classes = t->class_ids;
    return true;
}

bool table_read(table *t, table_batch *batch, io_error *error) {
    const bool read = reading_next(&t->job, batch, error) &&
                      (t->coding.count == 0 || coding_apply(&t->coding, &t->job, batch, error));
    if (table_check_unchanged(t, error))
        return read && (!t->job.columns.has_truth || identify_classes(t, batch, error));
    error->bad_row = false; /* the change explains any fault */
    return false;
}

bool table_check_unchanged(const table *t, io_error *error) {
    return source_check_unchanged(t->input, error);
}

bool table_cells(table *t, size_t row, const span **cells, io_error *error) {
    const size_t count = table_column_count(t);
    if (!array_reserve(&t->cells, &t->cell_capacity, count, sizeof *t->cells, error)) return false;
    size_t used = 0;
    for (size_t j = 0; j < count; j++) {
        span *cell = &t->cells[j];
        if (!reading_cell(&t->job, row, j, cell, error) ||
            !array_reserve(&t->cell_text, &t->cell_text_capacity, used + cell->length + 1, 1,
                           error))
            return false;
        memcpy(t->cell_text + used, cell->text, cell->length);
        used += cell->length;
    }
    for (size_t j = 0; j < count; j++) /* only now has the text stopped moving */
        t->cells[j].text = j ? span_end(t->cells[j - 1]) : t->cell_text;
    *cells = t->cells;
    return true;
}

uint64_t table_line(const table *t, size_t row) {
    return t->job.batch.records[row].line;
}

bool table_is_json(const table *t) {
    return t->job.format == &json_format;
}

span table_object(const table *t, size_t row) {
    const span text = table_is_json(t) ? t->job.batch.records[row].text : span_of("");
    return span_starts(text, "{") ? text : span_of("");
}

void table_close(table *t) {
    if (!t) return;
    reading_close(&t->job);
    source_close(t->input);
    for (size_t i = 0; i < t->feature_count; i++) free(t->feature_names[i]);
    free((void *)t->feature_names);
    free(t->feature_numbers);
    free((void *)t->feature_values);
    coding_free(&t->coding);
    fitted_free(&t->fitted);
    dictionary_free(&t->classes);
    free(t->measures);
    free(t->class_ids);
    free(t->cells);
    free(t->cell_text);
    free(t);
}

size_t table_feature_count(const table *t) {
    return t->feature_count;
}

const char *const *table_feature_names(const table *t) {
    return (const char *const *)t->feature_names;
}

const uint32_t *table_feature_numbers(const table *t) {
    return t->feature_numbers;
}

const char *table_feature_value(const table *t, size_t j) {
    return t->feature_values[j];
}

const char *table_coding(const table *t) {
    return t->coding.text;
}

bool table_has_header(const table *t) {
    return t->job.columns.has_header;
}

bool table_has_column(const table *t, const char *word) {
    return columns_have(&t->job.columns, word);
}

number_marks table_marks(const table *t) {
    const reading *job = &t->job;
    const bool is_known = t->options.decimal || job->thousands || job->decimal != '.' ||
                          (t->shows_decimals && job->format == &delimited_format);
    return is_known ? (number_marks){job->decimal, job->thousands} : (number_marks){0};
}

size_t table_class_count(const table *t) {
    return t->classes.count;
}

const char *table_class_name(const table *t, size_t id) {
    return t->classes.entries[id].text;
}

size_t table_column_count(const table *t) {
    return t->job.columns.count;
}

const char *table_column_name(const table *t, size_t index) {
    return t->job.columns.at[index].name;
}

bool table_column_is_ignored(const table *t, size_t index) {
    return t->job.columns.at[index].role == ROLE_IGNORED;
}

bool table_column_is_text(const table *t, size_t index) {
    const column *c = &t->job.columns.at[index];
    return c->role == ROLE_CATEGORY ||
           (c->role == ROLE_LEFT_OUT && (c->kind == COLUMN_TEXT || c->kind == COLUMN_LABEL));
}

bool table_cell_is_missing(const table *t, span cell) {
    return is_missing_word(&t->job.missing, cell);
}

const struct image *table_image(const table *t) {
    return t->job.image;
}

const char *table_header_mark(const table *t) {
    return t->job.columns.first_name_mark ? t->job.columns.first_name_mark : "";
}

char table_separator(const table *t) {
    return t->job.separator;
}

bool table_mapped(table *t, glc_matrix *whole) {
    reading *job = &t->job;
    for (size_t j = 0; j < job->columns.count; j++)
        if (job->columns.at[j].role != ROLE_FEATURE || job->columns.at[j].feature != j)
            return false;
    return job->format->mapped && job->missing.number_count == 0 && job->format->mapped(job, whole);
}

static uint64_t start_of_run(uint64_t total, uint32_t index, uint32_t count) {
    const uint64_t longer = total % count;
    return total / count * index + (index < longer ? index : longer);
}

bool table_share(table *t, uint32_t index, uint32_t count, uint64_t *total, io_error *error) {
    reading *job = &t->job;
    if (job->row_step == 0 || source_plain_size(t->input) == 0)
        return io_fail(error,
                       "%s: each rank reads only its own rows, which needs a .npy or .fvecs file "
                       "that is not gzipped; 'glcluster convert' makes one",
                       job->file);
    *total = job->row_count;
    job->rows_read = job->first_row = start_of_run(*total, index, count);
    job->end_row = start_of_run(*total, index + 1, count);
    job->is_share = *total > 0;
    return source_seek(t->input, job->data_offset + job->first_row * job->row_step, error);
}

double table_progress(const table *t) {
    return source_progress(t->input);
}
