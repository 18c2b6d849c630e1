/* --transpose: reads the whole file in its own format, then serves its columns of numbers as rows.
 * The header becomes a first column of row names, and the file's row names become the header.
 * Options that choose columns see the flipped table, so a row of words can be the --truth. */
#include "command/read/array.h"
#include "command/read/cell/number.h"
#include "command/read/formats/formats.h"
#include "command/read/pass/identifier.h"

enum { MAX_VALUES = 1 << 28, FEWEST_RISING = 5 };

/* A cell that is no number is kept as a NaN whose low bits number its text ("NaN boxing"). */
typedef union boxed {
    double value;
    uint64_t bits;
} boxed;

typedef struct transposer {
    reading *job;
    reading file;
    double *values; /* height x width, as in the file; NaN for a word */
    size_t height, width;
    bool is_single;
    int32_t *first_cells; /* of each of the file's rows, in `texts` */
    size_t value_capacity, first_cell_capacity;
    dictionary texts;
    size_t *sources; /* the file's column for each of `width` */
    size_t lead;     /* 1 if the first column holds the file's header */
    size_t next;     /* of `width`: the next to be served */
    size_t served;   /* and the first of the latest batch */
    number_text cell;
} transposer;

static span word_of(const transposer *r, double nan) {
    return r->texts.entries[(uint32_t)(boxed){nan}.bits].key;
}

static bool keep_text(transposer *r, size_t row, size_t index, int32_t *id, io_error *error) {
    span text;
    return reading_cell(&r->file, row, index, &text, error) &&
           dictionary_add(&r->texts, text, text, id, error);
}

static bool keep_row(transposer *r, const glc_matrix *x, size_t row, io_error *error) {
    const size_t first = r->height * r->width;
    if (r->height + r->lead == GLC_MAX_COLUMNS || first + r->width > MAX_VALUES)
        return io_fail(error, "%s: the limit for --transpose is %d rows and %d values",
                       r->job->file, GLC_MAX_COLUMNS - (int)r->lead, MAX_VALUES);
    if (!array_reserve(&r->values, &r->value_capacity, first + r->width, sizeof(double), error) ||
        !array_reserve(&r->first_cells, &r->first_cell_capacity, r->height + 1, sizeof(int32_t),
                       error) ||
        !keep_text(r, row, 0, &r->first_cells[r->height++], error))
        return false;
    for (size_t j = 0, at = row * x->d; j < r->width; j++, at++) {
        r->values[first + j] =
            r->is_single ? ((const float *)x->values)[at] : ((const double *)x->values)[at];
        if (!isnan(r->values[first + j])) continue;
        int32_t id = 0;
        if (!keep_text(r, row, r->sources[j], &id, error)) return false;
        r->values[first + j] = (boxed){.bits = (boxed){NAN}.bits | (uint32_t)id}.value;
    }
    return true;
}

/* A first column that is no feature becomes the header, so it is not reported as left out. */
static bool open_file(transposer *r, io_error *error) {
    table_options o = r->job->options;
    o.columns = o.ignore = o.weights = o.truth = NULL;
    o.feature_names = NULL;
    o.feature_numbers = NULL;
    o.feature_count = 0;
    o.transpose = false;
    o.allow_missing = true;
    if (!reading_open(&r->file, r->job->input, &o, error)) return false;
    r->file.words_are_missing = true;
    columns *all = &r->file.columns;
    if (all->at[0].kind == COLUMN_TEXT || all->at[0].kind == COLUMN_ROW_NAMES)
        all->at[0].role = ROLE_IGNORED;
    return columns_choose(all, &o, r->job->file, error) && r->file.format->start(&r->file, error);
}

static bool read_file(transposer *r, io_error *error) {
    const columns *all = &r->file.columns;
    r->lead = all->has_header;
    r->width = all->feature_count;
    r->sources = calloc(r->width, sizeof *r->sources);
    if (!r->sources) return io_fail_memory(error);
    for (size_t j = 0; j < all->count; j++)
        if (all->at[j].role == ROLE_FEATURE) r->sources[all->at[j].feature] = j;
    for (table_batch batch;;) {
        if (!reading_next(&r->file, &batch, error)) return false;
        if (batch.features.n == 0) return true;
        r->is_single = batch.features.type == GLC_FLOAT32;
        for (size_t i = 0; i < batch.features.n; i++)
            if (!keep_row(r, &batch.features, i, error)) return false;
    }
}

/* As times and row numbers do. */
static bool first_column_rises(const transposer *r) {
    for (size_t i = 1; i < r->height; i++)
        if (!(r->values[i * r->width] > r->values[(i - 1) * r->width])) return false;
    return r->height >= FEWEST_RISING;
}

static bool first_column_names_rows(const transposer *r) {
    const table_options *o = &r->job->options;
    const column *first = &r->file.columns.at[0];
    if (first->role != ROLE_FEATURE) return first->role == ROLE_IGNORED;
    if (o->header) return span_is(span_of(o->header), "yes");
    if (r->file.format != &delimited_format || !first->name) return false;
    if (identifier_judge(span_of(first->name)) == IDENTIFIER_IF_WHOLE) return true;
    const bool rises = first_column_rises(r);
    io_note(o, "%s: took column %s as %s", r->job->file, column_label(0, first->name).text,
            rises ? "the names of the rows, since it only rises; --header no makes it a point"
                  : "a point; if it names the rows, use --header yes");
    return rises;
}

/* Like a column of a file, a row holds numbers if at least half of its values are numbers. */
static column_kind judge_row(const transposer *r, size_t row) {
    size_t numbers = 0;
    size_t texts = 0;
    for (size_t j = r->next; j < r->width; j++) {
        const double value = r->values[row * r->width + j];
        if (!isnan(value)) numbers++;
        texts += isnan(value) && !is_missing_word(&r->job->missing, word_of(r, value));
    }
    if (numbers + texts == 0) return COLUMN_EMPTY;
    return numbers >= texts ? COLUMN_NUMBERS : COLUMN_TEXT;
}

static bool make_columns(transposer *r, io_error *error) {
    columns *all = &r->job->columns;
    const column *corner = &r->file.columns.at[0];
    if (!columns_create(all, r->lead + r->height, r->job->file, error)) return false;
    all->has_header = first_column_names_rows(r);
    r->next = all->has_header && corner->role == ROLE_FEATURE;
    if (r->lead) all->at[0].kind = COLUMN_ROW_NAMES;
    if (r->lead && all->has_header && corner->name &&
        !columns_name(all, 0, span_of(corner->name), r->job->file, 0, error))
        return false;
    for (size_t i = 0; i < r->height; i++) {
        const span name = r->texts.entries[r->first_cells[i]].key;
        all->at[r->lead + i].kind = judge_row(r, i);
        if (all->has_header && !columns_name(all, r->lead + i, name, r->job->file, 0, error))
            return false;
    }
    return true;
}

static bool transposed_open(reading *job, io_error *error) {
    transposer *r = job->reader;
    r->job = job;
    if (!open_file(r, error) || !read_file(r, error)) return false;
    job->separator = r->file.separator;
    job->decimal = r->file.decimal;
    job->thousands = r->file.thousands;
    job->told_of_lost_digits = true; /* by the first reading */
    return make_columns(r, error);
}

/* The corner's name is also that of the file's first column, whose cells name the features. */
static void hide_ignored_names(const transposer *r) {
    const table_options *o = &r->job->options;
    columns *all = &r->job->columns;
    if (!r->lead || all->at[0].role != ROLE_IGNORED || o->columns || o->feature_count > 0) return;
    for (column *c = all->at + 1; c < all->at + all->count; c++) {
        free(c->name);
        c->name = NULL;
    }
}

static bool transposed_start(reading *job, io_error *error) {
    transposer *r = job->reader;
    hide_ignored_names(r);
    return batch_open(job, r->is_single ? GLC_FLOAT32 : GLC_FLOAT64, job->columns.count, error);
}

static double value_of(const transposer *r, size_t point, size_t index) {
    return index < r->lead ? NAN : r->values[(index - r->lead) * r->width + point];
}

static span text_of(transposer *r, size_t point, size_t index) {
    if (index < r->lead) {
        const char *name = r->file.columns.at[r->sources[point]].name;
        return span_of(name ? name : "");
    }
    const double value = value_of(r, point, index);
    if (isnan(value)) return word_of(r, value);
    const span text = number_spell(value, r->is_single, &r->cell);
    char *point_mark = strchr(r->cell.text, '.');
    if (point_mark) *point_mark = r->job->decimal;
    return text;
}

static const char *put(transposer *r, size_t index) {
    const column *c = &r->job->columns.at[index];
    double value = value_of(r, r->next, index);
    if (!isnan(value)) return batch_put(r->job, c, value);
    const span text = text_of(r, r->next, index);
    const bool is_marked = index >= r->lead && number_parse(text, r->job->decimal, 0, &value);
    return is_marked ? batch_put(r->job, c, NAN) : batch_put_text(r->job, c, text);
}

static bool transposed_read(reading *job, io_error *error) {
    transposer *r = job->reader;
    const columns *all = &r->job->columns;
    r->served = r->next;
    for (; r->next < r->width && r->job->batch.rows < r->job->batch.capacity;
         r->next++, r->job->batch.rows++) {
        for (size_t j = 0; j < all->count; j++) {
            const char *objection = column_is_used(&all->at[j]) ? put(r, j) : NULL;
            if (!objection) continue;
            const size_t index = r->sources[r->next];
            return io_fail(error,
                           "%s, column %s, in the row that --transpose makes column %s: '%s' %s",
                           r->job->file, column_label(index, r->file.columns.at[index].name).text,
                           column_label(j, all->at[j].name).text,
                           excerpt(text_of(r, r->next, j)).text, objection);
        }
    }
    return true;
}

static bool transposed_cell(reading *job, size_t row, size_t index, span *text, io_error *error) {
    (void)error;
    transposer *r = job->reader;
    *text = text_of(r, r->served + row, index);
    return true;
}

static void transposed_close(reading *job) {
    transposer *r = job->reader;
    reading_close(&r->file);
    dictionary_free(&r->texts);
    free(r->values);
    free(r->first_cells);
    free(r->sources);
}

const format transposed_format = {.reader_size = sizeof(transposer),
                                  .open = transposed_open,
                                  .start = transposed_start,
                                  .read = transposed_read,
                                  .cell = transposed_cell,
                                  .close = transposed_close};
