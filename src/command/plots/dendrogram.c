#include "command/plots/dendrogram.h"

#include "command/plots/draw/axis.h"
#include "command/plots/heat_map.h"

#include <stdlib.h>

#define MARGIN 24
#define TOP 66
#define BELOW 56
#define TREE_WIDTH 620
#define NARROW_TREE_WIDTH 300 /* beside a heat map */
#define TALL 900              /* the height of a tree without names */
#define NAMED_PITCH 14
#define LEAST_HEIGHT 120
#define NAMES_WIDTH 150
#define STRIP_WIDTH 26
#define GAP 5

enum { MIXED = -1 };

/* A leaf, or a merge. */
typedef struct node {
    size_t first, size; /* its leaves' places, from the top */
    double height, y;
    int32_t label; /* that all its leaves have, or MIXED */
} node;

typedef struct drawing {
    cairo_t *cr;
    const dendrogram *plot;
    size_t n;
    node *nodes;    /* numbered as in the linkage matrix */
    size_t *leaves; /* by place */
    uint64_t *rows; /* likewise */
    box area;
    double pitch;
    axis heights;
} drawing;

static node *child(const drawing *w, size_t merge, size_t side) {
    return &w->nodes[(size_t)w->plot->tree->linkage[4 * merge + side]];
}

/* The first of a merge's two clusters lies above the second, which is SciPy's order of leaves. */
static void place_nodes(const drawing *w) {
    const glc_hac_details *tree = w->plot->tree;
    for (size_t i = 0; i < w->n; i++) w->nodes[i].size = 1;
    for (size_t m = 0; m + 1 < w->n; m++)
        w->nodes[w->n + m] = (node){.size = child(w, m, 0)->size + child(w, m, 1)->size,
                                    .height = tree->linkage[4 * m + 2]};
    for (size_t m = w->n - 1; m-- > 0;) {
        child(w, m, 0)->first = w->nodes[w->n + m].first;
        child(w, m, 1)->first = w->nodes[w->n + m].first + child(w, m, 0)->size;
    }
    for (size_t i = 0; i < w->n; i++) {
        node *leaf = &w->nodes[i];
        leaf->y = w->area.top + ((double)leaf->first + 0.5) * w->pitch;
        leaf->label = w->plot->labels ? w->plot->labels[tree->rows[i]] : MIXED;
        w->leaves[leaf->first] = i;
        w->rows[leaf->first] = tree->rows[i];
    }
    for (size_t m = 0; m + 1 < w->n; m++) {
        const node *a = child(w, m, 0);
        const node *b = child(w, m, 1);
        w->nodes[w->n + m].y = (a->y + b->y) / 2;
        w->nodes[w->n + m].label = a->label == b->label ? a->label : MIXED;
    }
}

static void plan_heights(drawing *w) {
    interval heights = {0, 0};
    for (size_t i = w->n; i < 2 * w->n - 1; i++)
        interval_include(&heights, fmin(w->nodes[i].height, AXIS_LARGEST));
    if (heights.high == 0) heights.high = 1;
    axis_plan(&w->heights, &(chart_axis){.from_zero = true}, heights, w->area.width, true);
}

static double x_of(const drawing *w, double height) {
    return snap(w->area.left + w->area.width * fmax(0, 1 - height / w->heights.range.high));
}

static uint32_t color_of(int32_t label) {
    return label == MIXED ? AXIS_COLOR : marker_at((size_t)label % MARKER_COLORS).color;
}

static void draw_axis(const drawing *w) {
    const double bottom = w->area.top + w->area.height + GAP;

    for (const tick *t = w->heights.ticks; t < w->heights.ticks + w->heights.tick_count; t++) {
        if (!*t->label || t->value < 0) continue;
        const double x = x_of(w, t->value);
        draw_line(w->cr, GRID_COLOR, 1, (point){x, w->area.top}, (point){x, bottom});
        draw_line(w->cr, AXIS_COLOR, 1, (point){x, bottom}, (point){x, bottom + 5});
        text_draw(w->cr, TEXT_SMALL, t->label, (point){x, bottom + 14}, TEXT_CENTER);
    }
    draw_line(w->cr, AXIS_COLOR, 1, (point){w->area.left, bottom}, (point){x_of(w, 0), bottom});
    char label[128];
    snprintf(label, sizeof label, "height%s", w->heights.suffix);
    text_draw(w->cr, TEXT_LABEL, label, (point){w->area.left + w->area.width / 2, bottom + 35},
              TEXT_CENTER);
}

/* From its height, a merge has an arm to each of its two clusters. */
typedef struct bracket {
    double x;
    point ends[2];
} bracket;

/* A cluster that is thinner than a pixel is not drawn, so its arm goes on to the leaves. */
static bool is_thin(const drawing *w, const node *cluster) {
    return (double)cluster->size * w->pitch < 1;
}

static bracket bracket_of(const drawing *w, size_t merge) {
    bracket b = {.x = x_of(w, w->nodes[w->n + merge].height)};
    for (size_t side = 0; side < 2; side++) {
        const node *end = child(w, merge, side);
        b.ends[side] = (point){x_of(w, is_thin(w, end) ? 0 : end->height), snap(end->y)};
    }
    return b;
}

/* In a chain, as single linkage makes, thousands of merges may fall on the same pixels. */
static bool repeats_child(const drawing *w, size_t merge) {
    const size_t second = (size_t)w->plot->tree->linkage[4 * merge + 1];
    if (second < w->n || is_thin(w, &w->nodes[second]) || !is_thin(w, child(w, merge, 0)))
        return false;
    const bracket own = bracket_of(w, merge);
    const bracket below = bracket_of(w, second - w->n);
    return own.x == below.x && own.ends[0].y == below.ends[0].y &&
           is_thin(w, child(w, second - w->n, 0));
}

static void draw_merges(const drawing *w) {
    cairo_set_line_width(w->cr, w->pitch >= 3 ? 1.5 : 1);
    for (size_t m = w->n - 1; m-- > 0;) {
        const node *merged = &w->nodes[w->n + m];
        if (is_thin(w, merged) || repeats_child(w, m)) continue;
        const bracket b = bracket_of(w, m);
        marker_use_color(w->cr, color_of(merged->label), 1);
        cairo_move_to(w->cr, b.ends[0].x, b.ends[0].y);
        cairo_line_to(w->cr, b.x, b.ends[0].y);
        cairo_line_to(w->cr, b.x, b.ends[1].y);
        cairo_line_to(w->cr, b.ends[1].x, b.ends[1].y);
        cairo_stroke(w->cr);
    }
}

/* Centroid linkage may leave no height that parts the merges kept from those undone. */
static void draw_cut(const drawing *w) {
    double undone = INFINITY;
    for (size_t i = w->n; i < 2 * w->n - 1; i++)
        if (w->nodes[i].label == MIXED) undone = fmin(undone, w->nodes[i].height);
    if (isinf(undone) || undone < w->plot->tree->height) return;
    const double x = x_of(w, (undone + w->plot->tree->height) / 2);

    cairo_set_dash(w->cr, (const double[]){4, 3}, 2, 0);
    draw_line(w->cr, MARKER_INK, 1, (point){x, w->area.top - GAP},
              (point){x, w->area.top + w->area.height + GAP});
    cairo_set_dash(w->cr, NULL, 0, 0);
}

/* A bar for each cluster, with its number where that fits. */
static void draw_strip(const drawing *w, double left) {
    for (size_t first = 0, end = 0; first < w->n; first = end) {
        const int32_t label = w->nodes[w->leaves[first]].label;
        while (end < w->n && w->nodes[w->leaves[end]].label == label) end++;
        const double top = snap(w->area.top + (double)first * w->pitch);
        const double height = snap(w->area.top + (double)end * w->pitch) - top;
        if (height == 0) continue;
        marker_use_color(w->cr, color_of(label), 0.45);
        cairo_rectangle(w->cr, left, top, STRIP_WIDTH, height > 4 ? height - 1 : height);
        cairo_fill(w->cr);
        if (height >= 10 && label < 1000)
            text_draw(w->cr, TEXT_BADGE, grouped((size_t)label).text,
                      (point){left + STRIP_WIDTH / 2.0, top + height / 2}, TEXT_CENTER);
    }
}

static void draw_names(const drawing *w, double left) {
    for (size_t i = 0; i < w->n; i++)
        text_draw(w->cr, TEXT_SMALL,
                  text_fit(w->cr, TEXT_SMALL, w->plot->leaf_names[i], NAMES_WIDTH).text,
                  (point){left, w->nodes[i].y}, TEXT_LEFT);
}

static bool draw_page(drawing *w, const heat_map *map, picture *out, io_error *error) {
    const dendrogram *plot = w->plot;
    const double strip_left = w->area.left + w->area.width + GAP;
    const double map_left = strip_left + (plot->labels ? STRIP_WIDTH + GAP : 0);
    const double names_left = map_left + (map ? map->width + GAP : 0);
    const double legend_left = names_left + (plot->leaf_names ? NAMES_WIDTH : 0) + 2 * GAP;
    const double width = legend_left + (map ? HEAT_LEGEND_WIDTH : MARGIN);
    canvas page;
    if (!canvas_open(&page, out, width, TOP + w->area.height + (map ? HEAT_BELOW : BELOW), error))
        return false;
    w->cr = page.cr;
    canvas_heading(&page, MARGIN, width - 2 * MARGIN, plot->title, plot->caption);
    draw_axis(w);
    draw_merges(w);
    if (plot->labels) {
        draw_cut(w);
        draw_strip(w, strip_left);
    }
    if (plot->leaf_names) draw_names(w, names_left);
    if (map) heat_map_draw(w->cr, map, (point){map_left, TOP}, legend_left);
    return canvas_close(&page, plot->title, (const char *[]){plot->caption, NULL}, error);
}

bool dendrogram_draw(const dendrogram *plot, picture *out, io_error *error) {
    const size_t n = plot->tree->leaves;
    const double height = plot->leaf_names ? fmax(LEAST_HEIGHT, (double)n * NAMED_PITCH) : TALL;
    drawing w = {.plot = plot,
                 .n = n,
                 .nodes = calloc(2 * n - 1, sizeof *w.nodes),
                 .leaves = calloc(n, sizeof *w.leaves),
                 .rows = calloc(n, sizeof *w.rows),
                 .area = {MARGIN, TOP, plot->values ? NARROW_TREE_WIDTH : TREE_WIDTH, height},
                 .pitch = height / (double)n};
    heat_map map = {0};
    bool drawn = false;
    if (w.nodes && w.leaves && w.rows) {
        place_nodes(&w);
        plan_heights(&w);
        drawn = (!plot->values || heat_map_create(&map, plot->values, w.rows, n, height, error)) &&
                draw_page(&w, plot->values ? &map : NULL, out, error);
    } else {
        canvas_out_of_memory(error);
    }
    heat_map_destroy(&map);
    free(w.nodes);
    free(w.leaves);
    free(w.rows);
    return drawn;
}
