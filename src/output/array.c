#include "output/array.h"

#include "output/csv_writer.h"
#include "output/npy_writer.h"
#include "output/path.h"

static bool is_npy(const array *a) {
    return path_has_extension(output_path(a->out), ".npy");
}

bool array_plan(output_set *set, const char *option, const char *path, output **out,
                io_error *error) {
    static const char *const other_formats[] = {
        ".arff", ".bz2",   ".feather", ".fvecs", ".gz",  ".h5",      ".hdf5",
        ".json", ".jsonl", ".mat",     ".npz",   ".ods", ".parquet", ".png",
        ".svg",  ".tsv",   ".xls",     ".xlsx",  ".xz",  ".zip",     ".zst"};
    *out = NULL;
    if (!path) return true;
    for (size_t i = 0; i < sizeof other_formats / sizeof *other_formats; i++)
        if (path_has_extension(path, other_formats[i]))
            return io_fail_usage(error, "%s %s: cannot write %s files; use .csv or .npy", option,
                                 path, other_formats[i]);
    return output_plan(set, option, path, out, error);
}

bool array_begin(const array *a, io_error *error) {
    if (!output_open(a->out, error)) return false;
    return is_npy(a) ? npy_put_header(a, error) : csv_put_header(a, error);
}

bool array_append(const array *a, const void *values, size_t rows, io_error *error) {
    return is_npy(a) ? npy_put_rows(a, values, rows, error) : csv_put_rows(a, values, rows, error);
}

bool array_write(const array *a, const void *values, io_error *error) {
    return array_begin(a, error) && array_append(a, values, (size_t)a->rows, error) &&
           output_close(a->out, error);
}
