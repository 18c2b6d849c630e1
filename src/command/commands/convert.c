#include "command/arguments/command.h"
#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/dataset/dataset.h"
#include "command/runtime/library.h"
#include "command/write/array.h"
#include "command/write/path.h"

#include <math.h>
#include <stdlib.h>

/* What float32 does to a column. */
typedef struct column_loss {
    double low, high;
    double error;    /* the most that rounding moves a value */
    bool loses_ones; /* as it does of timestamps and serial numbers */
} column_loss;

typedef struct converter {
    dataset input;
    array rows;
    bool type_given;
    column_loss *columns;
    uint64_t missing;
    void *piece;
    size_t piece_rows;
} converter;

static void observe(converter *c, const glc_matrix *rows) {
    for (size_t i = 0; i < rows->n; i++)
        for (size_t j = 0; j < rows->d; j++) {
            column_loss *column = &c->columns[j];
            const double value = matrix_value(rows, i, j);
            const double error = fabs(value - (float)value);
            c->missing += isnan(value) != 0;
            if (value < column->low) column->low = value;
            if (value > column->high) column->high = value;
            if (error > column->error) column->error = error;
            column->loses_ones |= error >= 0.5 && fabs(value) < 0x1p64;
        }
}

/* Float32 has 24 bits. An offset may take up five of them. */
static bool is_harmed(const column_loss *column) {
    const double width = column->high - column->low;
    return column->loses_ones || isinf(column->error) ||
           (width > 0 && column->error > width * 0x1p-19);
}

/* The first column that float32 harms, or d. */
static size_t find_harmed(const converter *c) {
    size_t j = 0;
    while (j < c->input.d && !is_harmed(&c->columns[j])) j++;
    return j;
}

static void choose_type(converter *c) {
    const size_t j = find_harmed(c);
    if (c->type_given || j == c->input.d) return;
    c->rows.type = ARRAY_FLOAT64;
    console_notef("writing float64, since float32 would blur column %s", c->input.names[j]);
}

static bool append(converter *c, const glc_matrix *rows, io_error *error) {
    if (rows->n > c->piece_rows) {
        free(c->piece);
        c->piece = malloc(rows->n * rows->d * sizeof(double));
        c->piece_rows = rows->n;
    }
    if (!c->piece) return io_fail(error, "out of memory");
    for (size_t i = 0, at = 0; i < rows->n; i++)
        for (size_t j = 0; j < rows->d; j++, at++)
            if (c->rows.type == ARRAY_FLOAT64)
                ((double *)c->piece)[at] = matrix_value(rows, i, j);
            else
                ((float *)c->piece)[at] = (float)matrix_value(rows, i, j);
    return array_append(&c->rows, c->piece, rows->n, error);
}

static bool check_range(const converter *c, io_error *error) {
    for (size_t j = 0; c->rows.type == ARRAY_FLOAT32 && j < c->input.d; j++)
        if (isinf(c->columns[j].error))
            return io_fail(error, "%s: column %s has values beyond float32; use --type float64",
                           input_name(c->input.path), c->input.names[j]);
    return true;
}

static bool copy_rows(converter *c, io_error *error) {
    for (table_batch batch; dataset_read(&c->input, &batch, error);) {
        if (batch.features.n == 0) return true;
        observe(c, &batch.features);
        if (c->rows.rows == 0) choose_type(c);
        if (!check_range(c, error) || !append(c, &batch.features, error)) return false;
        c->rows.rows += batch.features.n;
    }
    return false;
}

static void report(const converter *c, bool quiet) {
    const bool narrow = c->rows.type == ARRAY_FLOAT32;
    for (size_t j = 0; narrow && j < c->input.d; j++)
        if (is_harmed(&c->columns[j]))
            console_warningf("float32 moved values of column %s by up to %.2g; --type float64 "
                             "keeps them",
                             c->input.names[j], c->columns[j].error);
    if (c->missing)
        console_notef("%s became NaN; cluster the file with --missing drop, mean or median",
                      counted(c->missing, "missing value").text);
    if (!quiet)
        printf("Wrote %s of %s to %s, as %s\n", counted(c->rows.rows, "row").text,
               counted(c->input.d, "column").text, output_path(c->rows.out),
               narrow ? "float32" : "float64");
}

/* The header is written again at the end, when the type and the count are known. */
static bool convert(converter *c, io_error *error) {
    c->rows.columns = c->input.d;
    c->columns = calloc(c->input.d, sizeof *c->columns);
    if (!c->columns) return io_fail(error, "out of memory");
    for (size_t j = 0; j < c->input.d; j++)
        c->columns[j] = (column_loss){.low = INFINITY, .high = -INFINITY};
    return array_begin_uncounted(&c->rows, error) && copy_rows(c, error) &&
           array_end_uncounted(&c->rows, error);
}

static bool run(const settings *s, output_set *outputs, io_error *error) {
    if (!s->output || !path_has_extension(s->output, ".npy"))
        return io_fail_usage(error, "convert needs -o and a name that ends in .npy");
    converter c = {.rows.type = s->type == GLC_FLOAT64 ? ARRAY_FLOAT64 : ARRAY_FLOAT32,
                   .type_given = s->given[OPTION_TYPE]};
    table_options options = dataset_options(s);
    options.allow_missing = true;
    const bool ok = array_plan(outputs, "-o", s->output, &c.rows.out, error) &&
                    output_check_input(outputs, s->operands[0], error) &&
                    dataset_open(&c.input, s->operands[0], options, (labeling){0}, error) &&
                    convert(&c, error);
    console_clear_progress();
    if (ok) report(&c, s->quiet);
    dataset_close(&c.input);
    free(c.columns);
    free(c.piece);
    return ok;
}

/* clang-format off */
const command convert_command = {
    .name = "convert",
    .summary = "Turn a table into .npy, which needs no parsing",
    .operand = "FILE",
    .description = "Writes the numeric columns of FILE to the .npy file that -o names, which "
        "other commands read without parsing it. Memory use is constant. Every row keeps its "
        "place, and a missing value becomes NaN.",
    .examples = EXAMPLES(
        {"Parse a large table once, and cluster it many times",
         "glcluster convert data.csv --ignore id -o data.npy"},
        {"From a pipe, with every digit",
         "cat data.csv | glcluster convert - --type float64 -o data.npy"}),
    .groups = GROUPS(
        OWN_GROUP("Output", OPTION_OUTPUT, OPTION_TYPE, OPTION_THREADS, OPTION_QUIET),
        OWN_GROUP("Input", OPTION_COLUMNS, OPTION_IGNORE, OPTION_CATEGORIES, OPTION_NOMINAL, OPTION_TRANSPOSE),
        &text_options),
    .variants = VARIANTS(
        {OPTION_OUTPUT, .help = "Write the rows to this .npy file."},
        {OPTION_CATEGORIES,
         .help = "onehot also writes the text columns that have few different values, with a "
            "column of 0 and 1 for each value, in alphabetical order. auto acts as onehot only "
            "for a table without numbers. none leaves all text out."}),
    .run = run,
};
