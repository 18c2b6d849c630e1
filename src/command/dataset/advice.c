#include "command/dataset/advice.h"

#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/read/categories/looks.h"
#include "command/runtime/library.h"

#include <math.h>
#include <stdlib.h>

enum {
    OBSERVED_ROWS = 4096,
    FEWEST_ROWS = 20,    /* fewer may count up by chance */
    SIDEWAYS_RATIO = 50, /* of columns to rows */
    MOST_CLASSES = 30,
    MOST_DOMINANT = 10, /* more are no accident */
    MOST_WARNINGS = 3
};
static const double dominant_share = 0.95;
static const double dominant_ratio = 19; /* that share to the rest */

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
    uint32_t gaps;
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
            t->fractional |= value != trunc(value) && !isnan(value);
            t->rises += a->rows > 0 && value > t->last;
            t->unit_rises += a->rows > 0 && value == t->last + 1;
            t->last = value;
            t->gaps += isnan(value) != 0;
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
    console_warningf(
        "%s: %s looks like a row number; unless it is a measurement, leave it out with "
        "--ignore %u",
        input_name(input->path), call_column(input, j).text, (unsigned)input->numbers[j]);
}

static void note_shape(const dataset *input) {
    if (input->d < SIDEWAYS_RATIO * input->rows || input->categories) return;
    console_notef("%s has far more columns than rows; --transpose clusters the columns instead",
                  input_name(input->path));
}

static void warn_of_dropping(const advice *a, const dataset *input) {
    if (2 * input->dropped <= input->rows || input->dropped <= input->empty) return;
    size_t emptiest = 0;
    for (size_t j = 1; a->rows > 0 && j < input->d; j++)
        if (a->trends[j].gaps > a->trends[emptiest].gaps) emptiest = j;
    char example[sizeof(column_words) + 16] = "";
    if (a->rows > 0 && a->trends[emptiest].gaps > 0)
        snprintf(example, sizeof example, ", such as %s", call_column(input, emptiest).text);
    console_warningf("%s: --missing drop left out %s of the %s; --ignore the emptiest columns%s, "
                     "or use --missing mean or median",
                     input_name(input->path), grouped(input->dropped).text,
                     counted(input->rows, "row").text, example);
}

/* Classes are numbered from -1, 0 or 1. */
static bool holds_codes(const column_trend *t) {
    const double range = -t->high.value - t->low.value;
    return !t->fractional && fabs(t->low.value) <= 1 && range > 0 && range < MOST_CLASSES;
}

/* The one column of codes among measurements, or d. Several are likelier to be counts or flags. */
static size_t find_codes(const advice *a, const dataset *input) {
    if (a->rows < FEWEST_ROWS || input->d < 3 || input->classes.source || input->categories)
        return input->d;
    size_t found = input->d;
    for (size_t j = 0; j < input->d; j++) {
        if (!holds_codes(&a->trends[j]) || a->trends[j].rises == a->rows - 1) continue;
        if (found < input->d) return input->d;
        found = j;
    }
    return found;
}

static void warn_of_classes(const advice *a, const dataset *input) {
    const size_t codes = find_codes(a, input);
    for (size_t j = 0; input->d > 1 && j < input->d; j++) {
        if (j != codes && !(input->has_header && heads_classes(span_of(input->names[j])))) continue;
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

/* The columns with the largest shares of the variance, in falling order. */
typedef struct ranking {
    size_t columns[MOST_DOMINANT + 1];
    double shares[MOST_DOMINANT + 1];
    size_t count;
    size_t varying; /* of all columns */
    size_t row_numbers;
    bool is_led_by_row_number;
} ranking;

static bool holds_years(const column_trend *t) {
    return !t->fractional && t->low.value >= 1700 && -t->high.value <= 2100;
}

/* `summary` is of n rows. Warns at once of a row number. */
static void rank_column(ranking *r, const advice *a, const dataset *input, size_t j, size_t n,
                        const glc_column_summary *summary) {
    const bool numbers_rows = is_row_number(a, j, n, summary);
    if (numbers_rows && r->row_numbers++ < MOST_WARNINGS) warn_of_row_number(input, j);
    if (!(summary->variance_share > 0)) return;
    r->varying++;
    if (table_feature_value(input->source, j)) return; /* the library scales indicators */
    size_t place = r->count;
    for (; place > 0 && r->shares[place - 1] < summary->variance_share; place--) {
        r->columns[place] = r->columns[place - 1];
        r->shares[place] = r->shares[place - 1];
    }
    r->columns[place] = j;
    r->shares[place] = summary->variance_share;
    r->count += r->count < MOST_DOMINANT;
    if (place == 0) r->is_led_by_row_number = numbers_rows && !holds_years(&a->trends[j]);
}

/* The fewest leading columns that hold nearly all the variance, each far more than the others do on
 * average; or 0. Years need only hold most of it, since they are seldom meant to count at all. */
static size_t count_dominant(const ranking *r, const advice *a, double *share) {
    *share = 0;
    for (size_t m = 1; m <= r->count && m < r->varying; m++) {
        *share += r->shares[m - 1];
        const double others = (1 - *share) / (double)(r->varying - m);
        if (*share >= dominant_share && r->shares[m - 1] >= dominant_ratio * others) return m;
    }
    *share = r->shares[0];
    return r->count > 0 && r->varying > 1 && *share > 0.5 && holds_years(&a->trends[r->columns[0]]);
}

static void warn_of_variance(const ranking *r, const advice *a, const dataset *input) {
    double share = 0;
    const size_t m = count_dominant(r, a, &share);
    const bool only_dwarfs_classes =
        m > 1 && m + 1 == r->varying && find_codes(a, input) < input->d;
    if (m == 0 || only_dwarfs_classes || !counts_units(input) ||
        (m == 1 && r->is_led_by_row_number))
        return;
    char list[MOST_DOMINANT * (sizeof(column_words) + 8)];
    for (size_t i = 0, length = 0; i < m; i++) {
        const char *comma = i + 1 < m ? ", " : " and ";
        length += (size_t)snprintf(list + length, sizeof list - length, "%s%s", i ? comma : "",
                                   call_column(input, r->columns[i]).text);
    }
    console_warningf("%s: %s hold%s %.1f%% of the variance, so the others %s; --scale zscore "
                     "gives each the same say",
                     input_name(input->path), list, m == 1 ? "s" : "", floor(1000 * share) / 10,
                     share >= dominant_share ? "hardly count" : "count for less");
}

bool advice_give(const advice *a, const dataset *input, bool can_scale, glc_context *ctx,
                 io_error *error) {
    if (table_image(input->source)) return true;
    note_shape(input);
    warn_of_dropping(a, input);
    warn_of_classes(a, input);
    warn_of_sentinel(a, input);
    ranking spreads = {0};
    for (size_t j = 0; input->d > 1 && j < input->d; j++) {
        glc_column_summary summary = {.size = sizeof summary};
        if (!library_check(ctx, glc_data_summarize(input->data, j, &summary), input->path, error))
            return false;
        rank_column(&spreads, a, input, j, input->rows, &summary);
    }
    if (can_scale) warn_of_variance(&spreads, a, input);
    return true;
}

bool advice_has_seen_enough(const advice *a) {
    return a->rows == OBSERVED_ROWS;
}

static double variance_of(const column_trend *t) {
    return t->count > 0 ? t->squares / t->count : 0;
}

void advice_give_on_start(const advice *a, const dataset *input) {
    if (a->rows < FEWEST_ROWS || input->d == 1 || table_image(input->source)) return;
    warn_of_classes(a, input);
    warn_of_sentinel(a, input);
    double total = 0;
    for (size_t j = 0; j < input->d; j++) total += variance_of(&a->trends[j]);
    ranking spreads = {0};
    for (size_t j = 0; j < input->d; j++) {
        const double variance = variance_of(&a->trends[j]);
        const glc_column_summary summary = {.deviation = sqrt(variance),
                                            .variance_share = total > 0 ? variance / total : 0};
        rank_column(&spreads, a, input, j, a->rows, &summary);
    }
    warn_of_variance(&spreads, a, input);
}

void advice_free(advice *a) {
    free(a->trends);
    *a = (advice){0};
}
