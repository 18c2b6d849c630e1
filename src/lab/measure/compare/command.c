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
    for (size_t file = 0; file < c->count; file++) ratios[file] = comparison_ratio(c, row, file);
    return JSON_OBJECT_OF({"name", json_of_text(row->name)},
                          {"engine", test_is_fit(row) ? json_of_text(row->engine) : json_null()},
                          {"ratios", json_of_reals(ratios, c->count)},
                          {"bits_agree", json_of_bits(comparison_row_bits(c, row))});
}

static json_t *json_of_comparison(const comparison *c) {
    json_t *files = json_array();
    json_t *tests = json_array();
    for (size_t i = 0; i < c->count; i++) files = json_appended(files, json_of_text(c->names[i]));
    for (size_t i = 0; i < c->row_count; i++)
        tests = json_appended(tests, json_of_row(c, c->rows[i]));
    return JSON_OBJECT_OF({"files", files}, {"bits_agree", json_of_bits(comparison_bits(c))},
                          {"tests", tests});
}

static bool plan_page(const settings *s, output_set *outputs, output **html, io_error *error) {
    if (!s->output) return true;
    if (!path_has_extension(s->output, ".html"))
        return io_fail_usage(error, "-o is '%s', expected a name that ends in .html", s->output);
    return output_plan(outputs, "-o", s->output, html, error);
}

static bool run(const settings *s, output_set *outputs, io_error *error) {
    if (s->operands[COMPARISON_MAX_FILES])
        return io_fail_usage(error, "compare takes at most %d files", COMPARISON_MAX_FILES);
    output *html = NULL;
    if (!plan_page(s, outputs, &html, error)) return false;
    size_t count = 0;
    for (; count < MAX_OPERANDS && s->operands[count]; count++)
        if (!output_set_spares(outputs, s->operands[count], error)) return false;
    comparison *c = calloc(1, sizeof *c);
    if (!c) return io_fail(error, "out of memory");
    bool ok = comparison_read(c, s->operands, count, error) &&
              (!html || comparison_write_html(c, html, error));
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
    .summary = "Set the results of bench side by side",
    .operand = "FILE FILE...",
    .description = "Reads files from 'glcluster bench -o', prints each one's speed as a multiple "
        "of the first one's, and says whether their results have the same bits. Files whose "
        "workloads differ are refused.",
    .examples = EXAMPLES(
        {"Measure one way", "glcluster bench --quick --threads 1 -o one.json"},
        {"Measure another, or on another machine", "glcluster bench --quick -o all.json"},
        {"Ratios, and a page with plots", "glcluster compare one.json all.json -o both.html"}),
    .groups = GROUPS(OWN_GROUP("Output", OPTION_OUTPUT, OPTION_JSON, OPTION_QUIET)),
    .variants = VARIANTS(
        {OPTION_OUTPUT, .help = "Also write a page with plots to this .html file."}),
    .run = run,
};
