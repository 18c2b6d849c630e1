#include "command/job/plot.h"

#include "command/plots/scatter/cluster_plot.h"
#include "command/plots/sweep_plot.h"
#include "command/plots/u_matrix.h"
#include "command/runtime/library.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool format_of(const char *path, picture_format *format, io_error *error) {
    return picture_format_of("--plot", path, format, error);
}

bool plot_plan_for(output_set *outputs, const char *flag, const char *path, output **out,
                   io_error *error) {
    *out = NULL;
    picture_format format;
    return !path || (picture_format_of(flag, path, &format, error) &&
                     output_plan(outputs, flag, path, out, error));
}

bool plot_plan(output_set *outputs, const char *path, output **out, io_error *error) {
    return plot_plan_for(outputs, "--plot", path, out, error);
}

/* Pictures get passed around, and the folder is nobody else's business. */
const char *short_name(const dataset *input) {
    const char *slash = strrchr(input->path, '/');
    return slash ? slash + 1 : input_name(input->path);
}

/* Without a header an axis is "column 3", after its place in the file. */
const char **plot_column_labels(const dataset *input) {
    enum { LABEL_SIZE = 24 };
    const char **labels = (const char **)malloc(input->d * (sizeof *labels + LABEL_SIZE));
    for (size_t j = 0; labels && j < input->d; j++) {
        char *text = (char *)(labels + input->d) + j * LABEL_SIZE;
        if (!input->has_header)
            snprintf(text, LABEL_SIZE, "column %u", (unsigned)input->numbers[j]);
        labels[j] = input->has_header ? input->names[j] : text;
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
    picture_format format;
    picture image = {0};
    const bool written = format_of(output_path(out), &format, error) &&
                         cluster_plot_draw(&plot, format, &image, error) &&
                         output_write_whole(out, image.bytes, image.size, error);
    picture_destroy(&image);
    free((void *)labels);
    return written;
}

bool plot_u_matrix(output *out, const dataset *input, const glc_result *map, io_error *error) {
    picture_format format;
    picture image = {0};
    const bool written =
        format_of(output_path(out), &format, error) &&
        u_matrix_draw(short_name(input), map->details, map->sizes, format, &image, error) &&
        output_write_whole(out, image.bytes, image.size, error);
    picture_destroy(&image);
    return written;
}

bool plot_k_distances(output *out, const dataset *input, k_distance_plot plot, io_error *error) {
    plot.title = short_name(input);
    picture_format format;
    picture image = {0};
    const bool written = format_of(output_path(out), &format, error) &&
                         k_distance_plot_draw(&plot, format, &image, error) &&
                         output_write_whole(out, image.bytes, image.size, error);
    picture_destroy(&image);
    return written;
}

/* `values` has room for a row of k, and a row for each score. Returns how many scores there are. */
static size_t tabulate(const sweep *w, double *values, sweep_score *panels) {
    size_t count = 0;
    for (size_t i = 0; i < w->count; i++) {
        score_entry entries[SCORE_ENTRIES];
        count = scores_list(&w->steps[i].scores, entries);
        values[i] = (double)w->steps[i].k;
        for (size_t s = 0; s < count; s++) {
            double *row = values + (s + 1) * w->count;
            const int better = entries[s].better;
            row[i] = entries[s].value;
            panels[s] = (sweep_score){entries[s].name, row, SWEEP_BEST_NONE};
            if (better) panels[s].best = better > 0 ? SWEEP_BEST_HIGHEST : SWEEP_BEST_LOWEST;
        }
    }
    return count;
}

bool plot_sweep(output *out, const dataset *input, const sweep *w, io_error *error) {
    double *values = malloc((1 + SCORE_ENTRIES) * w->count * sizeof *values);
    if (!values) return io_fail(error, "out of memory");
    char title[512];
    snprintf(title, sizeof title, "%s: scores by number of clusters", short_name(input));
    sweep_score panels[SCORE_ENTRIES];
    const sweep_plot plot = {title, values, w->count, panels, tabulate(w, values, panels)};
    picture_format format;
    picture image = {0};
    const bool written = format_of(output_path(out), &format, error) &&
                         sweep_plot_draw(&plot, format, &image, error) &&
                         output_write_whole(out, image.bytes, image.size, error);
    picture_destroy(&image);
    free(values);
    return written;
}
