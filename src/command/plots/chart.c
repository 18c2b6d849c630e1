/* What a chart draws inside a panel, and then the layout of the title, the panels and one legend.
 */
#include "command/plots/chart.h"

#include "command/plots/draw/panel.h"

#include <string.h>

#define SERIES_SAMPLE_WIDTH 28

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

static void draw_curve(cairo_t *cr, const panel *p, const chart_series *s, size_t look) {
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

/* `look` numbers a color, a marker and a dash pattern. */
static void series_draw(cairo_t *cr, const panel *p, const chart_series *series, size_t look) {
    if (series->low && series->high) draw_error_bars(cr, p, series, look);
    draw_curve(cr, p, series, look);
    const double radius =
        (series->n > 40 ? MARKER_RADIUS / 2 : MARKER_RADIUS) + series->marker_growth;
    for (size_t i = 0; i < series->n; i++) {
        const bool on_line = (i > 0 && is_shown(p, series, i - 1)) || is_shown(p, series, i + 1);
        if (is_shown(p, series, i) && (series->style != CHART_LINE || !on_line))
            marker_draw(cr, marker_of(look), place(p, series, i), radius, 1);
    }
}

/* A short stretch for the legend, to the right of `at`. */
static void series_draw_sample(cairo_t *cr, chart_style style, size_t look, point at) {
    cairo_move_to(cr, at.x, at.y);
    cairo_rel_line_to(cr, SERIES_SAMPLE_WIDTH, 0);
    stroke_line(cr, style, look);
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
static void series_draw_mark(cairo_t *cr, const panel *p, const chart_mark *mark) {
    const point value = {mark->x, mark->y};
    if (!panel_can_show(p, value)) return;
    draw_ring(cr, panel_place(p, value), RING_RADIUS);
    if (!mark->text) return;
    const text_line words = text_fit(cr, TEXT_SMALL, mark->text, p->area.width / 2 - 20);
    const point end = {p->area.left + p->area.width, p->area.top - 14};
    text_draw(cr, TEXT_SMALL, words.text, end, TEXT_RIGHT);
    draw_ring(cr, (point){end.x - text_width(cr, TEXT_SMALL, words.text) - 10, end.y}, 4.5);
}

#define TITLE_HEIGHT 36
#define PANEL_ABOVE 32
#define PANEL_RIGHT 22
#define LEGEND_ROW 20
#define LEGEND_MAX_ENTRIES 56 /* as many as there are looks */

typedef struct legend {
    const chart_series *entries[LEGEND_MAX_ENTRIES]; /* the first series of each name */
    size_t count;
    size_t columns;
    double entry_width;
} legend;

typedef struct layout {
    size_t columns;
    double cell_width, cell_height; /* of a panel with its labels */
    double top, width, legend_top, height;
} layout;

/* `l->count` if the name is not there. */
static size_t find_entry(const legend *l, const char *name) {
    size_t i = 0;
    while (i < l->count && strcmp(l->entries[i]->name, name) != 0) i++;
    return i;
}

static bool collect_entries(const chart *c, legend *l, io_error *error) {
    for (const chart_panel *p = c->panels; p < c->panels + c->panel_count; p++) {
        for (size_t i = 0; i < p->series_count; i++) {
            const chart_series *s = &p->series[i];
            if (!s->name || find_entry(l, s->name) < l->count) continue;
            if (l->count == LEGEND_MAX_ENTRIES)
                return io_fail(error, "a chart tells at most %d named series apart",
                               LEGEND_MAX_ENTRIES);
            l->entries[l->count++] = s;
        }
    }
    return true;
}

/* The page's height depends on the legend, so the names are measured before there is a page. */
static void plan_legend(legend *l, double width) {
    cairo_surface_t *scratch = cairo_image_surface_create(CAIRO_FORMAT_A8, 1, 1);
    cairo_t *cr = cairo_create(scratch);
    double widest = 0;
    for (size_t i = 0; i < l->count; i++)
        widest = fmax(widest, text_width(cr, TEXT_SMALL, l->entries[i]->name));
    cairo_destroy(cr);
    cairo_surface_destroy(scratch);
    l->entry_width = fmin(SERIES_SAMPLE_WIDTH + 1.05 * widest + 18, width);
    l->columns = (size_t)(width / l->entry_width);
}

static layout plan_layout(const chart *c, legend *l) {
    const size_t count = c->panel_count;
    layout page = {.columns = count == 4 ? 2 : 3};
    if (page.columns > count) page.columns = count;
    const size_t rows = (count + page.columns - 1) / page.columns;
    page.cell_width = c->compact ? 420 : count == 1 ? 640 : page.columns < 3 ? 440 : 370;
    page.cell_height = c->compact ? 280 : count == 1 ? 420 : page.columns < 3 ? 320 : 280;
    page.top = c->title ? TITLE_HEIGHT : 0;
    page.width = (double)page.columns * page.cell_width;
    page.legend_top = page.top + (double)rows * page.cell_height;
    plan_legend(l, page.width - PANEL_LEFT - PANEL_RIGHT);
    const size_t legend_rows = (l->count + l->columns - 1) / l->columns;
    page.height = page.legend_top + (double)legend_rows * LEGEND_ROW + 8;
    return page;
}

static void draw_legend(cairo_t *cr, const legend *l, double top) {
    for (size_t i = 0; i < l->count; i++) {
        const size_t row = i / l->columns;
        const point at = {PANEL_LEFT + (double)(i % l->columns) * l->entry_width,
                          top + ((double)row + 0.5) * LEGEND_ROW};
        series_draw_sample(cr, l->entries[i]->style, i, at);
        const double indent = SERIES_SAMPLE_WIDTH + 7;
        const text_line name =
            text_fit(cr, TEXT_SMALL, l->entries[i]->name, l->entry_width - indent);
        text_draw(cr, TEXT_SMALL, name.text, (point){at.x + indent, at.y}, TEXT_LEFT);
    }
}

static void include_point(const chart_panel *p, point value, interval *x, interval *y) {
    if (!axis_can_show(p->x.logarithmic, value.x)) return;
    interval_include(x, value.x);
    if (axis_can_show(p->y.logarithmic, value.y)) interval_include(y, value.y);
}

static void measure_values(const chart_panel *p, interval *x, interval *y) {
    *x = *y = INTERVAL_EMPTY;
    for (size_t j = 0; j < p->series_count; j++) {
        const chart_series *s = &p->series[j];
        for (size_t i = 0; i < s->n; i++) {
            include_point(p, (point){s->x[i], s->y[i]}, x, y);
            if (!s->low || !s->high) continue;
            include_point(p, (point){s->x[i], s->low[i]}, x, y);
            include_point(p, (point){s->x[i], s->high[i]}, x, y);
        }
    }
    if (p->mark) include_point(p, (point){p->mark->x, p->mark->y}, x, y);
}

static void draw_panel(cairo_t *cr, const chart_panel *content, box area, const legend *l) {
    interval x;
    interval y;
    measure_values(content, &x, &y);
    panel p;
    panel_plan(&p, area, &content->x, x, &content->y, y);
    panel_draw(cr, &p);
    const double room = content->mark && content->mark->text ? area.width / 2 : area.width;
    const text_line title = text_fit(cr, TEXT_HEADING, content->title, room);
    text_draw(cr, TEXT_HEADING, title.text, (point){area.left, area.top - 14}, TEXT_LEFT);

    size_t unnamed = l->count; /* these take the looks that the legend leaves */
    for (size_t i = 0; i < content->series_count; i++) {
        const chart_series *s = &content->series[i];
        series_draw(cr, &p, s, s->name ? find_entry(l, s->name) : unnamed++);
    }
    if (content->mark) series_draw_mark(cr, &p, content->mark);
}

static box area_of(const layout *page, size_t index) {
    const size_t row = index / page->columns;
    return (box){(double)(index % page->columns) * page->cell_width + PANEL_LEFT,
                 page->top + (double)row * page->cell_height + PANEL_ABOVE,
                 page->cell_width - PANEL_LEFT - PANEL_RIGHT,
                 page->cell_height - PANEL_ABOVE - PANEL_BELOW};
}

bool chart_draw(const chart *c, picture *out, io_error *error) {
    if (c->panel_count == 0 || c->panel_count > CHART_MAX_PANELS)
        return io_fail(error, "a chart has %zu panels, expected 1..%d", c->panel_count,
                       CHART_MAX_PANELS);
    legend l = {0};
    if (!collect_entries(c, &l, error)) return false;
    const layout plan = plan_layout(c, &l);
    canvas page;
    if (!canvas_open(&page, out, plan.width, plan.height, error)) return false;

    canvas_heading(&page, PANEL_LEFT, plan.width - PANEL_LEFT - PANEL_RIGHT, c->title, NULL);
    const char *descriptions[3 * CHART_MAX_PANELS + 1] = {0};
    size_t described = 0;
    for (size_t i = 0; i < c->panel_count; i++) {
        const chart_panel *p = &c->panels[i];
        draw_panel(page.cr, p, area_of(&plan, i), &l);
        if (p->title) descriptions[described++] = p->title;
        if (p->y.label) descriptions[described++] = p->y.label;
        if (p->mark && p->mark->text) descriptions[described++] = p->mark->text;
    }
    draw_legend(page.cr, &l, plan.legend_top);
    return canvas_close(&page, c->title, descriptions, error);
}
