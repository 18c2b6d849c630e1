/* A comparison in words, and as a table for the terminal. */
#include "lab/measure/compare/comparison.h"

#include <math.h>
#include <string.h>

const char comparison_legend[] =
    "Medians of wall time. In parentheses, the speed as a multiple of #1's: above 1 is faster.";

static sentence say_time(const comparison *c, const test *row, size_t file) {
    const test *t = record_find(&c->records[file], row);
    if (!t) return sentence_of("absent");
    if (t->status != TEST_PASSED)
        return sentence_of(t->status == TEST_FAILED ? "FAILED" : "skipped");
    const sentence value = say_number(test_is_fit(t) ? 1e3 * t->wall.median : test_speed(t));
    const double ratio = comparison_ratio(c, row, file);
    if (file == 0 || isnan(ratio)) return value;
    return sentence_of("%s (%sx)", value.text, say_number(ratio).text);
}

sentence comparison_say_cell(const comparison *c, const test *row, size_t column) {
    static const char *const agreement[] = {"-", "agree", "DIFFER"};
    if (column > c->count)
        return sentence_of("%s", row ? agreement[comparison_row_bits(c, row)] : "Bits");
    if (column > 0) return row ? say_time(c, row, column - 1) : sentence_of("#%zu", column);
    if (!row) return sentence_of("Test");
    return test_is_fit(row) ? sentence_of("%s %s, ms", row->name, row->engine)
                            : sentence_of("%s, G%s/s", row->name, row->unit);
}

sentence comparison_say_caveats(const record *r) {
    const sentence all = sentence_of("%s%s%s", r->quick ? ", quick run" : "",
                                     r->edited_shaders ? ", edited shaders" : "",
                                     record_count(r, TEST_FAILED) ? ", FAILED checks" : "");
    return sentence_of("%s", all.text[0] ? all.text + strlen(", ") : "");
}

const char *comparison_say_bits(const comparison *c) {
    static const char *const words[] = {
        "No workload has a result in two files, so the bits were not compared.",
        "The bits agree: each workload has one hash, on every engine and in every file.",
        "The bits DIFFER. 'glcluster verify' on the device that failed looks for the cause."};
    for (size_t file = 0; file < c->count && comparison_bits(c) == BITS_AGREE; file++)
        if (record_count(&c->records[file], TEST_FAILED) > 0)
            return "The hashes that exist agree, but some checks FAILED, and gave none.";
    return words[comparison_bits(c)];
}

static void print_file(const comparison *c, size_t file, FILE *to) {
    const record *r = &c->records[file];
    const sentence caveats = comparison_say_caveats(r);
    fprintf(to, "#%-2zu %s: %s\n    ", file + 1, c->names[file], record_device(r));
    if (r->renderer[0]) fprintf(to, "OpenGL %s; ", r->driver);
    fprintf(to, "%s; glcluster %s%s%s\n", r->cpu, r->glcluster, caveats.text[0] ? "; " : "",
            caveats.text);
}

static int column_width(const comparison *c, size_t file) {
    size_t width = strlen("#12");
    for (size_t i = 0; i < c->row_count; i++) {
        const size_t length = strlen(say_time(c, c->rows[i], file).text);
        if (length > width) width = length;
    }
    return (int)width;
}

void comparison_print(const comparison *c, FILE *to) {
    int widths[COMPARISON_MAX_FILES + 1] = {0};
    for (size_t file = 0; file < c->count; file++) {
        print_file(c, file, to);
        widths[file] = column_width(c, file);
    }
    for (size_t i = 0; i <= c->row_count; i++) {
        const test *row = i ? c->rows[i - 1] : NULL;
        fprintf(to, "\n%-19s", comparison_say_cell(c, row, 0).text);
        for (size_t column = 1; column <= c->count + 1; column++)
            fprintf(to, "  %*s", widths[column - 1], comparison_say_cell(c, row, column).text);
    }
    fprintf(to, "\n\n%s\n%s\n", comparison_legend, comparison_say_bits(c));
}
