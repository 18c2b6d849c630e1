/* Scores against the number of clusters, one panel for each score. */
#ifndef GLC_COMMAND_PLOTS_SWEEP_PLOT_H
#define GLC_COMMAND_PLOTS_SWEEP_PLOT_H

#include "command/plots/draw/picture.h"

typedef enum sweep_best {
    SWEEP_BEST_NONE = 0, /* as for inertia, which falls with k whatever the data */
    SWEEP_BEST_LOWEST,
    SWEEP_BEST_HIGHEST
} sweep_best;

typedef struct sweep_score {
    const char *name;     /* such as "Silhouette" */
    const double *values; /* one for each k; NaN leaves a gap, and all NaN leaves the panel out */
    sweep_best best;      /* which value is marked; the first of equal ones */
} sweep_score;

typedef struct sweep_plot {
    const char *title; /* or NULL */
    const double *k;   /* ascending */
    size_t count;
    const sweep_score *scores;
    size_t score_count;
} sweep_plot;

/* `*out` is yours, for picture_destroy(). */
bool sweep_plot_draw(const sweep_plot *plot, picture_format format, picture *out, io_error *error);

#endif
