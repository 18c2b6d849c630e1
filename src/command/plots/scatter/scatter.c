#include "command/plots/scatter/scatter.h"

#include "command/plots/geography.h"
#include "command/plots/scatter/batches.h"

#include <inttypes.h>
#include <stdlib.h>

static bool check_labels(const cluster_plot *plot, io_error *error) {
    if (plot->n == 0 || plot->d == 0) return io_fail(error, "there are no rows to plot");
    for (size_t i = 0; i < plot->n; i++)
        if (plot->labels[i] >= 0 && (size_t)plot->labels[i] >= plot->k)
            return io_fail(error,
                           "cannot plot row %zu: its label is %" PRId32 ", expected below %zu",
                           i + 1, plot->labels[i], plot->k);
    return true;
}

static void include(scatter *s, point at) {
    interval_include(&s->x, at.x);
    interval_include(&s->y, at.y);
}

/* Leaves sums in the centers and in the variance shares. */
static void tally_rows(void *user, size_t first, size_t count, double *values) {
    scatter *s = user;
    const double per_spread = s->pc.spread > 0 ? 1 / s->pc.spread : 0;
    for (size_t i = 0; i < count; i++) {
        const point at = scatter_project(s, first + i, values + i * s->plot->d);
        if (isnan(at.x)) continue;
        include(s, at);
        s->rows++;
        s->variance_shares.x += (at.x * per_spread) * (at.x * per_spread);
        s->variance_shares.y += (at.y * per_spread) * (at.y * per_spread);
        scatter_group *group = &s->groups[scatter_group_of(s, first + i)];
        group->size++;
        group->center.x += at.x;
        group->center.y += at.y;
    }
}

static point center_of(const scatter *s, size_t j) {
    const cluster_plot *plot = s->plot;
    const scatter_group *group = &s->groups[j];
    if (!plot->centers && group->size == 0) return (point){NAN, NAN};
    point center = plot->centers ? scatter_project(s, 0, plot->centers + j * plot->d)
                                 : (point){group->center.x / (double)group->size,
                                           group->center.y / (double)group->size};
    if (plot->d == 1) center.y = (double)j;
    return axis_can_show(false, center.x) && axis_can_show(false, center.y) ? center
                                                                            : (point){NAN, NAN};
}

static text_line column_label(const cluster_plot *plot, size_t column) {
    text_line label = text_clean(plot->names ? plot->names[column] : NULL);
    if (!*label.text) snprintf(label.text, sizeof label.text, "Column %zu", column + 1);
    return label;
}

static text_line component_label(int number, double share) {
    text_line label;
    snprintf(label.text, sizeof label.text, "Principal component %d (%.1f%% of variance)", number,
             100 * share);
    return label;
}

static void label_axes(scatter *s) {
    const size_t d = s->plot->d;
    s->x_label =
        d > 2 ? component_label(1, s->variance_shares.x) : column_label(s->plot, s->across);
    s->y_label = d > 2    ? component_label(2, s->variance_shares.y)
                 : d == 2 ? column_label(s->plot, 1 - s->across)
                          : text_clean("Cluster");
}

/* Keeps the heaviest columns of component 0 or 1, apart from those with under 1% of its weight. */
static plot_axis explain_component(const scatter *s, int number) {
    plot_axis a = {.variance_share = number ? s->variance_shares.y : s->variance_shares.x};
    const double least = fmin(0.1, 1 / sqrt((double)s->plot->d));
    for (size_t c = 0; c < s->plot->d && a.variance_share > 1e-9; c++) {
        const double weight = number ? s->pc.weights[c].y : s->pc.weights[c].x;
        if (fabs(weight) < least) continue;
        size_t place = a.count < AXIS_COLUMNS ? a.count++ : AXIS_COLUMNS;
        for (; place > 0 && fabs(a.weights[place - 1]) < fabs(weight); place--) {
            if (place == AXIS_COLUMNS) continue;
            a.weights[place] = a.weights[place - 1];
            a.names[place] = a.names[place - 1];
        }
        if (place == AXIS_COLUMNS) continue;
        a.weights[place] = weight;
        a.names[place] = s->plot->names[c];
    }
    return a;
}

static plot_axis explain_axis(const scatter *s, int number) {
    if (s->plot->d > 2) return explain_component(s, number);
    const size_t column = number ? 1 - s->across : s->across;
    if (column >= s->plot->d) return (plot_axis){.variance_share = NAN};
    return (plot_axis){NAN, 1, {s->plot->names[column]}, {1}};
}

bool scatter_survey(const cluster_plot *plot, scatter *out, io_error *error) {
    *out = (scatter){.plot = plot, .x = INTERVAL_EMPTY, .y = INTERVAL_EMPTY};
    if (!check_labels(plot, error)) return false;
    out->across = plot->d == 2 && plot->names && coordinate_named(plot->names[0]) == LATITUDE &&
                  coordinate_named(plot->names[1]) == LONGITUDE;
    out->groups = calloc(plot->k + 1, sizeof *out->groups);
    if (!out->groups) return canvas_out_of_memory(error);
    if (plot->d > 2 && !components_find(plot->data, plot->n, plot->d, &out->pc, error))
        return false;
    if (!batches_visit(plot->data, plot->n, plot->d, tally_rows, out, error)) return false;
    if (fmax(fmax(-out->x.low, out->x.high), fmax(-out->y.low, out->y.high)) > AXIS_LARGEST)
        return io_fail(error, "cannot plot values beyond %g", AXIS_LARGEST);

    for (size_t j = 0; j < plot->k; j++) {
        out->groups[j].center = center_of(out, j);
        include(out, out->groups[j].center);
    }
    out->variance_shares.x /= (double)out->rows;
    out->variance_shares.y /= (double)out->rows;
    label_axes(out);
    for (int i = 0; plot->axes && i < 2; i++) plot->axes[i] = explain_axis(out, i);
    return true;
}

void scatter_destroy(scatter *s) {
    components_destroy(&s->pc);
    free(s->groups);
}
