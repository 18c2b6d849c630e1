#include "command/commands/documents/page.h"

#include "command/commands/documents/fit.h"
#include "command/job/html_report.h"
#include "command/job/plot.h"
#include "command/profile/wording.h"
#include "command/report/table_page.h"
#include "command/runtime/library.h"
#include "library/os/command/file.h"

#include <math.h>

enum { OVERVIEW_TERMS = 10, CARD_TERMS = 30, CARD_DOCUMENTS = 10 };

typedef struct subject {
    const job *job;
    const collection *documents;
    const findings *found;
} subject;

static text_line word_of(const subject *s, const struct ranked *one) {
    return report_name(s->documents->vocabulary.words[one->index]);
}

static void write_lead(report_page *r, const subject *s) {
    const collection *c = s->documents;
    PAGE_PUT(&r->page,
             "<p class=\"lead\">{} sorted into {} by the words in them. Each topic is listed with "
             "the words that weigh most in it.",
             counted(c->count - c->dropped, "document").text, counted(r->k, "topic").text);
    if (c->dropped)
        PAGE_PUT(&r->page, " Left out as unreadable, or for having no word that counts: {}.",
                 counted(c->dropped, "document").text);
    PAGE_PUT(&r->page, "</p>\n");
}

static void describe_topic(report_page *r, size_t cluster, const void *user) {
    const subject *s = user;
    const ranking *terms = &s->found->topics[cluster].terms;
    const size_t count = terms->count < OVERVIEW_TERMS ? terms->count : OVERVIEW_TERMS;
    for (size_t t = 0; t < count; t++)
        PAGE_PUT(&r->page, "<bdi>{}</bdi>{}", word_of(s, &terms->at[t]).text,
                 t + 1 < count ? "," : "");
}

static void write_terms(report_page *r, const subject *s, size_t cluster) {
    const ranking *terms = &s->found->topics[cluster].terms;
    if (terms->count == 0) return;
    PAGE_PUT(&r->page, "<table>");
    REPORT_HEADINGS(r, "Word", ">Here", "Share", ">All");
    for (size_t t = 0; t < terms->count && t < CARD_TERMS; t++) {
        const struct ranked *one = &terms->at[t];
        PAGE_PUT(&r->page, "<tr><th scope=\"row\">{}</th><td class=\"n\">{}</td><td class=\"b\">",
                 word_of(s, one).text, share_text(one->share).text);
        report_bar(r, cluster, one->share, one->overall);
        PAGE_PUT(&r->page, "</td><td class=\"n\">{}</td></tr>\n", share_text(one->overall).text);
    }
    PAGE_PUT(&r->page, "</table>");
}

static void write_documents(report_page *r, const subject *s, const char *heading,
                            const ranking *list) {
    const corpus *from = &s->documents->corpus;
    if (list->count > 0) PAGE_PUT(&r->page, "<h4>{}</h4>", heading);
    for (size_t i = 0; i < list->count && i < CARD_DOCUMENTS; i++) {
        const document *d = &from->documents[list->at[i].index];
        char number[24];
        char cosine[16];
        snprintf(number, sizeof number, "%zu", list->at[i].index + 1);
        snprintf(cosine, sizeof cosine, "%.2f", list->at[i].score);
        PAGE_PUT(&r->page, "<blockquote><bdi>{}</bdi>", d->opening);
        PAGE_PUT(&r->page, "<small>{}<bdi>{}</bdi>, similarity {}</small></blockquote>",
                 from->is_folder ? "" : "Document ",
                 report_name(from->hides_names ? number : d->name).text, cosine);
    }
}

static void write_cards(report_page *r, const subject *s, size_t cards) {
    report_heading(r, "Each topic",
                   "The heaviest words come first, and each stands for all its forms. Here and the "
                   "bar give the share of the topic's documents that have the word; All and the "
                   "tick give the share of all documents. A document's similarity is its cosine "
                   "with the topic's center, from 0 to 1.");
    size_t shown = 0;
    for (; shown < cards && report_has_room(r); shown++) {
        const size_t cluster = r->listed[shown];
        const topic *t = &s->found->topics[cluster];
        report_card_open(r, cluster);
        PAGE_PUT(&r->page, "<div class=\"pair\"><div>");
        write_terms(r, s, cluster);
        PAGE_PUT(&r->page, "</div><div>");
        write_documents(r, s, "Most typical", &t->typical);
        write_documents(r, s, "Farthest from the center", &t->farthest);
        PAGE_PUT(&r->page, "</div></div>");
        report_card_close(r);
    }
    report_omitted_clusters(r, shown);
}

static const char *meaning_of_axes(const job *j) {
    if (j->settings->method == TOPICS_BY_FLOCKING)
        return "A document stands where it ended its flight. Similar documents flock "
               "together, so only nearness means something, and the axes do not.";
    if (j->result->k == 2)
        return "A document is placed by its similarity to each of the two topics. Those "
               "near the diagonal are as much like the one as like the other.";
    return "A document is placed by its similarity to each topic. The axes are the two "
           "blends of those similarities that spread the documents most. A document far out is "
           "clear about its topic, and one in the middle fits several or none.";
}

static bool write_truth(report_page *r, const subject *s, io_error *error) {
    const job *j = s->job;
    const labeling *truth = &j->input.classes;
    const bool is_subfolder = s->documents->corpus.is_folder && !truth->is_file;
    const report_truth known = {.source = is_subfolder     ? "subfolder"
                                          : truth->is_file ? os_base_name(input_name(truth->source))
                                                           : truth->source,
                                .n = j->result->n,
                                .labels = j->result->labels,
                                .classes = truth->ids,
                                .class_names = s->found->class_names,
                                .class_count = s->found->class_count,
                                .adjusted_rand = j->scores.agreement.adjusted_rand,
                                .purity = j->scores.agreement.purity};
    return report_truth_section(r, &known, error);
}

static void write_method(report_page *r, const subject *s) {
    const collection *c = s->documents;
    const bool flocks = s->job->settings->method == TOPICS_BY_FLOCKING;
    char words[160];
    snprintf(words, sizeof words, "%s, %s, after leaving out %s", grouped(c->vocabulary.count).text,
             c->language.stems ? "stemmed" : "not stemmed",
             counted(c->language.stop_words.count, "stop word").text);
    report_heading(r, "How the topics were found", NULL);
    PAGE_PUT(&r->page, "<dl class=\"facts\">");
    page_term(&r->page, "Method", flocks ? "Flocking" : "k-means, by cosine");
    page_term(&r->page, "Language", c->language.name);
    page_term(&r->page, "Words that count", words);
    page_term(&r->page, "Weights", weighting_names[c->vocabulary.weighting]);
    PAGE_PUT(&r->page, "</dl>\n");
}

static bool write_sections(report_page *r, const subject *s, const report_plot *plot,
                           io_error *error) {
    const job *j = s->job;
    const size_t cards = report_card_count(r);
    write_lead(r, s);
    report_heading(r, "What was found", NULL);
    report_overview(r, describe_topic, s, cards);
    write_cards(r, s, cards);
    report_mixes_section(r, &s->found->details);
    if (r->k > 1) report_plot_section(r, plot, meaning_of_axes(j));
    if ((j->input.classes.source && !write_truth(r, s, error)) ||
        (j->sweep.count && !html_report_curve(r, &j->sweep, error)))
        return false;
    write_method(r, s);
    return true;
}

static bool draw(report_page *r, const subject *s, places *at, report_plot *plot, io_error *error) {
    const glc_result *found = s->job->result;
    if (!places_find(s->job, s->documents, at, error)) return false;
    const cluster_plot documents = {.data = at->shown.data,
                                    .n = found->n,
                                    .d = at->shown.d,
                                    .k = found->k,
                                    .names = at->names,
                                    .labels = found->labels};
    return report_plot_draw(r, documents, plot, error);
}

/* The last part of the path, which for a folder may end in a slash. */
static text_line name_of_input(const dataset *input) {
    span path = span_of(input_name(input->path));
    while (path.length > 1 && span_end(path)[-1] == '/') path.length--;
    char trimmed[OS_PATH_MAX];
    snprintf(trimmed, sizeof trimmed, "%.*s", (int)path.length, path.text);
    return report_name(os_base_name(trimmed));
}

bool topics_page_write(const job *j, const collection *c, const findings *f, io_error *error) {
    const subject s = {j, c, f};
    report_page r = {0};
    places at = {0};
    report_plot plot = {0};
    const bool written = report_open(&r, j->settings, name_of_input(&j->input).text, "document",
                                     j->result->k, j->result->sizes, 0, error) &&
                         (r.k == 1 || draw(&r, &s, &at, &plot, error)) &&
                         write_sections(&r, &s, &plot, error) && report_save(&r, j->report, error);
    picture_destroy(&plot.image);
    places_free(&at);
    report_destroy(&r);
    return written;
}
