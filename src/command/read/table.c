#include "command/read/table.h"

#include "command/base/unicode.h"
#include "command/read/array.h"
#include "command/read/cell/kind.h"
#include "command/read/cell/number.h"
#include "command/read/formats/formats.h"
#include "command/read/pass/identifier.h"

enum { MOST_BAD_ROWS_AHEAD = 100 };

struct table {
    source *input;
    table_options options;
    char decimal[2], thousands[2]; /* behind the options, where the fitted marks hold */
    bool shows_decimals;           /* the first rows do */
    bool *measures; /* for each column previewed: its values are no identifiers, despite its name */
    size_t previewed_count;
    reading job;
    size_t feature_count;
    char **feature_names;
    uint32_t *feature_numbers;
    const char **feature_values; /* NULL without categories */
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
        t->feature_names[c->feature] = text_copy(c->name ? c->name : column_label(i, NULL).text);
        if (!t->feature_names[c->feature]) return io_fail_memory(error);
    }
    return true;
}

static identifier_verdict judge_name(const table *t, size_t index) {
    const table_options *o = &t->options;
    const column *c = &t->job.columns.at[index];
    const bool is_number = c->kind == COLUMN_NUMBERS || c->kind == COLUMN_IDENTIFIERS;
    if (!c->name || !is_number || o->columns || o->feature_count > 0 ||
        (index < t->previewed_count && t->measures[index]))
        return IDENTIFIER_NEVER;
    const identifier_verdict verdict = identifier_judge(span_of(c->name));
    for (size_t j = 0; verdict != IDENTIFIER_NEVER && j < o->fitted_count; j++)
        if (unicode_same_letters(span_of(c->name), span_of(o->fitted_names[j])))
            return IDENTIFIER_NEVER;
    return verdict;
}

/* Returns whether there are any. */
static bool mark_identifiers(table *t) {
    bool found = false;
    for (size_t i = 0; i < t->job.columns.count; i++) {
        if (judge_name(t, i) == IDENTIFIER_NEVER) continue;
        t->job.columns.at[i].kind = COLUMN_IDENTIFIERS;
        found = true;
    }
    return found;
}

static bool choose_columns(table *t, io_error *error) {
    reading *job = &t->job;
    mark_identifiers(t);
    return columns_choose(&job->columns, &job->options, job->file, error) &&
           job->format->start(job, error);
}

/* A column that is left out has no say in the decimal mark, so it may have the other. */
static bool is_fraction(span cell, char decimal) {
    double value = 0;
    const bool is_number = number_parse(cell, decimal, 0, &value) ||
                           (!cell_thousands_mark(cell, decimal) &&
                            number_parse(cell, decimal == '.' ? ',' : '.', 0, &value));
    return is_number && value != trunc(value);
}

/* Whether a column's first `n` cells belie a name that says that it identifies. */
static bool inspect_column(table *t, size_t index, size_t n, io_error *error) {
    const bool must_differ = judge_name(t, index) == IDENTIFIER_IF_DISTINCT;
    dictionary seen = {0};
    bool ok = true;
    for (size_t i = 0, filled = 0; ok && i < n && !t->measures[index]; i++) {
        span cell;
        int32_t id = -1;
        ok = reading_cell(&t->job, i, index, &cell, error) &&
             (!must_differ || reading_class(&t->job, &seen, cell, &id, error));
        filled += id >= 0;
        t->measures[index] = ok && (is_fraction(cell, t->job.decimal) || seen.count < filled);
    }
    dictionary_free(&seen);
    return ok;
}

static bool has_fraction(const glc_matrix *x) {
    const double *values = x->values;
    for (size_t i = 0; x->type == GLC_FLOAT64 && i < x->n * x->d; i++)
        if (isfinite(values[i]) && values[i] != trunc(values[i])) return true;
    return false;
}

static bool inspect_rows(table *t, const glc_matrix *rows, io_error *error) {
    const columns *all = &t->job.columns;
    t->shows_decimals = has_fraction(rows);
    free(t->measures);
    t->measures = calloc(all->count, sizeof *t->measures);
    t->previewed_count = t->measures ? all->count : 0;
    if (!t->measures) return io_fail_memory(error);
    for (size_t i = 0; i < all->count; i++)
        if (all->at[i].kind == COLUMN_IDENTIFIERS && !inspect_column(t, i, rows->n, error))
            return false;
    return true;
}

/* Reads the first rows of an opened pass in silence. A fault will be met again, and told then. */
static bool read_ahead(table *t, table_batch *batch) {
    io_error fault = {0};
    t->job.options.note = NULL;
    if (!choose_columns(t, &fault)) return false;
    for (int tries = 0; tries < MOST_BAD_ROWS_AHEAD; tries++, fault = (io_error){0}) {
        if (reading_next(&t->job, batch, &fault)) return true;
        if (!fault.bad_row || !t->options.streaming) break;
    }
    return false;
}

static bool go_back(table *t, io_error *error) {
    reading_close(&t->job);
    return source_replay(t->input, error);
}

/* "1.100" could be read either way, so the fit's way holds wherever it can. */
static bool try_fitted_marks(table *t, io_error *error) {
    const number_marks marks = t->options.fitted_marks;
    if (!marks.decimal || t->options.decimal || t->options.thousands) return true;
    if (!reading_recognize(&t->job, t->input, &t->options, error)) return false;
    const bool is_delimited = t->job.format == &delimited_format;
    reading_close(&t->job);
    if (!is_delimited) return true;

    t->decimal[0] = marks.decimal;
    t->thousands[0] = marks.thousands;
    table_options trial = t->options;
    trial.decimal = t->decimal;
    trial.thousands = marks.thousands ? t->thousands : NULL;
    trial.note = NULL;
    io_error unused;
    table_batch batch;
    if (reading_open(&t->job, t->input, &trial, &unused) && read_ahead(t, &batch)) {
        t->options.decimal = trial.decimal;
        t->options.thousands = trial.thousands;
        if (marks.thousands)
            io_note(&t->options,
                    "%s: took '%c' to group digits, as in the fit; --decimal and "
                    "--thousands override this",
                    t->job.file, marks.thousands);
    }
    return go_back(t, error);
}

/* Opens the pass again afterwards, without repeating its notes. */
static bool preview(table *t, io_error *error) {
    table_batch batch;
    if (read_ahead(t, &batch) && !inspect_rows(t, &batch.features, error)) return false;
    table_options silent = t->options;
    silent.note = NULL;
    if (!go_back(t, error) || !reading_open(&t->job, t->input, &silent, error)) return false;
    t->job.options.note = t->options.note;
    return true;
}

static bool begin_first_pass(table *t, io_error *error) {
    source_remember(t->input);
    if (!try_fitted_marks(t, error) || !reading_open(&t->job, t->input, &t->options, error))
        return false;
    const bool needs_marks = t->options.wants_marks && t->job.format == &delimited_format;
    if ((mark_identifiers(t) || needs_marks) && !preview(t, error)) return false;
    source_forget(t->input);
    return choose_columns(t, error);
}

bool table_open(const char *path, const table_options *options, table **out, io_error *error) {
    *out = NULL;
    table *t = calloc(1, sizeof *t);
    if (!t) return io_fail_memory(error);
    if (options) t->options = *options;
    if (t->options.transpose) t->options.streaming = false; /* no row is whole before the end */
    const source_pace pace = {t->options.streaming, t->options.cancelled};
    if (!source_open_paced(path, pace, &t->input, error) ||
        (t->options.rewindable && !source_keep(t->input, error)) || !begin_first_pass(t, error) ||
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
    if (!source_rewind(t->input, error) || !reading_open(&t->job, t->input, &t->options, error) ||
        !choose_columns(t, error))
        return false;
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
            !reading_class(&t->job, &t->classes, cell, &t->class_ids[i], error))
            return false;
    }
    batch->classes = t->class_ids;
    return true;
}

bool table_read(table *t, table_batch *batch, io_error *error) {
    const bool read = reading_next(&t->job, batch, error);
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

void table_close(table *t) {
    if (!t) return;
    reading_close(&t->job);
    source_close(t->input);
    for (size_t i = 0; i < t->feature_count; i++) free(t->feature_names[i]);
    free((void *)t->feature_names);
    free(t->feature_numbers);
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
    return t->feature_values ? t->feature_values[j] : NULL;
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
    return c->role == ROLE_LEFT_OUT && (c->kind == COLUMN_TEXT || c->kind == COLUMN_LABEL);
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
