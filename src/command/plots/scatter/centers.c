/* A center is a badge with its cluster's number. Where badges would collide, or one would hide its
 * whole cluster's few rows, the center is a dot and its badge stands aside on a thin line. */
#include "command/plots/scatter/centers.h"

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
            const double reach = (ring + 0.1) * (2 * b->radius + 2);
            const point at = {b->centers[j].x + reach * cos(angle),
                              b->centers[j].y + reach * sin(angle)};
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

static void draw_leader(cairo_t *cr, point from, point to) {
    marker_use_color(cr, MARKER_INK, 1);
    cairo_set_line_width(cr, 0.7);
    cairo_move_to(cr, from.x, from.y);
    cairo_line_to(cr, to.x, to.y);
    cairo_stroke(cr);
}

static void draw_badge(cairo_t *cr, const badges *b, size_t j) {
    draw_disc(cr, MARKER_INK, b->places[j], b->radius);
    draw_disc(cr, b->s->groups[j].look.color, b->places[j], b->radius - 0.7);
    draw_disc(cr, MARKER_PAPER, b->places[j], b->radius - 2.2);
    const text_line number = text_of_count(j);
    text_draw(cr, TEXT_BADGE, number.text, b->places[j], TEXT_CENTER);
}

static void draw_numbered(cairo_t *cr, const scatter *s, const panel *p) {
    const size_t k = s->plot->k;
    badges b = {.s = s, .p = p, .radius = k <= 10 ? 8.5 : k <= 100 ? 10 : 13};
    place_badges(&b);
    for (size_t j = 0; j < k; j++) {
        if (isnan(b.centers[j].x) || are_within(b.centers[j], b.places[j], 1)) continue;
        if (!isnan(b.places[j].x)) draw_leader(cr, b.centers[j], b.places[j]);
        draw_disc(cr, MARKER_INK, b.centers[j], 1.5);
    }
    for (size_t j = 0; j < k; j++)
        if (!isnan(b.places[j].x)) draw_badge(cr, &b, j);
}

void centers_draw(cairo_t *cr, const scatter *s, const panel *p) {
    const size_t k = s->plot->k;
    if (k <= CENTERS_MAX_NUMBERED) {
        draw_numbered(cr, s, p);
        return;
    }
    for (size_t j = 0; j < k && k <= CENTERS_MAX_MARKED; j++)
        if (!isnan(s->groups[j].center.x))
            draw_disc(cr, MARKER_INK, panel_place(p, s->groups[j].center), 1.5);
}
