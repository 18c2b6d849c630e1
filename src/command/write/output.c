#include "command/write/output.h"

#include "command/write/path.h"
#include "command/write/temporary.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum output_kind {
    OUTPUT_FILE,   /* replaced by renaming */
    OUTPUT_STREAM, /* a pipe or a device */
    OUTPUT_STDOUT,
    OUTPUT_STDERR
} output_kind;

struct output {
    output *next;
    const char *option;
    const char *path;
    const char *extension; /* overrides the path's; may be NULL */
    output_kind kind;
    os_info old;              /* what was there before */
    char target[OS_PATH_MAX]; /* a file's resolved name */
    int fd;
    temporary *draft;    /* a file's new contents */
    temporary *previous; /* its old contents, while the set is being committed */
};

static bool fail_to_write(const output *out, io_error *error) {
    const char *name = out->kind == OUTPUT_STDOUT ? "standard output" : out->path;
    return io_fail(error, "cannot write %s: %s", name, strerror(errno));
}

/* Terminals and /dev/null can take any number of writers, so they never collide. */
static bool same_file(os_info a, os_info b) {
    return os_same_file(&a, &b) && a.kind != OS_DEVICE;
}

static bool existed(const output *out) {
    return out->old.kind != OS_MISSING;
}

static output_kind find_kind(const output *out) {
    if (strcmp(out->path, "-") == 0 || same_file(out->old, os_file_info(OS_STDOUT)))
        return OUTPUT_STDOUT;
    if (same_file(out->old, os_file_info(OS_STDERR))) return OUTPUT_STDERR;
    return existed(out) && out->old.kind != OS_PLAIN ? OUTPUT_STREAM : OUTPUT_FILE;
}

/* The trial file goes at once, so that not even kill -9 during the long work leaves one. */
static bool check_folder(output *out, io_error *error) {
    if (!path_resolve(out->path, out->target))
        return errno == ENOENT
                   ? io_fail(error, "cannot write %s: its folder does not exist", out->path)
                   : fail_to_write(out, error);
    int fd = -1;
    temporary *trial = temporary_create(out->target, &fd);
    if (!trial)
        return io_fail(error, "cannot write %s: no file can be made in its folder: %s", out->path,
                       strerror(errno));
    os_close(fd);
    temporary_destroy(trial);
    return true;
}

static bool check_writable(output *out, io_error *error) {
    if (out->kind == OUTPUT_STDOUT || out->kind == OUTPUT_STDERR) return true;
    if (out->old.kind == OS_FOLDER)
        return io_fail(error, "cannot write %s: it is a folder; give %s a file name", out->path,
                       out->option);
    if (existed(out) && !os_may_write(out->path)) return fail_to_write(out, error);
    return out->kind == OUTPUT_STREAM || check_folder(out, error);
}

static bool collide(const output *a, const output *b) {
    if (a->kind != b->kind) return false;
    if (a->kind == OUTPUT_STDOUT) return true;
    if (existed(a) && existed(b)) return same_file(a->old, b->old);
    return os_same_name(a->target, b->target);
}

bool output_plan(output_set *set, const char *option, const char *path, output **out,
                 io_error *error) {
    output *added = calloc(1, sizeof *added);
    if (!added) return io_fail(error, "out of memory");
    output **end = &set->first;
    while (*end) end = &(*end)->next;
    *out = *end = added;
    *added = (output){
        .option = option, .path = path, .old = os_argument_info(path, OS_STDOUT), .fd = -1};
    added->kind = find_kind(added);
    if (!check_writable(added, error)) return false;
    for (const output *other = set->first; other != added; other = other->next)
        if (collide(other, added))
            return io_fail_usage(error, "%s and %s would both write %s; give each its own file",
                                 other->option, option,
                                 added->kind == OUTPUT_STDOUT ? "standard output" : path);
    return true;
}

bool output_check_input(const output_set *set, const char *input, io_error *error) {
    if (!input) return true;
    const os_info read = os_argument_info(input, OS_STDIN);
    const bool dash = strcmp(input, "-") == 0;
    for (const output *out = set->first; out; out = out->next)
        if (read.kind == OS_PLAIN && same_file(out->old, read))
            return io_fail_usage(error, "%s %s would overwrite the input %s; choose another name",
                                 out->option, out->path, dash ? "on standard input" : input);
    return true;
}

const char *output_set_stdout_user(const output_set *set) {
    for (const output *out = set->first; out; out = out->next)
        if (out->kind == OUTPUT_STDOUT) return out->option;
    return NULL;
}

const char *output_path(const output *out) {
    return out->path;
}

bool output_has_extension(const output *out, const char *extension) {
    return out->extension ? strcmp(out->extension, extension) == 0
                          : path_has_extension(out->path, extension);
}

void output_treat_as(output *out, const char *extension) {
    out->extension = extension;
}

bool output_open(output *out, io_error *error) {
    switch (out->kind) {
    case OUTPUT_FILE: out->draft = temporary_create(out->target, &out->fd); break;
    case OUTPUT_STREAM: out->fd = os_open(out->path, OS_WRITE); break;
    case OUTPUT_STDOUT: out->fd = os_duplicate(OS_STDOUT); break;
    case OUTPUT_STDERR: out->fd = os_duplicate(OS_STDERR); break;
    }
    if (out->fd < 0) return fail_to_write(out, error);
    if (out->draft && existed(out)) os_copy_permissions(out->fd, &out->old);
    return true;
}

bool output_write(output *out, const void *bytes, size_t size, io_error *error) {
    return os_write(out->fd, bytes, size) || fail_to_write(out, error);
}

bool output_can_rewrite(const output *out) {
    return out->kind == OUTPUT_FILE;
}

bool output_rewrite(output *out, const void *bytes, size_t size, io_error *error) {
    if (!os_seek(out->fd, 0)) return fail_to_write(out, error);
    return output_write(out, bytes, size, error);
}

bool output_close(output *out, io_error *error) {
    if (out->draft && !os_sync(out->fd)) return fail_to_write(out, error);
    const int fd = out->fd;
    out->fd = -1;
    return os_close(fd) || fail_to_write(out, error);
}

bool output_write_whole(output *out, const void *bytes, size_t size, io_error *error) {
    return output_open(out, error) && output_write(out, bytes, size, error) &&
           output_close(out, error);
}

bool output_commit(output *out, io_error *error) {
    const bool renamed = temporary_rename(out->draft, out->target) || fail_to_write(out, error);
    temporary_destroy(out->draft);
    out->draft = NULL;
    return renamed;
}

/* Puts back what the outputs before `failed` replaced. */
static void roll_back(const output_set *set, const output *failed) {
    for (const output *out = set->first; out != failed; out = out->next) {
        if (out->previous) temporary_rename(out->previous, out->target);
        if (out->draft && !existed(out)) os_remove(out->target);
    }
}

static bool rename_drafts(output_set *set, io_error *error) {
    for (output *out = set->first; out; out = out->next) {
        if (!out->draft) continue;
        if (out->next) out->previous = temporary_link(out->target);
        if (temporary_rename(out->draft, out->target)) continue;
        fail_to_write(out, error);
        roll_back(set, out);
        return false;
    }
    return true;
}

bool output_set_commit(output_set *set, io_error *error) {
    if (fflush(stdout) != 0 || ferror(stdout))
        return io_fail(error, "cannot write standard output: %s", strerror(errno));
    temporary_defer_signals();
    const bool renamed = rename_drafts(set, error);
    temporary_resume_signals();
    return renamed;
}

void output_set_destroy(output_set *set) {
    while (set->first) {
        output *out = set->first;
        set->first = out->next;
        os_close(out->fd);
        temporary_destroy(out->draft);
        temporary_destroy(out->previous);
        free(out);
    }
}
