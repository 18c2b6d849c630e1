/* The command's side of the library: a context that talks to the console, and its failures. */
#ifndef GLC_COMMAND_RUNTIME_LIBRARY_H
#define GLC_COMMAND_RUNTIME_LIBRARY_H

#include "command/arguments/options.h"

/* Opens a context for `engine`, with the rest of the running options. `*ctx` is yours to destroy,
 * on failure too. */
bool library_open(const settings *s, glc_engine engine, glc_context **ctx, io_error *error);

/* Its two steps, for callers who change an option. */
glc_context_options library_options(const settings *s, glc_engine engine);
bool library_create(glc_context_options options, glc_context **ctx, io_error *error);

/* The progress callback in those options. */
bool library_show_progress(void *user, const char *stage, uint64_t done, uint64_t total);

/* True for GLC_OK. Otherwise takes the library's message, after the name of `file`, which may be
 * NULL, when the fault is in the data. */
bool library_check(const glc_context *ctx, glc_status status, const char *file, io_error *error);

/* What messages call the input at `path`. */
const char *input_name(const char *path);

/* False for standard input and pipes, which can be read only once. */
bool input_can_reopen(const char *path);

/* From one row to the next. */
static inline size_t matrix_row_bytes(const glc_matrix *m) {
    return (m->stride ? m->stride : m->d) *
           (m->type == GLC_FLOAT32 ? sizeof(float) : sizeof(double));
}

/* Rows `first` to `first + n - 1`. */
static inline glc_matrix matrix_part(const glc_matrix *m, size_t first, size_t n) {
    return (glc_matrix){(const char *)m->values + first * matrix_row_bytes(m), n, m->d, m->stride,
                        m->type};
}

static inline double matrix_value(const glc_matrix *m, size_t i, size_t j) {
    const size_t at = i * (m->stride ? m->stride : m->d) + j;
    return m->type == GLC_FLOAT32 ? ((const float *)m->values)[at]
                                  : ((const double *)m->values)[at];
}

#endif
