#include "command/commands/stream/page.h"

#include "command/base/console.h"
#include "command/commands/stream/row_sample.h"
#include "command/job/plot.h"
#include "command/profile/wording.h"
#include "command/report/table_page.h"
#include "command/runtime/library.h"

#include <math.h>

enum { NAMING_COLUMNS = 3 };

/* For the plot. The library's notes on these rows would pass for notes on the input. */
static bool load_sample(const stream_run *r, io_error *error) {
    row_sample *x = r->sample;
    glc_data_options options;
    if (!dataset_data_options(&x->input, r->settings, &options, error)) return false;
    console_set_quiet(true);
    const glc_status status =
        glc_data_from_matrix(r->ctx, &x->rows, NULL, &options, &x->input.data);
    console_set_quiet(r->settings->quiet);
    return library_check(r->ctx, status, NULL, error);
}

static span text_in(const stream_run *r, size_t i, size_t t) {
    const char *text = r->sample->slots[i].texts;
    while (t-- > 0) text += strlen(text) + 1;
    return span_of(table_cell_is_missing(r->input.source, span_of(text)) ? "" : text);
}

static bool mix_texts(const stream_run *r, details *d, io_error *error) {
    const row_sample *x = r->sample;
    bool ok = true;
    for (size_t t = 0; ok && t < x->text_count; t++) {
        mix_tally tally = {0};
        for (size_t i = 0; ok && i < x->count; i++)
            ok = details_count_cell(d, &tally, text_in(r, i, t), x->labels[i], error);
        char number[24];
        ok = ok &&
             details_add_mix(d, &tally, dataset_column_name(&r->input, x->texts[t], number), error);
        mix_tally_free(&tally);
    }
    return ok;
}

/* Until now its line was its place in the sample, and its cells were the features alone. The first
 * `added` text columns go before those, since a time or a name tells the row best. */
static bool finish_example(const stream_run *r, example_row *e, size_t count, size_t added) {
    const size_t i = (size_t)e->line;
    e->row = r->sample->slots[i].row;
    e->line = r->sample->slots[i].line;
    char **cells = (char **)realloc((void *)e->cells, (count + added + 1) * sizeof *cells);
    if (!cells) return false;
    e->cells = cells;
    for (size_t t = added; t-- > 0; count++) {
        char *text = excerpt_copy(text_in(r, i, t));
        if (!text) return false;
        memmove((void *)(cells + 1), (void *)cells, (count + 1) * sizeof *cells);
        cells[0] = text;
    }
    return true;
}

static bool finish_examples(const stream_run *r, details *d) {
    const row_sample *x = r->sample;
    size_t added = x->text_count < NAMING_COLUMNS ? x->text_count : NAMING_COLUMNS;
    if (added > DETAIL_COLUMNS - d->cell_count) added = DETAIL_COLUMNS - d->cell_count;
    bool ok = true;
    for (examples *e = d->examples; e < d->examples + d->cluster_count; e++) {
        for (size_t i = 0; ok && i < e->typical_count; i++)
            ok = finish_example(r, &e->typical[i], d->cell_count, added);
        for (size_t i = 0; ok && i < e->farthest_count; i++)
            ok = finish_example(r, &e->farthest[i], d->cell_count, added);
    }
    for (size_t t = added; ok && t-- > 0;) {
        char number[24];
        memmove((void *)(d->cell_names + 1), (void *)d->cell_names,
                d->cell_count++ * sizeof *d->cell_names);
        d->cell_names[0] =
            excerpt_copy(span_of(dataset_column_name(&r->input, x->texts[t], number)));
        ok = d->cell_names[0] != NULL;
    }
    return ok;
}

typedef struct preface {
    char text[800];
} preface;

static preface preface_of(const stream_run *r, const glc_result *clusters) {
    const row_sample *x = r->sample;
    char basis[256] = "No rows came in this run, so the page has nothing else to tell";
    if (x->count > 0)
        snprintf(basis, sizeof basis,
                 "Everything else is from %s%s%s%s, each put with the nearest final center",
                 x->count == clusters->n || x->count == x->offered ? "the " : "a random sample of ",
                 counted(x->count, "row").text,
                 x->is_partial ? " of this run, which continued an earlier one" : "",
                 r->settings->table.weights ? ", without their weights" : "");
    const bool is_recent =
        x->stride && clusters->n + r->info->dropped + r->info->skipped < r->info->rows;
    const char *filling = x->missing == GLC_MISSING_MEAN
                              ? " For clustering, a missing value counted as its column's average."
                          : x->missing == GLC_MISSING_MEDIAN
                              ? " For clustering, a missing value counted as its column's median."
                              : "";
    preface p;
    snprintf(
        p.text, sizeof p.text,
        "The stream %s after %s. The clusters and their sizes are of %s %s. %s.%s",
        r->was_interrupted ? "was interrupted" : "ended", counted(r->info->rows, "row").text,
        is_recent ? "the latest" : "all",
        counted(clusters->n, clusters->n == r->info->rows || is_recent ? "row" : "usable row").text,
        basis, filling);
    return p;
}

static bool write_sizes_alone(const stream_run *r, const glc_result *c, io_error *error) {
    report_page out = {0};
    bool ok =
        report_open(&out, r->settings, short_name(&r->input), "row", c->k, c->sizes, 0, error);
    if (ok) {
        PAGE_PUT(&out.page, "<p class=\"lead\">{}</p>", preface_of(r, c).text);
        report_overview(&out, NULL, NULL, 0);
    }
    ok = ok && report_save(&out, r->report, error);
    report_destroy(&out);
    return ok;
}

static bool write_page(const stream_run *r, const glc_result *clusters, details *d,
                       io_error *error) {
    const row_sample *x = r->sample;
    if (!details_compute(d, &x->profile, &x->result, error) || !mix_texts(r, d, error))
        return false;
    const char **names = finish_examples(r, d) ? plot_column_labels(&r->input) : NULL;
    if (!names) return io_fail(error, "out of memory");
    const preface top = preface_of(r, clusters);
    const table_page whole = {.settings = r->settings,
                              .input = &x->input,
                              .result = &x->result,
                              .profile = &x->profile,
                              .details = d,
                              .name = short_name(&r->input),
                              .labels = names,
                              .preface = top.text,
                              .silhouette = NAN};
    const bool written = table_page_write(&whole, r->report, error);
    free((void *)names);
    return written;
}

bool stream_page_write(const stream_run *r, const glc_result *clusters, io_error *error) {
    if (!r->report) return true;
    if (!row_sample_profile(r)) return write_sizes_alone(r, clusters, error);
    dataset *input = &r->sample->input;
    input->shift = NULL; /* these two are made again */
    input->note = NULL;
    details d = {0};
    const bool written = load_sample(r, error) && write_page(r, clusters, &d, error);
    details_free(&d);
    glc_data_destroy(input->data);
    input->data = NULL;
    free(input->shift);
    free(input->note);
    return written;
}
