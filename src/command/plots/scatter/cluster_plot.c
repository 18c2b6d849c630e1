/* Lays out the cluster plot: heading, panel, rows, centers and legend. */
#include "command/plots/scatter/cluster_plot.h"

#include "command/plots/scatter/batches.h"
#include "command/plots/scatter/centers.h"
#include "command/plots/scatter/dots.h"

#define MAX_VECTOR_ROWS 2000 /* above this, rows are dots in one bitmap */
#define AREA_WIDTH 600
#define AREA_HEIGHT 480
#define LEGEND_ROW 17
#define LEGEND_MAX_CLUSTERS 26

typedef struct drawing {
    cairo_t *cr;
    scatter s;
    panel p;
    cairo_surface_t *dots; /* NULL when the rows are markers */
} drawing;

/* The hue whose nearest use among the earlier clusters is farthest from cluster j. */
static uint32_t most_distant_hue(const drawing *w, size_t j) {
    const point here = panel_place(&w->p, w->s.groups[j].center);
    uint32_t best = marker_at(0).color;
    double farthest = -1;
    /* The last hue, yellow, is faint, and worth having only in a crowd. */
    const size_t hues = w->s.plot->k <= LEGEND_MAX_CLUSTERS ? MARKER_HUES - 1 : MARKER_HUES;
    for (size_t h = 0; h < hues; h++) {
        const uint32_t hue = marker_at(h).color;
        double nearest = INFINITY;
        for (const scatter_group *other = w->s.groups; other < w->s.groups + j; other++) {
            if (other->look.color != hue) continue;
            const point there = panel_place(&w->p, other->center);
            nearest = fmin(nearest, hypot(there.x - here.x, there.y - here.y));
        }
        if (nearest > farthest) {
            farthest = nearest;
            best = hue;
        }
    }
    return best;
}

/* When colors must repeat, they do so far apart, and the centers' numbers tell the rest. */
static void choose_looks(drawing *w, bool shapes) {
    const size_t k = w->s.plot->k;
    for (size_t j = 0; j < k; j++) {
        marker *look = &w->s.groups[j].look;
        *look = marker_at(k <= MARKER_COLORS ? j : j % MARKER_HUES);
        if (k > MARKER_COLORS && k <= CENTERS_MAX_MARKED) look->color = most_distant_hue(w, j);
        if (!shapes) look->shape = 0;
    }
    w->s.groups[k].look = (marker){.color = MARKER_GRAY};
}

typedef struct marker_pass {
    const drawing *w;
    bool noise; /* which rows it draws */
} marker_pass;

static void draw_markers(void *user, size_t first, size_t count, double *values) {
    const marker_pass *pass = user;
    const scatter *s = &pass->w->s;
    const double radius = s->rows <= 300 ? 3.4 : s->rows <= 1000 ? 2.8 : 2.3;
    for (size_t i = 0; i < count; i++) {
        const point at = scatter_project(s, first + i, values + i * s->plot->d);
        const size_t group = scatter_group_of(s, first + i);
        if (isnan(at.x) || (group == s->plot->k) != pass->noise) continue;
        marker_draw(pass->w->cr, s->groups[group].look, panel_place(&pass->w->p, at), radius, 0.85);
    }
}

static bool draw_rows(const drawing *w, io_error *error) {
    if (w->dots) {
        cairo_save(w->cr);
        cairo_translate(w->cr, w->p.area.left, w->p.area.top);
        cairo_scale(w->cr, 1.0 / CANVAS_DENSITY, 1.0 / CANVAS_DENSITY);
        cairo_set_source_surface(w->cr, w->dots, 0, 0);
        cairo_paint(w->cr);
        cairo_restore(w->cr);
        return true;
    }
    const cluster_plot *plot = w->s.plot;
    marker_pass below = {w, true};
    marker_pass above = {w, false};
    return batches_visit(plot->data, plot->n, plot->d, draw_markers, &below, error) &&
           batches_visit(plot->data, plot->n, plot->d, draw_markers, &above, error);
}

static double legend_width(const scatter *s) {
    if (s->plot->k > LEGEND_MAX_CLUSTERS) return 0;
    return s->rows < 100000 ? 110 : s->rows < 10000000 ? 130 : 146;
}

static void draw_legend(const drawing *w) {
    const size_t k = w->s.plot->k;
    const double left = w->p.area.left + w->p.area.width + 18;
    const double right = left + legend_width(&w->s) - 12;
    double y = w->p.area.top + 6;
    text_draw(w->cr, TEXT_SMALL, "Cluster", (point){left, y}, TEXT_LEFT);
    text_draw(w->cr, TEXT_SMALL, "Rows", (point){right, y}, TEXT_RIGHT);
    for (size_t j = 0; j < k + (w->s.groups[k].size > 0); j++) {
        y += LEGEND_ROW;
        const text_line name = j < k ? text_of_count(j) : text_clean("none");
        const text_line size = text_of_count(w->s.groups[j].size);
        marker_draw(w->cr, w->s.groups[j].look, (point){left + 6, y}, 4.2, 1);
        text_draw(w->cr, TEXT_SMALL, name.text, (point){left + 18, y}, TEXT_LEFT);
        text_draw(w->cr, TEXT_SMALL, size.text, (point){right, y}, TEXT_RIGHT);
    }
}

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static text_line caption_of(const scatter *s) {
    const cluster_plot *plot = s->plot;
    const text_line rows = text_of_count(s->rows);
    const text_line columns = text_of_count(plot->d);
    const text_line clusters = text_of_count(plot->k);
    const char *marks = plot->k == 0 || plot->k > CENTERS_MAX_MARKED ? NULL
                        : plot->k > CENTERS_MAX_NUMBERED             ? "Black dots"
                                                                     : "Numbers";
    text_line caption;
    const int used = snprintf(caption.text, sizeof caption.text,
                              "%.32s row%s, %.32s %scolumn%s, %.32s cluster%s.", rows.text,
                              plural(s->rows), columns.text, s->pc.scaled ? "scaled " : "",
                              plural(plot->d), clusters.text, plural(plot->k));
    if (marks)
        snprintf(caption.text + used, sizeof caption.text - (size_t)used, " %s mark the %s.", marks,
                 plot->centers ? "centers" : "means");
    return caption;
}

static bool draw_page(drawing *w, picture_format format, picture *out, io_error *error) {
    const box area = w->p.area;
    const double width = area.left + area.width + legend_width(&w->s) + 26;
    canvas page;
    if (!canvas_open(&page, format, width, area.top + area.height + PANEL_BELOW + 2, error))
        return false;
    w->cr = page.cr;
    const text_line title = text_fit(w->cr, TEXT_TITLE, w->s.plot->title, width - area.left - 20);
    const text_line caption = caption_of(&w->s);
    text_draw(w->cr, TEXT_TITLE, title.text, (point){area.left, 22}, TEXT_LEFT);
    text_draw(w->cr, TEXT_SMALL, caption.text, (point){area.left, area.top - 18}, TEXT_LEFT);
    panel_draw(w->cr, &w->p);
    const bool drawn = draw_rows(w, error);
    centers_draw(w->cr, &w->s, &w->p);
    if (legend_width(&w->s) > 0) draw_legend(w);

    const char *descriptions[] = {caption.text, w->s.x_label.text, w->s.y_label.text, NULL};
    const bool closed = canvas_close(&page, w->s.plot->title, descriptions, out, error);
    if (!drawn) picture_destroy(out);
    return drawn && closed;
}

bool cluster_plot_draw(const cluster_plot *plot, picture_format format, picture *out,
                       io_error *error) {
    *out = (picture){0};
    drawing w = {0};
    bool drawn = false;
    if (!scatter_survey(plot, &w.s, error)) goto done;
    const box area = {PANEL_LEFT, plot->title ? 62 : 38, AREA_WIDTH, AREA_HEIGHT};
    const chart_axis x = {.label = w.s.x_label.text};
    const chart_axis y = {.label = w.s.y_label.text, .integers = plot->d == 1};
    panel_plan(&w.p, area, &x, w.s.x, &y, w.s.y);
    const bool as_markers = w.s.rows <= MAX_VECTOR_ROWS;
    choose_looks(&w, as_markers);
    if (!as_markers && !(w.dots = dots_render(&w.s, &w.p, error))) goto done;
    drawn = draw_page(&w, format, out, error);
done:
    cairo_surface_destroy(w.dots);
    scatter_destroy(&w.s);
    return drawn;
}
