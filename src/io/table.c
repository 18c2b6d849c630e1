#include "io/table.h"

#include "io/format.h"
#include "io/message.h"

#include <stdlib.h>

/* The first to recognize a file reads it. Delimited text takes whatever is left. */
static const format *const formats[] = {&npy_format, &delimited_format};

struct table {
    reading job;
    const format *format;
    void *reader;
    char **feature_names;
};

static bool choose_format(table *t, io_error *error) {
    span magic;
    if (!source_peek(t->job.input, FORMAT_MAGIC_BYTES, &magic, error)) return false;
    if (magic.length == 0) return io_fail(error, "%s: the file is empty", t->job.file);
    const size_t count = sizeof formats / sizeof formats[0];
    size_t i = 0;
    while (i + 1 < count && !formats[i]->recognizes(t->job.file, magic)) i++;
    t->format = formats[i];
    return true;
}

static bool name_features(table *t, io_error *error) {
    const columns *all = &t->job.columns;
    t->feature_names = (char **)calloc(all->feature_count, sizeof *t->feature_names);
    if (!t->feature_names) return io_fail_memory(error);
    for (size_t i = 0; i < all->count; i++) {
        const column *c = &all->at[i];
        if (c->role != ROLE_FEATURE) continue;
        t->feature_names[c->feature] =
            c->name ? strdup(c->name) : strdup(column_label(i, NULL).text);
        if (!t->feature_names[c->feature]) return io_fail_memory(error);
    }
    return true;
}

static bool open_reader(table *t, const char *path, io_error *error) {
    reading *job = &t->job;
    if (!missing_marks_parse(&job->missing, job->options.na, error) ||
        !source_open(path, &job->input, error))
        return false;
    job->file = source_name(job->input);
    return choose_format(t, error) && t->format->open(job, &t->reader, error) &&
           columns_choose(&job->columns, &job->options, job->file, error) &&
           t->format->start(t->reader, error) && name_features(t, error);
}

bool table_open(const char *path, const table_options *options, table **out, io_error *error) {
    *out = NULL;
    table *t = calloc(1, sizeof *t);
    if (!t) return io_fail_memory(error);
    if (options) t->job.options = *options;
    if (!open_reader(t, path, error)) {
        table_close(t);
        return false;
    }
    *out = t;
    return true;
}

bool table_read(table *t, table_batch *batch, io_error *error) {
    return t->format->read(t->reader, batch, error);
}

void table_close(table *t) {
    if (!t) return;
    if (t->reader) t->format->close(t->reader);
    for (size_t i = 0; t->feature_names && i < table_feature_count(t); i++)
        free(t->feature_names[i]);
    free((void *)t->feature_names);
    columns_free(&t->job.columns);
    missing_marks_free(&t->job.missing);
    source_close(t->job.input);
    free(t);
}

size_t table_feature_count(const table *t) {
    return t->job.columns.feature_count;
}

const char *const *table_feature_names(const table *t) {
    return (const char *const *)t->feature_names;
}

bool table_has_header(const table *t) {
    return t->job.columns.has_header;
}

bool table_mapped(table *t, glc_matrix *whole) {
    return t->format->mapped && t->format->mapped(t->reader, whole);
}

double table_progress(const table *t) {
    return source_progress(t->job.input);
}
