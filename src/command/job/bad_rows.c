#include "command/job/bad_rows.h"

#include "command/arguments/flag_names.h"
#include "command/base/console.h"
#include "command/runtime/library.h"

#include <inttypes.h>
#include <string.h>

bool bad_rows_check(const settings *s, io_error *error) {
    return !s->table.transpose || s->bad_rows == BAD_ROWS_STOP ||
           io_fail_usage(error, "--bad-rows skip cannot go with --transpose, where a line of the "
                                "file is part of every row");
}

void bad_row_warn(uint64_t earlier, const io_error *fault) {
    if (earlier < NAMED_BAD_ROWS)
        console_warningf("skipped %s", fault->message);
    else if (earlier == NAMED_BAD_ROWS)
        console_warning("further bad rows are skipped and counted, but not named");
}

size_t bad_row_find(glc_context *ctx, const glc_model *model, const glc_matrix *rows,
                    glc_predict_options options) {
    size_t i = 0;
    for (int32_t label = 0; i < rows->n; i++, options.first_row++) {
        const glc_matrix row = matrix_part(rows, i, 1);
        if (glc_predict(ctx, model, &row, &options, &label, NULL) == GLC_ERR_DATA) break;
    }
    return i;
}

io_error bad_row_locate(const glc_context *ctx, const char *path, uint64_t line, uint64_t number) {
    const char *message = library_message(ctx);
    io_error fault = {0};
    io_fail(&fault, "%s, %s %" PRIu64 "%s", input_name(path), line ? "line" : "row",
            line ? line : number, message + strcspn(message, ",:"));
    io_blame_row(&fault);
    return fault;
}
