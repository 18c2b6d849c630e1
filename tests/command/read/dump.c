/* Prints what the reader makes of a file: the features' names, then the rows, each with its weight
 * and its class last. Usage: table_dump FILE [--OPTION VALUE]... Options of its own:
 *
 *     --names A,B  --numbers 2,1   the features as a model asks for them
 *     --print shape                only the counts of rows and features, and the sum of all values
 *     --print cells                reads it all, rewinds, and prints each row's cells
 *     --print labels               reads it as a file of labels, of --expect N rows */
#include "command/read/labels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_note(void *user, const char *message) {
    (void)user;
    (void)fprintf(stderr, "note: %s\n", message);
}

enum { MOST_LISTED = 16 };

typedef struct request {
    table_options options;
    const char *print;
    const char *expect;
    const char *names[MOST_LISTED];
    uint32_t numbers[MOST_LISTED];
} request;

static bool set_features(request *r, const char *flag, char *list) {
    table_options *o = &r->options;
    if (strcmp(flag, "--names") == 0)
        o->feature_names = r->names;
    else if (strcmp(flag, "--numbers") == 0)
        o->feature_numbers = r->numbers;
    else
        return false;
    for (o->feature_count = 0; list && o->feature_count < MOST_LISTED; o->feature_count++) {
        r->names[o->feature_count] = strsep(&list, ",");
        r->numbers[o->feature_count] = (uint32_t)strtoul(r->names[o->feature_count], NULL, 10);
    }
    return true;
}

static bool set_option(request *r, const char *flag, char *value) {
    table_options *o = &r->options;
    const char *transpose = NULL;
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
                 {"--threads", &threads},        {"--print", &r->print},
                 {"--truth", &o->truth},         {"--transpose", &transpose},
                 {"--expect", &r->expect}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (strcmp(flag, known[i].flag) != 0) continue;
        *known[i].field = value;
        if (transpose) o->transpose = true;
        if (missing) o->allow_missing = true;
        if (threads) o->threads = (unsigned)strtoul(threads, NULL, 10);
        return true;
    }
    return set_features(r, flag, value);
}

static double value_at(const glc_matrix *x, size_t i) {
    return x->type == GLC_FLOAT32 ? ((const float *)x->values)[i] : ((const double *)x->values)[i];
}

static void print_rows(const table *t, const table_batch *batch) {
    const glc_matrix *x = &batch->features;
    for (size_t i = 0; i < x->n; i++) {
        for (size_t j = 0; j < x->d; j++)
            printf("%s%.17g", j ? "\t" : "", value_at(x, i * x->d + j));
        if (batch->weights) printf("\t%.17g", batch->weights[i]);
        if (batch->classes)
            printf("\t%s", batch->classes[i] < 0 ? "(none)"
                                                 : table_class_name(t, (size_t)batch->classes[i]));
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
        if (!shape_only) print_rows(t, &batch);
    } while (batch.features.n > 0);
    if (shape_only) printf("%zu %zu %.17g\n", n, d, sum);
    return true;
}

static bool dump_cells(table *t, io_error *error) {
    table_batch batch;
    do {
        if (!table_read(t, &batch, error)) return false;
    } while (batch.features.n > 0);
    if (!table_rewind(t, error)) return false;
    const size_t count = table_column_count(t);
    do {
        if (!table_read(t, &batch, error)) return false;
        for (size_t i = 0; i < batch.features.n; i++) {
            const span *cells = NULL;
            if (!table_cells(t, i, &cells, error)) return false;
            for (size_t j = 0; j < count; j++)
                printf("%.*s%c", (int)cells[j].length, cells[j].text, j + 1 < count ? '\t' : '\n');
        }
    } while (batch.features.n > 0);
    return true;
}

static bool dump_labels(const char *path, const request *r, io_error *error) {
    label_file labels;
    if (!label_file_read(path, &r->options, strtoul(r->expect, NULL, 10), &labels, error))
        return false;
    for (size_t i = 0; i < labels.count; i++)
        puts(labels.ids[i] < 0 ? "(none)" : labels.names[labels.ids[i]]);
    label_file_free(&labels);
    return true;
}

static bool print(const char *path, request *r, io_error *error) {
    if (strcmp(r->print, "labels") == 0) return dump_labels(path, r, error);
    const bool cells = strcmp(r->print, "cells") == 0;
    r->options.rewindable = cells;
    table *t = NULL;
    const bool ok = table_open(path, &r->options, &t, error) &&
                    (cells ? dump_cells(t, error) : dump(t, strcmp(r->print, "shape") == 0, error));
    table_close(t);
    return ok;
}

int main(int argc, char **argv) {
    request r = {.options = {.note = print_note}, .print = "rows", .expect = "0"};
    bool understood = argc % 2 == 0;
    for (int i = 2; understood && i < argc; i += 2)
        understood = set_option(&r, argv[i], argv[i + 1]);
    if (!understood) {
        (void)fputs("usage: table_dump FILE [--OPTION VALUE]...\n", stderr);
        return 2;
    }
    io_error error;
    if (print(argv[1], &r, &error)) return 0;
    (void)fprintf(stderr, "error: %s\n", error.message);
    return error.usage ? 2 : 1;
}
