#include "command/runtime/checkpoint_file.h"

#include "command/base/console.h"
#include "command/write/extension.h"
#include "command/write/path.h"
#include "command/write/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Of the time, which saves may take. */
static const double greatest_share = 0.05;

/* Every save replaces the checkpoint, so the lock is on a file beside it. */
static char lock_name[PATH_MAX];
static int lock_fd = -1;
static temporary *lock_file;

static bool name_lock(const char *checkpoint) {
    char target[PATH_MAX];
    char name[256];
    if (!path_resolve(checkpoint, target)) return false;
    snprintf(name, sizeof name, ".%.200s.glcluster-lock", strrchr(target, '/') + 1);
    return path_beside(target, name, lock_name);
}

/* False if a run that was just ending has removed the file that we opened. */
static bool is_lock_file(int fd) {
    struct stat held;
    struct stat named;
    return fstat(fd, &held) == 0 && stat(lock_name, &named) == 0 && held.st_ino == named.st_ino;
}

static bool lock(const char *checkpoint, io_error *error) {
    if (!name_lock(checkpoint))
        return io_fail(error, "cannot lock %s: %s", checkpoint, strerror(errno));
    for (;;) {
        const int fd = open(lock_name, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        if (fd < 0)
            return io_fail(error, "cannot open the lock %s: %s", lock_name, strerror(errno));
        const int cause = fcntl(fd, F_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0 ? 0 : errno;
        if (cause == EAGAIN || cause == EACCES) {
            close(fd);
            return io_fail(error,
                           "%s is in use by another run; wait until that ends, or choose another "
                           "--checkpoint",
                           checkpoint);
        }
        if (cause != 0) /* as on some network file systems */
            console_warningf("%s cannot be locked (%s), so let only one run use it at a time",
                             checkpoint, strerror(cause));
        if (cause != 0 || is_lock_file(fd)) {
            lock_fd = fd;
            lock_file = temporary_adopt(lock_name);
            return true;
        }
        close(fd);
    }
}

void checkpoint_file_unlock(void) {
    if (lock_fd < 0) return;
    temporary_destroy(lock_file);
    close(lock_fd);
    lock_fd = -1;
}

bool checkpoint_file_plan(const settings *s, output_set *outputs, const char *ways_on, output **out,
                          io_error *error) {
    const bool goes_on = s->resume || s->continues;
    if (!s->checkpoint) {
        const char *flag = s->continues ? "--continue" : "--checkpoint-every";
        return (!goes_on && !s->given[OPTION_CHECKPOINT_EVERY]) ||
               io_fail_usage(error, "%s needs --checkpoint FILE", s->resume ? "--resume" : flag);
    }
    if (!extension_plan(outputs, "--checkpoint", s->checkpoint, "a name such as run.checkpoint",
                        out, error))
        return false;
    if (!output_can_rewrite(*out))
        return io_fail_usage(error, "--checkpoint is '%s', expected a plain file", s->checkpoint);
    if (!lock(s->checkpoint, error)) return false;
    return goes_on || access(s->checkpoint, F_OK) != 0 ||
           io_fail_usage(error,
                         "--checkpoint %s exists already; add %s to go on from it, or remove it to "
                         "start afresh",
                         s->checkpoint, ways_on);
}

static bool fail_reading(const settings *s, io_error *error) {
    return io_fail(error, "cannot read %s: %s", s->checkpoint, strerror(errno));
}

bool checkpoint_file_open(const settings *s, FILE **out, io_error *error) {
    *out = fopen(s->checkpoint, "rb");
    if (*out) return true;
    if (errno != ENOENT) return fail_reading(s, error);
    console_notef("%s does not exist yet, so this run starts afresh", s->checkpoint);
    return true;
}

bool checkpoint_file_read(const settings *s, FILE *file, void **bytes, size_t *size,
                          io_error *error) {
    struct stat status;
    const off_t start = ftello(file);
    if (fstat(fileno(file), &status) != 0) return fail_reading(s, error);
    const size_t left = status.st_size > start ? (size_t)(status.st_size - start) : 0;
    *bytes = malloc(left + 1);
    if (!*bytes) return fail_reading(s, error);
    *size = fread(*bytes, 1, left, file);
    return !ferror(file) || fail_reading(s, error);
}

double checkpoint_file_next_save(const settings *s, double start) {
    if (s->checkpoint_every == 0) return 0;
    return start + fmax(s->checkpoint_every, (console_clock() - start) / greatest_share);
}
