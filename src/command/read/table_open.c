/* Opening a table: trial passes over its rows settle the marks of its numbers, its header, and
 * which columns are identifiers or categories. */
#include "command/base/unicode.h"
#include "command/read/categories/census.h"
#include "command/read/cell/kind.h"
#include "command/read/cell/number.h"
#include "command/read/formats/formats.h"
#include "command/read/pass/identifier.h"
#include "command/read/table.h"
#include "command/read/table_state.h"

#include <stdio.h>

enum { MOST_BAD_ROWS_AHEAD = 100 };

static bool name_feature(table *t, size_t j, size_t index, const char *value, io_error *error) {
    const char *name = t->job.columns.at[index].name;
    const phrase number = column_label(index, NULL);
    if (!name) name = number.text;
    const size_t size = strlen(name) + (value ? strlen(value) : 0) + sizeof "=";
    t->feature_names[j] = malloc(size);
    if (!t->feature_names[j]) return io_fail_memory(error);
    (void)snprintf(t->feature_names[j], size, "%s%s%s", name, value ? "=" : "", value ? value : "");
    t->feature_numbers[j] = (uint32_t)index + 1;
    t->feature_values[j] = value;
    return true;
}

static bool name_features(table *t, io_error *error) {
    const columns *all = &t->job.columns;
    if (!coding_bind(&t->coding, &t->job, error)) return false;
    const size_t d = t->coding.feature_count;
    t->feature_names = (char **)calloc(d, sizeof *t->feature_names);
    t->feature_numbers = calloc(d, sizeof *t->feature_numbers);
    t->feature_values = (const char **)calloc(d, sizeof *t->feature_values);
    if (!t->feature_names || !t->feature_numbers || !t->feature_values)
        return io_fail_memory(error);
    t->feature_count = d;
    t->number_count = all->feature_count;
    for (size_t i = 0; i < all->count; i++)
        if (all->at[i].role == ROLE_FEATURE &&
            !name_feature(t, t->coding.number_features[all->at[i].feature], i, NULL, error))
            return false;
    for (size_t i = 0; i < t->coding.count; i++) {
        const category *one = &t->coding.at[i];
        for (size_t v = 0; v < one->values.count; v++)
            if (!name_feature(t, one->first + v, one->column, one->values.entries[v].text, error))
                return false;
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
    for (size_t j = 0; verdict != IDENTIFIER_NEVER && o->fitted_names && j < o->fitted_count; j++)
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

static void mark_categories(table *t) {
    columns *all = &t->job.columns;
    if (t->takes_census)
        census_mark(all);
    else if (t->options.fitted_coding.length > 0)
        fitted_mark(&t->fitted, &t->options, all);
    else
        for (size_t i = 0; i < t->coding.count; i++)
            if (t->coding.at[i].column < all->count)
                all->at[t->coding.at[i].column].is_category = true;
    t->job.extra_features = coding_extra_features(&t->coding);
}

static bool open_pass(table *t, const table_options *options, io_error *error) {
    reading *job = &t->job;
    if (t->content == CONTENT_NUMBERS) return reading_open(job, t->input, options, error);
    if (!reading_recognize(job, t->input, options, error)) return false;
    if (job->format != &delimited_format) return reading_begin(job, error);
    job->content = t->content;
    if (!reading_begin(job, error)) return false;
    for (column *c = job->columns.at; c < job->columns.at + job->columns.count; c++)
        if (c->kind == COLUMN_NUMBERS && c->lead == 0) c->kind = COLUMN_EMPTY;
    return true;
}

static bool choose_columns(table *t, io_error *error) {
    reading *job = &t->job;
    mark_identifiers(t);
    mark_categories(t);
    return (!t->takes_census ||
            columns_mark_nominal(&job->columns, &job->options, job->file, error)) &&
           columns_choose(&job->columns, &job->options, job->file, error) &&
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
        if (t->options.answers_rows && source_is_late(t->input)) break; /* it awaits this row's */
    }
    return false;
}

static bool go_back(table *t, io_error *error) {
    reading_close(&t->job);
    return source_replay(t->input, error);
}

/* Whether the first rows read without a fault. A stream's first batch ends before one, so it is
 * asked for a second, unless that would mean waiting. */
static bool try_reading(table *t, table_options options, bool *reads, io_error *error) {
    io_error unheard = {0};
    table_batch batch;
    options.note = NULL;
    *reads =
        open_pass(t, &options, &unheard) && choose_columns(t, &unheard) &&
        reading_next(&t->job, &batch, &unheard) &&
        (!options.streaming || source_is_late(t->input) || reading_next(&t->job, &batch, &unheard));
    return go_back(t, error);
}

/* "1.100" could be read either way, so the fit's way holds wherever it can. */
static bool try_fitted_marks(table *t, io_error *error) {
    const number_marks marks = t->options.fitted_marks;
    if (!marks.decimal || t->options.decimal || t->options.thousands) return true;
    /* A plain point is the guess too, and a feed's first row may be too little to keep it by. */
    if (marks.decimal == '.' && !marks.thousands && t->options.answers_rows &&
        source_is_pipe(t->input))
        return true;
    if (!reading_recognize(&t->job, t->input, &t->options, error)) return false;
    const bool is_delimited = t->job.format == &delimited_format;
    reading_close(&t->job);
    if (!is_delimited) return true;

    t->decimal[0] = marks.decimal;
    t->thousands[0] = marks.thousands;
    table_options trial = t->options;
    trial.decimal = t->decimal;
    trial.thousands = marks.thousands ? t->thousands : NULL;
    bool fits = false;
    bool has_own_way = true;
    if (!try_reading(t, trial, &fits, error)) return false;
    /* A stream may go on behind a bad row, which says nothing of its marks. */
    if (!fits && t->options.streaming && !try_reading(t, t->options, &has_own_way, error))
        return false;
    if (!fits && has_own_way) return true;
    t->options.decimal = trial.decimal;
    t->options.thousands = trial.thousands;
    if (marks.thousands)
        io_note(&t->options,
                "%s: took '%c' to group digits, as in the fit; --decimal and --thousands override "
                "this",
                source_name(t->input), marks.thousands);
    return true;
}

/* Opens the pass again afterwards, without repeating its notes. */
static bool preview(table *t, io_error *error) {
    table_batch batch;
    if (read_ahead(t, &batch) && !inspect_rows(t, &batch.features, error)) return false;
    table_options silent = t->options;
    silent.note = NULL;
    if (!go_back(t, error) || !open_pass(t, &silent, error)) return false;
    t->job.options.note = t->options.note;
    return true;
}

static bool begin_pass(table *t, io_error *error) {
    if (!open_pass(t, &t->options, error)) return false;
    const bool needs_marks = t->options.wants_marks && t->job.format == &delimited_format;
    return (!(mark_identifiers(t) || needs_marks) || preview(t, error)) && choose_columns(t, error);
}

/* What the abandoned pass has told may be wrong, and the next tells the rest again. */
static bool begin_again(table *t, io_error *error) {
    held_notes_drop(&t->notes);
    *error = (io_error){0};
    return go_back(t, error) && begin_pass(t, error);
}

/* The layout of delimited text is found by its numbers, so a few among words can mislead: "size 10"
 * splits at its space, and rows without a number are taken for a title. */
static bool doubts_numbers(const reading *job) {
    unsigned words = 0;
    int numbers = 0;
    for (const column *c = job->columns.at; c < job->columns.at + job->columns.count; c++) {
        if (c->unit) return false; /* among words, "$5" would be one more */
        if (c->words > words) words = c->words;
        if (c->lead > numbers) numbers = c->lead;
    }
    return words > 0 && (job->separator == ' ' || 2 * (unsigned)numbers < words);
}

/* Opens the table as one that may lack numbers, and keeps to that if it does. */
static bool try_words(table *t, bool has_numbers, io_error *error) {
    io_error unheard;
    if (!go_back(t, error)) return false;
    t->content = CONTENT_MIXED;
    bool is_words = open_pass(t, &t->options, &unheard);
    const columns *all = &t->job.columns;
    for (size_t i = 0; i < all->count; i++) is_words &= all->at[i].kind != COLUMN_NUMBERS;
    if (!is_words || (has_numbers && all->count < 2)) t->content = CONTENT_NUMBERS;
    return begin_again(t, error);
}

/* Whether it has text, and no numbers but identifiers, classes, weights, and codes that are
 * declared nominal in fewer columns than those of text. */
static bool has_only_text(const columns *all, bool are_named) {
    size_t texts = 0;
    size_t classes = 0;
    size_t codes = 0;
    for (size_t i = 0; i < all->count; i++) {
        const column *c = &all->at[i];
        if (c->role == ROLE_TRUTH || c->role == ROLE_WEIGHTS) continue;
        if (c->kind == COLUMN_NUMBERS && c->is_nominal && !are_named)
            codes++;
        else if (c->kind == COLUMN_NUMBERS || (c->role == ROLE_FEATURE && c->kind != COLUMN_TEXT))
            return false;
        texts += c->kind == COLUMN_TEXT;
        classes += c->kind == COLUMN_TEXT && c->may_be_class;
    }
    return texts > 0 && (codes == 0 || codes < texts - classes);
}

/* Leaves the pass at its end. A pipe is copied to a temporary file meanwhile. */
static bool take_census(table *t, io_error *error) {
    table_options options = t->options;
    options.note = NULL;
    options.allow_missing = true;
    held_notes_drop(&t->notes);
    coding_free(&t->coding);
    return go_back(t, error) && source_keep(t->input, error) && open_pass(t, &options, error) &&
           choose_columns(t, error) && census_take(&t->job, &t->options, &t->coding, error);
}

/* Without numbers, only the census can show that the first line is no header. */
static bool recheck_header(table *t, io_error *error) {
    if (t->content == CONTENT_NUMBERS || t->options.header ||
        !census_doubts_header(&t->coding, &t->job.columns))
        return true;
    t->options.header = "no";
    if (!take_census(t, error)) return false;
    io_note(&t->options,
            "%s: took the first line for a row, since its words recur below it; --header yes "
            "overrides this",
            t->job.file);
    return true;
}

static bool begin_with_categories(table *t, io_error *error) {
    const table_options asked = t->options;
    t->options.categories = CATEGORIES_ONEHOT;
    t->takes_census = true;
    *error = (io_error){0};
    if (!take_census(t, error) || !recheck_header(t, error)) return false;
    t->takes_census = false;
    if (asked.categories == CATEGORIES_AUTO && t->coding.count == 0) {
        t->options = asked;
        t->options.categories = CATEGORIES_NONE;
        t->content = CONTENT_NUMBERS;
        return begin_again(t, error);
    }
    if (asked.categories == CATEGORIES_AUTO)
        io_note(
            &t->options,
            "%s: it has no measurements, so its text is taken as categories (--categories onehot)",
            t->job.file);
    return go_back(t, error) && begin_pass(t, error);
}

/* Without numbers, only the fit's values can show that the first line is no header. */
static bool check_fitted_header(table *t, io_error *error) {
    if (t->content == CONTENT_NUMBERS || t->options.header) return true;
    table_options trial = t->options;
    trial.header = "no";
    trial.note = NULL;
    io_error unheard = {0};
    table_batch batch;
    if (open_pass(t, &trial, &unheard) && choose_columns(t, &unheard) &&
        reading_next(&t->job, &batch, &unheard) &&
        fitted_knows_first_row(&t->fitted, &t->coding, &t->job))
        t->options.header = "no";
    return go_back(t, error);
}

/* Whether there are categories shows only once the table is open, so it may be opened again. */
static bool begin_first_pass(table *t, io_error *error) {
    const category_rule rule = t->options.categories;
    if (!check_fitted_header(t, error) || !try_fitted_marks(t, error)) return false;
    t->takes_census = rule == CATEGORIES_ONEHOT;
    bool ok = begin_pass(t, error);
    if (rule == CATEGORIES_NONE) return ok;
    if (t->job.format == &delimited_format && (!ok || doubts_numbers(&t->job)))
        ok = try_words(t, ok, error);
    const columns *all = &t->job.columns;
    const bool has_categories = rule == CATEGORIES_AUTO
                                    ? has_only_text(all, t->options.columns != NULL)
                                    : ok && all->category_count > 0;
    if (has_categories) return begin_with_categories(t, error);
    t->takes_census = false;
    return ok;
}

static bool is_read_once(const table_options *o) {
    return o->streaming && !o->rewindable;
}

static bool settle_category_rule(table *t, io_error *error) {
    table_options *o = &t->options;
    if (o->nominal && o->categories == CATEGORIES_NONE)
        return io_fail_usage(error, "--nominal needs --categories onehot");
    if (o->nominal) o->categories = CATEGORIES_ONEHOT;
    const char *flag = o->nominal ? "--nominal" : "--categories onehot";
    if (o->categories == CATEGORIES_ONEHOT && o->transpose)
        return io_fail_usage(error, "%s cannot go with --transpose", flag);
    if (o->categories == CATEGORIES_ONEHOT && is_read_once(o))
        return io_fail_usage(error,
                             "%s reads all the rows first, so stream takes it for one file, but "
                             "not for a pipe or with --continue; fit a sample with kmeans --model, "
                             "and label the rest with predict",
                             flag);
    if (o->transpose || is_read_once(o)) o->categories = CATEGORIES_NONE;
    if (o->fitted_coding.length == 0) return true;
    if (o->transpose)
        return io_fail_usage(error, "a model with categories cannot go with --transpose");
    if (!coding_parse(&t->coding, o->fitted_coding, error) ||
        !fitted_collapse(&t->fitted, &t->coding, o, error))
        return false;
    if (t->fitted.count > t->coding.count) return true;
    t->content = CONTENT_MIXED; /* and without numbers, only the fit can tell of a header */
    if (!o->header && !o->fitted_names) o->header = "no";
    return true;
}

static bool begin(table *t, io_error *error) {
    if (t->options.rewindable && !source_keep(t->input, error)) return false;
    held_notes_begin(&t->notes, &t->options);
    source_remember(t->input);
    const bool ok = begin_first_pass(t, error);
    source_forget(t->input);
    held_notes_end(&t->notes, &t->options);
    t->job.options.note = t->options.note;
    t->job.options.user = t->options.user;
    return ok;
}

bool table_open(const char *path, const table_options *options, table **out, io_error *error) {
    *out = NULL;
    table *t = calloc(1, sizeof *t);
    if (!t) return io_fail_memory(error);
    if (options) t->options = *options;
    if (t->options.transpose) t->options.streaming = false; /* no row is whole before the end */
    const bool forgoes_categories =
        is_read_once(&t->options) && t->options.categories == CATEGORIES_AUTO;
    const source_pace pace = {t->options.streaming, t->options.cancelled};
    if (!settle_category_rule(t, error) || !source_open_paced(path, pace, &t->input, error) ||
        !begin(t, error) || !name_features(t, error)) {
        if (forgoes_categories && strstr(error->message, "no column holds numbers")) {
            const io_error cause = *error;
            io_fail(error,
                    "%s. A stream takes --categories only from one file, and not from a pipe",
                    cause.message);
        }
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
    if (!source_rewind(t->input, error) || !open_pass(t, &t->options, error) ||
        !choose_columns(t, error))
        return false;
    return (t->job.columns.count == width && t->job.columns.feature_count == t->number_count) ||
           io_fail(error, "%s: the file changed while it was being read", t->job.file);
}
