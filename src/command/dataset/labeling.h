/* A label for each row, which the user gives as a column of the table or as a file of its own. */
#ifndef GLC_COMMAND_DATASET_LABELING_H
#define GLC_COMMAND_DATASET_LABELING_H

#include "command/read/labels.h"
#include "command/read/table.h"

/* All zero is empty. */
typedef struct labeling {
    const char *encoding, *na; /* the table's, which a file of labels shares */
    const char *source;        /* as typed; NULL when none was given */
    bool is_file;
    bool
        has_noise; /* -1 means no cluster, as in --labels; otherwise it is a class like any other */
    int32_t *ids;  /* from 0; -1 for none */
    size_t count, capacity;
    label_file file; /* keeps the names, if the labels came from a file */
} labeling;

/* `source` is a column unless a file of that name exists; then see labeling_prefer_column(). It may
 * be NULL. */
labeling labeling_from(const char *source, bool has_noise, const table_options *options);

/* NULL unless it is a column. */
const char *labeling_column(const labeling *l);

/* The name to look for in a table, though a file may have it too; or NULL. */
const char *labeling_possible_column(const labeling *l);

/* A column of `t` wins over a file of the same name, which ./ still reaches. */
void labeling_prefer_column(labeling *l, const table *t);

/* Adds `count` labels, for the caller to set. NULL on failure. */
int32_t *labeling_extend(labeling *l, size_t count, io_error *error);

/* Once the `rows` rows of table `t` at `path` have been read: reads a file of as many labels, or
 * completes a column that was appended. */
bool labeling_finish(labeling *l, const table *t, const char *path, size_t rows, io_error *error);

/* Rewords the failure to open a table, if the column of `l` was its cause. */
void labeling_explain(const labeling *l, const char *role, io_error *error);

/* The name of class `id`, from 0. `t` is the table that the labels belong to. */
const char *labeling_name(const labeling *l, const table *t, int32_t id);

void labeling_free(labeling *l);

#endif
