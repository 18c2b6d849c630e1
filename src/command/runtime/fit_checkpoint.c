#include "command/runtime/fit_checkpoint.h"

#include "command/arguments/flag_names.h"
#include "command/base/console.h"
#include "command/base/interrupt.h"
#include "command/runtime/checkpoint_file.h"
#include "command/runtime/ranks.h"

#include <stdlib.h>
#include <string.h>

struct fit_checkpoint {
    const settings *settings;
    output *file; /* NULL but on rank 0 */
    glc_checkpoint hooks;
    void *earlier;    /* the file's bytes, under --resume */
    double next_save; /* on the console's clock */
    bool stopped;     /* the fit, for the reason in `error` */
    io_error error;
};

static bool is_due(void *user) {
    const fit_checkpoint *k = user;
    return interrupt_is_pending() || console_clock() >= k->next_save;
}

static bool save(void *user, const void *bytes, size_t size) {
    fit_checkpoint *k = user;
    const double start = console_clock();
    const bool saved =
        output_write_whole(k->file, bytes, size, &k->error) && output_commit(k->file, &k->error);
    k->next_save = checkpoint_file_next_save(k->settings, start);
    k->stopped = !saved || interrupt_is_pending();
    if (saved && k->stopped)
        io_fail(&k->error, "interrupted; the fit so far is in %s, and --resume goes on from it",
                k->settings->checkpoint);
    return !k->stopped;
}

static bool read_earlier(fit_checkpoint *k, io_error *error) {
    FILE *file = NULL;
    if (!checkpoint_file_open(k->settings, &file, error)) return false;
    if (!file) return true;
    const bool ok =
        checkpoint_file_read(k->settings, file, &k->earlier, &k->hooks.resume_size, error);
    fclose(file);
    k->hooks.resume = k->earlier;
    return ok;
}

bool fit_checkpoint_open(const settings *s, output_set *outputs, fit_checkpoint **out,
                         io_error *error) {
    if (s->checkpoint && s->k.is_range)
        return io_fail_usage(error, "--checkpoint holds one fit, so -k cannot be a range");
    output *file = NULL;
    if (ranks_is_first() && !checkpoint_file_plan(s, outputs, "--resume", &file, error))
        return false;
    if (!s->checkpoint) return true;
    fit_checkpoint *k = *out = malloc(sizeof *k);
    if (!k) return io_fail(error, "out of memory");
    *k = (fit_checkpoint){s, file,
                          .hooks = {sizeof k->hooks, .due = is_due, .save = save, .user = k}};
    return !s->resume || !file || read_earlier(k, error);
}

void fit_checkpoint_close(fit_checkpoint *k) {
    checkpoint_file_unlock();
    if (k) free(k->earlier);
    free(k);
}

const glc_checkpoint *fit_checkpoint_begin(fit_checkpoint *k) {
    if (!k) return NULL;
    interrupt_catch();
    k->next_save = checkpoint_file_next_save(k->settings, console_clock());
    return &k->hooks;
}

bool fit_checkpoint_check(const fit_checkpoint *k, const glc_context *ctx, glc_status status,
                          io_error *error) {
    if (!k) return true;
    if (k->stopped) {
        *error = k->error;
        return false;
    }
    if (status == GLC_ERR_CANCELED)
        return io_fail(error, "a rank was interrupted; --resume goes on from the last save in %s",
                       k->settings->checkpoint);
    /* The library calls it that in every refusal. */
    const char *message = library_message(ctx);
    if (status == GLC_OK || !k->earlier || !strstr(message, "fit checkpoint")) return true;
    io_fail(error, "%s: %s%s", k->settings->checkpoint, message,
            strstr(message, " columns, and")
                ? ". If a column is left out now, --columns brings it back"
                : "");
    error->usage = status == GLC_ERR_ARGUMENT;
    return false;
}
