/* A comparison in words, and as tables for the terminal. */
#include "lab/measure/compare/comparison.h"

#include <math.h>
#include <string.h>

const char comparison_legend[] =
    "Medians of wall time, ± their uncertainty or with their [interval]. In parentheses,\n"
    "the speed as a multiple of the first column's: above 1 is faster, and a difference\n"
    "within the uncertainties is a tie.";

static sentence say_time(const comparison *c, const test *row, size_t file) {
    const test *t = record_find(&c->records[file], row);
    if (!t) return sentence_of("absent");
    if (t->status != TEST_PASSED)
        return sentence_of(t->status == TEST_FAILED ? "FAILED" : "skipped");
    const sentence value =
        say_estimate(estimate_scaled(comparison_value(t), comparison_unit(c, row).factor));
    const char *outcome = comparison_outcome(c, row, file);
    if (!outcome) return value;
    if (strcmp(outcome, "tie") == 0) return sentence_of("%s (tie)", value.text);
    return sentence_of("%s (%sx)", value.text, say_ratio(comparison_ratio(c, row, file)).text);
}

static sentence say_check(const verification *v, const char *name) {
    sentence failed = {""};
    size_t ran = 0;
    for (const engine_check *k = v->checks; k < v->checks + v->count; k++) {
        if (strcmp(k->name, name) != 0) continue;
        ran++;
        if (!k->passed) failed = sentence_of("%s %s", failed.text, k->engine);
    }
    if (failed.text[0]) return sentence_of("FAILED%s", failed.text);
    return sentence_of(ran == 0 ? "not run" : ran < v->engine_count ? "partly run" : "ok");
}

size_t comparison_rows(const comparison *c, section s) {
    if (s == SECTION_ARITHMETIC) return c->check_count ? ARITHMETIC_TRAITS : 0;
    return s == SECTION_CHECKS ? c->check_count : c->row_count;
}

bool comparison_has_column(const comparison *c, section s, size_t column) {
    if (column == 0) return true;
    if (column > c->count) return s == SECTION_TIMES;
    return s == SECTION_TIMES ? c->records[column - 1].count > 0
                              : c->verifications[column - 1].count > 0;
}

static sentence say_test(const comparison *c, const test *row, size_t column) {
    static const char *const agreement[] = {"-", "agree", "DIFFER"};
    if (column > c->count) return sentence_of("%s", agreement[comparison_row_bits(c, row)]);
    if (column > 0) return say_time(c, row, column - 1);
    return sentence_of("%s%s%s, %s", row->name, test_is_fit(row) ? " " : "", row->engine,
                       comparison_unit(c, row).name.text);
}

sentence comparison_say_cell(const comparison *c, section s, size_t row, size_t column) {
    static const char *const titles[SECTIONS] = {"Test", "Check", "Arithmetic"};
    if (row == 0 && column == 0) return sentence_of("%s", titles[s]);
    if (row == 0) return column > c->count ? sentence_of("Bits") : sentence_of("#%zu", column);
    if (s == SECTION_TIMES) return say_test(c, c->rows[row - 1], column);
    if (column == 0)
        return sentence_of("%s", s == SECTION_CHECKS ? c->checks[row - 1]
                                                     : arithmetic_traits[row - 1].title);
    const verification *v = &c->verifications[column - 1];
    if (s == SECTION_CHECKS) return say_check(v, c->checks[row - 1]);
    return sentence_of("%s", v->arithmetic[row - 1][0] ? v->arithmetic[row - 1] : "not probed");
}

sentence comparison_say_caveats(const comparison *c, size_t file) {
    const record *r = &c->records[file];
    const verification *v = &c->verifications[file];
    const sentence all =
        sentence_of("%s%s%s%s%s", r->quick ? "; quick run" : "",
                    r->edited_shaders ? "; edited shaders" : "", v->count ? "; checks of " : "",
                    v->engines, comparison_failures(c, file) ? "; FAILED checks" : "");
    return sentence_of("%s", all.text[0] ? all.text + strlen("; ") : "");
}

sentence comparison_say_bits(const comparison *c) {
    static const char *const words[] = {
        "No workload has a result in two files, so no hashes were compared.",
        "The bits agree: each workload has one hash, on every engine and in every file.",
        "The bits DIFFER. 'glcluster verify' on the device that failed looks for the cause."};
    const bits found = comparison_bits(c);
    sentence failed = {""};
    for (size_t file = 0; file < c->count; file++)
        if (comparison_failures(c, file))
            failed =
                sentence_of("%s, %zu in #%zu", failed.text, comparison_failures(c, file), file + 1);
    if (failed.text[0])
        return sentence_of("Checks FAILED: %s.%s", failed.text + strlen(", "),
                           found == BITS_DIFFER ? " The bits DIFFER." : "");
    return sentence_of("%s%s", c->check_count ? "Every check that ran passed. " : "", words[found]);
}

static void print_file(const comparison *c, size_t file, FILE *to) {
    const record *r = &c->records[file];
    const sentence caveats = comparison_say_caveats(c, file);
    fprintf(to, "#%-2zu %s: %s\n    ", file + 1, c->names[file], record_device(r));
    if (r->renderer[0]) fprintf(to, "OpenGL %s; ", r->driver);
    if (r->cpu[0]) fprintf(to, "%s; ", r->cpu);
    fprintf(to, "glcluster %s%s%s\n", r->glcluster, caveats.text[0] ? "; " : "", caveats.text);
}

static int characters(const char *utf8) {
    int count = 0;
    for (; *utf8; utf8++) count += (*utf8 & 0xC0) != 0x80;
    return count;
}

static void print_table(const comparison *c, section s, FILE *to) {
    int widths[COMPARISON_MAX_FILES + 2] = {0};
    for (size_t column = 0; column <= c->count + 1; column++)
        for (size_t row = 0; comparison_has_column(c, s, column) && row <= comparison_rows(c, s);
             row++) {
            const int width = characters(comparison_say_cell(c, s, row, column).text);
            if (width > widths[column]) widths[column] = width;
        }
    for (size_t row = 0; row <= comparison_rows(c, s); row++)
        for (size_t column = 0; column <= c->count + 1; column++) {
            if (!comparison_has_column(c, s, column)) continue;
            const sentence cell = comparison_say_cell(c, s, row, column);
            const int blanks = widths[column] - characters(cell.text);
            if (column == 0)
                fprintf(to, "\n%s%*s", cell.text, blanks, "");
            else
                fprintf(to, "  %*s%s", blanks, "", cell.text);
        }
    fputc('\n', to);
}

void comparison_print(const comparison *c, FILE *to) {
    for (size_t file = 0; file < c->count; file++) print_file(c, file, to);
    for (section s = 0; s < SECTIONS; s++) {
        if (comparison_rows(c, s) == 0) continue;
        print_table(c, s, to);
        if (s == SECTION_TIMES) fprintf(to, "\n%s\n", comparison_legend);
    }
    fprintf(to, "\n%s\n", comparison_say_bits(c).text);
}
