/* The section "Text columns". */
#include "command/report/clusters.h"

#include "command/report/shortlist.h"

enum {
    MIXES = 12,      /* the most that are shown */
    OPEN_MIXES = 2,  /* and after these, weak ones fold away */
    PANEL_VALUES = 5 /* of one cluster */
};

static const char *value_name(const mix *m, size_t v) {
    return v == MIX_OTHER ? "anything else" : v == MIX_MISSING ? "no value" : m->values[v];
}

/* A few values stand in the same order for every cluster. Of many, each has its commonest. */
static void write_mix_of_group(report_page *r, const details *d, const mix *m, size_t group) {
    const double *shares = m->shares[group];
    const bool is_short = m->value_count + m->has_other + m->has_missing <= PANEL_VALUES;
    shortlist list = {.room = PANEL_VALUES};
    for (size_t v = 0; v <= MIX_MISSING; v++) {
        const uint64_t rows = m->rows[is_short ? d->cluster_count : group][v];
        if (rows > 0 && (is_short || v != MIX_OTHER || list.count == 0))
            shortlist_add(&list, (scored){v, is_short ? 0 : shares[v]});
    }
    fputs("<table class=\"mix\"><caption>", r->page.stream);
    report_cluster_name(r, d->clusters[group]);
    fputs("</caption>\n", r->page.stream);
    for (size_t i = 0; i < list.count; i++) {
        const size_t v = list.at[i].index;
        PAGE_PUT(&r->page,
                 v < MIX_OTHER ? "<tr><th scope=\"row\">{}" : "<tr><th scope=\"row\"><i>{}</i>",
                 report_name(value_name(m, v)).text);
        report_bar(r, d->clusters[group], shares[v], m->shares[d->cluster_count][v]);
        PAGE_PUT(&r->page, "</th><td class=\"n\"><b>{}</b><small>all: {}</small></td></tr>",
                 share_text(shares[v]).text, share_text(m->shares[d->cluster_count][v]).text);
    }
    PAGE_PUT(&r->page, "</table>");
}

/* Whether the values that there is room for are those of under half of the clusters' rows, as with
 * dates. Any two clusters then differ, and yet nothing is learned. */
static bool is_scattered(const report_page *r, const details *d, const mix *m) {
    double excess = 0;
    for (size_t group = 0; group < d->cluster_count; group++) {
        shortlist list = {.room = PANEL_VALUES};
        for (size_t v = 0; v <= MIX_MISSING; v++)
            if (v != MIX_OTHER) shortlist_add(&list, (scored){v, m->shares[group][v]});
        double shown = 0;
        for (size_t i = 0; i < list.count; i++) shown += list.at[i].strength;
        excess += (double)r->sizes[d->clusters[group]] * (shown - 0.5);
    }
    return excess < 0;
}

/* How far the clusters' mixes lie from the whole's, from 0 to 1: their mean total variation
 * distance, in the share of rows that have one of the named values. */
static double association(const report_page *r, const details *d, const mix *m) {
    const double *whole = m->shares[d->cluster_count];
    double sum = 0;
    for (size_t group = 0; group < d->cluster_count; group++)
        for (size_t v = 0; v <= MIX_MISSING && r->sizes[d->clusters[group]] > 0; v++)
            sum += (double)r->sizes[d->clusters[group]] * fabs(m->shares[group][v] - whole[v]);
    return (1 - whole[MIX_OTHER]) * (1 - whole[MIX_OTHER]) * sum / 2 / (double)r->total;
}

void report_mixes_section(report_page *r, const details *d) {
    const double weak = 0.1;
    shortlist list = {.room = d->cluster_count > 10 ? MIXES / 3 : MIXES};
    for (size_t i = 0; i < d->mix_count && d->cluster_count > 0; i++)
        shortlist_add(
            &list,
            (scored){i, is_scattered(r, d, &d->mixes[i]) ? -1 : association(r, d, &d->mixes[i])});
    if (list.count == 0) return;
    report_heading(
        r, "Text columns",
        "These columns played no part in finding the clusters. Each bar is the share of "
        "a cluster with that value, and the tick is the share of the whole. The "
        "clearest patterns come first, and of many values only the commonest are shown.");
    size_t shown = 0;
    for (; shown < list.count && report_has_room(r); shown++) {
        const mix *m = &d->mixes[list.at[shown].index];
        const double strength = list.at[shown].strength;
        const bool is_folded = strength < 0 || (shown >= OPEN_MIXES && strength < weak);
        PAGE_PUT(&r->page,
                 is_folded ? "<details class=\"column\"><summary><b>{}</b>, where {}</summary>"
                           : "<section class=\"column\"><h3>{}</h3>",
                 report_name(m->name).text,
                 strength < 0 ? "no value is common" : "the pattern is weak");
        PAGE_PUT(&r->page, "<div class=\"panels\">");
        for (size_t group = 0; group < d->cluster_count; group++)
            if (r->sizes[d->clusters[group]] > 0) write_mix_of_group(r, d, m, group);
        PAGE_PUT(&r->page, is_folded ? "</div></details>" : "</div></section>");
    }
    if (list.total + d->mixes_omitted > shown)
        PAGE_PUT(&r->page, "<p class=\"note\">There is no room for {} more.</p>",
                 grouped(list.total + d->mixes_omitted - shown).text);
    report_omitted_clusters(r, d->cluster_count);
}
