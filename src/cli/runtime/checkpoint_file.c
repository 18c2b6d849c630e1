#include "cli/runtime/checkpoint_file.h"

#include "cli/base/console.h"
#include "output/extension.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Of the time, which saves may take. */
static const double greatest_share = 0.05;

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
