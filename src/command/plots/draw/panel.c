#include "command/plots/draw/panel.h"

void panel_plan(panel *p, box area, const chart_axis *x, interval x_values, const chart_axis *y,
                interval y_values) {
    p->area = area;
    p->x_label = x->label;
    p->y_label = y->label;
    axis_plan(&p->x, x, x_values, area.width, true);
    axis_plan(&p->y, y, y_values, area.height, false);
}

static void draw_rule(cairo_t *cr, uint32_t color, point from, double across, double down) {
    from = (point){snap(from.x), snap(from.y)};
    draw_line(cr, color, 1, from, (point){from.x + across, from.y + down});
}

/* The name gives way to the suffix, without which the ticks would mislead. */
static text_line full_label(cairo_t *cr, const char *name, const axis *a, double length) {
    const text_line fitted =
        text_fit(cr, TEXT_LABEL, name, length - text_width(cr, TEXT_LABEL, a->suffix));
    text_line line;
    snprintf(line.text, sizeof line.text, "%.400s%s", fitted.text, a->suffix);
    return line;
}

static void draw_x_axis(cairo_t *cr, const panel *p) {
    const double bottom = p->area.top + p->area.height;
    for (const tick *t = p->x.ticks; t < p->x.ticks + p->x.tick_count; t++) {
        const point foot = {p->area.left + p->area.width * axis_fraction(&p->x, t->value), bottom};
        if (*t->label) draw_rule(cr, GRID_COLOR, foot, 0, -p->area.height);
        draw_rule(cr, AXIS_COLOR, foot, 0, *t->label ? 5 : 3);
        text_draw(cr, TEXT_SMALL, t->label, (point){foot.x, bottom + 14}, TEXT_CENTER);
    }
    const text_line label = full_label(cr, p->x_label, &p->x, p->area.width);
    text_draw(cr, TEXT_LABEL, label.text, (point){p->area.left + p->area.width / 2, bottom + 35},
              TEXT_CENTER);
}

static void draw_y_axis(cairo_t *cr, const panel *p) {
    const double left = p->area.left;
    double widest = 0;
    for (const tick *t = p->y.ticks; t < p->y.ticks + p->y.tick_count; t++) {
        const point foot = {left,
                            p->area.top + p->area.height * (1 - axis_fraction(&p->y, t->value))};
        if (*t->label) draw_rule(cr, GRID_COLOR, foot, p->area.width, 0);
        draw_rule(cr, AXIS_COLOR, foot, *t->label ? -5 : -3, 0);
        text_draw(cr, TEXT_SMALL, t->label, (point){left - 8, foot.y}, TEXT_RIGHT);
        widest = fmax(widest, text_width(cr, TEXT_SMALL, t->label));
    }
    const text_line label = full_label(cr, p->y_label, &p->y, p->area.height + 20);
    const double beside_ticks = fmin(widest + 23, PANEL_LEFT - 7);
    text_draw_upright(cr, TEXT_LABEL, label.text,
                      (point){left - beside_ticks, p->area.top + p->area.height / 2});
}

void panel_draw(cairo_t *cr, const panel *p) {
    draw_x_axis(cr, p);
    draw_y_axis(cr, p);
    const point origin = {p->area.left, p->area.top + p->area.height};
    draw_rule(cr, AXIS_COLOR, origin, p->area.width, 0);
    draw_rule(cr, AXIS_COLOR, origin, 0, -p->area.height);
}
