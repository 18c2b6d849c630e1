#include "command/plots/k_distance_plot.h"

#include "command/plots/chart.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Through text, so that the number is the one that a user would type. */
static double round_up(double value) {
    char text[32];
    snprintf(text, sizeof text, "%.2e", value);
    const double nearest = strtod(text, NULL);
    if (nearest >= value) return nearest;
    snprintf(text, sizeof text, "%.2e", nearest + pow(10, floor(log10(value)) - 2));
    return strtod(text, NULL);
}

double k_distance_knee(const double *distances, size_t count) {
    const double slope = (distances[count - 1] - distances[0]) / (double)(count - (count > 1));
    size_t knee = 0;
    for (size_t i = 1; i < count; i++)
        if (distances[i] - distances[knee] <= slope * (double)(i - knee)) knee = i;
    return round_up(distances[knee]);
}

bool k_distance_plot_draw(const k_distance_plot *plot, picture_format format, picture *out,
                          io_error *error) {
    double shares[K_DISTANCE_ROWS];
    double core_share = 0;
    for (size_t i = 0; i < plot->count; i++) {
        shares[i] = 100 * (double)(i + 1) / (double)plot->count;
        if (plot->distances[i] <= plot->eps) core_share = shares[i];
    }
    char text[80];
    snprintf(text, sizeof text, "eps %g: about %.0f%% core", plot->eps, core_share);
    const chart_series curve = {
        .n = plot->count, .x = shares, .y = plot->distances, .style = CHART_LINE};
    const chart_panel panel = {
        .x = {.label = "Rows, sorted by that distance (%)", .from_zero = true},
        .y = {.label = plot->label, .from_zero = true},
        .series = &curve,
        .series_count = 1,
        .mark = &(chart_mark){core_share, plot->eps, text}};
    return chart_draw(&(chart){.title = plot->title, .panels = &panel, .panel_count = 1}, format,
                      out, error);
}
