#include "command/read/pass/reading.h"

#include "command/base/unicode.h"
#include "command/read/cell/kind.h"
#include "command/read/cell/number.h"

#include <float.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define IS_NO_NUMBER "is not a number; correct it, or name it in --na if it means a missing value"

const char *reading_objection(const reading *job, const column *c, double value) {
    if (isinf(value)) return OR_IGNORE(job, "is infinite or too large; correct it");
    if (c->role == ROLE_WEIGHTS) {
        if (isnan(value)) return "is a missing weight; every row needs a weight of 0 or more";
        return value < 0 ? "is a negative weight; weights must be 0 or more" : NULL;
    }
    if (isnan(value) && !job->options.allow_missing)
        return OR_IGNORE(job, "is a missing value; use --missing drop, mean or median");
    return NULL;
}

const char *reading_why_no_number(const reading *job, const column *c) {
    if (c->kind != COLUMN_TEXT)
        return c->role == ROLE_FEATURE && job->options.categories != CATEGORIES_NONE
                   ? IS_NO_NUMBER ", or leave the column out with --ignore; --nominal takes the "
                                  "column as a category"
                   : OR_IGNORE(job, IS_NO_NUMBER);
    return c->role == ROLE_FEATURE && job->options.categories == CATEGORIES_AUTO
               ? "is not a number, and the column holds text; choose another, or use --categories "
                 "onehot"
               : "is not a number, and the column holds text; choose another";
}

bool reading_fail_cell(const reading *job, uint64_t line, size_t index, span cell, io_error *error,
                       const char *fault, ...) {
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, fault);
    (void)vsnprintf(message, sizeof message, fault, arguments);
    va_end(arguments);
    const char *mark = cell.length > 0 ? "'" : "";
    const char *blank = job->content == CONTENT_NUMBERS ? "the empty cell" : "the missing value";
    return io_fail(error, "%s, line %" PRIu64 ", column %s: %s%s%s %s", job->file, line,
                   column_label(index, job->columns.at[index].name).text, mark,
                   cell.length > 0 ? excerpt(cell).text : blank, mark, message);
}

bool batch_open(reading *job, glc_type type, size_t width, io_error *error) {
    enum { BATCH_VALUES = 1 << 17, MOST_ROWS = 1 << 14, FEWEST_ROWS = 4 };
    width += job->columns.category_count + job->extra_features;
    const size_t rows =
        (size_t)fmax(FEWEST_ROWS, fmin(MOST_ROWS, (double)BATCH_VALUES / (double)width));
    row_batch *b = &job->batch;
    *b = (row_batch){type,
                     rows,
                     0,
                     calloc(rows * job->columns.feature_count + 1, sizeof(double)),
                     calloc(rows, sizeof(double)),
                     calloc(rows, sizeof(record))};
    for (size_t i = 0; type == GLC_FLOAT32 && i < job->missing.number_count; i++)
        job->missing.numbers[i] = (float)job->missing.numbers[i]; /* so that --na 0.1 matches */
    return (b->features && b->weights && b->records) || io_fail_memory(error);
}

const char *batch_put_text(reading *job, const column *c, span cell) {
    double value = 0;
    if (number_parse(cell, '.', 0, &value)) return batch_put(job, c, value);
    if (is_missing_word(&job->missing, cell)) return batch_put(job, c, NAN);
    return cell_is_infinity(cell) ? batch_put(job, c, INFINITY) : reading_why_no_number(job, c);
}

bool reading_class(const reading *job, dictionary *classes, span cell, int32_t *id,
                   io_error *error) {
    *id = -1;
    double value = 0;
    const bool is_number = number_parse(cell, job->decimal, 0, &value);
    if (is_number ? is_missing_number(&job->missing, value) : is_missing_word(&job->missing, cell))
        return true;

    /* A number's key is a NUL and its bits. Long identifiers that round alike must stay apart. */
    char bits[1 + sizeof value] = {0};
    if (value != 0) memcpy(bits + 1, &value, sizeof value);
    const bool by_value = is_number && fabs(value) < NUMBER_EXACT_INTEGERS;
    const size_t known = classes->count;
    if (!dictionary_add(classes, by_value ? (span){bits, sizeof bits} : cell, cell, id, error))
        return false;
    return classes->count == known || unicode_is_valid(cell) ||
           io_fail(error, "%s: the class '%s' " IS_NOT_UTF8, job->file, excerpt(cell).text);
}

bool reading_begin(reading *job, io_error *error) {
    job->end_row = UINT64_MAX;
    job->reader = calloc(1, job->format->reader_size);
    return job->reader ? job->format->open(job, error) : io_fail_memory(error);
}

/* Whether `cell`, an integer that may have a sign and grouped digits, is exactly `value`. */
static bool has_digits_of(span cell, double value) {
    char digits[DBL_MAX_10_EXP + 2];
    (void)snprintf(digits, sizeof digits, "%.0f", fabs(value));
    const char *next = digits;
    for (size_t i = 0; i < cell.length; i++) {
        if (!is_digit(cell.text[i]) || (next == digits && cell.text[i] == '0')) continue;
        if (cell.text[i] != *next++) return false;
    }
    return true;
}

static bool check_digits(reading *job, const glc_matrix *x, size_t index, io_error *error) {
    const column *c = &job->columns.at[index];
    for (size_t i = 0; i < x->n; i++) {
        const double value = ((const double *)x->values)[i * x->d + c->feature];
        span cell;
        if (!(fabs(value) >= NUMBER_EXACT_INTEGERS)) continue;
        if (!reading_cell(job, i, index, &cell, error)) return false;
        if (span_has(cell, job->decimal) || span_has(cell, 'e') || span_has(cell, 'E'))
            return true; /* a column of rounded numbers */
        if (has_digits_of(cell, value)) continue;
        io_note(&job->options,
                "%s, row %" PRIu64 ", column %s: %s is above 2^53 and loses its last digits, as "
                "others may; if they matter, subtract an offset from the column",
                job->file, job->rows_read + i + 1, column_label(index, c->name).text,
                excerpt(cell).text);
        job->told_of_lost_digits = true;
        break;
    }
    return true;
}

static bool has_huge_value(const glc_matrix *x) {
    if (x->type != GLC_FLOAT64) return false;
    const double *values = x->values;
    for (size_t i = 0; i < x->n * x->d; i++)
        if (fabs(values[i]) >= NUMBER_EXACT_INTEGERS) return true;
    return false;
}

bool reading_next(reading *job, table_batch *batch, io_error *error) {
    row_batch *b = &job->batch;
    b->rows = 0;
    if (!job->format->read(job, error)) {
        job->rows_read += error->bad_row;
        return false;
    }
    *batch = (table_batch){{b->features, b->rows, job->columns.feature_count, 0, b->type},
                           .weights = job->columns.has_weights ? b->weights : NULL};
    if (!job->told_of_lost_digits && has_huge_value(&batch->features))
        for (size_t j = 0; j < job->columns.count && !job->told_of_lost_digits; j++)
            if (job->columns.at[j].role == ROLE_FEATURE &&
                !check_digits(job, &batch->features, j, error))
                return false;
    job->rows_read += batch->features.n;
    return job->rows_read > 0 || job->is_share ||
           io_fail(error, "%s: there are no rows of data", job->file);
}

void reading_close(reading *job) {
    if (job->reader) job->format->close(job);
    free(job->reader);
    free(job->batch.features);
    free(job->batch.weights);
    free(job->batch.records);
    columns_free(&job->columns);
    missing_marks_free(&job->missing);
    *job = (reading){0};
}
