#include "lab/measure/verify/report.h"

#include "command/arguments/command.h"
#include "command/base/numbers.h"
#include "command/runtime/json.h"
#include "command/runtime/library.h"
#include "lab/measure/verify/arithmetic.h"

typedef struct audit {
    const settings *settings;
    bool printing;
    json_t *engines;
    size_t failures;
    io_error first_failure;
} audit;

static void print_verdict(const glc_verdict *v) {
    printf("  %-6s  %-9s  %s", v->passed ? "ok" : "FAILED", v->stage, v->property);
    if (v->wrong > 0) printf(": %s of %s wrong", grouped(v->wrong).text, grouped(v->compared).text);
    if (v->meaning[0]) printf("\n%21s%s", "", v->meaning);
    if (!v->passed) printf("\n%21s%s", "", v->example);
    putchar('\n');
    (void)fflush(stdout);
}

static void hear(void *user, const char *engine, const glc_verdict *verdict) {
    audit *a = user;
    if (a->printing) print_verdict(verdict);
    if (!verdict->passed && a->failures++ == 0)
        io_fail(&a->first_failure, "%s fails '%s' in its %s: %s", engine, verdict->property,
                verdict->stage, verdict->meaning[0] ? verdict->meaning : verdict->example);
}

static void check_engine(audit *a, glc_context *ctx, const char *name) {
    const glc_verify_subject subject = glc_verify_describe(ctx);
    if (a->printing)
        printf("%s on %s%s%s\n", name, subject.renderer, subject.version ? ", OpenGL " : "",
               subject.version ? subject.version : "");
    json_t *report = verify_engine(ctx, name, hear, a);
    const json_t *arithmetic = json_object_get(report, "arithmetic");
    for (size_t i = 0; a->printing && i < json_object_size(arithmetic); i++)
        printf("  %-6s  %-9s  %s %s\n", "", "device", arithmetic_traits[i].title,
               json_string_value(json_object_get(arithmetic, arithmetic_traits[i].key)));
    a->engines = json_appended(a->engines, report);
}

/* An engine that this machine cannot run is no failure, unless it was asked for or leaves no
 * driver. */
static bool try_engine(audit *a, glc_engine engine, bool required, io_error *error) {
    const char *name = option_word(OPTION_ENGINE, (int)engine);
    glc_context *ctx = NULL;
    const bool opened = library_open(a->settings, engine, &ctx, error);
    if (opened) check_engine(a, ctx, name);
    glc_context_destroy(ctx);
    if (opened || required) return opened;
    if (a->printing) printf("%s: skipped: %s\n", name, error->message);
    a->engines = json_appended(
        a->engines, json_pack("{ss so}", "engine", name, "skipped", json_of_text(error->message)));
    return true;
}

static bool try_engines(audit *a, io_error *error) {
    const settings *s = a->settings;
    if (s->given[OPTION_ENGINE]) return try_engine(a, (glc_engine)s->engine, true, error);
    return try_engine(a, GLC_ENGINE_RASTER, true, error) &&
           try_engine(a, GLC_ENGINE_COMPUTE, false, error) &&
           try_engine(a, GLC_ENGINE_CPU, true, error);
}

static bool run(const settings *s, output_set *outputs, io_error *error) {
    (void)outputs;
    audit a = {.settings = s, .printing = !s->json && !s->quiet, .engines = json_array()};
    bool ok = try_engines(&a, error);
    if (ok && s->json) ok = json_print(verify_report(a.engines), error);
    json_decref(a.engines);
    if (!ok) return false;
    if (a.failures > 0)
        return io_fail(error, "%s failed. The first: %s", counted(a.failures, "check").text,
                       a.first_failure.message);
    if (a.printing)
        puts("Every check that ran passed: these engines give the same bits as anywhere else.");
    return true;
}

/* clang-format off */
const command verify_command = {
    .name = "verify",
    .summary = "Check that a driver computes the same bits as everyone else",
    .description = "Checks that this machine's driver computes the same bits as every other. "
        "Each engine's distances, labels and sums are compared with plain scalar code, on "
        "inputs that are made to expose what drivers get wrong. Any property that fails is "
        "named, and the exit status is then 1.",
    .examples = EXAMPLES(
        {"Can I trust this driver?", "glcluster verify"},
        {"Judge shaders that you have edited", "glcluster verify --engine raster --shaders mine"},
        {"See what the 24-bit depth of 2007 cannot do",
         "glcluster verify --engine raster --profile 2007"}),
    .groups = GROUPS(
        OWN_GROUP("Running", OPTION_ENGINE, OPTION_DEVICE, OPTION_CONTEXT, OPTION_PROFILE,
                  OPTION_SHADERS),
        OWN_GROUP("Output", OPTION_JSON, OPTION_QUIET)),
    .variants = VARIANTS(
        {OPTION_ENGINE,
         CHOICES({"raster", GLC_ENGINE_RASTER}, {"compute", GLC_ENGINE_COMPUTE},
                 {"cpu", GLC_ENGINE_CPU}),
         .preset = NO_PRESET,
         .help = "Check only this engine. By default all three are checked, and one that "
            "cannot run here is skipped."}),
    .run = run,
};
