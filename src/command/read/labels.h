/* A file of labels, one for each row of some table: a lone column of text or numbers, or .npy. */
#ifndef GLC_COMMAND_READ_LABELS_H
#define GLC_COMMAND_READ_LABELS_H

#include "command/read/table.h"

typedef struct label_file {
    int32_t *ids; /* from 0 by first appearance; -1 for a missing value */
    size_t count;
    char **names; /* of each id. 1 and 1.0 are one class, named as it was first written */
    size_t class_count;
} label_file;

/* Of the options, which may be NULL, `header`, `skip`, `encoding`, `na` and `note` count. A first
 * word that never comes again is a header if it is one more than `expected_count`, or stands above
 * numbers, or is a word such as "label". `expected_count` is 0 if unknown; the caller checks it. */
bool label_file_read(const char *path, const table_options *options, size_t expected_count,
                     label_file *out, io_error *error);
void label_file_free(label_file *labels);

#endif
