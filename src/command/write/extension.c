#include "command/write/extension.h"

#include "command/write/path.h"

#include <string.h>

static const char *const known[] = {
    ".arff",  ".bz2", ".csv", ".feather", ".fvecs", ".gz",   ".h5",      ".hdf5", ".json",
    ".jsonl", ".mat", ".npy", ".npz",     ".ods",   ".onnx", ".parquet", ".pkl",  ".png",
    ".svg",   ".tsv", ".xls", ".xlsx",    ".xz",    ".zip",  ".zst"};

/* .json does not stand in ".csv or .jsonl". */
static bool stands_in(const char *own, const char *extension) {
    const char *found = strstr(own, extension);
    return found && strchr(" ,", found[strlen(extension)]);
}

bool extension_plan(output_set *set, const char *option, const char *path, const char *own,
                    output **out, io_error *error) {
    *out = NULL;
    if (!path) return true;
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (path_has_extension(path, known[i]) && !stands_in(own, known[i]))
            return io_fail_usage(error, "%s %s: cannot write %s files; use %s", option, path,
                                 known[i], own);
    return output_plan(set, option, path, out, error);
}
