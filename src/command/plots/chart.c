/* Lays out the title, the panels and one legend for them all. */
#include "command/plots/chart.h"

#include "command/plots/draw/text.h"
#include "command/plots/series.h"

#include <stdlib.h>
#include <string.h>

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
    layout page = {.columns = c->columns ? c->columns : count == 4 ? 2 : 3};
    if (page.columns > count) page.columns = count;
    const size_t rows = (count + page.columns - 1) / page.columns;
    page.cell_width = count == 1 ? 640 : page.columns < 3 ? 440 : 370;
    page.cell_height = count == 1 ? 420 : page.columns < 3 ? 320 : 280;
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

bool chart_draw(const chart *c, picture_format format, picture *out, io_error *error) {
    *out = (picture){0};
    if (c->panel_count == 0 || c->panel_count > CHART_MAX_PANELS)
        return io_fail(error, "a chart has %zu panels, expected 1..%d", c->panel_count,
                       CHART_MAX_PANELS);
    legend l = {0};
    if (!collect_entries(c, &l, error)) return false;
    const layout plan = plan_layout(c, &l);
    canvas page;
    if (!canvas_open(&page, format, plan.width, plan.height, error)) return false;

    const text_line title =
        text_fit(page.cr, TEXT_TITLE, c->title, plan.width - PANEL_LEFT - PANEL_RIGHT);
    text_draw(page.cr, TEXT_TITLE, title.text, (point){PANEL_LEFT, 22}, TEXT_LEFT);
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
    return canvas_close(&page, c->title, descriptions, out, error);
}
