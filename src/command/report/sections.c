#include "command/report/sections.h"

#include <stdlib.h>

enum { TRUTH_CLASSES = 30, TRUTH_ACROSS = 5, CURVE_ROWS = 60 };

static double share_of(const report_page *r, uint64_t rows) {
    return r->total ? (double)rows / (double)r->total : 0;
}

static void write_size(report_page *r, uint64_t rows) {
    PAGE_PUT(&r->page, " <span class=\"size\">{} \u00B7 {}</span>", counted(rows, r->noun).text,
             share_text(share_of(r, rows)).text);
}

void report_overview(report_page *r, report_describer describe, const void *user, size_t linked) {
    FILE *to = r->page.stream;
    uint64_t noise = r->total;
    for (size_t c = 0; c < r->k; c++) noise -= r->sizes[c];
    fprintf(to, "<ul class=\"%s\">\n", r->own_colors ? "palette" : "overview");
    for (size_t i = 0; i < r->listed_count; i++) {
        const size_t c = r->listed[i];
        fputs("<li><div>", to);
        if (i < linked) fprintf(to, "<a href=\"#cluster-%zu\">", c);
        report_cluster_name(r, c);
        if (i < linked) fputs("</a>", to);
        write_size(r, r->sizes[c]);
        report_bar(r, c, share_of(r, r->sizes[c]), NAN);
        fputs("</div><p>", to);
        if (describe) describe(r, c, user);
        fputs("</p></li>\n", to);
    }
    if (noise > 0) {
        fputs("<li><div>", to);
        report_cluster_name(r, r->k);
        write_size(r, noise);
        report_bar(r, r->k, share_of(r, noise), NAN);
        fputs("</div><p>Too far from any dense group to belong to one.</p></li>\n", to);
    }
    fputs("</ul>\n", to);
    if (r->listed_count < r->k)
        PAGE_PUT(&r->page, "<p class=\"note\">These are the largest {} of the {}.</p>",
                 grouped(r->listed_count).text, counted(r->k, "cluster").text);
}

void report_card_open(report_page *r, size_t cluster) {
    fprintf(r->page.stream,
            "<section class=\"card\" id=\"cluster-%zu\" style=\"border-top-color:#%06x\"><h3>",
            cluster, (unsigned)r->looks[cluster].color);
    report_cluster_name(r, cluster);
    write_size(r, r->sizes[cluster]);
    fputs("</h3>\n", r->page.stream);
}

void report_card_close(report_page *r) {
    fputs("</section>\n", r->page.stream);
}

/* The plot */

bool report_plot_draw(report_page *r, cluster_plot plot, report_plot *out, io_error *error) {
    *out = (report_plot){.d = plot.d};
    plot.title = NULL;
    plot.compact = true;
    plot.looks = r->looks;
    plot.keeps_colors = r->own_colors;
    plot.axes = plot.names ? out->axes : NULL;
    return cluster_plot_draw(&plot, &out->image, error);
}

void report_picture(report_page *r, const picture *image, const char *description) {
    PAGE_PUT(&r->page, "<div class=\"picture\" role=\"img\" aria-label=\"{}\">", description);
    fputs(image->bytes, r->page.stream);
    fputs("</div>\n", r->page.stream);
    r->picture_bytes += image->size;
}

static void write_component(report_page *r, const plot_axis *a, const char *direction,
                            const char *high, const char *low) {
    page *p = &r->page;
    PAGE_PUT(p, "<h3>{} <span class=\"size\">{} of the variation</span></h3>", direction,
             share_text(a->variance_share).text);
    if (a->count == 0) return;
    PAGE_PUT(p, "<table class=\"weights\">");
    REPORT_HEADINGS(r, "Column", "Is higher", ">Weight");
    for (size_t i = 0; i < a->count; i++)
        PAGE_PUT(p, "<tr><th scope=\"row\">{}</th><td>{}</td><td class=\"n\">{}</td></tr>",
                 report_name(a->names[i]).text, a->weights[i] > 0 ? high : low,
                 share_text(a->weights[i] * a->weights[i]).text);
    PAGE_PUT(p, "</table>");
}

static void explain_axes(report_page *r, const report_plot *plot) {
    page *p = &r->page;
    const plot_axis *x = &plot->axes[0];
    const plot_axis *y = &plot->axes[1];
    if (plot->d == 1) {
        PAGE_PUT(
            p, "<p>From left to right runs <bdi>{}</bdi>. Each cluster has a strip of its own.</p>",
            report_name(x->names[0]).text);
    } else if (plot->d == 2) {
        PAGE_PUT(p,
                 "<p>From left to right runs <bdi>{}</bdi>, and from bottom to top <bdi>{}</bdi>. "
                 "These are all the "
                 "columns that were clustered.</p>",
                 report_name(x->names[0]).text, report_name(y->names[0]).text);
    } else {
        /* The reader adds up the two shares as they are printed. */
        const double shown = (rint(100 * x->variance_share) + rint(100 * y->variance_share)) / 100;
        PAGE_PUT(p,
                 "<p>A page has only two directions, so each axis is a blend of columns, called a "
                 "principal component.");
        PAGE_PUT(p, "Together the two show <strong>{}</strong> of the variation between {}s.",
                 shown > 0.985 ? "nearly all" : share_text(shown).text, r->noun);
        if (shown < 0.75)
            PAGE_PUT(p, "Clusters that overlap here may still differ in what is not shown.");
        PAGE_PUT(p, "</p>");
        write_component(r, x, "Left to right", "on the right", "on the left");
        write_component(r, y, "Bottom to top", "at the top", "at the bottom");
    }
}

void report_plot_section(report_page *r, const report_plot *plot, const char *explanation) {
    char text[256];
    snprintf(text, sizeof text, "Each mark is a %s, and %ss that lie close together are alike.%s",
             r->noun, r->noun,
             r->k > 0 && r->k <= COMPACT_NUMBERED ? " A number marks each cluster's center." : "");
    report_heading(r, "The plot", text);
    PAGE_PUT(&r->page, "<div class=\"split\"><figure>");
    snprintf(text, sizeof text, "A scatter plot of %s in %s. The text beside it explains its axes.",
             counted(r->total, r->noun).text, counted(r->k, "cluster").text);
    report_picture(r, &plot->image, text);
    PAGE_PUT(&r->page, "<figcaption>");
    uint64_t clustered = 0;
    for (size_t c = 0; c <= r->k && r->k <= REPORT_CARDS && !r->own_colors; c++) {
        if (c < r->k ? r->sizes[c] > 0 : clustered < r->total) report_cluster_name(r, c);
        if (c < r->k) clustered += r->sizes[c];
        fputc(' ', r->page.stream);
    }
    PAGE_PUT(&r->page, "<small>{}</small></figcaption></figure><div>",
             r->k > MARKER_COLORS && !r->own_colors ? "Clusters that lie apart may share a color."
                                                    : "");
    if (explanation)
        PAGE_PUT(&r->page, "<p>{}</p>", explanation);
    else
        explain_axes(r, plot);
    PAGE_PUT(&r->page, "</div></div>");
}

/* The table against --truth */

typedef struct class_size {
    size_t id;
    uint64_t rows;
} class_size;

/* Its last row takes the other classes. After the clusters come the other clusters, and none. */
typedef struct cross_table {
    size_t classes, clusters, class_count;
    size_t ids[TRUTH_CLASSES];
    uint64_t rows[TRUTH_CLASSES + 1][REPORT_CARDS + 2];
    uint64_t without_class;
} cross_table;

static int compare_sizes(const void *a, const void *b) {
    const class_size *x = a;
    const class_size *y = b;
    if (x->rows != y->rows) return x->rows > y->rows ? -1 : 1;
    return x->id < y->id ? -1 : 1;
}

static bool count_pairs(const report_page *r, const report_truth *t, cross_table *out) {
    class_size *sizes = calloc(t->class_count + 1, sizeof *sizes);
    uint8_t *down = malloc(t->class_count + 1);
    uint8_t *across = malloc(r->k + 1);
    const bool allocated = sizes && down && across;
    if (!allocated) goto done;
    for (size_t i = 0; i < t->n; i++)
        if (t->classes[i] >= 0) sizes[t->classes[i]].rows++;
    for (size_t c = 0; c < t->class_count; c++) sizes[c].id = c;
    qsort(sizes, t->class_count, sizeof *sizes, compare_sizes);
    out->classes = t->class_count < TRUTH_CLASSES ? t->class_count : TRUTH_CLASSES;
    out->clusters = report_card_count(r);
    memset(down, (int)out->classes, t->class_count);
    memset(across, (int)out->clusters, r->k);
    for (size_t i = 0; i < out->classes; i++) down[out->ids[i] = sizes[i].id] = (uint8_t)i;
    for (size_t i = 0; i < out->clusters; i++) across[r->listed[i]] = (uint8_t)i;
    for (size_t i = 0; i < t->n; i++) {
        const size_t column = t->labels[i] < 0 ? out->clusters + 1 : across[t->labels[i]];
        if (t->classes[i] >= 0)
            out->rows[down[t->classes[i]]][column]++;
        else
            out->without_class++;
    }
done:
    free(sizes);
    free(down);
    free(across);
    return allocated;
}

static uint64_t column_peak(const cross_table *x, size_t column) {
    uint64_t peak = 0;
    for (size_t i = 0; i <= x->classes; i++)
        if (x->rows[i][column] > peak) peak = x->rows[i][column];
    return peak;
}

static void write_cross_table(report_page *r, const report_truth *t, const cross_table *x,
                              const size_t *columns, size_t count) {
    page *p = &r->page;
    PAGE_PUT(p, "<table class=\"cross\"><thead><tr><th scope=\"col\">Class</th>");
    for (const size_t *c = columns; c < columns + count; c++) {
        fputs("<th scope=\"col\" class=\"n\">", p->stream);
        if (*c < x->clusters)
            report_cluster_name(r, r->listed[*c]);
        else
            fputs(*c == x->clusters ? "Other clusters" : "No cluster", p->stream);
        fputs("</th>", p->stream);
    }
    PAGE_PUT(p, "</tr></thead>");
    for (size_t i = 0; i < x->classes + (x->classes < t->class_count); i++) {
        PAGE_PUT(p, "<tr><th scope=\"row\">{}</th>",
                 i == x->classes  ? "All other classes"
                 : t->class_names ? report_name(t->class_names[x->ids[i]]).text
                                  : grouped(x->ids[i] + 1).text);
        for (const size_t *c = columns; c < columns + count; c++) {
            const uint64_t rows = x->rows[i][*c];
            const bool is_peak = *c < x->clusters && i < x->classes && rows == column_peak(x, *c);
            PAGE_PUT(p,
                     rows == 0 ? "<td class=\"n faint\">{}</td>"
                     : is_peak ? "<td class=\"n peak\">{}</td>"
                               : "<td class=\"n\">{}</td>",
                     grouped(rows).text);
        }
        PAGE_PUT(p, "</tr>");
    }
    PAGE_PUT(p, "</table>");
}

static void judge_agreement(report_page *r, const report_truth *t) {
    if (isnan(t->adjusted_rand)) return;
    const char *verdict = t->adjusted_rand >= 0.9    ? "match the classes almost exactly"
                          : t->adjusted_rand >= 0.65 ? "match the classes well"
                          : t->adjusted_rand >= 0.25 ? "match the classes in part"
                          : t->adjusted_rand >= 0.05 ? "match the classes only weakly"
                                                     : "have little to do with the classes";
    phrase index;
    snprintf(index.text, sizeof index.text, "%.2f", t->adjusted_rand);
    PAGE_PUT(&r->page,
             "<p><strong>The clusters {}.</strong> Their agreement is {}, where 1 is a perfect "
             "match and 0 is what chance would give (the adjusted Rand index).",
             verdict, index.text);
    if (!isnan(t->purity))
        PAGE_PUT(&r->page, "Of the {}s, {} have the commonest class of their cluster.", r->noun,
                 share_text(t->purity).text);
    PAGE_PUT(&r->page, "</p>");
}

bool report_truth_section(report_page *r, const report_truth *truth, io_error *error) {
    cross_table x = {0};
    if (!count_pairs(r, truth, &x)) return io_fail(error, "out of memory");
    report_heading(r, "Known classes", NULL);
    PAGE_PUT(&r->page,
             "<p class=\"intro\">The classes come from <q>{}</q>, and the clusters were found "
             "without them. The table counts {}s, with each cluster's commonest class in bold.</p>",
             report_name(truth->source).text, r->noun);
    judge_agreement(r, truth);
    size_t columns[REPORT_CARDS + 2];
    size_t count = 0;
    for (size_t c = 0; c < x.clusters + 2; c++)
        if (c < x.clusters || column_peak(&x, c) > 0) columns[count++] = c;
    /* A wide table is cut into several, which fit a phone or a sheet of paper. */
    for (size_t parts = (count + TRUTH_ACROSS - 1) / TRUTH_ACROSS, done = 0; parts > 0; parts--) {
        const size_t width = (count - done + parts - 1) / parts;
        write_cross_table(r, truth, &x, columns + done, width);
        done += width;
    }
    if (x.without_class)
        PAGE_PUT(&r->page, "<p class=\"note\">The table leaves out {} without a class.</p>",
                 counted(x.without_class, r->noun).text);
    return true;
}

/* The curve of a range of k */

/* About four digits, with grouped thousands: "4,202", "43.92". */
static phrase curve_number(double value) {
    if (isnan(value)) return (phrase){"\u2013"};
    phrase out;
    const char *sign = value < 0 ? TEXT_MINUS : "";
    if (fabs(value) >= 999.95 && fabs(value) < 1e15)
        snprintf(out.text, sizeof out.text, "%s%.40s", sign,
                 grouped((uint64_t)round(fabs(value))).text);
    else
        snprintf(out.text, sizeof out.text, "%s%.4g", sign, fabs(value));
    return out;
}

static void write_curve_table(report_page *r, const report_curve *curve) {
    const size_t first = curve->count > CURVE_ROWS && curve->chosen > CURVE_ROWS / 2
                             ? curve->chosen - CURVE_ROWS / 2
                             : 0;
    PAGE_PUT(&r->page, "<details><summary>{}</summary><table>",
             curve->count > CURVE_ROWS ? "The scores near the chosen number" : "The scores");
    REPORT_HEADINGS(r, "Clusters", ">Score");
    for (size_t i = first; i < curve->count && i < first + CURVE_ROWS; i++)
        PAGE_PUT(&r->page, "<tr><th scope=\"row\">{}{}</th><td class=\"n\">{}</td></tr>",
                 curve_number(curve->k[i]).text, i == curve->chosen ? " (chosen)" : "",
                 curve_number(curve->values[i]).text);
    PAGE_PUT(&r->page, "</table></details>");
}

static void explain_curve(report_page *r, const report_curve *curve) {
    page *p = &r->page;
    PAGE_PUT(p, "<p>Every number of clusters from {} to {} was tried, and given a score ({}).",
             curve_number(curve->k[0]).text, curve_number(curve->k[curve->count - 1]).text,
             curve->score);
    PAGE_PUT(p, "{} is better.</p><p>", curve->lower_is_better ? "Lower" : "Higher");
    if (!isfinite(curve->values[curve->chosen]))
        PAGE_PUT(p, "No score was defined, so the smallest number was kept.");
    else if (curve->chosen_is_best)
        PAGE_PUT(p, "The ring marks the best score.");
    else
        PAGE_PUT(p, "The ring marks the choice. Another number scores better here, but a second "
                    "check of the clusters overruled it.");
    if (curve->count > 1 && curve->chosen == curve->count - 1)
        PAGE_PUT(p,
                 "It is the largest number that was tried, so more clusters may do better still.");
    PAGE_PUT(p, "The rest of this page describes that choice.</p>");
}

bool report_curve_section(report_page *r, const report_curve *curve, io_error *error) {
    enum { MOST_MARKERS = 40, MOST_POINTS = 1000 };
    const uint64_t k = (uint64_t)curve->k[curve->chosen];
    char text[128];
    snprintf(text, sizeof text, "chosen: %s", counted(k, "cluster").text);
    /* Of a very long range, evenly spaced points are drawn, and the chosen one is among them. */
    const size_t stride = (curve->count + MOST_POINTS - 1) / MOST_POINTS;
    double x[MOST_POINTS];
    double y[MOST_POINTS];
    chart_series series = {.x = x, .y = y};
    for (size_t i = curve->chosen % stride; i < curve->count; i += stride) {
        x[series.n] = curve->k[i];
        y[series.n++] = curve->values[i];
    }
    if (series.n > MOST_MARKERS) series.style = CHART_LINE;
    const chart_mark mark = {(double)k, curve->values[curve->chosen], text};
    const chart_panel panel = {.x = {.label = "Number of clusters", .integers = true},
                               .y = {.label = curve->score},
                               .series = &series,
                               .series_count = 1,
                               .mark = isfinite(mark.y) ? &mark : NULL};
    picture image = {.format = PICTURE_SVG};
    if (!chart_draw(&(chart){.panels = &panel, .panel_count = 1, .compact = true}, &image, error))
        return false;
    snprintf(text, sizeof text, "Why %s?", counted(k, "cluster").text);
    report_heading(r, text, NULL);
    PAGE_PUT(&r->page, "<div class=\"split\"><figure>");
    report_picture(r, &image, "A curve of the score against the number of clusters.");
    picture_destroy(&image);
    PAGE_PUT(&r->page, "</figure><div>");
    explain_curve(r, curve);
    write_curve_table(r, curve);
    PAGE_PUT(&r->page, "</div></div>");
    return true;
}
