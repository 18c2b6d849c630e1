/* Puts a table's sections in order, and writes the first and the last: what was found, and how. */
#include "command/report/table_page.h"

#include "command/read/image/image.h"
#include "command/read/palette.h"

#include <glcluster/hac.h>

enum { LEAD_COLUMNS = 5, LISTED_COLUMNS = 60 };

typedef bool (*column_test)(const dataset *input, size_t index);

static bool is_used(const dataset *input, size_t index) {
    return input->used[index];
}

static bool is_ignored(const dataset *input, size_t index) {
    return !input->used[index] && table_column_is_ignored(input->source, index);
}

static bool is_left_out(const dataset *input, size_t index) {
    return !input->used[index] && !is_ignored(input, index);
}

static bool is_category(const dataset *input, size_t index) {
    return input->used[index] && table_column_is_text(input->source, index);
}

static size_t count_columns(const dataset *input, column_test test) {
    size_t count = 0;
    for (size_t i = 0; i < table_column_count(input->source); i++) count += test(input, i);
    return count;
}

/* "a, b and c", or "a, b and 7 more". */
static void write_columns(report_page *r, const table_page *t, column_test test, size_t most) {
    FILE *to = r->page.stream;
    const size_t count = count_columns(t->input, test);
    size_t written = 0;
    for (size_t i = 0; written < count && written < most; i++) {
        if (!test(t->input, i)) continue;
        if (written++ > 0) fputs(written == count ? " and " : ", ", to);
        report_text(r, table_page_column(t, i).text);
    }
    if (written < count) fprintf(to, " and %s more", grouped(count - written).text);
}

/* What was found */

/* Kaufman and Rousseeuw's reading of the silhouette, in "Finding Groups in Data". */
static void judge_separation(report_page *r, double silhouette) {
    if (isnan(silhouette)) return;
    const char *verdict = silhouette > 0.7    ? "The clusters stand clearly apart."
                          : silhouette > 0.5  ? "The clusters stand fairly well apart."
                          : silhouette > 0.25 ? "Some clusters touch, so a row near a border could "
                                                "belong to either side."
                                              : "The clusters overlap a good deal, so read them as "
                                                "tendencies rather than as separate kinds.";
    phrase score;
    snprintf(score.text, sizeof score.text, "%.2f", silhouette);
    PAGE_PUT(&r->page,
             "<p>{} <span class=\"against\">Their separation is {}, where 0 is none and 1 is "
             "perfect (the silhouette).</span></p>",
             verdict, score.text);
}

static void warn_of_dominant_column(report_page *r, const table_page *t) {
    const profile *p = t->profile;
    if (t->input->scaled || t->input->metric != GLC_METRIC_EUCLIDEAN || t->settings->haversine ||
        t->is_picture || p->d < 2 || t->result->algorithm == GLC_ALGORITHM_GMM ||
        count_columns(t->input, is_category) > 0)
        return;
    size_t widest = 0;
    double total = 0;
    for (size_t j = 0; j < p->d; j++) {
        total = hypot(total, p->deviation[j]);
        if (p->deviation[j] > p->deviation[widest]) widest = j;
    }
    const double share = pow(p->deviation[widest] / total, 2);
    if (share > 0.9)
        PAGE_PUT(&r->page,
                 "<p class=\"notice\">The columns were not brought to one scale, and <b>{}</b> has "
                 "{} of all their variation. So it decides the clusters almost alone.</p>",
                 table_page_column(t, t->input->numbers[widest] - 1).text, share_text(share).text);
}

static const char *reason_for_dropping(const table_page *t) {
    return t->is_picture ? "full transparency" : dataset_reason_for_dropping(t->input, t->settings);
}

static void write_findings(report_page *r, const table_page *t) {
    page *p = &r->page;
    const uint64_t clustered = r->total - t->profile->noise;
    if (r->k == 0) {
        PAGE_PUT(p, "<p class=\"lead\">None of the {} lie densely enough to form a cluster.</p>",
                 counted(r->total, r->noun).text);
    } else {
        PAGE_PUT(p, "<p class=\"lead\">{} {} sorted into <strong>{}</strong>: {} of {}s that are",
                 counted(clustered, r->noun).text, clustered == 1 ? "was" : "were",
                 counted(r->k, "cluster").text, r->k == 1 ? "a group" : "groups", r->noun);
        const size_t columns = count_columns(t->input, is_used);
        if (t->settings->precomputed) {
            fputs("close by the distances that were given", p->stream);
        } else if (t->is_picture) {
            fputs("alike in color", p->stream);
        } else if (columns > LEAD_COLUMNS || !t->input->has_header) {
            fprintf(p->stream, "alike in %s", counted(columns, "column").text);
        } else {
            fputs("alike in ", p->stream);
            write_columns(r, t, is_used, LEAD_COLUMNS);
        }
        fputs(". ", p->stream);
        if (t->profile->noise > 0)
            PAGE_PUT(p, "No cluster was found for {} more.", grouped(t->profile->noise).text);
        if (t->input->dropped > 0)
            PAGE_PUT(p, "That leaves out {} with {}.", counted(t->input->dropped, r->noun).text,
                     reason_for_dropping(t));
        PAGE_PUT(p, "</p>");
    }
    if (t->preface) PAGE_PUT(p, "<p>{}</p>", t->preface);
    if (t->profile->is_weighted)
        PAGE_PUT(p, "<p>The rows have weights. A cluster's size counts its rows, while averages "
                    "and the shares of a column's values are weighted.</p>");
    report_heading(
        r, "What was found",
        report_profile_count(r, t) > 0 && r->sizes[r->listed[0]] < r->total
            ? "What sets each cluster apart on average. The clusters' numbers are only names."
            : NULL);
    report_overview(r, report_describe_cluster, t, report_profile_count(r, t));
    /* The silhouette favors round clusters, so a low one says nothing against the others. */
    const glc_algorithm by = t->result->algorithm;
    const int linkage = t->settings->linkage;
    const bool has_any_shape = by == GLC_ALGORITHM_DBSCAN || by == GLC_ALGORITHM_HDBSCAN ||
                               (by == GLC_ALGORITHM_HAC &&
                                (linkage == GLC_LINKAGE_SINGLE || linkage == GLC_LINKAGE_GENIE));
    if (!t->is_picture && (!has_any_shape || t->silhouette > 0.5))
        judge_separation(r, t->silhouette);
    warn_of_dominant_column(r, t);
}

/* What was done */

static const char *method_in_words(const char *name) {
    static const char *const methods[][2] = {
        {"kmeans", "k-means, which puts each row with the nearest of k centers, and moves each "
                   "center to the average of its rows."},
        {"stream", "k-means on a stream, which updates its centers as the rows arrive."},
        {"fcm", "Fuzzy c-means, which lets a row belong in part to several clusters. This page "
                "counts it in the one that it belongs to most."},
        {"gmm", "A Gaussian mixture, which describes each cluster as a bell-shaped cloud. This "
                "page counts a row in its likeliest cluster."},
        {"kmedoids", "k-medoids, which chooses one real row as the center of each cluster."},
        {"som", "A self-organizing map, which lays a grid over the rows. Each of its nodes is a "
                "cluster."},
        {"kcenters", "k-centers, which spreads the centers so that no row is far from one."},
        {"dbscan", "DBSCAN, which joins rows that lie densely together, and leaves lone rows "
                   "without a cluster."},
        {"hdbscan", "HDBSCAN, which finds groups that are denser than their surroundings, and "
                    "leaves lone rows without a cluster."},
        {"hac", "Hierarchical clustering, which merges the two nearest groups again and again."},
        {"cast", "CAST, which grows each cluster from rows that are close to it on average."}};
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++)
        if (strcmp(methods[i][0], name) == 0) return methods[i][1];
    return name;
}

static const char *scale_in_words(glc_scale scale) {
    switch (scale) {
    case GLC_SCALE_ZSCORE:
        return "Each column was brought to the same spread (z-scores), so that its unit does not "
               "matter. The numbers on this page are in the file's own units.";
    case GLC_SCALE_MINMAX:
        return "Each column was brought to run from 0 to 1, so that its unit does not matter. The "
               "numbers on this page are in the file's own units.";
    case GLC_SCALE_ROBUST:
        return "Each column was divided by the range of its middle half, so that neither its unit "
               "nor a few extreme values matter. The numbers on this page are in the file's own "
               "units.";
    default: return "None. A column whose numbers spread more widely counts for more.";
    }
}

static const char *distance_in_words(const table_page *t) {
    if (t->settings->precomputed) return "The file itself gives the distance between any two rows.";
    if (t->settings->haversine) return "Kilometers over the surface of the Earth.";
    switch (t->input->metric) {
    case GLC_METRIC_EUCLIDEAN: return "A straight line (Euclidean).";
    case GLC_METRIC_MANHATTAN: return "The sum of the differences in each column (Manhattan).";
    case GLC_METRIC_CHEBYSHEV: return "The largest difference in any column (Chebyshev).";
    case GLC_METRIC_COSINE:
        return "Rows are compared by their proportions, not their size (cosine).";
    case GLC_METRIC_PEARSON: return "Rows are close when they rise and fall together (Pearson).";
    default: return "What is left after two shapes are laid over each other (RMSD).";
    }
}

static void write_column_term(report_page *r, const table_page *t, const char *term,
                              column_test test, const char *remark) {
    if (count_columns(t->input, test) == 0) return;
    PAGE_PUT(&r->page, "<dt>{}</dt><dd>", term);
    write_columns(r, t, test, LISTED_COLUMNS);
    PAGE_PUT(&r->page, ". {}</dd>", remark);
}

static void write_gaps(report_page *r, const table_page *t) {
    const dataset *input = t->input;
    if (input->dropped == 0)
        PAGE_PUT(&r->page, "<dt>Dropped</dt><dd>No {}s.</dd>", r->noun);
    else
        PAGE_PUT(&r->page, "<dt>Dropped</dt><dd>{} with {}.</dd>",
                 counted(input->dropped, r->noun).text, reason_for_dropping(t));
    if (input->filled > 0)
        PAGE_PUT(&r->page,
                 "<dt>Filled in</dt><dd>For clustering, the {} of its column stood in for each of "
                 "{}. The averages on this page leave those out.</dd>",
                 t->settings->missing == GLC_MISSING_MEDIAN ? "middle value (median)" : "average",
                 counted(input->filled, "missing value").text);
}

static void write_preparation(report_page *r, const table_page *t) {
    page *p = &r->page;
    const settings *s = t->settings;
    report_heading(r, "What was done to the data", NULL);
    PAGE_PUT(p, "<dl class=\"facts\"><dt>Data</dt><dd>{}, with {}.{}</dd>",
             report_name(t->name).text, counted(t->input->rows, r->noun).text,
             s->table.transpose ? " It was transposed, so a row here is a column of the file."
                                : "");
    if (!s->precomputed) write_column_term(r, t, "Columns used", is_used, "");
    write_column_term(r, t, "Categories", is_category,
                      "Each of these counts as much as one scaled column of numbers.");
    write_column_term(r, t, "Not clustered", is_left_out, "");
    const size_t ignored = count_columns(t->input, is_ignored);
    if (ignored > 0)
        PAGE_PUT(p, "<dt>Ignored</dt><dd>{}, which this page does not show.</dd>",
                 counted(ignored, "column").text);
    write_gaps(r, t);
    if (s->table.weights)
        PAGE_PUT(p,
                 "<dt>Weights</dt><dd>Each row counts as much as column <bdi>{}</bdi> says.</dd>",
                 report_name(s->table.weights).text);
    if (!s->precomputed && !s->haversine) page_term(p, "Scaling", scale_in_words(t->input->scale));
    page_term(p, "Distance", distance_in_words(t));
    page_term(p, "Method", method_in_words(s->command_name));
    if (!t->result->converged && !t->input->is_stream)
        page_term(p, "Caution",
                  "The method reached its limit of steps before the clusters settled.");
    PAGE_PUT(p, "</dl>");
}

static void use_center_colors(report_page *r, const table_page *t) {
    r->own_colors = true;
    for (size_t c = 0; c < r->k; c++) {
        const double *center = t->result->centers + c * t->result->d;
        const palette_color color = palette_color_of(t->input->source, center);
        r->looks[c] =
            (marker){.color = (uint32_t)(color.rgb[0] << 16 | color.rgb[1] << 8 | color.rgb[2])};
    }
}

/* The picture in its palette, shrunk by leaving pixels out, so that it has no other colors. */
static bool write_recolored(report_page *r, const table_page *t, io_error *error) {
    enum { LONGEST_SIDE = 640 };
    const image *source = table_image(t->input->source);
    if (t->result->n != source->width * source->height) return true;
    const double shrink = LONGEST_SIDE / fmax((double)source->width, (double)source->height);
    const size_t width = (size_t)fmax(shrink * (double)source->width, 2);
    const size_t height = (size_t)fmax(shrink * (double)source->height, 2);
    canvas sheet;
    picture drawn = {.format = PICTURE_SVG};
    if (!canvas_open(&sheet, &drawn, (double)width / CANVAS_DENSITY,
                     (double)height / CANVAS_DENSITY, error))
        return false;
    cairo_surface_t *bitmap =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)width, (int)height);
    uint32_t *pixels = (void *)cairo_image_surface_get_data(bitmap);
    for (size_t i = 0; pixels && i < width * height; i++) {
        const size_t x = i % width * source->width / width;
        const size_t y = i / width * source->height / height;
        const int32_t label = t->result->labels[y * source->width + x];
        pixels[i] = label < 0 ? MARKER_PAPER : r->looks[label].color;
    }
    cairo_surface_mark_dirty(bitmap);
    draw_bitmap(sheet.cr, bitmap, (point){0, 0});
    cairo_surface_destroy(bitmap);
    if (!canvas_close(&sheet, NULL, (const char *const[]){NULL}, error)) return false;
    report_heading(r, "The picture in these colors", NULL);
    fprintf(r->page.stream, "<figure style=\"max-width:%zupx\">", width);
    report_picture(r, &drawn, "The picture, with each pixel in the color of its cluster.");
    PAGE_PUT(&r->page, "</figure>");
    picture_destroy(&drawn);
    return true;
}

bool table_page_write(const table_page *t, output *out, io_error *error) {
    const glc_result *result = t->result;
    const cluster_plot rows = {.data = t->input->data,
                               .n = result->n,
                               .d = result->d,
                               .k = result->k,
                               .names = t->labels,
                               .labels = result->labels,
                               .centers = result->centers};
    report_page r = {0};
    report_plot plot = {0};
    bool ok = report_open(&r, t->settings, t->name, t->is_picture ? "pixel" : "row", result->k,
                          result->sizes, t->profile->noise, error);
    if (ok && t->is_picture) use_center_colors(&r, t);
    ok = ok && (!rows.data || report_plot_draw(&r, rows, &plot, error));
    if (ok) write_findings(&r, t);
    ok = ok && (!t->is_picture || !rows.data || write_recolored(&r, t, error));
    if (ok) {
        if (rows.data)
            report_plot_section(
                &r, &plot,
                t->settings->precomputed
                    ? "The file holds distances, so the axes have no units. Rows lie "
                      "close together here when their distances to all others are alike."
                    : NULL);
        report_profiles_section(&r, t);
        report_mixes_section(&r, t->details);
        report_examples_section(&r, t);
    }
    ok = ok && (!t->truth || report_truth_section(&r, t->truth, error)) &&
         (!t->curve || report_curve_section(&r, t->curve, error));
    if (ok) write_preparation(&r, t);
    ok = ok && report_save(&r, out, error);
    picture_destroy(&plot.image);
    report_destroy(&r);
    return ok;
}
