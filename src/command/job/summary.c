#include "command/job/summary.h"

#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/profile/print.h"
#include "command/profile/wording.h"
#include "command/read/palette.h"
#include "command/runtime/library.h"
#include "command/runtime/ranks.h"
#include "library/os/command/process.h"

#include <math.h>
#include <string.h>

static phrase score_text(double value) {
    phrase out = {"-"};
    const bool plain = value == 0 || (fabs(value) >= 1e-3 && fabs(value) < 10);
    if (!isnan(value)) snprintf(out.text, sizeof out.text, plain ? "%.4f" : "%.6g", value);
    return out;
}

static void print_sampling(FILE *to, const scores *s) {
    const glc_scores *in = &s->internal;
    if (in->size && in->pairwise_rows > 0 && in->pairwise_rows < in->n)
        fprintf(to, "Silhouette and Dunn are from a sample of %s of %s; --sample all is exact.\n",
                grouped(in->pairwise_rows).text, counted(in->n, "row").text);
}

void summary_print_scores(FILE *to, const scores *s) {
    score_entry entries[SCORE_ENTRIES];
    const size_t count = scores_list(s, entries);
    if (count > 0) fputc('\n', to);
    for (const score_entry *e = entries; e < entries + count; e++)
        fprintf(to, "%-29s %12s  %s\n", e->name, score_text(e->value).text,
                isnan(e->value) ? "not defined, or not computed" : e->reading);
    print_sampling(to, s);
    if (s->agreement.size && s->internal.size && s->agreement.n < s->internal.n)
        fprintf(to, "The last three are over the %s with a class.\n",
                counted(s->agreement.n, "row").text);
}

/* Says how many of `rows` the scores leave out, as they do noise, if any. */
static void summary_print_unscored(FILE *to, const scores *s, size_t rows) {
    if (s->internal.size && s->internal.n < rows)
        fprintf(to, "The scores leave out %s without a cluster or a weight.\n",
                counted(rows - s->internal.n, "row").text);
}

static void print_sweep(FILE *to, const sweep *w) {
    score_entry entries[SCORE_ENTRIES];
    const size_t count = scores_list(&w->steps[0].scores, entries);
    const size_t internal = count - (w->steps[0].scores.agreement.size ? AGREEMENT_ENTRIES : 0);
    fprintf(to, "\n%5s", "k");
    for (size_t s = 0; s < count; s++)
        fprintf(to, " %*s", s < internal ? 12 : 7, entries[s].heading);
    for (size_t i = 0; i < w->count; i++) {
        scores_list(&w->steps[i].scores, entries);
        fprintf(to, "\n%5zu", w->steps[i].k);
        for (size_t s = 0; s < count; s++)
            fprintf(to, " %*s", s < internal ? 12 : 7, score_text(entries[s].value).text);
        if (i == w->best) fputs("  <", to);
        if (!w->steps[i].converged) fputs("  (not converged)", to);
    }
    const score_entry own = w->steps[0].scores.own;
    const score_entry by = sweep_criterion(w, w->best);
    fprintf(to,
            "\nLower is better for %s%sDavies-Bouldin, and inertia falls with k. For the rest, "
            "higher is.\n",
            own.better < 0 ? own.heading : "", own.better < 0 ? " and " : "");
    print_sampling(to, &w->steps[w->best].scores);
    fprintf(to, "k = %zu has ", w->steps[w->best].k);
    if (sweep_has_best_score(w))
        fprintf(to, "the %s %s. ", by.better < 0 ? "lowest" : "highest", by.name);
    else if (by.better < 0)
        fprintf(
            to,
            "the lowest %s, apart from what components gain by shrinking onto rounded values.\n",
            by.name);
    else
        fputs("nearly the highest silhouette, with a far higher Calinski-Harabasz score.\n", to);
    fputs("The result, and any files, are of that fit.\n", to);
}

enum { SUMMARY_WIDTH = 100, LEAST_WIDTH = 32 };

int summary_width(FILE *to) {
    const int width = (int)os_terminal_width(to == stderr ? OS_STDERR : OS_STDOUT);
    if (width == 0 || width > SUMMARY_WIDTH) return SUMMARY_WIDTH;
    return width < LEAST_WIDTH ? LEAST_WIDTH : width;
}

enum {
    TABLE_ROWS = 30,
    LISTED_CLUSTERS = 12,
    TABLE_COLUMNS = SUMMARY_WIDTH / 3, /* each takes a gap and a digit at least */
    SIZE_WIDTH = 11,
    PALETTE_COLORS = 256,
    PALETTE_WIDTH = 24
};

void summary_print_fit(FILE *to, const job *j) {
    if (j->sweep.count) {
        print_sweep(to, &j->sweep);
        fputc('\n', to);
    }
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

typedef struct center_table {
    const glc_result *result;
    const char *const *names;
    const table *source;     /* tells which columns are shares; may be NULL */
    const double *deviation; /* for the digits of the profiles; NULL for six */
    bool with_sizes;
} center_table;

/* A timestamp or an amount keeps all of its whole part. */
static phrase coordinate(const center_table *t, size_t cluster, size_t column) {
    const double value = t->result->centers[cluster * t->result->d + column];
    if (t->source && table_feature_value(t->source, column))
        return share_text(round(value * 1e6) / 1e6); /* scaling has rounded 0 and 1 */
    double largest = 0;
    for (size_t c = 0; c < t->result->k; c++)
        largest = fmax(largest, fabs(t->result->centers[c * t->result->d + column]));
    if (t->deviation) return amount_text_beside(value, largest, t->deviation[column]);
    phrase out;
    const bool large = fabs(value) >= 1e5 && fabs(value) < 1e15;
    snprintf(out.text, sizeof out.text, large ? "%.0f" : "%.6g", value);
    return out;
}

static bool has_equal_rows(const center_table *t) {
    const glc_result *r = t->result;
    for (size_t a = 0; a < r->k; a++)
        for (size_t b = 0; b < a; b++) {
            size_t c = 0;
            while (c < r->d && strcmp(coordinate(t, a, c).text, coordinate(t, b, c).text) == 0) c++;
            if (c == r->d) return true;
        }
    return false;
}

/* Fills `widths`, and returns whether all the columns fit in `room`. */
static bool measure_centers(const center_table *t, int room, int *widths) {
    for (size_t c = 0; c < t->result->d; c++) {
        widths[c] = console_text_width(t->names[c]);
        for (size_t i = 0; i < t->result->k; i++) {
            const int width = (int)strlen(coordinate(t, i, c).text);
            if (width > widths[c]) widths[c] = width;
        }
        room -= 2 + widths[c];
    }
    return room >= 0;
}

/* Prints nothing, and returns false, unless the centers are few and narrow. */
static bool print_centers(FILE *to, center_table t) {
    const glc_result *r = t.result;
    if (r->k == 0 || r->k > TABLE_ROWS || r->d > TABLE_COLUMNS) return false;
    if (has_equal_rows(&t)) t.deviation = NULL;
    int widths[TABLE_COLUMNS] = {0};
    const int room =
        summary_width(to) - (int)strlen("Cluster") - (t.with_sizes ? 1 + SIZE_WIDTH : 0);
    if (!measure_centers(&t, room, widths)) return false;
    fprintf(to, "\n%7s", t.with_sizes ? "Cluster" : "Center");
    if (t.with_sizes) fprintf(to, " %*s", SIZE_WIDTH, "Rows");
    for (size_t c = 0; c < r->d; c++) {
        fprintf(to, "  %*s", widths[c] - console_text_width(t.names[c]), "");
        console_print_plain(to, t.names[c]);
    }
    for (size_t i = 0; i < r->k; i++) {
        fprintf(to, "\n%7zu", i);
        if (t.with_sizes) fprintf(to, " %*s", SIZE_WIDTH, grouped(r->sizes[i]).text);
        for (size_t c = 0; c < r->d; c++)
            fprintf(to, "  %*s", widths[c], coordinate(&t, i, c).text);
    }
    fputc('\n', to);
    return true;
}

static void summary_print_sizes(FILE *to, const uint64_t *sizes, size_t k) {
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

void summary_print_clusters(FILE *to, const glc_result *r, const char *const *names,
                            bool are_saved) {
    if (r->k == 0 || print_centers(to, (center_table){r, names, NULL, NULL, true})) return;
    summary_print_sizes(to, r->sizes, r->k);
    if (!are_saved) fputs("Centers   not shown; --centers saves them\n", to);
}

void summary_print_profiles(FILE *to, const profile *p) {
    profile_print(to, p, summary_width(to));
}

/* Unit vectors, distances and means of filled-in values would contradict the profiles. */
static bool centers_read_like_rows(const job *j) {
    const glc_metric metric = j->input.metric;
    return metric != GLC_METRIC_COSINE && metric != GLC_METRIC_PEARSON &&
           !j->settings->precomputed && j->input.filled == 0;
}

/* The commonest color first. Many go side by side, with their shares alone. */
static void print_palette(FILE *to, const job *j) {
    const profile *p = &j->profile;
    const bool is_long = p->k > TABLE_ROWS;
    const size_t across = is_long ? (size_t)summary_width(to) / PALETTE_WIDTH : 1;
    fputs(is_long ? "\nEach cluster's number, share and color:"
                  : "\nCluster       Pixels   Share  Color",
          to);
    for (size_t i = 0; i < p->k && i < PALETTE_COLORS; i++) {
        const size_t c = p->by_size[i];
        fprintf(to, "%s%7zu", i % across ? "" : "\n", c);
        if (!is_long) fprintf(to, "  %*s", SIZE_WIDTH, grouped(p->sizes[c]).text);
        fprintf(to, "  %6s  %s", share_text((double)p->sizes[c] / (double)p->rows).text,
                palette_color_of(j->input.source, j->result->centers + c * j->result->d).hex);
    }
    fputc('\n', to);
    if (p->k > PALETTE_COLORS) fprintf(to, "--json lists all %s.\n", counted(p->k, "color").text);
}

static void print_clusters(FILE *to, const job *j) {
    if (palette_applies(j->input.source, j->input.metric)) {
        print_palette(to, j);
        return;
    }
    summary_print_profiles(to, &j->profile);
    const double *deviation = j->profile.d ? j->profile.deviation : NULL;
    if (centers_read_like_rows(j))
        print_centers(to,
                      (center_table){j->result, j->input.names, j->input.source, deviation, false});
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
    summary_print_fit(to, j);
    print_clusters(to, j);
    if (!j->sweep.count) summary_print_scores(to, &j->scores);
    summary_print_unscored(to, &j->scores, j->input.rows - j->input.dropped);
}
