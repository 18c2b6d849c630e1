#include "command/plots/series.h"

#include "command/plots/draw/marker.h"
#include "command/plots/draw/text.h"

#define MARKER_RADIUS 3.2
#define CAP_WIDTH 6.0
#define RING_RADIUS 7.0
#define RING_COLOR 0xD55E00U

/* Yellow is too faint for a line, so it trades places with black. */
static marker marker_of(size_t look) {
    marker m = marker_at(look);
    if (look % MARKER_COLORS >= MARKER_HUES - 1) m.color = marker_at(look ^ 1).color;
    return m;
}

/* Lines without markers differ by their dashes, as well as by color. */
static void stroke_line(cairo_t *cr, chart_style style, size_t look) {
    static const double dashes[][2] = {{0, 0}, {7, 3}, {2, 2.5}};
    const size_t pattern = style == CHART_LINE ? look % 3 : 0;
    marker_use_color(cr, marker_of(look).color, 1);
    cairo_set_line_width(cr, 1.75);
    cairo_set_dash(cr, dashes[pattern], pattern ? 2 : 0, 0);
    cairo_stroke(cr);
    cairo_set_dash(cr, NULL, 0, 0);
}

static bool is_shown(const panel *p, const chart_series *s, size_t i) {
    return i < s->n && panel_can_show(p, (point){s->x[i], s->y[i]});
}

static point place(const panel *p, const chart_series *s, size_t i) {
    return panel_place(p, (point){s->x[i], s->y[i]});
}

/* An end that the axis cannot show, such as 0 on a logarithmic one, runs uncapped to the edge. */
static void trace_half_bar(cairo_t *cr, const panel *p, point from, point end) {
    if (isnan(end.y)) return;
    cairo_move_to(cr, from.x, from.y);
    if (!panel_can_show(p, end)) {
        cairo_line_to(cr, from.x, p->area.top + (end.y > 1 ? 0 : p->area.height));
        return;
    }
    const point to = panel_place(p, end);
    cairo_line_to(cr, to.x, to.y);
    cairo_move_to(cr, to.x - CAP_WIDTH / 2, to.y);
    cairo_rel_line_to(cr, CAP_WIDTH, 0);
}

static void draw_error_bars(cairo_t *cr, const panel *p, const chart_series *s, size_t look) {
    for (size_t i = 0; i < s->n; i++) {
        if (!is_shown(p, s, i)) continue;
        trace_half_bar(cr, p, place(p, s, i), (point){s->x[i], s->low[i]});
        trace_half_bar(cr, p, place(p, s, i), (point){s->x[i], s->high[i]});
    }
    marker_use_color(cr, marker_of(look).color, 1);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
}

static void draw_line(cairo_t *cr, const panel *p, const chart_series *s, size_t look) {
    for (size_t i = 0; i < s->n; i++) {
        if (!is_shown(p, s, i)) continue;
        const point at = place(p, s, i);
        if (i > 0 && is_shown(p, s, i - 1))
            cairo_line_to(cr, at.x, at.y);
        else
            cairo_move_to(cr, at.x, at.y);
    }
    stroke_line(cr, s->style, look);
}

void series_draw(cairo_t *cr, const panel *p, const chart_series *series, size_t look) {
    if (series->low && series->high) draw_error_bars(cr, p, series, look);
    if (series->style != CHART_MARKERS) draw_line(cr, p, series, look);
    const double radius =
        (series->n > 40 ? MARKER_RADIUS / 2 : MARKER_RADIUS) + series->marker_growth;
    for (size_t i = 0; i < series->n; i++) {
        const bool on_line = (i > 0 && is_shown(p, series, i - 1)) || is_shown(p, series, i + 1);
        if (is_shown(p, series, i) && (series->style != CHART_LINE || !on_line))
            marker_draw(cr, marker_of(look), place(p, series, i), radius, 1);
    }
}

void series_draw_sample(cairo_t *cr, chart_style style, size_t look, point at) {
    if (style != CHART_MARKERS) {
        cairo_move_to(cr, at.x, at.y);
        cairo_rel_line_to(cr, SERIES_SAMPLE_WIDTH, 0);
        stroke_line(cr, style, look);
    }
    const point middle = {at.x + SERIES_SAMPLE_WIDTH / 2.0, at.y};
    if (style != CHART_LINE) marker_draw(cr, marker_of(look), middle, MARKER_RADIUS, 1);
}

static void draw_ring(cairo_t *cr, point at, double radius) {
    cairo_arc(cr, at.x, at.y, radius, 0, 2 * M_PI);
    marker_use_color(cr, RING_COLOR, 1);
    cairo_set_line_width(cr, 1.75);
    cairo_stroke(cr);
}

/* The words go above the panel, where no line can cross them. */
void series_draw_mark(cairo_t *cr, const panel *p, const chart_mark *mark) {
    const point value = {mark->x, mark->y};
    if (!panel_can_show(p, value)) return;
    draw_ring(cr, panel_place(p, value), RING_RADIUS);
    if (!mark->text) return;
    const text_line words = text_fit(cr, TEXT_SMALL, mark->text, p->area.width / 2 - 20);
    const point end = {p->area.left + p->area.width, p->area.top - 14};
    text_draw(cr, TEXT_SMALL, words.text, end, TEXT_RIGHT);
    draw_ring(cr, (point){end.x - text_width(cr, TEXT_SMALL, words.text) - 10, end.y}, 4.5);
}
