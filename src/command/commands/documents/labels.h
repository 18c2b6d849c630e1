/* --labels and --annotate for documents. The labels are each document's name and cluster under a
 * header or, as .npy, the clusters alone. */
#ifndef GLC_COMMAND_COMMANDS_DOCUMENTS_LABELS_H
#define GLC_COMMAND_COMMANDS_DOCUMENTS_LABELS_H

#include "command/job/annotation.h"
#include "command/text/corpus.h"
#include "command/write/array.h"

/* Writes both for a corpus that has been read to its end. Either output may be NULL. */
bool labels_write(output *labels_file, output *annotated, corpus *from, const int32_t *labels,
                  io_error *error);

/* The same, a batch at a time. All zero is closed. */
typedef struct label_writer {
    array plain;
    cell_writer named, annotated;
    annotation rows;
} label_writer;

/* What the corpus must keep of its rows for `annotated`, which may be NULL. */
corpus_rows labels_rows_wanted(const output *annotated, const corpus *from);

/* After the first read, which shows the columns. */
bool labels_begin(label_writer *w, output *labels_file, output *annotated, const corpus *from,
                  io_error *error);
bool labels_append(label_writer *w, const corpus *from, const int32_t *labels, io_error *error);
bool labels_end(label_writer *w, io_error *error);
void labels_free(label_writer *w);

#endif
