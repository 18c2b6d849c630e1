/* A clustering laid on a plane: where its rows and centers fall, and what the axes mean. */
#ifndef GLC_COMMAND_PLOTS_SCATTER_SCATTER_H
#define GLC_COMMAND_PLOTS_SCATTER_SCATTER_H

#include "command/base/scramble.h"
#include "command/plots/draw/axis.h"
#include "command/plots/scatter/batches.h"
#include "command/plots/scatter/components.h"

#define AXIS_COLUMNS 5
#define COMPACT_NUMBERED 40 /* the most centers that a compact plot marks */

/* What an axis of the plot means: one column, or a principal component. */
typedef struct plot_axis {
    double variance_share; /* of a component; otherwise NaN */
    size_t count;
    const char *names[AXIS_COLUMNS]; /* the columns that weigh most, heaviest first */
    double weights[AXIS_COLUMNS];    /* their entries in the component's unit vector */
} plot_axis;

typedef struct cluster_plot {
    const char *title;        /* or NULL */
    glc_data *data;           /* finished */
    size_t n, d, k;           /* input rows (dropped ones too), columns, clusters */
    const char *const *names; /* d column names; the array or any of them may be NULL */
    const int32_t *labels;    /* n, below k; negative is noise (gray) or a dropped row (absent) */
    const double *centers; /* k x d in the input's units, or NULL to number the clusters' means */
    /* For a page, which has its own heading and legend, and may be read on a phone. */
    bool compact;
    marker *looks;     /* NULL, or k + 1 that receive the clusters' looks and the noise's */
    bool keeps_colors; /* the `looks` come with their colors */
    plot_axis *axes;   /* NULL, or two to fill; needs `names` */
} cluster_plot;

typedef struct scatter_group {
    size_t size;
    point center; /* NaN if there is none */
    marker look;  /* left to the drawing */
} scatter_group;

typedef struct scatter {
    const cluster_plot *plot;
    components pc;         /* when d > 2 */
    scatter_group *groups; /* the k clusters, and then the noise */
    size_t rows;           /* all but the dropped */
    size_t across;         /* the column on the x axis, when d is 2 */
    interval x, y;
    point variance_shares; /* when d > 2 */
    text_line x_label, y_label;
} scatter;

/* Destroy `*out` even after a failure. */
bool scatter_survey(const cluster_plot *plot, scatter *out, io_error *error);

void scatter_destroy(scatter *s);

static inline size_t scatter_group_of(const scatter *s, size_t row) {
    return s->plot->labels[row] < 0 ? s->plot->k : (size_t)s->plot->labels[row];
}

/* `x` is NaN for a dropped row. */
static inline point scatter_project(const scatter *s, size_t row, const double *values) {
    if (s->plot->d > 2) return components_project(&s->pc, values);
    if (s->plot->d == 2) return (point){values[s->across], values[1 - s->across]};
    const double strip = s->plot->labels[row] < 0 ? -1 : s->plot->labels[row];
    return (point){values[0], strip + 0.6 * (scramble(~row) - 0.5)};
}

#endif
