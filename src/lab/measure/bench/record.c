#include "lab/measure/bench/record.h"

#include <stdio.h>
#include <string.h>

const char *const test_status_words[TEST_STATUSES] = {"passed", "failed", "skipped"};

double test_speed(const test *t) {
    /* One more assignment follows the last iteration. */
    const double steps = (double)t->n * t->d * t->k * (t->iterations + 1.0);
    return 1e-9 * (test_is_fit(t) ? steps : t->amount) / t->wall.median;
}

const test *record_find(const record *r, const test *like) {
    for (const test *t = r->tests; t < r->tests + r->count; t++)
        if (strcmp(t->name, like->name) == 0 && strcmp(t->engine, like->engine) == 0) return t;
    return NULL;
}

size_t record_count(const record *r, test_status status) {
    size_t count = 0;
    for (size_t i = 0; i < r->count; i++) count += r->tests[i].status == status;
    return count;
}

const char *record_device(const record *r) {
    return r->renderer[0] ? r->renderer : "no OpenGL device";
}

void record_copy_text(char *to, size_t size, const char *text, bool is_utf8) {
    snprintf(to, size, "%s", text);
    for (unsigned char *c = (unsigned char *)to; *c; c++) {
        if (*c == '\n') *c = ' ';
        if (*c == 0xC2 && c[1] >= 0x80 && c[1] < 0xA0) c[0] = c[1] = '?'; /* U+0080 to U+009F */
        if (*c < ' ' || *c == 0x7F || (*c > 0x7F && !is_utf8)) *c = '?';
    }
}
