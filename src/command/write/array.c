#include "command/write/array.h"

#include "command/write/csv_writer.h"
#include "command/write/extension.h"
#include "command/write/npy_writer.h"

static bool is_npy(const array *a) {
    return output_has_extension(a->out, ".npy");
}

bool array_plan(output_set *set, const char *option, const char *path, output **out,
                io_error *error) {
    return extension_plan(set, option, path, ".csv, .tsv or .npy", out, error);
}

bool array_begin(const array *a, io_error *error) {
    if (!output_open(a->out, error)) return false;
    return is_npy(a) ? npy_put_header(a, error) : csv_put_header(a, error);
}

bool array_append(const array *a, const void *values, size_t rows, io_error *error) {
    return is_npy(a) ? npy_put_rows(a, values, rows, error) : csv_put_rows(a, values, rows, error);
}

bool array_begin_uncounted(const array *a, io_error *error) {
    if (is_npy(a) && !output_can_rewrite(a->out))
        return io_fail_usage(error,
                             "cannot write %s: .npy starts with its row count, which comes last, "
                             "so it needs a plain file; CSV does not",
                             output_path(a->out));
    return array_begin(a, error);
}

bool array_end_uncounted(const array *a, io_error *error) {
    return (!is_npy(a) || npy_correct_header(a, error)) && output_close(a->out, error);
}

bool array_write(const array *a, const void *values, io_error *error) {
    return array_begin(a, error) && array_append(a, values, (size_t)a->rows, error) &&
           output_close(a->out, error);
}
