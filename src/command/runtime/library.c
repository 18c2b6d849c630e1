#include "command/runtime/library.h"

#include "command/arguments/flag_names.h"
#include "command/base/console.h"
#include "command/base/numbers.h"
#include "library/os/command/file.h"

#include <string.h>

/* Each fit of a range of k, and each scoring, would warn of the same rows again. */
static bool is_repeated(const char *warning) {
    enum { REMEMBERED = 8 };
    static char earlier[REMEMBERED][512];
    static size_t count;
    for (size_t i = 0; i < REMEMBERED; i++)
        if (strcmp(warning, earlier[i]) == 0) return true;
    if (count < REMEMBERED) snprintf(earlier[count++], sizeof *earlier, "%s", warning);
    return false;
}

static void on_log(void *user, glc_log_level level, const char *message) {
    (void)user;
    if (level != GLC_LOG_NOTE && is_repeated(message)) return;
    (level == GLC_LOG_NOTE ? console_note : console_warning)(with_flag_names(message));
}

bool library_show_progress(void *user, const char *stage, uint64_t done, uint64_t total) {
    (void)user;
    char detail[160];
    snprintf(detail, sizeof detail, "%s of at most %s", grouped(done).text, grouped(total).text);
    console_progress(stage, total ? (double)done / (double)total : -1, detail);
    return true;
}

glc_context_options library_options(const settings *s, glc_engine engine) {
    glc_context_options options;
    glc_context_options_init(&options, sizeof options);
    options.engine = engine;
    options.platform = (glc_platform)s->platform;
    if (s->given[OPTION_DEVICE]) options.device = (int32_t)s->device;
    options.threads = (uint32_t)s->threads;
    options.memory = s->memory;
    options.prune = (glc_prune)s->prune;
    options.profile = (glc_profile)s->profile;
    if (engine != GLC_ENGINE_CPU) options.shaders = s->shaders;
    options.log = on_log;
    options.progress = library_show_progress;
    return options;
}

bool library_create(glc_context_options options, glc_context **ctx, io_error *error) {
    const glc_status status = glc_context_create(&options, ctx);
    return library_check(*ctx, status, NULL, error);
}

bool library_open(const settings *s, glc_engine engine, glc_context **ctx, io_error *error) {
    return library_create(library_options(s, engine), ctx, error);
}

bool library_check(const glc_context *ctx, glc_status status, const char *file, io_error *error) {
    if (status == GLC_OK) return true;
    const char *message = library_message(ctx);
    if (file && (status == GLC_ERR_DATA || status == GLC_ERR_ARGUMENT))
        io_fail(error, "%s: %s", input_name(file), message);
    else
        io_fail(error, "%s", message);
    error->usage = status == GLC_ERR_ARGUMENT;
    return false;
}

const char *input_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

bool input_can_reopen(const char *path) {
    return strcmp(path, "-") != 0 && os_path_info(path).kind == OS_PLAIN;
}
