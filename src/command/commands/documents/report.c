#include "command/commands/documents/report.h"

#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/job/json_report.h"
#include "command/job/summary.h"
#include "command/runtime/library.h"
#include "command/text/topics.h"

#include <stdlib.h>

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

static json_t *json_of_topic(const collection *c, const topic *t, uint64_t size) {
    json_t *terms = json_array();
    json_t *weights = json_array();
    for (size_t i = 0; i < t->terms.count; i++) {
        terms = json_appended(terms, json_of_text(c->vocabulary.words[t->terms.at[i].index]));
        weights = json_appended(weights, json_of_real(t->terms.at[i].score));
    }
    json_t *typical = json_array();
    for (size_t i = 0; i < t->typical.count; i++) {
        const document *d = &c->corpus.documents[t->typical.at[i].index];
        typical =
            json_appended(typical, JSON_OBJECT_OF({"document", json_of_text(d->name)},
                                                  {"cosine", json_of_real(t->typical.at[i].score)},
                                                  {"opening", json_of_text(d->opening)}));
    }
    return JSON_OBJECT_OF({"size", json_of_count(size)}, {"terms", terms}, {"weights", weights},
                          {"typical", typical});
}

static json_t *json_of_topics(const job *j, const collection *c, const topic *topics) {
    const char *method = j->settings->method == TOPICS_BY_FLOCKING ? "flock" : "kmeans";
    json_t *list = json_array();
    for (size_t i = 0; i < j->result->k; i++)
        list = json_appended(list, json_of_topic(c, &topics[i], j->result->sizes[i]));
    return json_merged(json_merged(report_json_of_input(c), json_of_fit(j)),
                       JSON_OBJECT_OF({"method", json_string(method)}, {"topics", list}));
}

bool report_topics(const job *j, const collection *c, io_error *error) {
    const settings *s = j->settings;
    console_clear_progress();
    if (s->quiet && !s->json) return true;
    topic *topics = topics_describe(&c->vectors, j->result, (size_t)s->top, (size_t)s->typical);
    if (!topics) return io_fail(error, "out of memory");
    const bool printed = !s->json || json_print(json_of_topics(j, c, topics), error);
    if (!s->json) print_summary(output_set_stdout_user(j->outputs) ? stderr : stdout, j, c, topics);
    free(topics);
    return printed;
}
