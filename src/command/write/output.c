#include "command/write/output.h"

#include "command/write/path.h"
#include "command/write/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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
    bool existed;
    struct stat status;    /* of what existed */
    char target[PATH_MAX]; /* a file's resolved name */
    int fd;
    temporary *draft;    /* a file's new contents */
    temporary *previous; /* its old contents, while the set is being committed */
};

static bool fail_to_write(const output *out, io_error *error) {
    const char *name = out->kind == OUTPUT_STDOUT ? "standard output" : out->path;
    return io_fail(error, "cannot write %s: %s", name, strerror(errno));
}

/* Terminals and /dev/null can take any number of writers, so they are nobody's double. */
static bool same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino && !S_ISCHR(a->st_mode);
}

static bool is_open_as(const output *out, int fd) {
    struct stat status;
    return out->existed && fstat(fd, &status) == 0 && same_file(&out->status, &status);
}

static output_kind find_kind(output *out) {
    const bool dash = strcmp(out->path, "-") == 0;
    out->existed = (dash ? fstat(STDOUT_FILENO, &out->status) : stat(out->path, &out->status)) == 0;
    if (dash || is_open_as(out, STDOUT_FILENO)) return OUTPUT_STDOUT;
    if (is_open_as(out, STDERR_FILENO)) return OUTPUT_STDERR;
    return out->existed && !S_ISREG(out->status.st_mode) ? OUTPUT_STREAM : OUTPUT_FILE;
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
    close(fd);
    temporary_destroy(trial);
    return true;
}

static bool check_writable(output *out, io_error *error) {
    if (out->kind == OUTPUT_STDOUT || out->kind == OUTPUT_STDERR) return true;
    if (out->existed && S_ISDIR(out->status.st_mode))
        return io_fail(error, "cannot write %s: it is a folder; give %s a file name", out->path,
                       out->option);
    if (out->existed && access(out->path, W_OK) != 0) return fail_to_write(out, error);
    return out->kind == OUTPUT_STREAM || check_folder(out, error);
}

static bool collide(const output *a, const output *b) {
    if (a->kind != b->kind) return false;
    if (a->kind == OUTPUT_STDOUT) return true;
    if (a->existed && b->existed) return same_file(&a->status, &b->status);
    return strcmp(a->target, b->target) == 0;
}

bool output_plan(output_set *set, const char *option, const char *path, output **out,
                 io_error *error) {
    output *added = calloc(1, sizeof *added);
    if (!added) return io_fail(error, "out of memory");
    output **end = &set->first;
    while (*end) end = &(*end)->next;
    *out = *end = added;
    added->option = option;
    added->path = path;
    added->fd = -1;
    added->kind = find_kind(added);
    if (!check_writable(added, error)) return false;
    for (const output *other = set->first; other != added; other = other->next)
        if (collide(other, added))
            return io_fail_usage(error, "%s and %s would both write %s; give each its own file",
                                 other->option, option,
                                 added->kind == OUTPUT_STDOUT ? "standard output" : path);
    return true;
}

bool output_set_spares(const output_set *set, const char *input, io_error *error) {
    struct stat status;
    const bool dash = strcmp(input, "-") == 0;
    if ((dash ? fstat(STDIN_FILENO, &status) : stat(input, &status)) != 0) return true;
    for (const output *out = set->first; out; out = out->next)
        if (out->existed && S_ISREG(status.st_mode) && same_file(&out->status, &status))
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

/* Only root may keep another user's ownership, and some file systems have no permissions. */
static void inherit_permissions(const output *out) {
    mode_t mode = out->status.st_mode & 0777;
    if (fchown(out->fd, out->status.st_uid, out->status.st_gid) != 0 &&
        fchown(out->fd, (uid_t)-1, out->status.st_gid) != 0)
        mode &= ~(mode_t)S_IRWXG; /* they were meant for another group */
    fchmod(out->fd, mode);
}

bool output_open(output *out, io_error *error) {
    switch (out->kind) {
    case OUTPUT_FILE: out->draft = temporary_create(out->target, &out->fd); break;
    case OUTPUT_STREAM: out->fd = open(out->path, O_WRONLY | O_CLOEXEC | O_NOCTTY); break;
    case OUTPUT_STDOUT: out->fd = dup(STDOUT_FILENO); break;
    case OUTPUT_STDERR: out->fd = dup(STDERR_FILENO); break;
    }
    if (out->fd < 0) return fail_to_write(out, error);
    if (out->draft && out->existed) inherit_permissions(out);
    return true;
}

bool output_write(output *out, const void *bytes, size_t size, io_error *error) {
    const size_t most = (size_t)1 << 30; /* macOS refuses 2 GiB at once */
    for (const char *rest = bytes; size > 0;) {
        const ssize_t written = write(out->fd, rest, size < most ? size : most);
        if (written < 0 && errno == EINTR) continue;
        if (written < 0) return fail_to_write(out, error);
        rest += written;
        size -= (size_t)written;
    }
    return true;
}

bool output_can_rewrite(const output *out) {
    return out->kind == OUTPUT_FILE;
}

bool output_rewrite(output *out, const void *bytes, size_t size, io_error *error) {
    if (lseek(out->fd, 0, SEEK_SET) != 0) return fail_to_write(out, error);
    return output_write(out, bytes, size, error);
}

bool output_close(output *out, io_error *error) {
    if (out->draft && fsync(out->fd) != 0 && errno != EINVAL) return fail_to_write(out, error);
    const int fd = out->fd;
    out->fd = -1;
    return close(fd) == 0 || fail_to_write(out, error);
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
        if (out->draft && !out->existed) unlink(out->target);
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
        if (out->fd >= 0) close(out->fd);
        temporary_destroy(out->draft);
        temporary_destroy(out->previous);
        free(out);
    }
}
