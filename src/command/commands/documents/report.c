#include "command/commands/documents/report.h"

#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/commands/documents/page.h"
#include "command/job/json_report.h"
#include "command/job/summary.h"
#include "command/runtime/library.h"

enum { PAGE_WIDTH = 100, INDENT = 11 };

void report_print_input(FILE *to, const collection *c) {
    const language *l = &c->language;
    fputs("Data      ", to);
    console_print_plain(to, input_name(c->corpus.path));
    fprintf(to, ": %s, %s, %s weights\n", counted(c->count, "document").text,
            counted(c->vocabulary.count, "term").text, weighting_names[c->vocabulary.weighting]);
    fprintf(to, "Language  %s, %s, %s\n", l->name, l->stems ? "stemmed" : "not stemmed",
            counted(l->stop_words.count, "stop word").text);
    if (c->dropped)
        fprintf(to, "Dropped   %s, unreadable or without a term, labelled -1\n",
                counted(c->dropped, "document").text);
}

static void print_terms(FILE *to, const collection *c, const ranking *terms) {
    int place = fprintf(to, "%-*s", INDENT, "  Terms");
    for (size_t t = 0; t < terms->count; t++) {
        const char *word = c->vocabulary.words[terms->at[t].index];
        const int width = console_text_width(word);
        if (t > 0 && place + width + 3 > PAGE_WIDTH)
            place = fprintf(to, ",\n%*s", INDENT, "") - 2;
        else if (t > 0)
            place += fprintf(to, ", ");
        console_print_plain(to, word);
        place += width;
    }
    fputc('\n', to);
}

static void print_typical(FILE *to, const collection *c, const ranking *typical) {
    for (size_t t = 0; t < typical->count; t++) {
        const document *d = &c->corpus.documents[typical->at[t].index];
        fprintf(to, "%-*s", INDENT, t == 0 ? "  Typical" : "");
        console_print_plain(to, d->name);
        fprintf(to, ": %s\n", d->opening);
    }
}

static void print_summary(FILE *to, const job *j, const collection *c, const topic *topics) {
    report_print_input(to, c);
    if (c->corpus.is_folder && labeling_column(&j->input.classes))
        fputs("Truth     the subfolders\n", to);
    else
        summary_print_labeling(to, "Truth", &j->input.classes);
    summary_print_fit(to, j);
    for (size_t i = 0; i < j->result->k; i++) {
        fprintf(to, "\nCluster %zu: %s\n", i, counted(j->result->sizes[i], "document").text);
        if (topics[i].terms.count) print_terms(to, c, &topics[i].terms);
        print_typical(to, c, &topics[i].typical);
    }
    if (!j->sweep.count) summary_print_scores(to, &j->scores);
}

json_t *report_json_of_input(const collection *c) {
    return JSON_OBJECT_OF(
        {"n", json_of_count(c->count)}, {"d", json_of_count(c->vocabulary.count)},
        {"nonzeros", json_of_count(c->nonzeros)}, {"metric", json_string("cosine")},
        {"language", json_string(c->language.name)},
        {"weighting", json_string(weighting_names[c->vocabulary.weighting])},
        {"dropped", json_of_count(c->dropped)}, {"unreadable", json_incref(c->unreadable)},
        {"empty", json_incref(c->empty)});
}

static json_t *json_of_documents(const collection *c, const ranking *list) {
    json_t *all = json_array();
    for (size_t i = 0; i < list->count; i++) {
        const document *d = &c->corpus.documents[list->at[i].index];
        all = json_appended(all, JSON_OBJECT_OF({"document", json_of_text(d->name)},
                                                {"cosine", json_of_real(list->at[i].score)},
                                                {"opening", json_of_text(d->opening)}));
    }
    return all;
}

static json_t *json_of_topic(const collection *c, const topic *t, uint64_t size) {
    json_t *terms = json_array();
    json_t *weights = json_array();
    json_t *shares = json_array();
    json_t *overall = json_array();
    for (const struct ranked *one = t->terms.at; one < t->terms.at + t->terms.count; one++) {
        terms = json_appended(terms, json_of_text(c->vocabulary.words[one->index]));
        weights = json_appended(weights, json_of_real(one->score));
        shares = json_appended(shares, json_of_real(one->share));
        overall = json_appended(overall, json_of_real(one->overall));
    }
    return JSON_OBJECT_OF({"size", json_of_count(size)}, {"terms", terms}, {"weights", weights},
                          {"shares", shares}, {"overall", overall},
                          {"typical", json_of_documents(c, &t->typical)},
                          {"farthest", json_of_documents(c, &t->farthest)});
}

static json_t *json_of_counts_in(const mix *m, size_t group) {
    return JSON_OBJECT_OF({"counts", json_of_counts(m->rows[group], m->value_count)},
                          {"other", json_of_count(m->rows[group][MIX_OTHER])},
                          {"missing", json_of_count(m->rows[group][MIX_MISSING])});
}

static json_t *json_of_mix(const details *d, const mix *m) {
    if (!m->rows) return json_null();
    json_t *values = json_array();
    for (size_t v = 0; v < m->value_count; v++)
        values = json_appended(values, json_of_text(m->values[v]));
    json_t *clusters = json_array();
    for (size_t g = 0; g < d->cluster_count; g++)
        clusters = json_appended(
            clusters, json_merged(JSON_OBJECT_OF({"cluster", json_of_count(d->clusters[g])}),
                                  json_of_counts_in(m, g)));
    return JSON_OBJECT_OF({"column", json_of_text(m->name)}, {"values", values},
                          {"clusters", clusters},
                          {"overall", json_of_counts_in(m, d->cluster_count)});
}

static json_t *json_of_topics(const job *j, const collection *c, const findings *f) {
    const char *method = j->settings->method == TOPICS_BY_FLOCKING ? "flock" : "kmeans";
    const details *d = &f->details;
    json_t *list = json_array();
    for (size_t i = 0; i < j->result->k; i++)
        list = json_appended(list, json_of_topic(c, &f->topics[i], j->result->sizes[i]));
    json_t *mixes = json_array();
    for (size_t i = 0; i < d->mix_count; i++)
        mixes = json_appended(mixes, json_of_mix(d, &d->mixes[i]));
    return json_merged(json_merged(report_json_of_input(c), json_of_fit(j)),
                       JSON_OBJECT_OF({"method", json_string(method)}, {"topics", list},
                                      {"mixes", mixes}, {"classes", json_of_mix(d, &f->truth)}));
}

static bool print_findings(const job *j, const collection *c, const findings *f, io_error *error) {
    console_clear_progress();
    if (j->settings->json) return json_print(json_of_topics(j, c, f), error);
    if (!j->settings->quiet)
        print_summary(output_set_stdout_user(j->outputs) ? stderr : stdout, j, c, f->topics);
    return true;
}

bool report_topics(const job *j, collection *c, io_error *error) {
    findings f = {0};
    const bool reported = findings_gather(&f, j, c, error) &&
                          (!j->report || topics_page_write(j, c, &f, error)) &&
                          print_findings(j, c, &f, error);
    findings_free(&f);
    return reported;
}
