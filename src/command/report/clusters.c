#include "command/report/clusters.h"

#include "command/profile/wording.h"

enum {
    SENTENCE_TRAITS = 3,
    OPEN_COLUMNS = 8,   /* of a profile; the rest fold away */
    MOST_COLUMNS = 60,  /* of a profile */
    PROFILE_ROWS = 400, /* of all profiles together */
    MIXES = 12,         /* the most that are shown */
    OPEN_MIXES = 2,     /* and after these, weak ones fold away */
    PANEL_VALUES = 5,   /* of one cluster */
    EXAMPLE_COLUMNS = 12,
    EXAMPLE_LABELS = 4, /* of those, for columns that were not clustered */
    EXAMPLE_CHARACTERS = 48
};

static text_line column_of(const table_page *t, size_t feature) {
    return table_page_column(t, t->input->numbers[feature] - 1);
}

/* The cluster's group in `d`, or d->cluster_count if it has none. */
static size_t group_of(const details *d, size_t cluster) {
    size_t group = 0;
    while (group < d->cluster_count && d->clusters[group] != cluster) group++;
    return group;
}

/* A cluster in a sentence or two */

/* A cluster that is most of the whole hardly differs from it, and is set against the other rows. */
static void describe_trait(report_page *r, const table_page *t, const cluster_profile *c,
                           size_t i) {
    trait it = c->traits[i];
    const bool is_most = c->weight_share > 0.7;
    if (is_most) it.overall = it.rest;
    const char *degree = fabs(it.effect) < 0.5 ? "a little " : "";
    PAGE_PUT(&r->page, "<span class=\"trait\"><b>{}</b> is", column_of(t, it.feature).text);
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
    const size_t group = group_of(d, cluster);
    const mix *best = NULL;
    size_t value = 0;
    double lead = 0.2;
    for (const mix *m = d->mixes; m < d->mixes + d->mix_count && group < d->cluster_count; m++) {
        for (size_t v = 0; v < m->value_count && !m->was_clustered; v++) {
            const double share = m->shares[group][v];
            if (share < 0.6 || share - m->shares[d->cluster_count][v] <= lead) continue;
            lead = share - m->shares[d->cluster_count][v];
            best = m;
            value = v;
        }
    }
    if (best)
        PAGE_PUT(&r->page, "<span class=\"trait aside\">{} have {} <q>{}</q></span>",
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
            text_write_escaped(to, report_cut(span_of(t->labels[i]), EXAMPLE_CHARACTERS).text);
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
    PAGE_PUT(&r->page, "It lies around <b>{}</b> {} and <b>{}</b> {}.", column_of(t, 0).text,
             degrees[0].text, column_of(t, 1).text, degrees[1].text);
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
        PAGE_PUT(&r->page, "No single column sets it apart.");
    if (t->truth && r->k <= REPORT_CARDS) describe_class(r, t->truth, cluster);
    describe_majority(r, t->details, cluster);
}

/* Profiles */

typedef struct ranked_column {
    size_t feature; /* for a category, of the value that stands out most */
    double strength;
} ranked_column;

typedef struct ranking {
    ranked_column columns[MOST_COLUMNS];
    size_t count, room, total;
} ranking;

static void rank(ranking *list, ranked_column column) {
    list->total++;
    size_t place = list->count;
    while (place > 0 && list->columns[place - 1].strength < column.strength) place--;
    if (place == list->room) return;
    if (list->count < list->room) list->count++;
    memmove(list->columns + place + 1, list->columns + place,
            (list->count - 1 - place) * sizeof column);
    list->columns[place] = column;
}

static void rank_columns(const table_page *t, size_t cluster, ranking *list) {
    const profile *p = t->profile;
    ranked_column best = {0, -1};
    for (size_t j = 0; j < p->d; j++) {
        const trait it = profile_compare(p, cluster, j);
        /* A value that a cluster has says more than one that it lacks, and a mean of a few of its
         * rows says little. */
        double strength = it.category ? fmax(it.effect, -0.75 * it.effect) : fabs(it.effect);
        strength *= sqrt((double)it.observed / (double)p->sizes[cluster]);
        if (!isfinite(strength)) strength = 0;
        if (strength > best.strength) best = (ranked_column){j, strength};
        if (j + 1 < p->d && t->input->numbers[j + 1] == t->input->numbers[j] &&
            table_feature_value(t->input->source, j))
            continue;
        rank(list, best);
        best.strength = -1;
    }
}

/* A value that rows really have needs no decimals if it is whole. */
static phrase value_text(double value, double deviation) {
    const bool is_whole = value == round(value) && fabs(value) < 1e15;
    phrase out = amount_text(value, deviation);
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
    PAGE_PUT(
        &r->page,
        "</svg><span class=\"ends\" aria-hidden=\"true\"><span>{}{}</span><span>{}{}</span></span>",
        whole->least < dist->low ? "\u2264" : "",
        value_text(fmax(dist->low, whole->least), dist->deviation).text,
        whole->greatest > dist->high ? "\u2265" : "",
        value_text(fmin(dist->high, whole->greatest), dist->deviation).text);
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
    const size_t group = group_of(d, cluster);
    const distribution *dist = NULL;
    for (size_t i = 0; i < d->distribution_count && group < d->cluster_count; i++)
        if (d->distributions[i].feature == j) dist = &d->distributions[i];

    PAGE_PUT(p,
             value ? "<tr><th scope=\"row\">{} is <q>{}</q></th>" : "<tr><th scope=\"row\">{}</th>",
             column_of(t, j).text, report_name(value).text);
    PAGE_PUT(p, "<td class=\"n\"><b>{}</b>",
             isnan(mean) ? "no values"
             : value     ? share_text(mean).text
                         : amount_text(mean, deviation).text);
    const spread *own = dist ? &dist->groups[group] : NULL;
    if (own && own->observed > 1)
        PAGE_PUT(p,
                 own->quartiles[0] == own->quartiles[2] ? "<small>mostly {}</small>"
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
                                const ranked_column *columns, size_t count) {
    char all[32];
    snprintf(all, sizeof all, ">All %ss", r->noun);
    PAGE_PUT(&r->page, "<table class=\"profile\">");
    REPORT_HEADINGS(r, "Column", ">This cluster", all, "Low to high");
    for (size_t i = 0; i < count; i++) write_profile_row(r, t, cluster, columns[i].feature);
    PAGE_PUT(&r->page, "</table>");
}

static void write_profile(report_page *r, const table_page *t, size_t cluster) {
    ranking list = {.room = PROFILE_ROWS / report_card_count(r)};
    if (list.room > MOST_COLUMNS) list.room = MOST_COLUMNS;
    rank_columns(t, cluster, &list);
    const size_t open = list.count <= OPEN_COLUMNS + 2 ? list.count : OPEN_COLUMNS;
    write_profile_table(r, t, cluster, list.columns, open);
    if (open < list.count) {
        PAGE_PUT(&r->page, "<details><summary>{} more columns, where it differs less</summary>",
                 grouped(list.count - open).text);
        write_profile_table(r, t, cluster, list.columns + open, list.count - open);
        PAGE_PUT(&r->page, "</details>");
    }
    if (list.count < list.total)
        PAGE_PUT(&r->page, "<p class=\"note\">Not shown: {} where it differs least.</p>",
                 counted(list.total - list.count, "column").text);
}

static void note_omitted_clusters(report_page *r, size_t shown) {
    if (shown < r->k)
        PAGE_PUT(&r->page, "<p class=\"note\">This section has room for {} of the {}.</p>",
                 grouped(shown).text, counted(r->k, "cluster").text);
}

void report_profiles_section(report_page *r, const table_page *t) {
    if (report_profile_count(r, t) == 0) return;
    bool has_categories = false;
    for (size_t j = 0; j < t->profile->d; j++)
        has_categories |= table_feature_value(t->input->source, j) != NULL;
    const size_t histograms = t->details->distribution_count;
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
        t->details->is_sampled ? " Ranges and shapes are from a sample." : "",
        t->profile->is_weighted ? " Averages and shares are weighted." : "");
    size_t shown = 0;
    for (; shown < report_card_count(r) && report_has_room(r); shown++) {
        const size_t cluster = r->listed[shown];
        report_card_open(r, cluster);
        if (r->sizes[cluster] > 0) write_profile(r, t, cluster);
        report_card_close(r);
    }
    note_omitted_clusters(r, shown);
}

/* Mixes */

static const char *value_name(const mix *m, size_t v) {
    return v == MIX_OTHER ? "anything else" : v == MIX_MISSING ? "no value" : m->values[v];
}

/* A few values stand in the same order for every cluster. Of many, each has its commonest. */
static void write_mix_of_group(report_page *r, const details *d, const mix *m, size_t group) {
    const double *shares = m->shares[group];
    const bool is_short = m->value_count + m->has_other + m->has_missing <= PANEL_VALUES;
    ranking list = {.room = PANEL_VALUES};
    for (size_t v = 0; v <= MIX_MISSING; v++) {
        const uint64_t rows = m->rows[is_short ? d->cluster_count : group][v];
        if (rows > 0 && (is_short || v != MIX_OTHER || list.count == 0))
            rank(&list, (ranked_column){v, is_short ? 0 : shares[v]});
    }
    fputs("<table class=\"mix\"><caption>", r->page.stream);
    report_cluster_name(r, d->clusters[group]);
    fputs("</caption>\n", r->page.stream);
    for (size_t i = 0; i < list.count; i++) {
        const size_t v = list.columns[i].feature;
        PAGE_PUT(&r->page,
                 v < MIX_OTHER ? "<tr><th scope=\"row\">{}" : "<tr><th scope=\"row\"><i>{}</i>",
                 report_name(value_name(m, v)).text);
        report_bar(r, d->clusters[group], shares[v], m->shares[d->cluster_count][v]);
        PAGE_PUT(&r->page, "</th><td class=\"n\"><b>{}</b><small>all: {}</small></td></tr>",
                 share_text(shares[v]).text, share_text(m->shares[d->cluster_count][v]).text);
    }
    PAGE_PUT(&r->page, "</table>");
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
    ranking list = {.room = d->cluster_count > 10 ? MIXES / 3 : MIXES};
    for (size_t i = 0; i < d->mix_count && d->cluster_count > 0; i++)
        if (!d->mixes[i].was_clustered)
            rank(&list, (ranked_column){i, association(r, d, &d->mixes[i])});
    if (list.count == 0) return;
    report_heading(
        r, "Text columns",
        "These columns played no part in finding the clusters. Each bar is the share of "
        "a cluster that has a value, and the tick is the share of the whole. The "
        "clearest patterns come first, and of many values only the commonest are shown.");
    size_t shown = 0;
    for (; shown < list.count && report_has_room(r); shown++) {
        const mix *m = &d->mixes[list.columns[shown].feature];
        const bool is_folded = shown >= OPEN_MIXES && list.columns[shown].strength < weak;
        PAGE_PUT(&r->page,
                 is_folded ? "<details class=\"column\"><summary><b>{}</b>, where the pattern is "
                             "weak</summary>"
                           : "<section class=\"column\"><h3>{}</h3>",
                 report_name(m->name).text);
        PAGE_PUT(&r->page, "<div class=\"panels\">");
        for (size_t group = 0; group < d->cluster_count; group++)
            if (r->sizes[d->clusters[group]] > 0) write_mix_of_group(r, d, m, group);
        PAGE_PUT(&r->page, is_folded ? "</div></details>" : "</div></section>");
    }
    if (list.total + d->mixes_omitted > shown)
        PAGE_PUT(&r->page, "<p class=\"note\">There is no room for {} more.</p>",
                 grouped(list.total + d->mixes_omitted - shown).text);
    note_omitted_clusters(r, d->cluster_count);
}

/* Examples */

static bool is_clustered(const dataset *input, const char *name) {
    for (size_t j = 0; j < input->d; j++) {
        char spare[24];
        if (strcmp(name, dataset_column_name(input, input->numbers[j] - 1, spare)) == 0)
            return true;
    }
    return false;
}

static bool varies(const details *d, size_t cell) {
    const char *first = NULL;
    for (const examples *e = d->examples; e < d->examples + d->cluster_count; e++) {
        for (size_t i = 0; i < e->typical_count + e->farthest_count; i++) {
            const bool is_typical = i < e->typical_count;
            const char *text = is_typical ? e->typical[i].cells[cell]
                                          : e->farthest[i - e->typical_count].cells[cell];
            if (first && strcmp(first, text) != 0) return true;
            first = text;
        }
    }
    return false;
}

/* How much each cell is wanted: first a few that were not clustered, which tend to name a row, and
 * then the clustered ones. */
static void weigh_cells(const table_page *t, double wanted[static DETAIL_COLUMNS]) {
    const details *d = t->details;
    size_t labels = 0;
    for (size_t i = 0; i < d->cell_count; i++) {
        if (is_clustered(t->input, d->cell_names[i]))
            wanted[i] = 1;
        else
            wanted[i] = varies(d, i) && labels++ < EXAMPLE_LABELS ? 2 : 0;
    }
}

/* Those that set the cluster apart come before all others. */
static void choose_cells(const table_page *t, size_t cluster, const double *wanted,
                         bool shown[static DETAIL_COLUMNS]) {
    const details *d = t->details;
    const cluster_profile c = profile_of_cluster(t->profile, cluster);
    ranking list = {.room = EXAMPLE_COLUMNS};
    for (size_t i = 0; i < d->cell_count; i++) {
        ranked_column cell = {i, wanted[i]};
        for (size_t j = 0; j < c.trait_count; j++)
            if (strcmp(d->cell_names[i], c.traits[j].column) == 0) cell.strength = 3;
        rank(&list, cell);
    }
    for (size_t i = 0; i < list.count; i++) shown[list.columns[i].feature] = true;
}

static void write_examples(report_page *r, const details *d, const char *caption,
                           const example_row *rows, size_t count, const bool *shown) {
    page *p = &r->page;
    if (count == 0) return;
    PAGE_PUT(p, "<table class=\"rows\"><caption>{}</caption><thead><tr><th scope=\"col\">{}</th>",
             caption, rows->row || !rows->line ? "Row" : "Line");
    for (size_t i = 0; i < count; i++)
        PAGE_PUT(p, "<th scope=\"col\">{}</th>",
                 grouped(rows[i].row ? rows[i].row : rows[i].line).text);
    PAGE_PUT(p, "</tr></thead>");
    for (size_t c = 0; c < d->cell_count; c++) {
        if (!shown[c]) continue;
        PAGE_PUT(p, "<tr><th scope=\"row\">{}</th>", report_name(d->cell_names[c]).text);
        for (size_t i = 0; i < count; i++)
            PAGE_PUT(p, "<td>{}</td>",
                     report_cut(span_of(rows[i].cells[c]), EXAMPLE_CHARACTERS).text);
        PAGE_PUT(p, "</tr>");
    }
    PAGE_PUT(p, "</table>");
}

void report_examples_section(report_page *r, const table_page *t) {
    const details *d = t->details;
    size_t typical = 0;
    for (size_t group = 0; group < d->cluster_count; group++)
        typical += d->examples[group].typical_count;
    if (typical == 0) return;
    report_heading(r, "Typical and farthest rows",
                   "The typical rows lie nearest to their cluster's center. The farthest fit it "
                   "least, and are the first to check for mistakes. Rows are counted from 1, "
                   "without the header.");
    double wanted[DETAIL_COLUMNS] = {0};
    weigh_cells(t, wanted);
    size_t group = 0;
    for (; group < d->cluster_count && report_has_room(r); group++) {
        const examples *e = &d->examples[group];
        if (e->typical_count == 0) continue;
        bool shown[DETAIL_COLUMNS] = {0};
        choose_cells(t, d->clusters[group], wanted, shown);
        fputs("<section class=\"column\"><h3>", r->page.stream);
        report_cluster_name(r, d->clusters[group]);
        PAGE_PUT(&r->page, "</h3><div class=\"pair\">");
        write_examples(r, d, "Typical", e->typical, e->typical_count, shown);
        write_examples(r, d, "Farthest", e->farthest, e->farthest_count, shown);
        PAGE_PUT(&r->page, "</div></section>");
    }
    if (d->cell_count > EXAMPLE_COLUMNS)
        PAGE_PUT(&r->page, "<p class=\"note\">Each row shows {} of its {}.</p>",
                 grouped(EXAMPLE_COLUMNS).text,
                 counted(d->cell_count + d->cells_omitted, "column").text);
    note_omitted_clusters(r, group);
}
