/* A comparison as one page, with plots. */
#include "command/plots/page.h"
#include "lab/measure/compare/comparison.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PANELS = 24 };

typedef struct curve {
    double x[RECORD_MAX_TESTS], y[RECORD_MAX_TESTS], low[RECORD_MAX_TESTS], high[RECORD_MAX_TESTS];
} curve;

/* A panel for each rate, or for each engine, and in it a series for each file. */
typedef struct plot {
    sentence names[COMPARISON_MAX_FILES], y_labels[MOST_PANELS];
    double file_numbers[COMPARISON_MAX_FILES];
    curve curves[MOST_PANELS][COMPARISON_MAX_FILES];
    chart_series series[MOST_PANELS][COMPARISON_MAX_FILES];
    chart_panel panels[MOST_PANELS];
    size_t panel_count;
} plot;

static const char *panel_title(const test *t) {
    return test_is_fit(t) ? t->engine : t->name;
}

static bool same_panel(const test *a, const test *b) {
    return test_is_fit(a) == test_is_fit(b) && strcmp(panel_title(a), panel_title(b)) == 0;
}

static size_t trace(const record *r, const test *row, size_t file, double factor, curve *to) {
    size_t n = 0;
    for (const test *t = r->tests; t < r->tests + r->count; t++) {
        if (t->status != TEST_PASSED || !same_panel(t, row)) continue;
        to->x[n] = test_is_fit(t) ? 1e-6 * t->n * t->d * t->k : (double)file + 1;
        const spread speed = estimate_scaled(comparison_speed(t), factor);
        to->y[n] = speed.median;
        to->low[n] = speed.low;
        to->high[n] = speed.high;
        n++;
    }
    return n;
}

/* Unless there is one for this row already, or nothing to show in it. */
static void add_panel(plot *p, const comparison *c, const test *row) {
    const size_t at = p->panel_count;
    for (size_t i = 0; i < at; i++)
        if (strcmp(p->panels[i].title, panel_title(row)) == 0) return;
    const shown_unit unit = comparison_unit(c, row);
    size_t points = 0;
    size_t series = 0;
    for (size_t file = 0; file < c->count; file++) {
        if (c->records[file].count == 0) continue;
        curve *line = &p->curves[at][file];
        const size_t n = trace(&c->records[file], row, file, unit.factor, line);
        p->series[at][series++] = (chart_series){.name = p->names[file].text,
                                                 .n = n,
                                                 .x = line->x,
                                                 .y = line->y,
                                                 .low = line->low,
                                                 .high = line->high};
        points += n;
    }
    const chart_axis by_size = {.label = "n × d × k, in millions", .logarithmic = true};
    const chart_axis by_file = {.label = "File", .ticks = p->file_numbers, .tick_count = c->count};
    p->y_labels[at] = test_is_fit(row) ? sentence_of("Billion steps a second") : unit.name;
    p->panels[at] = (chart_panel){.title = panel_title(row),
                                  .x = test_is_fit(row) ? by_size : by_file,
                                  .y = {.label = p->y_labels[at].text, .logarithmic = true},
                                  .series = p->series[at],
                                  .series_count = series};
    p->panel_count += points > 0;
}

static bool add_plot(page *html, const comparison *c, bool fits, io_error *error) {
    plot *p = calloc(1, sizeof *p);
    if (!p) return io_fail(error, "out of memory");
    for (size_t file = 0; file < c->count; file++) {
        p->names[file] = sentence_of("#%zu %s", file + 1, record_device(&c->records[file]));
        p->file_numbers[file] = (double)file + 1;
    }
    for (size_t i = 0; i < c->row_count && p->panel_count < MOST_PANELS; i++)
        if (test_is_fit(c->rows[i]) == fits) add_panel(p, c, c->rows[i]);
    const bool ok =
        page_chart(html, &(chart){.panels = p->panels, .panel_count = p->panel_count}, error);
    free(p);
    return ok;
}

static void add_files(page *html, const comparison *c) {
    PAGE_PUT(html,
             "<table><tr><th><th>File<th>Renderer<th>OpenGL<th>Processor<th>glcluster<th>Notes");
    for (size_t file = 0; file < c->count; file++) {
        const record *r = &c->records[file];
        PAGE_PUT(html, "<tr><td>#{}<td>{}<td>{}<td>{}<td>{}<td>{}<td>{}", grouped(file + 1).text,
                 c->names[file], record_device(r), r->driver,
                 sentence_of("%s%s%s", r->processor, r->processor[0] ? "; " : "", r->cpu).text,
                 r->glcluster, comparison_say_caveats(c, file).text);
    }
    PAGE_PUT(html, "</table>");
}

static void add_cell(page *html, section s, size_t row, size_t column, const char *text) {
    if (row > 0 && column > 0 && s == SECTION_CHECKS) {
        const char *look = strcmp(text, "ok") == 0 ? "good" : strstr(text, "FAILED") ? "bad" : "";
        PAGE_PUT(html, "<td class=\"{}\">{}", look, text);
    } else {
        PAGE_PUT(html, row ? "<td>{}" : "<th>{}", text);
    }
}

/* Of the times, it has either the fits or the rates. */
static void add_table(page *html, const comparison *c, section s, bool fits) {
    PAGE_PUT(html, "<div style=\"overflow-x:auto;white-space:nowrap\"><table class=\"numbers\">");
    for (size_t row = 0; row <= comparison_rows(c, s); row++) {
        if (row > 0 && s == SECTION_TIMES && test_is_fit(c->rows[row - 1]) != fits) continue;
        PAGE_PUT(html, "<tr>");
        for (size_t column = 0; column <= c->count + fits; column++)
            if (comparison_has_column(c, s, column))
                add_cell(html, s, row, column, comparison_say_cell(c, s, row, column).text);
    }
    PAGE_PUT(html, "</table></div>");
    if (s == SECTION_TIMES) PAGE_PUT(html, "<p class=\"quiet\">{}</p>", comparison_legend);
}

static void add_reasons(page *html, const comparison *c) {
    PAGE_PUT(
        html,
        "<details><summary>Why tests failed or were skipped</summary><table class=\"numbers\">");
    for (size_t file = 0; file < c->count; file++) {
        const record *r = &c->records[file];
        for (const test *t = r->tests; t < r->tests + r->count; t++)
            if (t->status != TEST_PASSED)
                PAGE_PUT(html, "<tr><td>#{} {} {}<td>{}<td>{}", grouped(file + 1).text, t->name,
                         t->engine, test_status_words[t->status], t->reason);
        const verification *v = &c->verifications[file];
        for (const engine_check *k = v->checks; k < v->checks + v->count; k++)
            if (!k->passed)
                PAGE_PUT(html, "<tr><td>#{} {}, {}<td>failed<td>{}{}{}", grouped(file + 1).text,
                         k->name, k->engine, k->cause, k->cause[0] ? ": " : "", k->example);
    }
    PAGE_PUT(html, "</table></details>");
}

static bool add_times(page *html, const comparison *c, io_error *error) {
    PAGE_PUT(html, "<h2 id=\"kmeans\">k-means</h2><p>In the plots, higher is faster. A step is one "
                   "coordinate of one row against one center, and bars show the uncertainty of the "
                   "median. The cpu engine measures the processor beside each renderer.</p>");
    if (!add_plot(html, c, true, error)) return false;
    add_table(html, c, SECTION_TIMES, true);
    PAGE_PUT(html, "<h2 id=\"rates\">Rates</h2>");
    if (!add_plot(html, c, false, error)) return false;
    add_table(html, c, SECTION_TIMES, false);
    return true;
}

static void add_checks(page *html, const comparison *c) {
    PAGE_PUT(
        html,
        "<h2 id=\"checks\">Checks</h2><p>A failed check names the engines that failed it.</p>");
    add_table(html, c, SECTION_CHECKS, false);
    PAGE_PUT(
        html,
        "<h2 id=\"arithmetic\">Arithmetic</h2><p>This is what each device does in a "
        "fragment shader. The engines rely on sums that round to nearest even, and on a guarded "
        "product that is not fused.</p>");
    add_table(html, c, SECTION_ARITHMETIC, false);
}

static bool add_body(page *html, const comparison *c, io_error *error) {
    bool sound = comparison_bits(c) != BITS_DIFFER;
    for (size_t file = 0; file < c->count; file++) sound &= comparison_failures(c, file) == 0;
    PAGE_PUT(html, "<p class=\"{}\">{}</p>", sound ? "lead" : "notice",
             comparison_say_bits(c).text);
    add_files(html, c);
    if (c->row_count > 0 && !add_times(html, c, error)) return false;
    if (c->check_count > 0) add_checks(html, c);
    add_reasons(html, c);
    return true;
}

bool comparison_write_html(const comparison *c, output *out, io_error *error) {
    page html;
    if (!page_open(&html, "glcluster: devices compared", error)) return false;
    const bool ok = add_body(&html, c, error) && page_finish(&html, error) &&
                    output_write_whole(out, html.bytes, html.size, error);
    page_destroy(&html);
    return ok;
}
