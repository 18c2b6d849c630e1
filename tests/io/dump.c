/* Prints what the reader makes of a file: the features' names, then the rows, each with its weight
 * last. Usage: table_dump FILE [--OPTION VALUE]... With `--print shape` it prints only the counts
 * of rows and features, and the sum of all values. */
#include "io/table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_note(void *user, const char *message) {
    (void)user;
    (void)fprintf(stderr, "note: %s\n", message);
}

static bool set_option(table_options *o, const char **print, const char *flag, const char *value) {
    const char *missing = NULL;
    const char *threads = NULL;
    const struct {
        const char *flag;
        const char **field;
    } known[] = {{"--columns", &o->columns},     {"--ignore", &o->ignore},
                 {"--weights", &o->weights},     {"--separator", &o->separator},
                 {"--decimal", &o->decimal},     {"--header", &o->header},
                 {"--thousands", &o->thousands}, {"--skip", &o->skip},
                 {"--quote", &o->quote},         {"--na", &o->na},
                 {"--encoding", &o->encoding},   {"--missing", &missing},
                 {"--threads", &threads},        {"--print", print}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (strcmp(flag, known[i].flag) != 0) continue;
        *known[i].field = value;
        if (missing) o->allow_missing = true;
        if (threads) o->threads = (unsigned)strtoul(threads, NULL, 10);
        return true;
    }
    return false;
}

static double value_at(const glc_matrix *x, size_t i) {
    return x->type == GLC_FLOAT32 ? ((const float *)x->values)[i] : ((const double *)x->values)[i];
}

static void print_rows(const table_batch *batch) {
    const glc_matrix *x = &batch->features;
    for (size_t i = 0; i < x->n; i++) {
        for (size_t j = 0; j < x->d; j++)
            printf("%s%.17g", j ? "\t" : "", value_at(x, i * x->d + j));
        if (batch->weights) printf("\t%.17g", batch->weights[i]);
        putchar('\n');
    }
}

static bool dump(table *t, bool shape_only, io_error *error) {
    const size_t d = table_feature_count(t);
    for (size_t j = 0; !shape_only && j < d; j++)
        printf("%s%c", table_feature_names(t)[j], j + 1 < d ? '\t' : '\n');
    size_t n = 0;
    double sum = 0;
    table_batch batch;
    do {
        if (!table_read(t, &batch, error)) return false;
        n += batch.features.n;
        for (size_t i = 0; i < batch.features.n * d; i++) sum += value_at(&batch.features, i);
        if (!shape_only) print_rows(&batch);
    } while (batch.features.n > 0);
    if (shape_only) printf("%zu %zu %.17g\n", n, d, sum);
    return true;
}

int main(int argc, char **argv) {
    table_options options = {.note = print_note};
    const char *print = NULL;
    bool understood = argc % 2 == 0;
    for (int i = 2; understood && i < argc; i += 2)
        understood = set_option(&options, &print, argv[i], argv[i + 1]);
    if (!understood) {
        (void)fputs("usage: table_dump FILE [--OPTION VALUE]...\n", stderr);
        return 2;
    }
    table *t = NULL;
    io_error error;
    const bool ok = table_open(argv[1], &options, &t, &error) && dump(t, print != NULL, &error);
    table_close(t);
    if (ok) return 0;
    (void)fprintf(stderr, "error: %s\n", error.message);
    return error.usage ? 2 : 1;
}
