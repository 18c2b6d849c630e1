/* --distances and --top: each row's nearest centers, and how far they are, written in batches. */
#ifndef GLC_COMMAND_JOB_NEAREST_H
#define GLC_COMMAND_JOB_NEAREST_H

#include "command/dataset/dataset.h"
#include "command/write/array.h"

#include <glcluster/result.h>

/* clang-format off */
#define NEAREST_VARIANTS                                                                           \
    {OPTION_DISTANCES, .help = "Write each row's distance to its center, after any scaling, to a " \
        ".csv, .tsv or .npy file. The distances are not squared."},                                \
    {OPTION_TOP, .preset = NO_PRESET, .help = "Write each row's N nearest centers to --labels, "   \
        "and its distances to those centers to --distances, with the nearest first."}
/* clang-format on */

typedef struct nearest {
    array clusters, distances; /* `out` is NULL where one is not wanted */
    const char *flag;          /* NULL if neither is, and the calls below then do nothing */
    uint32_t count;
    glc_context *ctx;
    const glc_model *model;
    const char *path; /* of the rows, for messages */
} nearest;

/* One of the two flags that was given, or NULL. */
const char *nearest_flag(const settings *s);

/* Under --top this takes over the output at `labels`, which may be NULL. */
bool nearest_plan(nearest *n, const settings *s, const char *labels, output_set *outputs,
                  io_error *error);

/* `rows` is 0 if they have not been counted. */
bool nearest_begin(nearest *n, glc_context *ctx, const glc_model *model, const char *path,
                   size_t rows, io_error *error);
bool nearest_append(const nearest *n, const glc_matrix *rows, glc_predict_options options,
                    io_error *error);
bool nearest_end(nearest *n, size_t rows, io_error *error);

/* All three steps for the rows of a fit, by reading its rewindable table again. */
bool nearest_write(nearest *n, glc_context *ctx, const dataset *input, const glc_result *r,
                   io_error *error);

#endif
