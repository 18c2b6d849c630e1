/* Labelling an input in which a bad row need not end the run. */
#ifndef GLC_COMMAND_JOB_BAD_ROWS_H
#define GLC_COMMAND_JOB_BAD_ROWS_H

#include "command/arguments/options.h"

#include <glcluster/model.h>

enum { NAMED_BAD_ROWS = 5 };

#define SKIP_ADVICE "--bad-rows skip passes over such rows"

/* Fails if --bad-rows does not suit the other options. */
bool bad_rows_check(const settings *s, io_error *error);

/* Warns of a skipped row, after `earlier` others. Only the first few faults are looked at. */
void bad_row_warn(uint64_t earlier, const io_error *fault);

/* The first of `rows` that the model refuses, or their count. The context then has the reason. */
size_t bad_row_find(glc_context *ctx, const glc_model *model, const glc_matrix *rows,
                    glc_predict_options options);

/* Rewrites the library's latest refusal of a row so that it names the row's place in `path`: its
 * line or, where that is 0, its number. */
io_error bad_row_locate(const glc_context *ctx, const char *path, uint64_t line, uint64_t number);

#endif
