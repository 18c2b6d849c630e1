#include "cli/advice.h"

#include "cli/console.h"
#include "cli/dataset.h"
#include "cli/library.h"
#include "cli/numbers.h"

#include <math.h>
#include <stdlib.h>

enum {
    OBSERVED_ROWS = 4096,
    FEWEST_ROWS = 20,    /* fewer may count up by chance */
    SIDEWAYS_RATIO = 50, /* of columns to rows */
    MOST_WARNINGS = 3
};
static const double dominant_share = 0.95;

typedef struct column_trend {
    double last;
    uint32_t rises, unit_rises; /* from one row to the next */
    bool fractional;
} column_trend;

bool advice_observe(advice *a, const glc_matrix *rows, io_error *error) {
    if (!a->trends) a->trends = calloc(rows->d, sizeof *a->trends);
    if (!a->trends) return io_fail(error, "out of memory");
    for (size_t i = 0; i < rows->n && a->rows < OBSERVED_ROWS; i++, a->rows++)
        for (size_t j = 0; j < rows->d; j++) {
            column_trend *t = &a->trends[j];
            const double value = matrix_value(rows, i, j);
            t->fractional |= value != trunc(value);
            t->rises += a->rows > 0 && value > t->last;
            t->unit_rises += a->rows > 0 && value == t->last + 1;
            t->last = value;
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
    if (2 * input->dropped <= input->rows) return;
    char message[1024];
    snprintf(message, sizeof message,
             "%s: --missing drop left out %s of the %s; --ignore the emptiest columns, or use "
             "--missing mean",
             input_name(input->path), grouped(input->dropped).text,
             counted(input->rows, "row").text);
    console_warning(message);
}

static void warn_of_classes(const dataset *input) {
    static const char *const usual[] = {"cluster", "class", "label", "target", NULL};
    for (size_t j = 0; input->has_header && input->d > 1 && j < input->d; j++) {
        if (!span_is_any(span_of(input->names[j]), usual)) continue;
        char message[1024];
        snprintf(message, sizeof message,
                 "%s: %s is clustered as a measurement; if it holds classes, use --truth %u or "
                 "--ignore %u",
                 input_name(input->path), call_column(input, j).text, (unsigned)input->numbers[j],
                 (unsigned)input->numbers[j]);
        console_warning(message);
    }
}

bool advice_give(const advice *a, const dataset *input, bool can_scale, glc_context *ctx,
                 io_error *error) {
    note_shape(input);
    warn_of_dropping(input);
    warn_of_classes(input);
    size_t warnings = 0;
    for (size_t j = 0; input->d > 1 && j < input->d && warnings < MOST_WARNINGS; j++) {
        glc_column_summary summary = {.size = sizeof summary};
        if (!library_check(ctx, glc_data_summarize(input->data, j, &summary), input->path, error))
            return false;
        if (is_row_number(a, j, input->rows, &summary)) {
            warn_of_row_number(input, j);
            warnings++;
        } else if (can_scale && !input->scaled &&
                   (input->metric == GLC_METRIC_EUCLIDEAN ||
                    input->metric == GLC_METRIC_MANHATTAN ||
                    input->metric == GLC_METRIC_CHEBYSHEV) &&
                   summary.variance_share >= dominant_share) {
            warn_of_variance(input, j, summary.variance_share);
        }
    }
    return true;
}

void advice_free(advice *a) {
    free(a->trends);
    *a = (advice){0};
}
