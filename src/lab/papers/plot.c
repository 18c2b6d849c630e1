#include "lab/papers/plot.h"

#include "command/plots/chart.h"

#define MARKER_STEP 1.8 /* exact quantities often coincide, so their markers nest */

typedef struct panel_numbers {
    chart_series series[MAX_CONTESTANTS];
    struct {
        double median[MAX_POINTS], low[MAX_POINTS], high[MAX_POINTS];
    } curves[MAX_CONTESTANTS];
} panel_numbers;

static chart_panel lay_out(const study *s, const figure_panel *p, panel_numbers *numbers) {
    const grid *g = study_grid(s, p->experiment);
    named_curve curves[MAX_CONTESTANTS];
    const size_t count = study_panel_curves(s, p, curves);
    for (size_t c = 0; c < count; c++) {
        const spread *values = study_curve(s, p->experiment, curves[c].curve);
        for (size_t i = 0; i < grid_count(g); i++) {
            numbers->curves[c].median[i] = values[i].median;
            numbers->curves[c].low[i] = values[i].low;
            numbers->curves[c].high[i] = values[i].high;
        }
        const bool timed = s->paper->quantities[curves[c].curve.quantity].unit == UNIT_SECONDS;
        numbers->series[c] =
            (chart_series){.name = curves[c].name,
                           .n = grid_count(g),
                           .x = g->x,
                           .y = numbers->curves[c].median,
                           .low = timed ? numbers->curves[c].low : NULL,
                           .high = timed ? numbers->curves[c].high : NULL,
                           .marker_growth = timed ? 0 : MARKER_STEP * (double)(count - 1 - c)};
    }
    return (chart_panel){.title = p->title,
                         .x = {.label = s->paper->experiments[p->experiment].x_label,
                               .logarithmic = true,
                               .ticks = g->x,
                               .tick_count = grid_count(g)},
                         .y = {.label = p->name, .logarithmic = !p->linear, .from_zero = p->linear},
                         .series = numbers->series,
                         .series_count = count};
}

bool figure_plot(const study *s, const figure *f, picture *out, io_error *error) {
    panel_numbers numbers[MAX_PANELS];
    chart_panel panels[MAX_PANELS];
    size_t count = 0;
    for (const figure_panel *p = f->panels; p->name; p++) {
        if (!s->readings[p->experiment].taken) continue;
        panels[count] = lay_out(s, p, &numbers[count]);
        count++;
    }
    return count == 0 || chart_draw(&(chart){.panels = panels, .panel_count = count}, out, error);
}
