/* The section "Each cluster". */
#include "command/report/clusters.h"

#include "command/report/shortlist.h"

enum {
    OPEN_COLUMNS = 8,  /* of a profile; the rest fold away */
    PROFILE_ROWS = 400 /* of all profiles together */
};

static void rank_columns(const table_page *t, size_t cluster, shortlist *list) {
    const profile *p = t->profile;
    scored best = {0, -1};
    for (size_t j = 0; j < p->d; j++) {
        const trait it = profile_compare(p, cluster, j);
        /* A value that a cluster has says more than one that it lacks, and a mean of a few of its
         * rows says little. */
        double strength = it.category ? fmax(it.effect, -0.75 * it.effect) : fabs(it.effect);
        strength *= sqrt((double)it.observed / (double)p->sizes[cluster]);
        if (!isfinite(strength)) strength = 0;
        if (strength > best.strength) best = (scored){j, strength};
        if (j + 1 < p->d && t->input->numbers[j + 1] == t->input->numbers[j] &&
            table_feature_value(t->input->source, j))
            continue;
        shortlist_add(list, best);
        best.strength = -1;
    }
}

/* A value that rows really have needs no decimals if it is whole. */
static phrase value_text(double value, double deviation) {
    const bool is_whole = value == round(value) && fabs(value) < 1e15;
    phrase out = amount_text(value, is_whole ? fmin(deviation, 100) : deviation);
    if (is_whole && !strchr(out.text, 'e')) out.text[strcspn(out.text, ".")] = '\0';
    return out;
}

static void write_outline(FILE *to, const spread *s, size_t bins) {
    double peak = 0;
    for (size_t b = 0; b < bins; b++) peak = fmax(peak, s->bins[b]);
    fputs(" d=\"M0 30", to);
    for (size_t b = 0; b < bins && peak > 0; b++)
        fprintf(to, "V%.0f h1", s->bins[b] > 0 ? 29 - 28 * s->bins[b] / peak : 30);
    fputs("V30\"/>", to);
}

static void write_histogram(report_page *r, size_t cluster, const distribution *dist,
                            const spread *own, const spread *whole) {
    FILE *to = r->page.stream;
    fprintf(to,
            "<svg class=\"histogram\" viewBox=\"0 0 %zu 30\" preserveAspectRatio=\"none\" "
            "aria-hidden=\"true\"><path class=\"whole\"",
            dist->bin_count);
    write_outline(to, whole, dist->bin_count);
    fprintf(to, "<path class=\"own\" color=\"#%06x\"", (unsigned)r->looks[cluster].color);
    write_outline(to, own, dist->bin_count);
    /* The bins of whole numbers end halfway between two. */
    const double margin = dist->is_whole ? 0.5 : 0;
    PAGE_PUT(
        &r->page,
        "</svg><span class=\"ends\" aria-hidden=\"true\"><span>{}{}</span><span>{}{}</span></span>",
        whole->least < dist->low ? "\u2264" : "",
        value_text(fmax(dist->low + margin, whole->least), dist->deviation).text,
        whole->greatest > dist->high ? "\u2265" : "",
        value_text(fmin(dist->high - margin, whole->greatest), dist->deviation).text);
}

/* For a column without a histogram: a dot on a line of three deviations each way. */
static void write_dot(report_page *r, size_t cluster, double deviations) {
    if (!isfinite(deviations)) return;
    fprintf(r->page.stream,
            "<svg class=\"bar\" aria-hidden=\"true\"><rect class=\"track\" width=\"100%%\" y=\"7\" "
            "height=\"2\"/><line x1=\"50%%\" x2=\"50%%\" y2=\"16\"/><circle cx=\"%.0f%%\" cy=\"8\" "
            "r=\"5\" fill=\"#%06x\"/></svg>",
            50 + 16 * fmin(fmax(deviations, -3), 3), (unsigned)r->looks[cluster].color);
}

static void write_profile_row(report_page *r, const table_page *t, size_t cluster, size_t j) {
    page *p = &r->page;
    const details *d = t->details;
    const double mean = t->profile->means[cluster * t->profile->d + j];
    const double overall = t->profile->overall[j];
    const double deviation = t->profile->deviation[j];
    const char *value = table_feature_value(t->input->source, j);
    const size_t group = details_group_of(d, cluster);
    const distribution *dist = NULL;
    for (size_t i = 0; i < d->distribution_count && group < d->cluster_count; i++)
        if (d->distributions[i].feature == j) dist = &d->distributions[i];

    PAGE_PUT(p,
             value ? "<tr><th scope=\"row\"><bdi>{}</bdi> is <q>{}</q></th>"
                   : "<tr><th scope=\"row\">{}</th>",
             table_page_feature(t, j).text, report_name(value).text);
    PAGE_PUT(p, "<td class=\"n\"><b>{}</b>",
             isnan(mean) ? "no values"
             : value     ? share_text(mean).text
                         : amount_text(mean, deviation).text);
    const spread *own = dist ? &dist->groups[group] : NULL;
    if (own && own->observed > 1)
        PAGE_PUT(p,
                 own->least == own->greatest && !t->profile->sample ? "<small>always {}</small>"
                 : own->quartiles[0] == own->quartiles[2]           ? "<small>mostly {}</small>"
                                                                    : "<small>{} to {}</small>",
                 value_text(own->quartiles[0], deviation).text,
                 value_text(own->quartiles[2], deviation).text);
    if (own && own->observed > 0 && own->missing > 0 && 10 * own->missing >= own->observed)
        PAGE_PUT(p, "<small>{} missing</small>", grouped(own->missing).text);
    PAGE_PUT(p, "</td><td class=\"n\">{}</td><td class=\"b\">",
             isnan(overall) ? "no values"
             : value        ? share_text(overall).text
                            : amount_text(overall, deviation).text);
    if (value && !isnan(mean))
        report_bar(r, cluster, mean, overall);
    else if (dist && dist->bin_count > 0)
        write_histogram(r, cluster, dist, own, &dist->groups[d->cluster_count]);
    else
        write_dot(r, cluster, (mean - overall) / deviation);
    PAGE_PUT(p, "</td></tr>");
}

static void write_profile_table(report_page *r, const table_page *t, size_t cluster,
                                const scored *columns, size_t count) {
    char all[32];
    snprintf(all, sizeof all, ">All %ss", r->noun);
    PAGE_PUT(&r->page, "<table class=\"profile\">");
    REPORT_HEADINGS(r, "Column", ">This cluster", all, "Low to high");
    for (size_t i = 0; i < count; i++) write_profile_row(r, t, cluster, columns[i].index);
    PAGE_PUT(&r->page, "</table>");
}

static void write_profile(report_page *r, const table_page *t, size_t cluster) {
    shortlist list = {.room = PROFILE_ROWS / report_card_count(r)};
    if (list.room > SHORTLIST_MOST) list.room = SHORTLIST_MOST;
    rank_columns(t, cluster, &list);
    const size_t open = list.count <= OPEN_COLUMNS + 2 ? list.count : OPEN_COLUMNS;
    write_profile_table(r, t, cluster, list.at, open);
    if (open < list.count) {
        PAGE_PUT(&r->page, "<details><summary>{} more columns, where it differs less</summary>",
                 grouped(list.count - open).text);
        write_profile_table(r, t, cluster, list.at + open, list.count - open);
        PAGE_PUT(&r->page, "</details>");
    }
    if (list.count < list.total)
        PAGE_PUT(&r->page, "<p class=\"note\">Not shown: {} where it differs least.</p>",
                 counted(list.total - list.count, "column").text);
}

void report_profiles_section(report_page *r, const table_page *t) {
    if (report_profile_count(r, t) == 0) return;
    bool has_categories = false;
    for (size_t j = 0; j < t->profile->d; j++)
        has_categories |= table_feature_value(t->input->source, j) != NULL;
    const size_t histograms = t->details->distribution_count;
    char sampled[160] = "";
    if (t->details->is_sampled)
        snprintf(sampled, sizeof sampled,
                 " The ranges and shapes are from a random sample of at most %s of each cluster.",
                 counted(DETAIL_SAMPLE, r->noun).text);
    report_heading(r, "Each cluster", NULL);
    PAGE_PUT(
        &r->page,
        "<p class=\"intro\">The columns where a cluster differs most come first.{}{}{}{}{}</p>",
        histograms ? " Each has the cluster's average, and under it the range that holds the "
                     "middle half of its values. The colored shape shows where those values "
                     "lie, and the gray one where all do."
                   : "",
        has_categories ? " For a category, the bar is the share of the cluster with that "
                         "answer, and the tick is the share of the whole."
                       : "",
        t->details->distributions_omitted || (!histograms && !has_categories)
            ? " A dot shows how far the cluster's average lies from the tick, which is that "
              "of the whole."
            : "",
        sampled, t->profile->is_weighted ? " All of these are weighted." : "");
    size_t shown = 0;
    for (; shown < report_card_count(r) && report_has_room(r); shown++) {
        const size_t cluster = r->listed[shown];
        report_card_open(r, cluster);
        if (r->sizes[cluster] > 0) write_profile(r, t, cluster);
        report_card_close(r);
    }
    report_omitted_clusters(r, shown);
}
