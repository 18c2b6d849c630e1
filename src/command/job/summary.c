#include "command/job/summary.h"

#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/job/summary_input.h"
#include "command/job/summary_scores.h"
#include "command/runtime/ranks.h"

#include <math.h>
#include <string.h>

enum {
    TABLE_WIDTH = 100,
    TABLE_ROWS = 30,
    LISTED_CLUSTERS = 12,
    TABLE_COLUMNS = TABLE_WIDTH / 3, /* each takes a gap and a digit at least */
    SIZE_WIDTH = 11
};

void summary_print_fit(FILE *to, const job *j) {
    const glc_result *r = j->result;
    fprintf(to, "Engine    %s on %s\n", r->engine, r->renderer);
    if (ranks_are_several())
        fprintf(to, "Ranks     %u; the engine is the first one's\n",
                (unsigned)ranks_place()->count);
    if (j->settings->given[OPTION_PROFILE])
        fprintf(to, "Profile   %s, whose precision changes %s of %s\n",
                option_word(OPTION_PROFILE, j->settings->profile), grouped(j->labels_changed).text,
                counted(r->n - r->dropped, "label").text);
    fprintf(to, "Result    %s, inertia %.10g, ", counted(r->k, "cluster").text, r->inertia);
    if (j->method.ending)
        j->method.ending(to, j);
    else
        fprintf(to, "%s after %s\n", r->converged ? "converged" : "stopped by --max-iter",
                counted(r->iterations, "iteration").text);
    if (j->method.print) j->method.print(to, j);
    fprintf(to, "Time      %.3f s, of which reading %.3f s and clustering %.3f s\n",
            console_clock(), j->read_seconds, j->fit_seconds);
}

/* Six digits, but a timestamp or an amount keeps all of its whole part. */
static phrase coordinate(double value) {
    phrase out;
    const bool large = fabs(value) >= 1e5 && fabs(value) < 1e15;
    snprintf(out.text, sizeof out.text, large ? "%.0f" : "%.6g", value);
    return out;
}

/* Fills `widths` and returns the number of columns of centers to show: all, or none. */
static size_t measure_centers(const glc_result *r, const char *const *names, int *widths) {
    if (r->d > TABLE_COLUMNS) return 0;
    int total = (int)strlen("Cluster") + 1 + SIZE_WIDTH;
    for (size_t c = 0; c < r->d; c++) {
        widths[c] = console_text_width(names[c]);
        for (size_t i = 0; i < r->k; i++) {
            const int width = console_text_width(coordinate(r->centers[i * r->d + c]).text);
            if (width > widths[c]) widths[c] = width;
        }
        total += 2 + widths[c];
    }
    return total <= TABLE_WIDTH ? r->d : 0;
}

void summary_print_clusters(FILE *to, const glc_result *r, const char *const *names,
                            bool are_saved) {
    if (r->k == 0) return;
    if (r->k > TABLE_ROWS) {
        summary_print_sizes(to, r->sizes, r->k);
        return;
    }
    int widths[TABLE_COLUMNS];
    const size_t shown = measure_centers(r, names, widths);
    fprintf(to, "\nCluster %*s", SIZE_WIDTH, "Rows");
    for (size_t c = 0; c < shown; c++) {
        fprintf(to, "  %*s", widths[c] - console_text_width(names[c]), "");
        console_print_plain(to, names[c]);
    }
    for (size_t i = 0; i < r->k; i++) {
        fprintf(to, "\n%7zu %*s", i, SIZE_WIDTH, grouped(r->sizes[i]).text);
        for (size_t c = 0; c < shown; c++)
            fprintf(to, "  %*s", widths[c], coordinate(r->centers[i * r->d + c]).text);
    }
    fputc('\n', to);
    if (!shown && !are_saved)
        fputs("The centers are too wide to show; --centers saves them.\n", to);
}

void summary_print_sizes(FILE *to, const uint64_t *sizes, size_t k) {
    if (k <= LISTED_CLUSTERS) {
        for (size_t i = 0; i < k; i++)
            fprintf(to, "%s%s", i ? "; " : "Sizes     ", grouped(sizes[i]).text);
        fputc('\n', to);
        return;
    }
    uint64_t least = UINT64_MAX;
    uint64_t most = 0;
    for (size_t i = 0; i < k; i++) {
        if (sizes[i] < least) least = sizes[i];
        if (sizes[i] > most) most = sizes[i];
    }
    fprintf(to, "Sizes     %s to %s; --json lists them all\n", grouped(least).text,
            counted(most, "row").text);
}

void summary_print_rows(FILE *to, const char *title, const uint64_t *indices, size_t k) {
    fprintf(to, "%-9s row%s ", title, k == 1 ? "" : "s");
    for (size_t c = 0; c < k && c < LISTED_CLUSTERS; c++)
        fprintf(to, "%s%s", c ? "; " : "", grouped(indices[c] + 1).text);
    fputs(k > LISTED_CLUSTERS ? " and more; --json lists them all\n" : ", counted from 1\n", to);
}

void summary_print_prediction(FILE *to, const char *path, const glc_model *model,
                              const char *engine, const uint64_t *sizes) {
    fputs("Model     ", to);
    console_print_plain(to, path);
    fprintf(to, ": %s", counted(model->k, "cluster").text);
    if (model->scale != GLC_SCALE_NONE)
        fprintf(to, ", scaled by %s", option_word(OPTION_SCALE, (int)model->scale));
    fprintf(to, "\nEngine    %s\n", engine);
    summary_print_sizes(to, sizes, model->k);
}

void summary_print(FILE *to, const job *j) {
    summary_print_input(to, &j->input, j->settings);
    summary_print_labeling(to, "Truth", &j->input.classes);
    if (j->sweep.count) {
        summary_print_sweep(to, &j->sweep);
        fputc('\n', to);
    }
    summary_print_fit(to, j);
    summary_print_clusters(to, j->result, j->input.names, j->centers != NULL);
    if (!j->sweep.count) summary_print_scores(to, &j->scores);
    summary_print_unscored(to, &j->scores, j->input.rows - j->input.dropped);
}
