#include "command/plots/sweep_plot.h"

#include "command/plots/chart.h"

#include <math.h>
#include <stdio.h>

/* What a chart_panel points to. */
typedef struct panel_parts {
    chart_series series;
    chart_mark mark;
    char words[64];
} panel_parts;

/* The first of the best finite values, or `count` if none is finite. */
static size_t find_best(const sweep_score *score, size_t count) {
    const double sign = score->best == SWEEP_BEST_LOWEST ? -1 : 1;
    size_t best = count;
    for (size_t i = 0; i < count; i++)
        if (isfinite(score->values[i]) &&
            (best == count || sign * score->values[i] > sign * score->values[best]))
            best = i;
    return best;
}

static chart_panel make_panel(const sweep_plot *plot, const sweep_score *score, size_t best,
                              panel_parts *parts) {
    parts->series = (chart_series){.n = plot->count, .x = plot->k, .y = score->values};
    snprintf(parts->words, sizeof parts->words, "%s at k = %.0f",
             score->best == SWEEP_BEST_LOWEST ? "lowest" : "highest", plot->k[best]);
    parts->mark = (chart_mark){plot->k[best], score->values[best], parts->words};
    return (chart_panel){.x = {.label = "Number of clusters, k", .integers = true},
                         .y = {.label = score->name},
                         .series = &parts->series,
                         .series_count = 1,
                         .mark = score->best == SWEEP_BEST_NONE ? NULL : &parts->mark};
}

bool sweep_plot_draw(const sweep_plot *plot, picture_format format, picture *out, io_error *error) {
    *out = (picture){0};
    if (plot->score_count > CHART_MAX_PANELS)
        return io_fail(error, "a sweep has %zu scores, expected at most %d", plot->score_count,
                       CHART_MAX_PANELS);
    chart_panel panels[CHART_MAX_PANELS];
    panel_parts parts[CHART_MAX_PANELS];
    size_t count = 0;
    for (size_t i = 0; i < plot->score_count; i++) {
        const size_t best = find_best(&plot->scores[i], plot->count);
        if (best == plot->count) continue;
        panels[count] = make_panel(plot, &plot->scores[i], best, &parts[count]);
        count++;
    }
    if (count == 0)
        return io_fail(error, "there is nothing to plot: no score is defined for any k");
    const chart c = {.title = plot->title, .panels = panels, .panel_count = count};
    return chart_draw(&c, format, out, error);
}
