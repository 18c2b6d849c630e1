#include "cli/summary.h"

#include "cli/console.h"
#include "cli/library.h"
#include "cli/numbers.h"

#include <math.h>
#include <string.h>

enum {
    TABLE_WIDTH = 100,
    TABLE_ROWS = 30,
    TABLE_COLUMNS = TABLE_WIDTH / 3, /* each takes a gap and a digit at least */
    LIST_WIDTH = 400,                /* where a list of columns is cut short */
    SIZE_WIDTH = 11
};

/* Characters, not UTF-8 bytes. */
static int text_width(const char *text) {
    int width = 0;
    for (; *text; text++) width += ((unsigned char)*text & 0xC0) != 0x80;
    return width;
}

/* The last column of the run of consecutive column numbers that starts at `first`. */
static size_t run_end(const dataset *input, size_t first) {
    uint64_t number = 0;
    uint64_t next = 0;
    size_t last = first;
    if (input->has_header || !parse_integer(input->names[first], &number)) return first;
    while (last + 1 < input->d && parse_integer(input->names[last + 1], &next) && next == ++number)
        last++;
    return last;
}

static void print_columns(FILE *to, const dataset *input) {
    fputs("Columns   ", to);
    size_t c = 0;
    for (int width = 0; c < input->d && width < LIST_WIDTH; c++) {
        if (c > 0) fputs(", ", to);
        console_print_plain(to, input->names[c]);
        width += 2 + text_width(input->names[c]);
        const size_t last = run_end(input, c);
        if (last > c) width += fprintf(to, "-%s", input->names[last]);
        c = last;
    }
    if (c < input->d) fprintf(to, " and %s more", grouped(input->d - c).text);
    fputc('\n', to);
}

static void print_input(FILE *to, const job *j) {
    const glc_result *r = j->result;
    const settings *s = j->settings;
    fputs("Data      ", to);
    console_print_plain(to, input_name(j->input.path));
    fprintf(to, ": %s, %s", counted(r->n, "row").text, counted(r->d, "column").text);
    if (s->scale != GLC_SCALE_NONE)
        fprintf(to, ", scaled by %s", option_word(OPTION_SCALE, s->scale));
    if (s->table.weights) fprintf(to, ", weighted by column %s", s->table.weights);
    fputc('\n', to);
    print_columns(to, &j->input);
    if (s->missing == GLC_MISSING_DROP)
        fprintf(to, "Dropped   %s with a missing value%s\n", counted(r->dropped, "row").text,
                r->dropped ? ", labelled -1" : "");
}

static void print_fit(FILE *to, const job *j) {
    const glc_result *r = j->result;
    fprintf(to, "Engine    %s on %s\n", r->engine, r->renderer);
    fprintf(to, "Result    %s, inertia %.10g, %s after %s\n", counted(r->k, "cluster").text,
            r->inertia, r->converged ? "converged" : "stopped by --max-iter",
            counted(r->iterations, "iteration").text);
    fprintf(to, "Time      %.3f s, of which reading %.3f s and clustering %.3f s\n",
            console_clock(), j->read_seconds,
            r->seconds->upload + r->seconds->init + r->seconds->fit);
}

/* Six digits, but a timestamp or an amount keeps all of its whole part. */
static phrase coordinate(double value) {
    phrase out;
    const bool large = fabs(value) >= 1e5 && fabs(value) < 1e15;
    snprintf(out.text, sizeof out.text, large ? "%.0f" : "%.6g", value);
    return out;
}

/* Fills `widths` and returns the number of columns of centers to show: all, or none. */
static size_t measure_centers(const job *j, int *widths) {
    const glc_result *r = j->result;
    if (r->d > TABLE_COLUMNS) return 0;
    int total = (int)strlen("Cluster") + 1 + SIZE_WIDTH;
    for (size_t c = 0; c < r->d; c++) {
        widths[c] = text_width(j->input.names[c]);
        for (size_t i = 0; i < r->k; i++) {
            const int width = text_width(coordinate(r->centers[i * r->d + c]).text);
            if (width > widths[c]) widths[c] = width;
        }
        total += 2 + widths[c];
    }
    return total <= TABLE_WIDTH ? r->d : 0;
}

static void print_clusters(FILE *to, const job *j) {
    const glc_result *r = j->result;
    int widths[TABLE_COLUMNS];
    const size_t shown = measure_centers(j, widths);
    fprintf(to, "\nCluster %*s", SIZE_WIDTH, "Rows");
    for (size_t c = 0; c < shown; c++) {
        fprintf(to, "  %*s", widths[c] - text_width(j->input.names[c]), "");
        console_print_plain(to, j->input.names[c]);
    }
    for (size_t i = 0; i < r->k; i++) {
        fprintf(to, "\n%7zu %*s", i, SIZE_WIDTH, grouped(r->sizes[i]).text);
        for (size_t c = 0; c < shown; c++)
            fprintf(to, "  %*s", widths[c], coordinate(r->centers[i * r->d + c]).text);
    }
    fputc('\n', to);
    if (!shown && !j->centers)
        fputs("The centers are too wide to show; --centers saves them.\n", to);
}

static void print_size_range(FILE *to, const glc_result *r) {
    uint64_t least = UINT64_MAX;
    uint64_t most = 0;
    for (size_t i = 0; i < r->k; i++) {
        if (r->sizes[i] < least) least = r->sizes[i];
        if (r->sizes[i] > most) most = r->sizes[i];
    }
    fprintf(to, "Sizes     %s to %s; --json lists them all\n", grouped(least).text,
            counted(most, "row").text);
}

void summary_print(FILE *to, const job *j) {
    print_input(to, j);
    print_fit(to, j);
    if (j->result->k <= TABLE_ROWS)
        print_clusters(to, j);
    else
        print_size_range(to, j->result);
}
