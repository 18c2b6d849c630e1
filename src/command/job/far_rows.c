/* A value is far when it lies outside its column's range in the fit by several times the width of
 * that range. On a long tail, as of incomes, ordinary new rows do that too, so the margin there is
 * much wider. A model knows only its ranges and centers, and the centers show where the rows are.
 */
#include "command/job/far_rows.h"

#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/runtime/library.h"

#include <math.h>
#include <stdlib.h>

enum { MARGIN = 3, LONG_TAIL_MARGIN = 30 }; /* in widths */

/* Whether the rows crowd at the end `from` of column j, and thin out toward `to`: most centers lie
 * near that end or, in a column of one sign, some center is tiny beside the other end. */
static bool has_long_tail(const glc_model *model, size_t j, double from, double to) {
    size_t crowding = 0;
    for (size_t c = 0; c < model->k; c++) {
        const double center = model->centers[c * model->d + j];
        if (from / to >= 0 && center / to < 0.05) return true;
        crowding += (center - from) / (to - from) < 0.15;
    }
    return 2 * crowding > model->k;
}

static void set_limits(far_rows *f, size_t j, double widest) {
    const glc_model *model = f->model;
    const double least = model->least[j];
    const double greatest = model->greatest[j];
    const double width = greatest - least;
    double below = INFINITY;
    double above = INFINITY;
    if (model->categories && model->categories[j]) {
        /* An indicator is never far. */
    } else if (width > 0) {
        below = width * (has_long_tail(model, j, greatest, least) ? LONG_TAIL_MARGIN : MARGIN);
        above = width * (has_long_tail(model, j, least, greatest) ? LONG_TAIL_MARGIN : MARGIN);
        /* Where all values keep well above zero, one next to zero is in another unit. */
        if (3 * least > greatest) below = fmin(below, 0.99 * least);
    } else if (widest > 0) { /* a constant column has no width of its own */
        below = above = MARGIN * fmax(fabs(least), widest);
    }
    f->low[j] = least - below;
    f->high[j] = greatest + above;
}

/* Under cosine and Pearson the size of a row does not matter, unless its columns are scaled. */
static bool can_tell(const glc_model *model) {
    return model->least && (!metric_is_angular(model->metric) || model->scale != GLC_SCALE_NONE);
}

bool far_rows_open(far_rows *f, const glc_model *model, const dataset *input, io_error *error) {
    *f = (far_rows){.model = model, .input = input};
    if (!can_tell(model) || table_image(input->source)) return true; /* any color is ordinary */
    f->low = malloc(2 * model->d * sizeof *f->low);
    if (!f->low) return io_fail(error, "out of memory");
    f->high = f->low + model->d;
    double widest = 0;
    for (size_t j = 0; j < model->d; j++)
        widest = fmax(widest, model->greatest[j] - model->least[j]);
    for (size_t j = 0; j < model->d; j++) set_limits(f, j, widest);
    return true;
}

void far_rows_close(far_rows *f) {
    free(f->low);
    *f = (far_rows){0};
}

static bool is_far(const far_rows *f, size_t j, double value) {
    return value < f->low[j] || value > f->high[j];
}

/* The row's first such column, or the count of columns. */
static size_t find_far_value(const far_rows *f, const glc_matrix *rows, size_t i) {
    const glc_matrix row = matrix_part(rows, i, 1);
    size_t j = 0;
    while (j < row.d && !is_far(f, j, matrix_value(&row, 0, j))) j++;
    return j;
}

void far_rows_count(far_rows *f, const glc_matrix *rows, const int32_t *labels) {
    for (size_t i = 0; f->low && i < rows->n; i++) {
        const size_t j = find_far_value(f, rows, i);
        if (j == rows->d || labels[i] < 0 || f->count++ > 0) continue;
        f->first.row = f->input->rows - rows->n + i + 1;
        f->first.line = table_line(f->input->source, i);
        f->first.column = j;
        f->first.value = matrix_value(rows, i, j);
    }
}

/* "1 row lies far outside ...: line 5 has 375000 in column mass, where the fit had 2700 to 6300" */
static io_error describe(const far_rows *f) {
    const size_t j = f->first.column;
    io_error text;
    io_fail(&text,
            "%s far outside the values of the fit%s %s %s, which has %.7g in column %s, where the "
            "fit had %.7g to %.7g",
            f->count == 1 ? "lies" : "lie", f->count == 1 ? ":" : "; the first is",
            f->first.line ? "line" : "row",
            grouped(f->first.line ? f->first.line : f->first.row).text, f->first.value,
            f->input->names[j], f->model->least[j], f->model->greatest[j]);
    return text;
}

void far_rows_warn(far_rows *f, bool is_end) {
    if (f->count == f->told || (!is_end && f->count < 10 * f->told)) return;
    f->told = f->count;
    console_warningf("%s: %s %s", input_name(f->input->path), counted(f->count, "row").text,
                     describe(f).message);
}

void far_rows_print(FILE *to, const far_rows *f) {
    if (!f->low) return;
    fprintf(to, "Far       %s ", f->count ? counted(f->count, "row").text : "no row");
    console_print_plain(to,
                        f->count ? describe(f).message : "lies far outside the values of the fit");
    fputc('\n', to);
}

static json_t *json_of_first(const far_rows *f) {
    const size_t j = f->first.column;
    return JSON_OBJECT_OF({"row", json_of_count(f->first.row)},
                          {"line", f->first.line ? json_of_count(f->first.line) : json_null()},
                          {"column", json_of_text(f->input->names[j])},
                          {"value", json_of_real(f->first.value)},
                          {"least", json_of_real(f->model->least[j])},
                          {"greatest", json_of_real(f->model->greatest[j])});
}

json_t *json_of_far_rows(const far_rows *f) {
    return JSON_OBJECT_OF({"far", f->low ? json_of_count(f->count) : json_null()},
                          {"first_far", f->count ? json_of_first(f) : json_null()});
}
