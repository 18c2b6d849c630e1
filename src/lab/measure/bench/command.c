#include "command/arguments/command.h"
#include "command/base/console.h"
#include "command/runtime/json.h"
#include "command/write/extension.h"
#include "lab/measure/bench/measure.h"
#include "lab/measure/bench/record.h"

#include "lab/sentence.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A record as one screen of plain ASCII, to paste anywhere. */

#define TIME_COLUMNS "%4s  %8s %6s  %8s %6s"

static void print_machine(const record *r, FILE *to) {
    fprintf(to, "glcluster %s bench, %s suite v%u%s\n", r->glcluster, r->suite, r->suite_version,
            r->edited_shaders ? ", with edited shaders" : "");
    fprintf(to, "Renderer   %s\n", record_device(r));
    if (r->renderer[0])
        fprintf(to, "Driver     OpenGL %s, by %s, through %s\n", r->driver, r->vendor, r->context);
    if (r->gpu_memory > 0)
        fprintf(to, "GPU memory %s GiB\n", say_number(r->gpu_memory / 0x1p30).text);
    fprintf(to, "Processor  %s%s%s\n", r->processor, r->processor[0] ? "; " : "", r->cpu);
    fprintf(to, "System     %s; %s GiB; %s\n", r->system, say_number(r->memory / 0x1p30).text,
            r->build);
    if (r->timer_fault[0]) fprintf(to, "GPU timer  not used: %s\n", r->timer_fault);
}

static sentence say_median(const spread *s) {
    return s->median > 0 ? say_number(1e3 * s->median) : sentence_of("-");
}

static sentence say_range(const spread *s) {
    return s->median > 0 ? sentence_of("%.0f%%", 100 * (s->high - s->low) / s->median)
                         : sentence_of("-");
}

/* Ends a line with the times and `check`, or with why there are none. */
static void print_outcome(const test *t, const char *check, FILE *to) {
    if (t->status == TEST_PASSED)
        fprintf(to, TIME_COLUMNS "  %s\n", sentence_of("%u", t->runs).text,
                say_median(&t->wall).text, say_range(&t->wall).text, say_median(&t->gpu).text,
                say_range(&t->gpu).text, check);
    else if (t->status == TEST_SKIPPED)
        fprintf(to, "skipped: %s\n", t->reason);
    else
        fprintf(to, "FAILED: %s%s%s\n", t->reason, t->hash[0] ? ", got " : "", t->hash);
}

static void print_heading(const char *left, const char *right, FILE *to) {
    fprintf(to, "\n%-44s" TIME_COLUMNS "  %s\n", left, "Runs", "Wall ms", "Spread", "GPU ms",
            "Spread", right);
}

static sentence say_rate(const test *t) {
    const char *prefix = "GMk";
    double speed = test_speed(t);
    for (; speed < 1 && prefix[1]; prefix++) speed *= 1000;
    return sentence_of("%9s %c%s/s", say_number(speed).text, *prefix, t->unit);
}

static void print_rate(const test *t, FILE *to) {
    const sentence speed = t->status == TEST_PASSED ? say_rate(t) : (sentence){""};
    fprintf(to, "%-10s%-34s", t->name, speed.text);
    print_outcome(t, "right", to);
}

static void print_fit(const test *t, bool names_workload, FILE *to) {
    const sentence name = sentence_of("%s v%u", t->name, t->version);
    const sentence shape = sentence_of("%s x %u x %u", say_count(t->n).text, t->d, t->k);
    fprintf(to, "%-10s%-21s%-13s", names_workload ? name.text : "",
            names_workload ? shape.text : "", t->engine);
    print_outcome(t, t->hash[0] ? t->hash : "right", to);
}

static void record_print(const record *r, FILE *to) {
    print_machine(r, to);
    for (size_t i = 0; i < r->count; i++) {
        const test *t = &r->tests[i];
        const bool leads =
            i == 0 || test_is_fit(t) != test_is_fit(t - 1) || t->is_design != t[-1].is_design;
        if (!test_is_fit(t)) {
            if (leads) print_heading("Rate", "Data", to);
            print_rate(t, to);
            continue;
        }
        if (leads)
            print_heading(t->is_design ? "Workload  n x d x k            Design"
                                       : "k-means   n x d x k            Engine",
                          "Hash", to);
        print_fit(t, leads || strcmp(t[-1].name, t->name) != 0, to);
    }
    fprintf(to, "\n%zu passed, %zu failed, %zu skipped. ", record_count(r, TEST_PASSED),
            record_count(r, TEST_FAILED), record_count(r, TEST_SKIPPED));
    fputs("Times are medians; spread is (max - min) / median.\n", to);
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
    if (s->quick && s->large)
        return io_fail_usage(error, "--quick and --large are two suites; give one");
    output *file = NULL;
    if (!extension_plan(outputs, "-o", s->output, ".json", &file, error) ||
        !json_check_stdout(s, outputs, error))
        return false;
    record *r = calloc(1, sizeof *r);
    if (!r) return io_fail(error, "out of memory");
    bool ok = measure_all(s, console_progress, r, error);
    console_clear_progress();
    ok = ok && print(r, s, outputs, error) && (!file || save(r, file, error)) &&
         conclude(r, outputs, error);
    free(r);
    return ok;
}

/* clang-format off */
const command bench_command = {
    .name = "bench",
    .summary = "Measure this GPU and processor on fixed workloads",
    .description = "Measures the speed of this machine on a fixed suite: the GPU's rates of "
        "transfer, drawing and arithmetic, k-means on each engine, and the historical shader "
        "designs. Every result is checked, and no speed is shown for a wrong one.",
    .examples = EXAMPLES(
        {"Measure for about a minute, and print one screen of results", "glcluster bench"},
        {"Measure for a few seconds, and save the results for 'glcluster compare'",
         "glcluster bench --quick -o mine.json"}),
    .groups = GROUPS(
        OWN_GROUP("Running", OPTION_QUICK, OPTION_LARGE, OPTION_ENGINE, OPTION_DEVICE,
                  OPTION_CONTEXT, OPTION_THREADS, OPTION_SHADERS),
        OWN_GROUP("Output", OPTION_OUTPUT, OPTION_JSON, OPTION_QUIET)),
    .variants = VARIANTS(
        {OPTION_ENGINE,
         CHOICES({"raster", GLC_ENGINE_RASTER}, {"compute", GLC_ENGINE_COMPUTE},
                 {"cpu", GLC_ENGINE_CPU}),
         .preset = NO_PRESET,
         .help = "Run only this engine's part of the suite. The historical designs belong to "
            "raster."},
        {OPTION_OUTPUT,
         .help = "Save the results in this .json file, for 'glcluster compare'."}),
    .run = run,
};
