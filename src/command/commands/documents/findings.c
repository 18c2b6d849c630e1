#include "command/commands/documents/findings.h"

#include "command/read/cell/missing.h"

enum { TALLIED_COLUMNS = 5 * DETAIL_COLUMNS }; /* not every one turns out to be a mix */

typedef struct tallies {
    const details *details;
    const int32_t *labels;
    size_t count;
    size_t columns[TALLIED_COLUMNS];
    mix_tally at[TALLIED_COLUMNS];
} tallies;

static bool tally_row(void *user, size_t index, const span *cells, io_error *error) {
    tallies *t = user;
    for (size_t i = 0; cells && i < t->count; i++) {
        span cell = cells[t->columns[i]];
        if (is_missing_word(&(missing_marks){0}, cell)) cell.length = 0;
        if (!details_count_cell(t->details, &t->at[i], cell, t->labels[index], error)) return false;
    }
    return true;
}

static bool mix_columns(details *d, corpus *from, const int32_t *labels, io_error *error) {
    if (corpus_is_json(from) && from->columns.count > MAX_JSON_COLUMNS) return true;
    tallies t = {.details = d, .labels = labels};
    for (size_t j = 0; j < from->columns.count && t.count < TALLIED_COLUMNS; j++)
        if (from->is_detail[j]) t.columns[t.count++] = j;
    bool ok = t.count == 0 || corpus_reread(from, ROWS_CELLS, tally_row, &t, error);
    for (size_t i = 0; i < t.count; i++) {
        char number[32];
        snprintf(number, sizeof number, "column %zu", t.columns[i] + 1);
        const char *name = from->columns.entries[t.columns[i]].text;
        ok = ok && details_add_mix(d, &t.at[i], *name ? name : number, error);
        mix_tally_free(&t.at[i]);
    }
    return ok;
}

static bool mix_subfolders(details *d, const corpus *from, const int32_t *labels, io_error *error) {
    mix_tally t = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < from->count; i++) {
        const int32_t id = from->documents[i].class_id;
        ok = details_count_cell(d, &t, id < 0 ? span_of("") : from->classes.entries[id].key,
                                labels[i], error);
    }
    ok = ok && details_add_mix(d, &t, "subfolder", error);
    mix_tally_free(&t);
    return ok;
}

static bool name_classes(findings *f, const labeling *truth, const corpus *from, io_error *error) {
    f->class_count = truth->is_file ? truth->file.class_count : from->classes.count;
    f->class_names = (const char **)calloc(f->class_count + 1, sizeof *f->class_names);
    if (!f->class_names) return io_fail(error, "out of memory");
    for (size_t id = 0; id < f->class_count; id++)
        f->class_names[id] =
            truth->is_file ? truth->file.names[id] : from->classes.entries[id].text;
    return true;
}

static bool mix_classes(findings *f, const labeling *truth, const int32_t *labels,
                        io_error *error) {
    mix_tally t = {.groups = f->details.cluster_count};
    bool ok = true;
    for (size_t i = 0; ok && i < truth->count; i++) {
        const char *name = truth->ids[i] < 0 ? "" : f->class_names[truth->ids[i]];
        ok = details_count_cell(&f->details, &t, span_of(name), labels[i], error);
    }
    ok = ok && mix_tally_finish(&t, truth->source, &f->truth, error);
    mix_tally_free(&t);
    return ok;
}

bool findings_gather(findings *out, const job *j, collection *c, io_error *error) {
    const settings *s = j->settings;
    const glc_result *r = j->result;
    const labeling *truth = &j->input.classes;
    corpus *from = &c->corpus;
    const bool is_detailed = s->json || s->report;
    if (s->quiet && !is_detailed) return true;
    out->topics = topics_describe(&c->vectors, r, (size_t)s->top, (size_t)s->typical);
    if (!out->topics) return io_fail(error, "out of memory");
    if (!is_detailed) return true;
    details_choose_clusters(&out->details, r->k, r->sizes);
    if (truth->source &&
        !(name_classes(out, truth, from, error) && mix_classes(out, truth, r->labels, error)))
        return false;
    if (!from->is_folder) return mix_columns(&out->details, from, r->labels, error);
    return labeling_column(truth) || mix_subfolders(&out->details, from, r->labels, error);
}

void findings_free(findings *f) {
    free(f->topics);
    free((void *)f->class_names);
    mix_free(&f->truth);
    details_free(&f->details);
}
