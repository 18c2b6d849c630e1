#include "command/arguments/command.h"
#include "command/runtime/json.h"
#include "command/write/path.h"
#include "lab/measure/compare/comparison.h"

#include <stdlib.h>

static json_t *json_of_bits(bits found) {
    return found == BITS_UNTESTED ? json_null() : json_boolean(found == BITS_AGREE);
}

static json_t *json_of_row(const comparison *c, const test *row) {
    double ratios[COMPARISON_MAX_FILES];
    double lows[COMPARISON_MAX_FILES];
    double highs[COMPARISON_MAX_FILES];
    json_t *outcomes = json_array();
    for (size_t file = 0; file < c->count; file++) {
        const spread ratio = comparison_ratio(c, row, file);
        ratios[file] = ratio.median;
        lows[file] = file == c->baseline ? ratio.median : ratio.low;
        highs[file] = file == c->baseline ? ratio.median : ratio.high;
        outcomes = json_appended(outcomes, json_pack("s?", comparison_outcome(c, row, file)));
    }
    return JSON_OBJECT_OF({"name", json_of_text(row->name)},
                          {"engine", test_is_fit(row) ? json_of_text(row->engine) : json_null()},
                          {"ratios", json_of_reals(ratios, c->count)},
                          {"ratios_low", json_of_reals(lows, c->count)},
                          {"ratios_high", json_of_reals(highs, c->count)}, {"outcomes", outcomes},
                          {"bits_agree", json_of_bits(comparison_row_bits(c, row))});
}

static json_t *json_of_matrix(const comparison *c, section s) {
    json_t *rows = json_array();
    for (size_t row = 1; row <= comparison_rows(c, s); row++) {
        json_t *cells = json_array();
        for (size_t column = 1; column <= c->count; column++)
            cells =
                json_appended(cells, comparison_has_column(c, s, column)
                                         ? json_of_text(comparison_say_cell(c, s, row, column).text)
                                         : json_null());
        const char *name =
            s == SECTION_CHECKS ? c->checks[row - 1] : arithmetic_traits[row - 1].key;
        rows =
            json_appended(rows, JSON_OBJECT_OF({"name", json_of_text(name)}, {"outcomes", cells}));
    }
    return rows;
}

static json_t *json_of_comparison(const comparison *c) {
    json_t *files = json_array();
    json_t *failures = json_array();
    json_t *tests = json_array();
    bits found = comparison_bits(c);
    for (size_t i = 0; i < c->count; i++) {
        files = json_appended(files, json_of_text(c->names[i]));
        failures = json_appended(failures, json_of_count(comparison_failures(c, i)));
        if (comparison_failures(c, i) > 0) found = BITS_DIFFER;
    }
    for (size_t i = 0; i < c->row_count; i++)
        tests = json_appended(tests, json_of_row(c, c->rows[i]));
    return JSON_OBJECT_OF({"files", files}, {"bits_agree", json_of_bits(found)},
                          {"failures", failures}, {"tests", tests},
                          {"checks", json_of_matrix(c, SECTION_CHECKS)},
                          {"arithmetic", json_of_matrix(c, SECTION_ARITHMETIC)});
}

static bool plan_output(const settings *s, output_set *outputs, output **out, io_error *error) {
    if (!s->output) return true;
    if (!path_has_extension(s->output, ".html") && !path_has_extension(s->output, ".csv"))
        return io_fail_usage(error, "-o is '%s', expected a name that ends in .html or .csv",
                             s->output);
    return output_plan(outputs, "-o", s->output, out, error);
}

static bool run(const settings *s, output_set *outputs, io_error *error) {
    if (s->operands[COMPARISON_MAX_FILES])
        return io_fail_usage(error, "compare takes at most %d files", COMPARISON_MAX_FILES);
    output *out = NULL;
    if (!plan_output(s, outputs, &out, error)) return false;
    size_t count = 0;
    for (; count < MAX_OPERANDS && s->operands[count]; count++)
        if (!output_check_input(outputs, s->operands[count], error)) return false;
    comparison *c = calloc(1, sizeof *c);
    if (!c) return io_fail(error, "out of memory");
    bool ok = comparison_read(c, s->operands, count, error);
    if (ok && out)
        ok = path_has_extension(s->output, ".csv") ? comparison_write_csv(c, out, error)
                                                   : comparison_write_html(c, out, error);
    if (ok && s->json)
        ok = json_print(json_of_comparison(c), error);
    else if (ok && !s->quiet)
        comparison_print(c, stdout);
    free(c);
    return ok;
}

/* clang-format off */
const command compare_command = {
    .name = "compare",
    .summary = "Set the results of bench and verify side by side",
    .operand = "FILE FILE...",
    .description = "Compares the files that 'glcluster bench -o', 'glcluster verify --json' or "
        "the browser's page saved. Each speed is shown as a multiple of the first file's, or "
        "as a tie if the runs cannot tell the two apart. The command also says whether the "
        "results have the same bits, which driver passes which check, and how each driver "
        "rounds. Files whose workloads differ are refused.",
    .examples = EXAMPLES(
        {"Measure with one thread", "glcluster bench --quick --threads 1 -o one.json"},
        {"Measure with all threads", "glcluster bench --quick -o all.json"},
        {"Compare the two, and write a page with plots", "glcluster compare one.json all.json -o both.html"}),
    .groups = GROUPS(OWN_GROUP("Output", OPTION_OUTPUT, OPTION_JSON, OPTION_QUIET)),
    .variants = VARIANTS(
        {OPTION_OUTPUT,
         .help = "Write a page with plots to this .html file, or a table to this .csv file."}),
    .run = run,
};
