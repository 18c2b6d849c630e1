#include "lab/measure/bench/screen.h"

#include "lab/papers/sentence.h"

#include <string.h>

#define TIME_COLUMNS "%4s  %8s %6s  %8s %6s"

static void print_machine(const record *r, FILE *to) {
    fprintf(to, "glcluster %s bench%s%s\n", r->glcluster, r->quick ? " --quick" : "",
            r->edited_shaders ? ", with edited shaders" : "");
    fprintf(to, "Renderer   %s\n", record_device(r));
    if (r->renderer[0])
        fprintf(to, "Driver     OpenGL %s, by %s, through %s%s\n", r->driver, r->vendor, r->context,
                r->exact ? "" : "; lacks 'precise'");
    fprintf(to, "Processor  %s\n", r->cpu);
    if (r->timer_fault[0]) fprintf(to, "GPU timer  not used: %s\n", r->timer_fault);
}

static sentence say_median(const spread *s) {
    return s->median > 0 ? say_number(1e3 * s->median) : sentence_of("-");
}

static sentence say_range(const spread *s) {
    return s->median > 0 ? sentence_of("%.0f%%", 100 * (s->max - s->min) / s->median)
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
    fprintf(to, "\n%-41s" TIME_COLUMNS "  %s\n", left, "Runs", "Wall ms", "Spread", "GPU ms",
            "Spread", right);
}

static void print_rate(const test *t, FILE *to) {
    const sentence speed = t->status == TEST_PASSED
                               ? sentence_of("%9s G%s/s", say_number(test_speed(t)).text, t->unit)
                               : (sentence){""};
    fprintf(to, "%-10s%-31s", t->name, speed.text);
    print_outcome(t, "right", to);
}

static void print_fit(const test *t, bool names_workload, FILE *to) {
    const sentence name = sentence_of("%s v%u", t->name, t->version);
    const sentence shape = sentence_of("%s x %u x %u", say_count(t->n).text, t->d, t->k);
    fprintf(to, "%-10s%-22s%-9s", names_workload ? name.text : "", names_workload ? shape.text : "",
            t->engine);
    print_outcome(t, t->hash, to);
}

void record_print(const record *r, FILE *to) {
    print_machine(r, to);
    const test *end = r->tests + r->count;
    const test *t = r->tests;
    print_heading("Rate", "Data", to);
    for (; t < end && !test_is_fit(t); t++) print_rate(t, to);
    print_heading("k-means   n x d x k             Engine", "Hash", to);
    for (const char *last = ""; t < end; last = t++->name)
        print_fit(t, strcmp(last, t->name) != 0, to);
    fprintf(to, "\n%zu passed, %zu failed, %zu skipped. ", record_count(r, TEST_PASSED),
            record_count(r, TEST_FAILED), record_count(r, TEST_SKIPPED));
    fputs("Times are medians; spread is (max - min) / median.\n", to);
}
