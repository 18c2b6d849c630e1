/* KDD Cup 1999: its 34 continuous columns, each brought to mean 0 and variance 1. */
#include "command/read/table.h"
#include "command/runtime/library.h"
#include "lab/papers/cao2007/cao2007.h"

#include <math.h>
#include <stdlib.h>

#define CONTINUOUS_COLUMNS "1,5,6,8-11,13-20,23-41"

enum { D = 34, UNLABELED_COLUMNS = 41, PROTOCOL_COLUMN = 1 };

static bool refuse(const char *path, const char *reason, io_error *error) {
    return io_fail(error,
                   "--data %s cannot be used as KDD Cup 1999: %s. Give kddcup.data_10_percent.gz, "
                   "from the UCI KDD Archive",
                   path, sentence_of("%s", reason).text);
}

static bool check_shape(table *t, io_error *error) {
    static const char *const protocols[] = {"tcp", "udp", "icmp", NULL};
    const size_t columns = table_column_count(t);
    if (columns != UNLABELED_COLUMNS && columns != UNLABELED_COLUMNS + 1)
        return io_fail(error, "it has %zu columns, expected 41 and perhaps a label", columns);
    const span *cells = NULL;
    if (!table_cells(t, 0, &cells, error)) return false;
    return span_is_any(cells[PROTOCOL_COLUMN], protocols) ||
           io_fail(error, "column 2 of its first row is not tcp, udp or icmp");
}

/* Up to KDD_ROWS, so that the complete set serves as well as its usual tenth. */
static bool read_rows(table *t, row_set *out, io_error *error) {
    table_batch batch;
    do {
        if (!table_read(t, &batch, error)) return false;
        const glc_matrix *m = &batch.features;
        if (out->n == 0 && m->n > 0 && !check_shape(t, error)) return false;
        for (size_t i = 0; i < m->n && out->n < KDD_ROWS; i++, out->n++)
            for (size_t j = 0; j < D; j++)
                out->values[out->n * D + j] = (float)matrix_value(m, i, j);
    } while (batch.features.n > 0 && out->n < KDD_ROWS);
    return true;
}

static void standardize(row_set *rows) {
    const size_t count = rows->n * D;
    double mean[D] = {0};
    double variance[D] = {0};
    for (size_t i = 0; i < count; i++) mean[i % D] += rows->values[i];
    for (size_t j = 0; j < D; j++) mean[j] /= (double)rows->n;
    for (size_t i = 0; i < count; i++) {
        const double step = rows->values[i] - mean[i % D];
        variance[i % D] += step * step / (double)rows->n;
    }
    for (size_t i = 0; i < count; i++) {
        const double deviation = sqrt(variance[i % D]);
        rows->values[i] = deviation > 0 ? (float)((rows->values[i] - mean[i % D]) / deviation) : 0;
    }
}

bool cao2007_load_kdd(const char *path, size_t needed, row_set *out, io_error *error) {
    *out = (row_set){malloc((size_t)KDD_ROWS * D * sizeof(float)), 0, D};
    if (!out->values) return io_fail(error, "out of memory for %s", path);
    table *t = NULL;
    bool ok = table_open(path, &(table_options){.columns = CONTINUOUS_COLUMNS}, &t, error);
    /* The reader would blame --columns, which the user did not give. */
    if (!ok && error->usage) io_fail(error, "it does not have the 41 columns");
    ok = ok && read_rows(t, out, error);
    table_close(t);
    if (ok && out->n < needed)
        ok = io_fail(error, "it has %s rows, and this run needs %s", say_count((double)out->n).text,
                     say_count((double)needed).text);
    if (!ok) return refuse(path, error->message, error);
    standardize(out);
    return true;
}
