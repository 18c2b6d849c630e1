#include "command/plots/chart.h"
#include "command/plots/draw/canvas.h"
#include "command/plots/page.h"
#include "lab/papers/study.h"
#include "lab/papers/verdict.h"
#include "lab/papers/write.h"
#include "library/os/command/process.h"

#include <math.h>
#include <stdlib.h>

static void put_verdict(page *p, verdict v) {
    static const page_tone tones[VERDICT_COUNT] = {[VERDICT_HOLDS] = PAGE_GOOD,
                                                   [VERDICT_PARTLY] = PAGE_MIXED,
                                                   [VERDICT_FAILS] = PAGE_BAD,
                                                   [VERDICT_WRONG_ANSWER] = PAGE_BAD};
    page_badge(p, tones[v], verdict_names[v].words);
}

static sentence anchor_of(const figure *f) {
    return sentence_of("figure-%u", f->number);
}

static void put_claim_row(page *p, const study *s, const figure *f, const claim *c) {
    const judgment j = judge(s, c);
    page_begin(p, "tr", NULL);
    page_begin(p, "td", NULL);
    page_link(p, anchor_of(f).text, sentence_of("%u", f->number).text);
    page_end(p);
    page_element(p, "td", NULL, c->name);
    page_element(p, "td", NULL, j.ours.text);
    page_begin(p, "td", NULL);
    put_verdict(p, j.verdict);
    page_end(p);
    page_end(p);
}

static void put_summary(page *p, const study *s) {
    page_element(p, "p", "quiet", s->paper->citation);
    page_element(
        p, "p", "lead",
        sentence_of("Rerun on %s. %s", s->machine.renderer.text, study_say_tally(s).text).text);
    sentence caveats[MAX_CAVEATS];
    const size_t count = study_caveats(s, caveats);
    for (size_t i = 0; i < count; i++) page_element(p, "p", "notice", caveats[i].text);
    page_begin(p, "table", NULL);
    page_row(p, "th",
             (const char *const[]){"Figure", "The paper's claim", "Measured", "Verdict", NULL});
    for (const figure *f = s->paper->figures; f->name; f++)
        for (const claim *c = f->claims; c->name && study_shows(s, f); c++)
            put_claim_row(p, s, f, c);
    page_end(p);
}

static void put_claim(page *p, const study *s, const claim *c) {
    const judgment j = judge(s, c);
    page_begin(p, "div", "card");
    page_begin(p, "h3", NULL);
    put_verdict(p, j.verdict);
    page_text(p, c->name);
    page_end(p);
    page_begin(p, "dl", NULL);
    page_term(p, "Measured", j.ours.text);
    const bool finding = j.verdict == VERDICT_PARTLY || j.verdict == VERDICT_FAILS;
    page_term(p, finding ? "Why" : "Detail", j.evidence.text);
    page_term(p, "Rule", j.rule.text);
    page_end(p);
    page_end(p);
}

static sentence say_spread(spread v, quantity_unit unit) {
    if (isnan(v.median)) return sentence_of("none");
    if (unit == UNIT_COUNT) return say_count(v.median);
    if (unit == UNIT_NUMBER) return sentence_of("%.6g", v.median);
    if (v.low == v.high) return say_seconds(v.median);
    return sentence_of("%s (%s to %s)", say_seconds(v.median).text, say_seconds(v.low).text,
                       say_seconds(v.high).text);
}

static void put_numbers(page *p, const study *s, const figure_panel *shown) {
    named_curve curves[MAX_CONTESTANTS];
    const size_t count = study_panel_curves(s, shown, curves);
    const grid *g = study_grid(s, shown->experiment);
    page_begin(p, "details", NULL);
    page_element(p, "summary", NULL, sentence_of("The numbers: %s", shown->title).text);
    page_begin(p, "table", "numbers");
    page_begin(p, "tr", NULL);
    page_element(p, "th", NULL, s->paper->experiments[shown->experiment].x_symbol);
    for (size_t c = 0; c < count; c++) page_element(p, "th", NULL, curves[c].name);
    page_end(p);
    for (size_t i = 0; i < grid_count(g); i++) {
        page_begin(p, "tr", NULL);
        page_element(p, "td", NULL, say_count(g->x[i]).text);
        for (size_t c = 0; c < count; c++) {
            const curve shown_curve = curves[c].curve;
            const spread v = study_curve(s, shown->experiment, shown_curve)[i];
            page_element(p, "td", NULL,
                         say_spread(v, s->paper->quantities[shown_curve.quantity].unit).text);
        }
        page_end(p);
    }
    page_end(p);
    page_end(p);
}

static void put_setup(page *p, const study *s, size_t index) {
    const char *setup = s->paper->experiments[index].setup;
    const readings *r = &s->readings[index];
    const size_t rows = study_grid(s, index)->rows;
    if (!r->taken)
        page_element(p, "p", "notice", sentence_of("Not run, for lack of --data: %s", setup).text);
    else if (rows)
        page_element(p, "p", "quiet",
                     sentence_of("%s N = %s.", setup, say_count((double)rows).text).text);
    else
        page_element(p, "p", "quiet", setup);
    if (r->objection.text[0])
        page_element(p, "p", "notice", sentence_of("%s.", r->objection.text).text);
}

/* A figure's measurements, drawn. */

#define MARKER_STEP 1.8 /* exact quantities often coincide, so their markers nest */

typedef struct panel_numbers {
    chart_series series[MAX_CONTESTANTS];
    struct {
        double median[MAX_POINTS], low[MAX_POINTS], high[MAX_POINTS];
    } curves[MAX_CONTESTANTS];
} panel_numbers;

static chart_panel lay_out(const study *s, const figure_panel *p, panel_numbers *numbers) {
    const grid *g = study_grid(s, p->experiment);
    named_curve curves[MAX_CONTESTANTS];
    const size_t count = study_panel_curves(s, p, curves);
    for (size_t c = 0; c < count; c++) {
        const spread *values = study_curve(s, p->experiment, curves[c].curve);
        for (size_t i = 0; i < grid_count(g); i++) {
            numbers->curves[c].median[i] = values[i].median;
            numbers->curves[c].low[i] = values[i].low;
            numbers->curves[c].high[i] = values[i].high;
        }
        const bool timed = s->paper->quantities[curves[c].curve.quantity].unit == UNIT_SECONDS;
        numbers->series[c] =
            (chart_series){.name = curves[c].name,
                           .n = grid_count(g),
                           .x = g->x,
                           .y = numbers->curves[c].median,
                           .low = timed ? numbers->curves[c].low : NULL,
                           .high = timed ? numbers->curves[c].high : NULL,
                           .marker_growth = timed ? 0 : MARKER_STEP * (double)(count - 1 - c)};
    }
    return (chart_panel){.title = p->title,
                         .x = {.label = s->paper->experiments[p->experiment].x_label,
                               .logarithmic = true,
                               .ticks = g->x,
                               .tick_count = grid_count(g)},
                         .y = {.label = p->name, .logarithmic = !p->linear, .from_zero = p->linear},
                         .series = numbers->series,
                         .series_count = count};
}

/* An SVG of the panels that were measured, or an empty picture if none was. */
static bool figure_plot(const study *s, const figure *f, picture *out, io_error *error) {
    panel_numbers numbers[MAX_PANELS];
    chart_panel panels[MAX_PANELS];
    size_t count = 0;
    for (const figure_panel *p = f->panels; p->name; p++) {
        if (!s->readings[p->experiment].taken) continue;
        panels[count] = lay_out(s, p, &numbers[count]);
        count++;
    }
    return count == 0 || chart_draw(&(chart){.panels = panels, .panel_count = count}, out, error);
}

static bool put_figure(page *p, const study *s, const figure *f, io_error *error) {
    picture plot = {0};
    if (!figure_plot(s, f, &plot, error)) return false;
    page_section(p, anchor_of(f).text, sentence_of("Figure %u. %s", f->number, f->name).text);
    if (plot.size) page_picture(p, &plot);
    picture_destroy(&plot);
    bool measured = true;
    for (const figure_panel *shown = f->panels; shown->name; shown++) {
        const readings *r = &s->readings[shown->experiment];
        measured = measured && r->taken && !r->objection.text[0];
        if (shown == f->panels || shown->experiment != shown[-1].experiment)
            put_setup(p, s, shown->experiment);
    }
    for (const claim *c = f->claims; c->name; c++) put_claim(p, s, c);
    page_begin(p, "dl", NULL);
    if (f->remark && measured) page_term(p, "Also", f->remark(s).text);
    page_term(p, "We assume", f->assumption);
    page_end(p);
    for (const figure_panel *shown = f->panels; shown->name; shown++)
        if (s->readings[shown->experiment].taken) put_numbers(p, s, shown);
    return true;
}

static void put_method(page *p, const study *s) {
    page_section(p, "method", "Method and assumptions");
    page_begin(p, "ul", NULL);
    page_element(p, "li", NULL,
                 sentence_of("A time is the median of %d runs, and its bar reaches from the "
                             "fastest to the slowest. One run before them warms up and has its "
                             "answer checked, which every timed run must repeat to the bit.",
                             TIMED_RUNS)
                     .text);
    for (const char *const *a = s->paper->assumptions; *a; a++) page_element(p, "li", NULL, *a);
    page_end(p);
}

static void put_machine(page *p, const study *s) {
    const machine *m = &s->machine;
    page_section(p, "machine", "The machine");
    page_begin(p, "dl", "wide");
    page_term(p, "Renderer", m->renderer.text);
    page_term(p, "Driver", m->driver.text);
    page_term(p, "Processor", m->processor.text);
    for (size_t i = 0; s->paper->rigs[i].name; i++)
        page_term(p, s->paper->rigs[i].name, m->rigs[i].text);
    page_term(p, "System", m->system.text);
    page_term(p, s->paper->data_name, s->options.data);
    page_term(p, "Run",
              sentence_of("glcluster %s, seed %llu, %s, in %s", glc_version(),
                          (unsigned long long)s->options.seed, m->date.text,
                          say_seconds(s->seconds).text)
                  .text);
    page_term(p, "The paper's", s->paper->hardware);
    page_end(p);
}

static bool put_markdown(page *p, const study *s, io_error *error) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = os_memory_open(&text, &size);
    if (stream) study_print_markdown(s, stream);
    const bool ok = stream && os_memory_close(stream);
    page_begin(p, "details", NULL);
    page_element(p, "summary", NULL, "The claim table as Markdown");
    if (ok) page_element(p, "pre", NULL, text);
    page_end(p);
    free(text);
    return ok || io_fail(error, "out of memory while writing the report");
}

bool study_write_html(const study *s, output *out, io_error *error) {
    page p;
    if (!page_open(&p, s->paper->title, error)) return false;
    put_summary(&p, s);
    bool ok = put_markdown(&p, s, error);
    for (const figure *f = s->paper->figures; f->name && ok; f++)
        ok = !study_shows(s, f) || put_figure(&p, s, f, error);
    put_method(&p, s);
    put_machine(&p, s);
    ok = ok && page_finish(&p, error) && output_write_whole(out, p.bytes, p.size, error);
    page_destroy(&p);
    return ok;
}
