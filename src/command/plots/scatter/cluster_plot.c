/* Lays out the cluster plot: heading, panel, rows, centers and legend. */
#include "command/plots/scatter/cluster_plot.h"

#include "command/plots/draw/panel.h"
#include "command/plots/scatter/batches.h"
#include "command/plots/scatter/dots.h"

/* Marks the clusters' centers, with their numbers while there is room.
 *
 * A center is a badge with its cluster's number. Where badges would collide, or one would hide its
 * whole cluster's few rows, the center is a dot and its badge stands aside on a thin line. */

#define CENTERS_MAX_NUMBERED 150
#define CENTERS_MAX_MARKED 4096 /* more would hide the rows */

#define DIRECTIONS 12
#define RINGS 5
#define FEW_ROWS 10

typedef struct badges {
    const scatter *s;
    const panel *p;
    double radius;
    point centers[CENTERS_MAX_NUMBERED]; /* on the page */
    point places[CENTERS_MAX_NUMBERED];  /* NaN for a badge without one */
} badges;

static bool are_within(point a, point b, double distance) {
    return hypot(a.x - b.x, a.y - b.y) < distance;
}

static bool is_free(const badges *b, size_t owner, point at) {
    for (size_t j = 0; j < b->s->plot->k; j++) {
        if (j == owner) continue;
        if (are_within(at, b->centers[j], b->radius + 4)) return false;
        if (are_within(at, b->places[j], 2 * b->radius + 2)) return false;
    }
    return true;
}

static bool is_inside(box area, point at, double margin) {
    return at.x >= area.left + margin && at.x <= area.left + area.width - margin &&
           at.y >= area.top + margin && at.y <= area.top + area.height - margin;
}

static point find_place_aside(const badges *b, size_t j) {
    for (int ring = 1; ring <= RINGS; ring++) {
        for (int i = 0; i < DIRECTIONS; i++) {
            const double angle = 2 * M_PI * (i - 1.5) / DIRECTIONS;
            const double extent = (ring + 0.1) * (2 * b->radius + 2);
            const point at = {b->centers[j].x + extent * cos(angle),
                              b->centers[j].y + extent * sin(angle)};
            if (is_inside(b->p->area, at, b->radius) && is_free(b, j, at)) return at;
        }
    }
    return (point){NAN, NAN};
}

static void place_badges(badges *b) {
    const size_t k = b->s->plot->k;
    for (size_t j = 0; j < k; j++) {
        b->centers[j] = panel_place(b->p, b->s->groups[j].center);
        b->places[j] = (point){NAN, NAN};
    }
    for (size_t j = 0; j < k; j++)
        if (b->s->groups[j].size > FEW_ROWS && is_free(b, j, b->centers[j]))
            b->places[j] = b->centers[j];
    for (size_t j = 0; j < k; j++)
        if (isnan(b->places[j].x)) b->places[j] = find_place_aside(b, j);
}

static void draw_disc(cairo_t *cr, uint32_t color, point at, double radius) {
    marker_draw(cr, (marker){.color = color}, at, radius, 1);
}

static void draw_badge(cairo_t *cr, const badges *b, size_t j) {
    draw_disc(cr, MARKER_INK, b->places[j], b->radius);
    draw_disc(cr, b->s->groups[j].look.color, b->places[j], b->radius - 0.7);
    draw_disc(cr, MARKER_PAPER, b->places[j], b->radius - 2.2);
    const phrase number = grouped(j);
    text_draw(cr, TEXT_BADGE, number.text, b->places[j], TEXT_CENTER);
}

static void draw_numbered(cairo_t *cr, const scatter *s, const panel *p) {
    const size_t k = s->plot->k;
    badges b = {.s = s, .p = p, .radius = k <= 10 ? 8.5 : k <= 100 ? 10 : 13};
    place_badges(&b);
    for (size_t j = 0; j < k; j++) {
        if (isnan(b.centers[j].x) || are_within(b.centers[j], b.places[j], 1)) continue;
        if (!isnan(b.places[j].x)) draw_line(cr, MARKER_INK, 0.7, b.centers[j], b.places[j]);
        draw_disc(cr, MARKER_INK, b.centers[j], 1.5);
    }
    for (size_t j = 0; j < k; j++)
        if (!isnan(b.places[j].x)) draw_badge(cr, &b, j);
}

static void centers_draw(cairo_t *cr, const scatter *s, const panel *p) {
    const size_t k = s->plot->k;
    if (s->plot->compact && k > COMPACT_NUMBERED) return;
    if (k <= CENTERS_MAX_NUMBERED) {
        draw_numbered(cr, s, p);
        return;
    }
    for (size_t j = 0; j < k && k <= CENTERS_MAX_MARKED; j++)
        if (!isnan(s->groups[j].center.x))
            draw_disc(cr, MARKER_INK, panel_place(p, s->groups[j].center), 1.5);
}

#define MAX_VECTOR_ROWS 2000 /* above this, rows are dots in one bitmap */
#define AREA_WIDTH 600
#define AREA_HEIGHT 480
#define COMPACT_SIDE 330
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
    marker *shared = w->s.plot->looks;
    for (size_t j = 0; shared && j <= k; j++) {
        if (w->s.plot->keeps_colors) w->s.groups[j].look = shared[j];
        shared[j] = w->s.groups[j].look;
    }
}

typedef struct marker_pass {
    const drawing *w;
    bool noise; /* which rows it draws */
} marker_pass;

static void draw_markers(void *user, size_t first, size_t count, double *values) {
    const marker_pass *pass = user;
    const scatter *s = &pass->w->s;
    const double radius = s->rows <= 300 ? 3.4 : s->rows <= 1000 ? 2.8 : 2.3;
    const double shrink = s->plot->compact ? 0.8 : 1;
    for (size_t i = 0; i < count; i++) {
        const point at = scatter_project(s, first + i, values + i * s->plot->d);
        const size_t group = scatter_group_of(s, first + i);
        if (isnan(at.x) || (group == s->plot->k) != pass->noise) continue;
        marker_draw(pass->w->cr, s->groups[group].look, panel_place(&pass->w->p, at),
                    shrink * radius, 0.85);
    }
}

static bool draw_rows(const drawing *w, io_error *error) {
    if (w->dots) {
        draw_bitmap(w->cr, w->dots, (point){w->p.area.left, w->p.area.top});
        return true;
    }
    const cluster_plot *plot = w->s.plot;
    marker_pass below = {w, true};
    marker_pass above = {w, false};
    return batches_visit(plot->data, plot->n, plot->d, draw_markers, &below, error) &&
           batches_visit(plot->data, plot->n, plot->d, draw_markers, &above, error);
}

static double legend_width(const scatter *s) {
    if (s->plot->k > LEGEND_MAX_CLUSTERS || s->plot->compact) return 0;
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
        const phrase name = j < k ? grouped(j) : (phrase){"none"};
        const phrase size = grouped(w->s.groups[j].size);
        marker_draw(w->cr, w->s.groups[j].look, (point){left + 6, y}, 4.2, 1);
        text_draw(w->cr, TEXT_SMALL, name.text, (point){left + 18, y}, TEXT_LEFT);
        text_draw(w->cr, TEXT_SMALL, size.text, (point){right, y}, TEXT_RIGHT);
    }
}

static text_line caption_of(const scatter *s) {
    const cluster_plot *plot = s->plot;

    const char *marks = plot->k == 0 || plot->k > CENTERS_MAX_MARKED ? NULL
                        : plot->k > CENTERS_MAX_NUMBERED             ? "Black dots"
                                                                     : "Numbers";
    text_line caption;
    const int used =
        snprintf(caption.text, sizeof caption.text, "%s, %s, %s.", counted(s->rows, "row").text,
                 counted(plot->d, s->pc.scaled ? "scaled column" : "column").text,
                 counted(plot->k, "cluster").text);
    if (marks)
        snprintf(caption.text + used, sizeof caption.text - (size_t)used, " %s mark the %s.", marks,
                 plot->centers ? "centers" : "means");
    return caption;
}

static bool draw_page(drawing *w, picture *out, io_error *error) {
    const box area = w->p.area;
    const double width =
        area.left + area.width + legend_width(&w->s) + (w->s.plot->compact ? 14 : 26);
    canvas page;
    if (!canvas_open(&page, out, width, area.top + area.height + PANEL_BELOW + 2, error))
        return false;
    w->cr = page.cr;
    const text_line caption = caption_of(&w->s);
    if (!w->s.plot->compact)
        canvas_heading(&page, area.left, width - area.left - 20, w->s.plot->title, caption.text);
    panel_draw(w->cr, &w->p);
    const bool drawn = draw_rows(w, error);
    centers_draw(w->cr, &w->s, &w->p);
    if (legend_width(&w->s) > 0) draw_legend(w);

    const char *descriptions[] = {caption.text, w->s.x_label.text, w->s.y_label.text, NULL};
    const bool closed = canvas_close(&page, w->s.plot->title, descriptions, error);
    if (!drawn) picture_destroy(out);
    return drawn && closed;
}

bool cluster_plot_draw(const cluster_plot *plot, picture *out, io_error *error) {
    drawing w = {0};
    bool drawn = false;
    if (!scatter_survey(plot, &w.s, error)) goto done;
    const box area = plot->compact
                         ? (box){PANEL_LEFT, 10, COMPACT_SIDE, COMPACT_SIDE}
                         : (box){PANEL_LEFT, plot->title ? 62 : 38, AREA_WIDTH, AREA_HEIGHT};
    const chart_axis x = {.label = w.s.x_label.text};
    const chart_axis y = {.label = w.s.y_label.text, .integers = plot->d == 1};
    panel_plan(&w.p, area, &x, w.s.x, &y, w.s.y);
    const bool as_markers = w.s.rows <= MAX_VECTOR_ROWS;
    choose_looks(&w, as_markers);
    if (!as_markers && !(w.dots = dots_render(&w.s, &w.p, error))) goto done;
    drawn = draw_page(&w, out, error);
done:
    cairo_surface_destroy(w.dots);
    scatter_destroy(&w.s);
    return drawn;
}
