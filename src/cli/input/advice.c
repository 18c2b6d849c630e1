#include "cli/input/advice.h"

#include "cli/base/console.h"
#include "cli/base/numbers.h"
#include "cli/input/dataset.h"
#include "cli/runtime/library.h"

#include <math.h>
#include <stdlib.h>

enum {
    OBSERVED_ROWS = 4096,
    FEWEST_ROWS = 20,    /* fewer may count up by chance */
    SIDEWAYS_RATIO = 50, /* of columns to rows */
    MOST_CLASSES = 30,
    MOST_WARNINGS = 3
};
static const double dominant_share = 0.95;

/* A column's least value, or the least of its negatives. */
typedef struct extreme {
    double value, next; /* `next` is the nearest other value, or infinity */
    uint32_t count;
} extreme;

static void extreme_add(extreme *e, double value) {
    if (isnan(value)) return;
    if (e->count == 0 || value < e->value)
        *e = (extreme){value, e->count ? e->value : INFINITY, 1};
    else if (value == e->value)
        e->count++;
    else if (value < e->next)
        e->next = value;
}

typedef struct column_trend {
    extreme low, high; /* `high` is negated */
    double last;
    double count, mean, squares; /* of the values that are not missing; squares about the mean */
    uint32_t rises, unit_rises;  /* from one row to the next */
    bool fractional;
} column_trend;

static void add_to_moments(column_trend *t, double value) {
    if (isnan(value)) return;
    const double off = value - t->mean;
    t->mean += off / ++t->count;
    t->squares += off * (value - t->mean);
}

bool advice_observe(advice *a, const glc_matrix *rows, io_error *error) {
    if (!a->trends) a->trends = calloc(rows->d, sizeof *a->trends);
    if (!a->trends) return io_fail(error, "out of memory");
    for (size_t i = 0; i < rows->n && a->rows < OBSERVED_ROWS; i++) {
        if (dataset_row_is_empty(rows, i)) continue;
        for (size_t j = 0; j < rows->d; j++) {
            column_trend *t = &a->trends[j];
            const double value = matrix_value(rows, i, j);
            t->fractional |= value != trunc(value);
            t->rises += a->rows > 0 && value > t->last;
            t->unit_rises += a->rows > 0 && value == t->last + 1;
            t->last = value;
            if (a->keeps_moments) add_to_moments(t, value);
            extreme_add(&t->low, value);
            extreme_add(&t->high, -value);
        }
        a->rows++;
    }
    return true;
}

/* Whole numbers that always rise, mostly by one, as an index does after filtering; or that have the
 * variance of 1 to n, as it does after sorting by another column. */
static bool is_row_number(const advice *a, size_t j, size_t n, const glc_column_summary *summary) {
    const column_trend *t = &a->trends[j];
    if (a->rows < FEWEST_ROWS || t->fractional) return false;
    if (t->rises == a->rows - 1 && 2 * t->unit_rises >= t->rises) return true;
    const double consecutive = sqrt(((double)n * (double)n - 1) / 12);
    return fabs(summary->deviation - consecutive) <= 1e-6 * consecutive;
}

typedef struct column_words {
    char text[128];
} column_words;

static column_words call_column(const dataset *input, size_t j) {
    column_words words;
    const bool named = input->has_header && table_column_name(input->source, input->numbers[j] - 1);
    snprintf(words.text, sizeof words.text, named ? "column %u (%s)" : "column %u",
             (unsigned)input->numbers[j], input->names[j]);
    return words;
}

static void warn_of_row_number(const dataset *input, size_t j) {
    char message[1024];
    snprintf(message, sizeof message,
             "%s: %s looks like a row number; unless it is a measurement, leave it out with "
             "--ignore %u",
             input_name(input->path), call_column(input, j).text, (unsigned)input->numbers[j]);
    console_warning(message);
}

static void warn_of_variance(const dataset *input, size_t j, double share) {
    char message[1024];
    snprintf(message, sizeof message,
             "%s: %s holds %.1f%% of the variance, so the others hardly count; --scale zscore "
             "gives each the same say",
             input_name(input->path), call_column(input, j).text, floor(1000 * share) / 10);
    console_warning(message);
}

static void note_shape(const dataset *input) {
    if (input->d < SIDEWAYS_RATIO * input->rows) return;
    char message[1024];
    snprintf(message, sizeof message,
             "%s has far more columns than rows; --transpose clusters the columns instead",
             input_name(input->path));
    console_note(message);
}

static void warn_of_dropping(const dataset *input) {
    if (2 * input->dropped <= input->rows || input->dropped <= input->empty) return;
    char message[1024];
    snprintf(message, sizeof message,
             "%s: --missing drop left out %s of the %s; --ignore the emptiest columns, or use "
             "--missing mean",
             input_name(input->path), grouped(input->dropped).text,
             counted(input->rows, "row").text);
    console_warning(message);
}

/* Classes are numbered from -1, 0 or 1. */
static bool holds_codes(const column_trend *t) {
    const double range = -t->high.value - t->low.value;
    return !t->fractional && fabs(t->low.value) <= 1 && range > 0 && range < MOST_CLASSES;
}

/* The one column of codes among measurements, or d. Several are likelier to be counts or flags. */
static size_t find_codes(const advice *a, const dataset *input) {
    if (a->rows < FEWEST_ROWS || input->d < 3 || input->classes.source) return input->d;
    size_t found = input->d;
    for (size_t j = 0; j < input->d; j++) {
        if (!holds_codes(&a->trends[j]) || a->trends[j].rises == a->rows - 1) continue;
        if (found < input->d) return input->d;
        found = j;
    }
    return found;
}

static void warn_of_classes(const advice *a, const dataset *input) {
    static const char *const usual[] = {"cluster", "class", "label", "target", NULL};
    const size_t codes = find_codes(a, input);
    for (size_t j = 0; input->d > 1 && j < input->d; j++) {
        if (j != codes && !(input->has_header && span_is_any(span_of(input->names[j]), usual)))
            continue;
        char truth[32] = "";
        if (!input->is_stream)
            snprintf(truth, sizeof truth, "--truth %u or ", (unsigned)input->numbers[j]);
        console_warningf("%s: %s is clustered as a measurement; if it holds classes, use "
                         "%s--ignore %u",
                         input_name(input->path), call_column(input, j).text, truth,
                         (unsigned)input->numbers[j]);
    }
}

/* It is repeated, and farther from the other values than they are from each other. */
static bool stands_apart(const extreme *e, const extreme *opposite) {
    const double rest = -opposite->value - e->next;
    return e->count > 1 && rest > 0 && e->next - e->value > rest;
}

/* A mark for a missing value, such as -200 or 9999; or 0. */
static double find_sentinel(const column_trend *t) {
    const double low = t->low.value;
    const double high = -t->high.value;
    if (low <= -9 && low == trunc(low) && stands_apart(&t->low, &t->high)) return low;
    const bool nines = high == 99 || high == 999 || high == 9999 || high == 99999;
    return nines && stands_apart(&t->high, &t->low) ? high : 0;
}

/* A file has one mark as a rule, so the first is enough. */
static void warn_of_sentinel(const advice *a, const dataset *input) {
    for (size_t j = 0; a->rows >= FEWEST_ROWS && j < input->d; j++) {
        const double mark = find_sentinel(&a->trends[j]);
        if (mark == 0) continue;
        console_warningf("%s: %s repeats %.15g, far from its other values; if that marks a "
                         "missing value, use --na %.15g and --missing drop or mean",
                         input_name(input->path), call_column(input, j).text, mark, mark);
        return;
    }
}

static bool counts_units(const dataset *input) {
    return !input->scaled &&
           (input->metric == GLC_METRIC_EUCLIDEAN || input->metric == GLC_METRIC_MANHATTAN ||
            input->metric == GLC_METRIC_CHEBYSHEV);
}

/* `summary` is of n rows. Returns whether the column passed for a row number. */
static bool warn_of_spread(const advice *a, const dataset *input, size_t j, size_t n,
                           const glc_column_summary *summary, bool can_scale) {
    if (is_row_number(a, j, n, summary)) {
        warn_of_row_number(input, j);
        return true;
    }
    if (can_scale && counts_units(input) && summary->variance_share >= dominant_share)
        warn_of_variance(input, j, summary->variance_share);
    return false;
}

bool advice_give(const advice *a, const dataset *input, bool can_scale, glc_context *ctx,
                 io_error *error) {
    note_shape(input);
    warn_of_dropping(input);
    warn_of_classes(a, input);
    warn_of_sentinel(a, input);
    size_t warnings = 0;
    for (size_t j = 0; input->d > 1 && j < input->d && warnings < MOST_WARNINGS; j++) {
        glc_column_summary summary = {.size = sizeof summary};
        if (!library_check(ctx, glc_data_summarize(input->data, j, &summary), input->path, error))
            return false;
        warnings += warn_of_spread(a, input, j, input->rows, &summary, can_scale);
    }
    return true;
}

bool advice_has_seen_enough(const advice *a) {
    return a->rows == OBSERVED_ROWS;
}

static double variance_of(const column_trend *t) {
    return t->count > 0 ? t->squares / t->count : 0;
}

void advice_give_on_start(const advice *a, const dataset *input) {
    if (a->rows < FEWEST_ROWS || input->d == 1) return;
    warn_of_classes(a, input);
    warn_of_sentinel(a, input);
    double total = 0;
    for (size_t j = 0; j < input->d; j++) total += variance_of(&a->trends[j]);
    for (size_t j = 0, warnings = 0; j < input->d && warnings < MOST_WARNINGS; j++) {
        const double variance = variance_of(&a->trends[j]);
        const glc_column_summary summary = {.deviation = sqrt(variance),
                                            .variance_share = total > 0 ? variance / total : 0};
        warnings += warn_of_spread(a, input, j, a->rows, &summary, true);
    }
}

void advice_free(advice *a) {
    free(a->trends);
    *a = (advice){0};
}
