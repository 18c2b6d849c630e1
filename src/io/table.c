#include "io/table.h"

#include "io/array.h"
#include "io/classes.h"
#include "io/reading.h"

struct table {
    source *input;
    table_options options;
    reading job;
    size_t feature_count;
    char **feature_names;
    uint32_t *feature_numbers;
    dictionary classes;
    int32_t *class_ids; /* of the latest batch */
    size_t class_id_capacity;
    span *cells; /* of one row, in `cell_text` */
    char *cell_text;
    size_t cell_capacity, cell_text_capacity;
};

static bool name_features(table *t, io_error *error) {
    const columns *all = &t->job.columns;
    t->feature_names = (char **)calloc(all->feature_count, sizeof *t->feature_names);
    t->feature_numbers = calloc(all->feature_count, sizeof *t->feature_numbers);
    if (!t->feature_names || !t->feature_numbers) return io_fail_memory(error);
    t->feature_count = all->feature_count;
    for (size_t i = 0; i < all->count; i++) {
        const column *c = &all->at[i];
        if (c->role != ROLE_FEATURE) continue;
        t->feature_numbers[c->feature] = (uint32_t)i + 1;
        t->feature_names[c->feature] =
            c->name ? strdup(c->name) : strdup(column_label(i, NULL).text);
        if (!t->feature_names[c->feature]) return io_fail_memory(error);
    }
    return true;
}

static bool begin_pass(table *t, io_error *error) {
    reading *job = &t->job;
    return reading_open(job, t->input, &t->options, error) &&
           columns_choose(&job->columns, &job->options, job->file, error) &&
           reading_start(job, error);
}

bool table_open(const char *path, const table_options *options, table **out, io_error *error) {
    *out = NULL;
    table *t = calloc(1, sizeof *t);
    if (!t) return io_fail_memory(error);
    if (options) t->options = *options;
    if (t->options.transpose) t->options.streaming = false; /* no row is whole before the end */
    const source_pace pace = {t->options.streaming, t->options.cancelled};
    if (!source_open_paced(path, pace, &t->input, error) ||
        (t->options.rewindable && !source_keep(t->input, error)) || !begin_pass(t, error) ||
        !name_features(t, error)) {
        table_close(t);
        return false;
    }
    *out = t;
    return true;
}

bool table_rewind(table *t, io_error *error) {
    const size_t width = t->job.columns.count;
    reading_close(&t->job);
    t->options.note = NULL;
    if (!source_rewind(t->input, error) || !begin_pass(t, error)) return false;
    return (t->job.columns.count == width && t->job.columns.feature_count == t->feature_count) ||
           io_fail(error, "%s: the file changed while it was being read", t->job.file);
}

static bool identify_classes(table *t, table_batch *batch, io_error *error) {
    const size_t n = batch->features.n;
    if (!array_reserve(&t->class_ids, &t->class_id_capacity, n, sizeof *t->class_ids, error))
        return false;
    for (size_t i = 0; i < n; i++) {
        span cell;
        if (!reading_cell(&t->job, i, t->job.columns.truth, &cell, error) ||
            !classes_identify(&t->classes, &t->job, cell, &t->class_ids[i], error))
            return false;
    }
    batch->classes = t->class_ids;
    return true;
}

bool table_read(table *t, table_batch *batch, io_error *error) {
    return reading_next(&t->job, batch, error) &&
           (!t->job.columns.has_truth || identify_classes(t, batch, error));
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
    return t->job.format->line ? t->job.format->line(t->job.reader, row) : 0;
}

void table_close(table *t) {
    if (!t) return;
    reading_close(&t->job);
    source_close(t->input);
    for (size_t i = 0; i < t->feature_count; i++) free(t->feature_names[i]);
    free((void *)t->feature_names);
    free(t->feature_numbers);
    dictionary_free(&t->classes);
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

bool table_has_header(const table *t) {
    return t->job.columns.has_header;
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

const char *table_header_mark(const table *t) {
    return t->job.columns.first_name_mark ? t->job.columns.first_name_mark : "";
}

char table_separator(const table *t) {
    return t->job.separator;
}

bool table_mapped(table *t, glc_matrix *whole) {
    return t->job.format->mapped && t->job.format->mapped(t->job.reader, whole);
}

static uint64_t start_of_run(uint64_t total, uint32_t index, uint32_t count) {
    const uint64_t longer = total % count;
    return total / count * index + (index < longer ? index : longer);
}

bool table_share(table *t, uint32_t index, uint32_t count, uint64_t *total, io_error *error) {
    reading *job = &t->job;
    if (!job->format->confine || source_plain_size(t->input) == 0)
        return io_fail(error,
                       "%s: each rank reads only its own rows, which needs a .npy or .fvecs file "
                       "that is not gzipped; 'glcluster convert' makes one",
                       job->file);
    *total = job->format->count_rows(job->reader);
    job->rows_read = start_of_run(*total, index, count);
    job->is_share = *total > 0;
    return job->format->confine(job->reader, job->rows_read, start_of_run(*total, index + 1, count),
                                error);
}

bool table_sample_bytes(const table *t, char *to, size_t size, io_error *error) {
    return source_sample(t->input, to, size, error);
}

double table_progress(const table *t) {
    return source_progress(t->input);
}
