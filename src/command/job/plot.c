#include "command/job/plot.h"

#include "command/plots/chart.h"
#include "command/plots/scatter/cluster_plot.h"
#include "command/runtime/library.h"
#include "library/os/command/file.h"

#include <stdlib.h>
#include <string.h>

/* Pictures get passed around, and the folder is nobody else's business. */
const char *short_name(const dataset *input) {
    return os_base_name(input_name(input->path));
}

/* Without a header an axis is "column 3", after its place in the file. */
const char **plot_column_labels(const dataset *input) {
    enum { LABEL_SIZE = 24 };
    const char **labels = (const char **)malloc(input->d * (sizeof *labels + LABEL_SIZE));
    for (size_t j = 0; labels && j < input->d; j++) {
        char *text = (char *)(labels + input->d) + j * LABEL_SIZE;
        const bool is_named = input->has_header || table_feature_value(input->source, j);
        if (!is_named) snprintf(text, LABEL_SIZE, "column %u", (unsigned)input->numbers[j]);
        labels[j] = is_named ? input->names[j] : text;
    }
    return labels;
}

bool plot_clusters(output *out, const dataset *input, const glc_result *result, io_error *error) {
    const char **labels = plot_column_labels(input);
    if (!labels) return io_fail(error, "out of memory");
    const cluster_plot plot = {.title = short_name(input),
                               .data = input->data,
                               .n = result->n,
                               .d = result->d,
                               .k = result->k,
                               .names = labels,
                               .labels = result->labels,
                               .centers = result->centers};
    picture image = picture_for(out);
    const bool written =
        cluster_plot_draw(&plot, &image, error) && picture_save(&image, out, error);
    free((void *)labels);
    return written;
}

/* Fills `values` with score `s` at each k. Returns the first of the best, or w->count if none is
 * finite. */
static size_t trace_score(const sweep *w, size_t s, double *values) {
    size_t best = w->count;
    for (size_t i = 0; i < w->count; i++) {
        score_entry entries[SCORE_ENTRIES];
        scores_list(&w->steps[i].scores, entries);
        const double sign = entries[s].better < 0 ? -1 : 1;
        values[i] = entries[s].value;
        if (isfinite(values[i]) && (best == w->count || sign * values[i] > sign * values[best]))
            best = i;
    }
    return best;
}

bool sweep_draw(const char *title, const sweep *w, picture *out, io_error *error) {
    double *k = malloc((1 + SCORE_ENTRIES) * w->count * sizeof *k); /* and each score's values */
    if (!k) return io_fail(error, "out of memory");
    for (size_t i = 0; i < w->count; i++) k[i] = (double)w->steps[i].k;
    score_entry entries[SCORE_ENTRIES];
    chart_series series[SCORE_ENTRIES];
    chart_mark marks[SCORE_ENTRIES];
    phrase words[SCORE_ENTRIES];
    chart_panel panels[SCORE_ENTRIES];
    chart whole = {.title = title, .panels = panels};
    const size_t count = scores_list(&w->steps[0].scores, entries);
    for (size_t s = 0; s < count; s++) {
        double *values = k + (s + 1) * w->count;
        const size_t best = trace_score(w, s, values);
        if (best == w->count) continue;
        series[s] = (chart_series){.n = w->count, .x = k, .y = values};
        snprintf(words[s].text, sizeof words[s].text, "%s at k = %zu",
                 entries[s].better < 0 ? "lowest" : "highest", w->steps[best].k);
        marks[s] = (chart_mark){k[best], values[best], words[s].text};
        panels[whole.panel_count++] =
            (chart_panel){.x = {.label = "Number of clusters, k", .integers = true},
                          .y = {.label = entries[s].name},
                          .series = &series[s],
                          .series_count = 1,
                          .mark = entries[s].better ? &marks[s] : NULL};
    }
    const bool drawn =
        whole.panel_count
            ? chart_draw(&whole, out, error)
            : io_fail(error, "there is nothing to plot: no score is defined for any k");
    free(k);
    return drawn;
}

bool plot_sweep(output *out, const dataset *input, const sweep *w, io_error *error) {
    char title[512];
    snprintf(title, sizeof title, "%s: scores by number of clusters", short_name(input));
    picture image = picture_for(out);
    return sweep_draw(title, w, &image, error) && picture_save(&image, out, error);
}
