#include "command/read/categories/census.h"

#include "command/base/unicode.h"
#include "command/read/array.h"
#include "command/read/categories/looks.h"
#include "command/read/cell/kind.h"

#include <stdio.h>

enum {
    MOST_VALUES = 60,
    MOST_NAMED_VALUES = 1000, /* of a column in --columns or --nominal */
    MOST_COUNTED = 100000,    /* for the message that refuses one */
    SPELLINGS_OF_A_VALUE = 16 /* on average; more bound the memory */
};

typedef struct spelling {
    uint64_t count;
    int32_t value;
} spelling;

typedef struct tally {
    size_t index; /* of the column */
    dictionary spellings, values;
    spelling *of_spellings;
    size_t capacity;
    uint64_t rows, filled;
    bool is_named; /* in --columns or --nominal */
    bool is_full;  /* it has too many values to count on */
} tally;

typedef struct census {
    reading *job;
    const table_options *listener;
    bool are_named; /* in --columns */
    tally *tallies; /* in the order of their places */
    size_t count;
    value_buffer buffer;
} census;

typedef enum verdict {
    TAKEN,
    UNTOLD, /* it stays what it is without categories */
    CLASSES,
    DATES,
    FREE_TEXT,
    NAMES,
    MANY_VALUES,
    FEW_REPEATS,
    ONE_VALUE,
    NO_VALUE,
    MOSTLY_NUMBERS,
    VERDICT_COUNT
} verdict;

/* The words before and behind the list of columns. */
static const struct {
    const char *what, *why;
} reasons[VERDICT_COUNT] = {
    [CLASSES] = {"the classes in", ", which may be the answer; --truth compares the clusters with "
                                   "them, and --columns brings them back"},
    [DATES] = {"the dates in", ""},
    [FREE_TEXT] = {"the free text in", ""},
    [NAMES] = {"the names or identifiers in", ""},
    [MANY_VALUES] = {"the text in", ", with more than 60 different values; a column that is named "
                                    "in --columns may have 1,000"},
    [FEW_REPEATS] = {"the text in", ", whose values seldom repeat"},
    [ONE_VALUE] = {"the text in", ", which is always the same"},
    [NO_VALUE] = {"empty", ""},
    [MOSTLY_NUMBERS] = {"the mix of words and numbers in",
                        "; name the words in --na if they mean a missing value, or the column in "
                        "--nominal if it is a category"}};

void census_mark(columns *all) {
    for (column *c = all->at; c < all->at + all->count; c++)
        c->is_category = c->kind == COLUMN_TEXT || c->kind == COLUMN_EMPTY ||
                         (c->is_nominal && (c->kind == COLUMN_NUMBERS || c->kind == COLUMN_LABEL));
}

static bool add_spelling(census *s, tally *t, span text, io_error *error) {
    span key;
    if (!array_reserve(&t->of_spellings, &t->capacity, t->spellings.count, sizeof(spelling),
                       error) ||
        !value_key(&s->buffer, text, &key, error))
        return false;
    spelling *added = &t->of_spellings[t->spellings.count - 1];
    added->count = 0;
    if (!dictionary_add(&t->values, key, text, &added->value, error)) return false;
    const size_t most = t->is_named ? MOST_COUNTED : MOST_VALUES;
    t->is_full = t->values.count > most || t->spellings.count > SPELLINGS_OF_A_VALUE * most;
    return true;
}

static bool count_cell(census *s, tally *t, size_t row, io_error *error) {
    span text;
    if (!reading_cell(s->job, row, t->index, &text, error) ||
        !value_tidy(&s->buffer, text, &text, error))
        return false;
    t->rows++;
    int32_t id = dictionary_find(&t->spellings, text);
    if (id < 0 && is_missing_word(&s->job->missing, text)) return true;
    if (id < 0 &&
        !(dictionary_add(&t->spellings, text, text, &id, error) && add_spelling(s, t, text, error)))
        return false;
    t->of_spellings[id].count++;
    t->filled++;
    return true;
}

static bool count_rows(census *s, io_error *error) {
    for (size_t open = s->count; open > 0;) {
        table_batch batch;
        if (!reading_next(s->job, &batch, error)) {
            if (!error->bad_row || !s->job->options.streaming) return false;
            *error = (io_error){0}; /* a stream meets it again, and may skip it */
            continue;
        }
        if (batch.features.n == 0) break;
        for (size_t row = 0; row < batch.features.n; row++)
            for (tally *t = s->tallies; t < s->tallies + s->count; t++) {
                if (t->is_full) continue;
                if (!count_cell(s, t, row, error)) return false;
                open -= t->is_full;
            }
    }
    return true;
}

static bool most_look_like(const tally *t, bool (*looks_like)(span)) {
    uint64_t count = 0;
    for (size_t i = 0; i < t->spellings.count; i++)
        if (looks_like(t->spellings.entries[i].key)) count += t->of_spellings[i].count;
    return 2 * count > t->filled;
}

static uint64_t count_numbers(const census *s, const tally *t) {
    uint64_t count = 0;
    for (size_t i = 0; i < t->spellings.count; i++)
        if (cell_classify(t->spellings.entries[i].key, &s->job->missing) == CELL_NUMBER)
            count += t->of_spellings[i].count;
    return count;
}

static bool holds_classes(const columns *all, size_t index) {
    const column *c = &all->at[index];
    const bool is_outermost = index == 0 || index + 1 == all->count;
    if (c->kind == COLUMN_LABEL) return true;
    if (c->name && heads_classes(span_of(c->name))) return is_outermost || c->may_be_class;
    return c->may_be_class && !all->has_truth;
}

static verdict judge_values(const tally *t) {
    const size_t values = t->values.count;
    /* One value among many blanks is a box that some have ticked. */
    if (values == 1) return t->filled > 1 && 10 * t->filled <= 9 * t->rows ? TAKEN : ONE_VALUE;
    if (t->is_full) return MANY_VALUES;
    if (4 * values > 3 * t->filled) return FEW_REPEATS;
    return values > 12 && 2 * values > t->filled ? FEW_REPEATS : TAKEN;
}

static verdict judge(const census *s, const tally *t) {
    const columns *all = &s->job->columns;
    const column *c = &all->at[t->index];
    const span name = span_of(c->name ? c->name : "");
    const uint64_t numbers = c->is_nominal ? 0 : count_numbers(s, t);
    if (t->filled == 0) return c->kind == COLUMN_NUMBERS ? UNTOLD : NO_VALUE;
    if (c->is_listed_nominal) return TAKEN;
    if (2 * numbers >= t->filled || (numbers > 0 && c->placeholder))
        return c->kind == COLUMN_TEXT ? MOSTLY_NUMBERS : UNTOLD;
    if (s->are_named) return TAKEN;
    if (c->kind == COLUMN_LABEL) return UNTOLD;
    if (c->is_date || most_look_like(t, looks_like_date)) return DATES;
    if (heads_free_text(name) || most_look_like(t, looks_like_sentence)) return FREE_TEXT;
    if (heads_names(name)) return NAMES;
    const verdict by_values = judge_values(t);
    if (by_values != TAKEN) return c->kind == COLUMN_NUMBERS ? UNTOLD : by_values;
    return holds_classes(all, t->index) ? CLASSES : TAKEN;
}

typedef struct ranked {
    span key, text;
    uint64_t count;
} ranked;

static int compare_spans(span a, span b) {
    const int order = memcmp(a.text, b.text, a.length < b.length ? a.length : b.length);
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

/* By value, and the commonest spelling first, whatever the order of the rows. */
static int compare_ranked(const void *left, const void *right) {
    const ranked *a = left;
    const ranked *b = right;
    const int order = compare_spans(a->key, b->key);
    if (order != 0) return order;
    return a->count == b->count ? compare_spans(a->text, b->text) : a->count > b->count ? -1 : 1;
}

static bool add_values(const census *s, const ranked *sorted, size_t count, const char *label,
                       coding *out, io_error *error) {
    category *one = &out->at[out->count - 1];
    bool has_told = false;
    for (size_t i = 0; i < count; i++) {
        const span text = sorted[i].text;
        if (!unicode_is_valid(text))
            return io_fail(error, "%s, column %s: the value '%s' " IS_NOT_UTF8, s->job->file, label,
                           excerpt(text).text);
        if (!coding_add_value(out, one, text, error)) return false;
        if (has_told || i + 1 == one->values.count) continue;
        has_told = true;
        io_note(s->listener, "%s, column %s: took spellings such as '%s' and '%s' for one value",
                s->job->file, label, excerpt(sorted[i - 1].text).text, excerpt(text).text);
    }
    return true;
}

static bool take(const census *s, const tally *t, coding *out, io_error *error) {
    const column *c = &s->job->columns.at[t->index];
    const phrase label = column_label(t->index, c->name);
    if (t->values.count > MOST_NAMED_VALUES || t->is_full)
        return io_fail_usage(error,
                             "%s: column %s has %s%zu different values, and a category may have "
                             "%d; leave it out of %s",
                             s->job->file, label.text, t->is_full ? "at least " : "",
                             t->values.count, MOST_NAMED_VALUES,
                             c->is_listed_nominal ? "--nominal" : "--columns");
    if (!t->is_named && c->name && heads_classes(span_of(c->name)))
        io_note(s->listener,
                "%s: column %s is clustered as a category; if it holds the answer, use --truth %zu "
                "or --ignore %zu",
                s->job->file, label.text, t->index + 1, t->index + 1);
    category *one = coding_add(out, error);
    if (!one) return false;
    one->column = t->index;
    const size_t count = t->spellings.count;
    ranked *sorted = calloc(count, sizeof *sorted);
    if (!sorted) return io_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        sorted[i] = (ranked){t->values.entries[t->of_spellings[i].value].key,
                             t->spellings.entries[i].key, t->of_spellings[i].count};
    qsort(sorted, count, sizeof *sorted, compare_ranked);
    const bool ok = add_values(s, sorted, count, label.text, out, error);
    free(sorted);
    return ok;
}

static bool judge_all(const census *s, coding *out, io_error *error) {
    listing left_out[VERDICT_COUNT] = {0};
    for (const tally *t = s->tallies; t < s->tallies + s->count; t++) {
        const verdict v = judge(s, t);
        if (v == TAKEN && !take(s, t, out, error)) return false;
        listing_add(&left_out[v], t->index, s->job->columns.at[t->index].name);
    }
    for (verdict v = CLASSES; v < VERDICT_COUNT && !s->are_named; v++)
        if (left_out[v].count > 0)
            io_note(s->listener, "%s: left out %s column%s %s%s", s->job->file, reasons[v].what,
                    plural(left_out[v].count), left_out[v].text, reasons[v].why);
    return true;
}

bool census_take(reading *job, const table_options *listener, coding *out, io_error *error) {
    const columns *all = &job->columns;
    census s = {job, listener, job->options.columns != NULL, .count = all->category_count};
    s.tallies = calloc(s.count + 1, sizeof *s.tallies);
    if (!s.tallies) return io_fail_memory(error);
    for (size_t i = 0; i < all->count; i++)
        if (all->at[i].role == ROLE_CATEGORY)
            s.tallies[all->at[i].feature] =
                (tally){i, .is_named = s.are_named || all->at[i].is_listed_nominal};
    const bool ok = count_rows(&s, error) && judge_all(&s, out, error);
    for (tally *t = s.tallies; t < s.tallies + s.count; t++) {
        dictionary_free(&t->spellings);
        dictionary_free(&t->values);
        free(t->of_spellings);
    }
    free(s.tallies);
    value_buffer_free(&s.buffer);
    return ok;
}

bool census_doubts_header(coding *c, const columns *all) {
    size_t found = 0;
    for (size_t i = 0; i < c->count; i++) {
        const category *one = &c->at[i];
        const char *name = all->at[one->column].name;
        span key;
        io_error unheard;
        found += name && !is_flag(one) && value_key(&c->buffer, span_of(name), &key, &unheard) &&
                 dictionary_find(&one->values, key) >= 0;
    }
    return 2 * found > c->count;
}
