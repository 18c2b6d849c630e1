/* --memberships: how much each row belongs to each cluster. The n x k table is never held whole. */
#ifndef GLC_COMMAND_JOB_MEMBERSHIPS_H
#define GLC_COMMAND_JOB_MEMBERSHIPS_H

#include "command/dataset/dataset.h"
#include "command/write/array.h"

#include <glcluster/model.h>
#include <glcluster/result.h>

typedef struct memberships {
    array table; /* begun and ended by the caller */
    glc_context *ctx;
    const glc_model *model;
    const char *path;      /* of the rows, for messages */
    bool drops;            /* by --missing drop */
    const int32_t *labels; /* while the rows are read again */
} memberships;

memberships memberships_to(output *out, const settings *s, glc_context *ctx, const glc_model *model,
                           const char *path);

/* Appends those of a batch of rows. */
bool memberships_append(const memberships *m, const glc_matrix *rows, glc_predict_options options,
                        io_error *error);

/* The whole file, for a loaded data set. */
bool memberships_write(memberships *m, const dataset *input, io_error *error);

/* The same for a fit over ranks, of which this one holds only some rows: it reads them all again.
 */
bool memberships_write_from_file(memberships *m, table *t, const glc_result *r, io_error *error);

#endif
