/* The input table, on its way from a file into the library. */
#ifndef GLC_CLI_DATASET_H
#define GLC_CLI_DATASET_H

#include "cli/options.h"

/* All zero is closed. */
typedef struct dataset {
    const char *path;
    table *source;
    size_t d;
    const char *const *names; /* of the columns used; their numbers when there is no header */
    bool has_header;
    double *shift;  /* from --shift, or NULL */
    glc_data *data; /* once loaded */
} dataset;

/* Reads just enough of the operand to know its columns, so that mistakes show before long work. */
bool dataset_open(dataset *input, const settings *s, io_error *error);

/* Reads the rows into `input->data`, never holding them twice. */
bool dataset_load(dataset *input, const settings *s, glc_context *ctx, io_error *error);

void dataset_close(dataset *input);

#endif
