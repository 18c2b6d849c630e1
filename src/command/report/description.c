/* A cluster in a sentence or two. */
#include "command/report/clusters.h"

enum { SENTENCE_TRAITS = 3 };

static void describe_trait(report_page *r, const table_page *t, const cluster_profile *c,
                           size_t i) {
    trait it = c->traits[i];
    const bool is_most = cluster_is_most(c);
    if (is_most) it.overall = it.rest;
    const char *degree = fabs(it.effect) < 0.5 ? "a little " : "";
    PAGE_PUT(&r->page, "<span class=\"trait\"><b>{}</b> is",
             table_page_feature(t, it.feature).text);
    if (it.category)
        PAGE_PUT(&r->page, "{}{} often <q>{}</q>", degree, it.effect > 0 ? "more" : "less",
                 report_name(it.category).text);
    else
        PAGE_PUT(&r->page, "{}{}", degree, it.effect > 0 ? "higher" : "lower");
    PAGE_PUT(&r->page, "<span class=\"against\">({}, against {} {})</span>",
             trait_mean_text(&it).text, trait_overall_text(&it).text,
             is_most ? "elsewhere" : "overall");
    if (2 * it.observed < c->rows)
        PAGE_PUT(&r->page, "<span class=\"against\">in the {} with a value</span>",
                 counted(it.observed, r->noun).text);
    PAGE_PUT(&r->page, "</span>");
}

/* The class of most of a cluster's rows, by Boyer and Moore's majority vote. */
static void describe_class(report_page *r, const report_truth *truth, size_t cluster) {
    int32_t candidate = -1;
    uint64_t lead = 0;
    for (size_t i = 0; i < truth->n; i++) {
        if (truth->labels[i] != (int32_t)cluster) continue;
        if (lead == 0) candidate = truth->classes[i];
        lead = truth->classes[i] == candidate ? lead + 1 : lead - 1;
    }
    double inside = 0;
    double overall = 0;
    for (size_t i = 0; i < truth->n && candidate >= 0; i++) {
        inside += truth->classes[i] == candidate && truth->labels[i] == (int32_t)cluster;
        overall += truth->classes[i] == candidate;
    }
    inside /= (double)r->sizes[cluster];
    overall /= (double)truth->n;
    if (truth->class_names && inside > 0.5 && inside > overall + 0.1)
        PAGE_PUT(&r->page, "<span class=\"trait aside\">{} are of the known class <q>{}</q></span>",
                 share_text(inside).text, report_name(truth->class_names[candidate]).text);
}

/* The value of a left-out column that most of a cluster has, and far fewer of all rows. */
static void describe_majority(report_page *r, const details *d, size_t cluster) {
    const size_t group = details_group_of(d, cluster);
    const mix *best = NULL;
    size_t value = 0;
    double lead = 0.2;
    for (const mix *m = d->mixes; m < d->mixes + d->mix_count && group < d->cluster_count; m++) {
        for (size_t v = 0; v < m->value_count; v++) {
            const double share = m->shares[group][v];
            if (share < 0.6 || share - m->shares[d->cluster_count][v] <= lead) continue;
            lead = share - m->shares[d->cluster_count][v];
            best = m;
            value = v;
        }
    }
    if (best)
        PAGE_PUT(&r->page, "<span class=\"trait aside\">{} have <bdi>{}</bdi> <q>{}</q></span>",
                 share_text(best->shares[group][value]).text, report_name(best->name).text,
                 report_name(best->values[value]).text);
}

/* A matrix of distances names its rows in its header, if it has one. */
static void describe_members(report_page *r, const table_page *t, size_t cluster) {
    enum { MEMBERS = 5 };
    FILE *to = r->page.stream;
    size_t shown = 0;
    for (size_t i = 0; i < t->result->n && shown < MEMBERS; i++) {
        if (t->result->labels[i] != (int32_t)cluster) continue;
        fputs(shown++ == 0 ? "It holds " : shown == r->sizes[cluster] ? " and " : ", ", to);
        if (t->input->has_header && i < t->input->d)
            report_text(r, report_name(t->labels[i]).text);
        else
            fprintf(to, "row %s", grouped(i + 1).text);
    }
    if (shown < r->sizes[cluster])
        fprintf(to, " and %s more", grouped(r->sizes[cluster] - shown).text);
    if (shown > 0) fputs(". ", to);
}

static void describe_place(report_page *r, const table_page *t, size_t cluster) {
    phrase degrees[2];
    for (size_t j = 0; j < 2; j++)
        snprintf(degrees[j].text, sizeof degrees[j].text, "%.3f",
                 t->result->centers[2 * cluster + j]);
    PAGE_PUT(&r->page, "It lies around <b>{}</b> {} and <b>{}</b> {}.",
             table_page_feature(t, 0).text, degrees[0].text, table_page_feature(t, 1).text,
             degrees[1].text);
}

void report_describe_cluster(report_page *r, size_t cluster, const void *user) {
    const table_page *t = user;
    if (r->own_colors) {
        const uint32_t color = r->looks[cluster].color;
        fprintf(r->page.stream, "<code>#%06x</code>", (unsigned)color);
        return;
    }
    const cluster_profile c = profile_of_cluster(t->profile, cluster);
    for (size_t i = 0; i < c.trait_count && i < SENTENCE_TRAITS; i++) describe_trait(r, t, &c, i);
    if (c.rows == 0)
        PAGE_PUT(&r->page, "It is empty.");
    else if (t->settings->precomputed)
        describe_members(r, t, cluster);
    else if (t->settings->haversine)
        describe_place(r, t, cluster);
    else if (r->k == 1 && t->profile->noise == 0)
        PAGE_PUT(&r->page, "It holds all the rows.");
    else if (c.trait_count == 0 && t->profile->d > 0)
        PAGE_PUT(&r->page, "It is near the average in every column.");
    if (t->profile->is_weighted && c.rows > 0)
        PAGE_PUT(&r->page, "<span class=\"trait aside\">It has {} of the weight</span>",
                 share_text(c.weight_share).text);
    if (t->truth && r->k <= REPORT_CARDS) describe_class(r, t->truth, cluster);
    describe_majority(r, t->details, cluster);
}
