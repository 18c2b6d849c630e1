/* A depth buffer, as in the raster engine. Every row falls into a pixel with a depth that is chance
 * times the size of its cluster, and the nearest one gives the pixel its color. So the rows' order
 * does not matter, equal clusters mingle, and a small cluster lies on top of a large one. Each
 * pixel that was hit then grows into a dot. Pixels under more rows are more opaque. */
#include "command/plots/scatter/dots.h"

#include "command/base/scramble.h"
#include "command/plots/scatter/batches.h"

#include <stdlib.h>

#define FAINTEST 0.58
#define OPACITY_LEVELS 12   /* few, so that the bitmap compresses */
#define NOISE_DEPTH 1e15F   /* behind every cluster */
#define RARE_NEARNESS 1e-20 /* in front, however many rows share the pixel */

typedef struct pixel {
    float rows;
    float depth;
    uint32_t group;
} pixel;

typedef struct layer {
    const scatter *s;
    const panel *p;
    int width, height;
    pixel *hits;  /* where the rows fell */
    pixel *inked; /* the same, grown into dots */
} layer;

static void deposit(pixel *target, float rows, float depth, uint32_t group) {
    if (target->rows == 0 || depth < target->depth) {
        target->depth = depth;
        target->group = group;
    }
    target->rows += rows;
}

/* How many rows there would be if all clusters were this sparse; `rows` itself unless it is rare.
 */
static double crowd_of(const scatter *s, uint32_t group) {
    return fmin((double)s->rows, 10.0 * (double)s->groups[group].size * (double)(s->plot->k + 1));
}

static bool is_rare(const scatter *s, uint32_t group) {
    return crowd_of(s, group) < (double)s->rows;
}

static float depth_of(const scatter *s, size_t row, uint32_t group) {
    if (group == s->plot->k) return NOISE_DEPTH;
    const double depth = scramble(row) * (double)s->groups[group].size;
    return (float)(is_rare(s, group) ? depth * RARE_NEARNESS : depth);
}

static void drop_rows(void *user, size_t first, size_t count, double *values) {
    const layer *l = user;
    const scatter *s = l->s;
    for (size_t i = 0; i < count; i++) {
        const point at = scatter_project(s, first + i, values + i * s->plot->d);
        if (isnan(at.x)) continue;
        const int x = (int)(axis_fraction(&l->p->x, at.x) * l->width);
        const int y = (int)((1 - axis_fraction(&l->p->y, at.y)) * l->height);
        if (x < 0 || x >= l->width || y < 0 || y >= l->height) continue;
        const uint32_t group = (uint32_t)scatter_group_of(s, first + i);
        deposit(&l->hits[y * l->width + x], 1, depth_of(s, first + i, group), group);
    }
}

/* In bitmap pixels. Dots shrink as they grow in number, and those of rare clusters stay large. */
static double radius_of(const scatter *s, uint32_t group) {
    return fmin(4.5, fmax(1.3, 30 / pow(crowd_of(s, group), 0.25)));
}

static void grow_dot(const layer *l, int x, int y) {
    const pixel hit = l->hits[y * l->width + x];
    const double radius = radius_of(l->s, hit.group);
    const int extent = (int)(radius + 0.5);
    for (int v = y - extent; v <= y + extent; v++) {
        for (int u = x - extent; u <= x + extent; u++) {
            if (u < 0 || u >= l->width || v < 0 || v >= l->height) continue;
            const double cover = radius + 0.5 - sqrt((u - x) * (u - x) + (v - y) * (v - y));
            if (cover <= 0) continue;
            /* A dot's soft rim must not hide its neighbor's middle. */
            const float depth = cover < 0.5 ? INFINITY : hit.depth;
            const float rows = cover < 1 ? (float)cover * hit.rows : hit.rows;
            deposit(&l->inked[v * l->width + u], rows, depth, hit.group);
        }
    }
}

/* As cairo stores it: alpha first, and the color multiplied by it. */
static uint32_t premultiplied(uint32_t color, double opacity) {
    const uint32_t alpha = (uint32_t)lround(opacity * OPACITY_LEVELS) * 255 / OPACITY_LEVELS;
    uint32_t packed = alpha << 24;
    for (int shift = 0; shift < 24; shift += 8)
        packed |= ((color >> shift & 255) * alpha + 127) / 255 << shift;
    return packed;
}

static double opacity_of(const layer *l, pixel ink, double most_rows) {
    const double single = is_rare(l->s, ink.group) ? 1 : FAINTEST;
    if (ink.rows <= 1) return single * ink.rows;
    return fmin(1, single + (1 - single) * logf(ink.rows) / log(most_rows));
}

/* The density that is fully opaque: a few times that around a typical row. */
static double saturating_rows(const layer *l) {
    double rows = 0;
    double logs = 0;
    for (const pixel *ink = l->inked; ink < l->inked + (ptrdiff_t)l->width * l->height; ink++) {
        if (ink->rows == 0) continue;
        rows += ink->rows;
        logs += ink->rows * logf(ink->rows);
    }
    return rows > 0 ? fmax(3, 2 * exp(logs / rows)) : 3;
}

static void paint(const layer *l, cairo_surface_t *bitmap) {
    const double most_rows = saturating_rows(l);
    uint32_t *out = (uint32_t *)(void *)cairo_image_surface_get_data(bitmap);
    const int stride = cairo_image_surface_get_stride(bitmap) / (int)sizeof *out;
    for (int y = 0; y < l->height; y++) {
        for (int x = 0; x < l->width; x++) {
            const pixel ink = l->inked[y * l->width + x];
            if (ink.rows == 0) continue;
            out[y * stride + x] =
                premultiplied(l->s->groups[ink.group].look.color, opacity_of(l, ink, most_rows));
        }
    }
    cairo_surface_mark_dirty(bitmap);
}

cairo_surface_t *dots_render(const scatter *s, const panel *p, io_error *error) {
    layer l = {s,    p,   (int)p->area.width * CANVAS_DENSITY, (int)p->area.height * CANVAS_DENSITY,
               NULL, NULL};
    l.hits = calloc((size_t)l.width * (size_t)l.height, sizeof *l.hits);
    l.inked = calloc((size_t)l.width * (size_t)l.height, sizeof *l.inked);
    cairo_surface_t *bitmap = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, l.width, l.height);
    cairo_surface_t *result = NULL;
    if (!l.hits || !l.inked || cairo_surface_status(bitmap) != CAIRO_STATUS_SUCCESS) {
        canvas_out_of_memory(error);
        goto done;
    }
    if (!batches_visit(s->plot->data, s->plot->n, s->plot->d, drop_rows, &l, error)) goto done;
    for (int y = 0; y < l.height; y++)
        for (int x = 0; x < l.width; x++)
            if (l.hits[y * l.width + x].rows > 0) grow_dot(&l, x, y);
    paint(&l, bitmap);
    result = cairo_surface_reference(bitmap);
done:
    cairo_surface_destroy(bitmap);
    free(l.inked);
    free(l.hits);
    return result;
}
