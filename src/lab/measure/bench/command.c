#include "command/arguments/command.h"
#include "command/arguments/flag_names.h"
#include "command/base/console.h"
#include "command/runtime/json.h"
#include "command/write/extension.h"
#include "lab/measure/bench/file.h"
#include "lab/measure/bench/measure.h"
#include "lab/measure/bench/screen.h"

#include <stdlib.h>
#include <string.h>

static void show_progress(double share, const char *detail) {
    console_progress("measuring", share, detail);
}

/* The library's notes advise a faster engine, which is no use to one who measures them all. */
static void show_warning(void *user, glc_log_level level, const char *message) {
    (void)user;
    if (level == GLC_LOG_WARNING) console_warning(with_flag_names(message));
}

static bool measure(const settings *s, record *r, io_error *error) {
    measure_options options = {.quick = s->quick, .progress = show_progress};
    glc_context_options_init(&options.context, sizeof options.context);
    options.context.platform = (glc_platform)s->platform;
    if (s->given[OPTION_DEVICE]) options.context.device = (int32_t)s->device;
    options.context.threads = (uint32_t)s->threads;
    options.context.shaders = s->shaders;
    options.context.log = show_warning;
    const bool ok = measure_all(&options, r, error);
    console_clear_progress();
    return ok;
}

static bool save(const record *r, output *file, io_error *error) {
    char *text = record_to_json(r, true);
    if (!text) return io_fail(error, "out of memory while writing JSON");
    const bool ok = output_open(file, error) && output_write(file, text, strlen(text), error) &&
                    output_write(file, "\n", 1, error) && output_close(file, error);
    free(text);
    return ok;
}

static bool print(const record *r, const settings *s, const output_set *outputs, io_error *error) {
    if (!s->json) {
        if (!s->quiet) record_print(r, output_set_stdout_user(outputs) ? stderr : stdout);
        return true;
    }
    char *text = record_to_json(r, false);
    if (!text) return io_fail(error, "out of memory while writing JSON");
    puts(text);
    free(text);
    return true;
}

/* A failed check is a result worth keeping, so the file is committed before the run fails. */
static bool conclude(const record *r, output_set *outputs, io_error *error) {
    const size_t failed = record_count(r, TEST_FAILED);
    return failed == 0 ||
           (output_set_commit(outputs, error) &&
            io_fail(error, "%zu of the checks failed; 'glcluster verify' looks for the cause",
                    failed));
}

static bool run(const settings *s, output_set *outputs, io_error *error) {
    output *file = NULL;
    if (!extension_plan(outputs, "-o", s->output, ".json", &file, error) ||
        !json_check_stdout(s, outputs, error))
        return false;
    record *r = calloc(1, sizeof *r);
    if (!r) return io_fail(error, "out of memory");
    const bool ok = measure(s, r, error) && print(r, s, outputs, error) &&
                    (!file || save(r, file, error)) && conclude(r, outputs, error);
    free(r);
    return ok;
}

/* clang-format off */
const command bench_command = {
    .name = "bench",
    .summary = "Measure this GPU and processor on fixed workloads",
    .description = "Measures the device's upload, fill, readback and compute rates, and each "
        "engine on k-means workloads of rising size. Every result is checked, and a wrong one "
        "shows no speed. Sizes that would take too long are skipped.",
    .examples = EXAMPLES(
        {"One screen to paste, in about a minute", "glcluster bench"},
        {"A few seconds' worth, kept for 'glcluster compare'",
         "glcluster bench --quick -o mine.json"}),
    .groups = GROUPS(
        OWN_GROUP("Running", OPTION_QUICK, OPTION_DEVICE, OPTION_CONTEXT, OPTION_THREADS,
                  OPTION_SHADERS),
        OWN_GROUP("Output", OPTION_OUTPUT, OPTION_JSON, OPTION_QUIET)),
    .variants = VARIANTS(
        {OPTION_OUTPUT, .help = "Also write the results to this .json file, for 'glcluster "
            "compare'."}),
    .run = run,
};
