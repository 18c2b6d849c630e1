/* The section "Typical and farthest rows". */
#include "command/report/clusters.h"

#include "command/report/shortlist.h"

enum {
    EXAMPLE_COLUMNS = 12,
    EXAMPLE_LABELS = 4, /* of those, for columns that were not clustered */
    EXAMPLE_CHARACTERS = 48
};

static bool is_clustered(const dataset *input, const char *name) {
    for (size_t j = 0; j < input->d; j++) {
        char number[24];
        if (strcmp(name, dataset_column_name(input, input->numbers[j] - 1, number)) == 0)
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
 * then the clustered ones. One that is the same in every example comes last. */
static void weigh_cells(const table_page *t, double wanted[static DETAIL_COLUMNS]) {
    const details *d = t->details;
    size_t labels = 0;
    for (size_t i = 0; i < d->cell_count; i++) {
        if (is_clustered(t->input, d->cell_names[i]))
            wanted[i] = 1;
        else if (varies(d, i))
            wanted[i] = labels++ < EXAMPLE_LABELS ? 2 : 0.5;
    }
}

/* Those that set the cluster apart come before all others. */
static void choose_cells(const table_page *t, size_t cluster, const double *wanted,
                         bool shown[static DETAIL_COLUMNS]) {
    const details *d = t->details;
    const cluster_profile c = profile_of_cluster(t->profile, cluster);
    shortlist list = {.room = EXAMPLE_COLUMNS};
    for (size_t i = 0; i < d->cell_count; i++) {
        scored cell = {i, wanted[i]};
        for (size_t j = 0; j < c.trait_count; j++)
            if (strcmp(d->cell_names[i], c.traits[j].column) == 0) cell.strength = 3;
        shortlist_add(&list, cell);
    }
    for (size_t i = 0; i < list.count; i++) shown[list.at[i].index] = true;
}

static void write_examples(report_page *r, const table_page *t, const char *caption,
                           const example_row *rows, size_t count, const bool *shown) {
    page *p = &r->page;
    const details *d = t->details;
    if (count == 0) return;
    PAGE_PUT(p, "<table class=\"rows\"><caption>{}</caption><thead><tr><th scope=\"col\">{}</th>",
             caption, rows->row || !rows->line ? "Row" : "Line");
    for (size_t i = 0; i < count; i++)
        PAGE_PUT(p, "<th scope=\"col\">{}</th>",
                 grouped(rows[i].row ? rows[i].row : rows[i].line).text);
    PAGE_PUT(p, "</tr></thead>");
    for (size_t c = 0; c < d->cell_count; c++) {
        if (!shown[c]) continue;
        PAGE_PUT(p, "<tr><th scope=\"row\">{}{}</th>", t->input->has_header ? "" : "column ",
                 report_name(d->cell_names[c]).text);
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
        write_examples(r, t, "Typical", e->typical, e->typical_count, shown);
        write_examples(r, t, "Farthest", e->farthest, e->farthest_count, shown);
        PAGE_PUT(&r->page, "</div></section>");
    }
    if (d->cell_count > EXAMPLE_COLUMNS)
        PAGE_PUT(&r->page, "<p class=\"note\">Each row shows {} of its {}.</p>",
                 grouped(EXAMPLE_COLUMNS).text,
                 counted(d->cell_count + d->cells_omitted, "column").text);
    report_omitted_clusters(r, group);
}
