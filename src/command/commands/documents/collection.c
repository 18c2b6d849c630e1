#include "command/commands/documents/collection.h"

#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/dataset/dataset.h"
#include "command/runtime/json.h"
#include "command/runtime/library.h"

#include <stdlib.h>

corpus_options collection_options(const settings *s, const labeling *truth) {
    return (corpus_options){.column = s->table.columns,
                            .id = s->id,
                            .truth = labeling_column(truth),
                            .possible_truth = truth->is_file ? truth->source : NULL,
                            .table = dataset_options(s)};
}

bool collection_open(collection *c, const char *path, const settings *s,
                     const corpus_options *options, const labeling *truth, io_error *error) {
    if (truth->is_file && strcmp(path, "-") == 0 && strcmp(truth->source, "-") == 0)
        return io_fail_usage(error, "PATH and --truth cannot both read standard input");
    c->bags = (bags){.language = &c->language, .threads = (unsigned)s->threads};
    if (s->json) {
        c->unreadable = json_array();
        c->empty = json_array();
    }
    return corpus_open(&c->corpus, path, options, error);
}

bool collection_read(collection *c, labeling *truth, io_error *error) {
    if (!corpus_read(&c->corpus, error)) return false;
    if (c->corpus.options.truth) truth->is_file = false; /* a column wins over a file of its name */
    return true;
}

static bool check_overwrites(const corpus *from, const output_set *outputs, io_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && from->is_folder && outputs->first && i < from->count; i++) {
        char *path = corpus_file(from, from->documents[i].name);
        ok = path ? output_check_input(outputs, path, error) : io_fail(error, "out of memory");
        free(path);
    }
    return ok;
}

static bool take_classes(const corpus *from, labeling *truth, io_error *error) {
    if (!labeling_column(truth)) return true;
    int32_t *classes = labeling_extend(truth, from->count, error);
    for (size_t i = 0; classes && i < from->count; i++) classes[i] = from->documents[i].class_id;
    return classes != NULL;
}

static bool read_truth_file(const corpus *from, labeling *truth, io_error *error) {
    return !truth->is_file ||
           labeling_finish(truth, NULL, from->path, from->forgotten + from->count, error);
}

static void list_name(name_list *list, const char *name) {
    enum { LISTED = 5 };
    const size_t used = strlen(list->text);
    if (list->count <= LISTED)
        snprintf(list->text + used, sizeof list->text - used, "%s%s", used ? ", " : "",
                 list->count < LISTED ? name : "...");
    list->count++;
}

static bool review_documents(collection *c, const output_set *outputs, labeling *truth,
                             io_error *error) {
    const corpus *from = &c->corpus;
    for (const document *d = from->documents; d < from->documents + from->count; d++)
        if (d->fault) console_warningf("%s; it is labelled -1", d->fault);
    return check_overwrites(from, outputs, error) && take_classes(from, truth, error);
}

bool collection_count(collection *c, const output_set *outputs, labeling *truth, io_error *error) {
    corpus *from = &c->corpus;
    while (from->text_count > 0) {
        if (!bags_add(&c->bags, from->texts, from->text_count, error) || !corpus_read(from, error))
            return false;
        console_progress("reading", -1, counted(from->count, "document").text);
    }
    return review_documents(c, outputs, truth, error) && read_truth_file(from, truth, error) &&
           bags_finish(&c->bags, error);
}

static bool shares_a_term(const collection *c, const bag *one) {
    for (size_t i = 0; i < one->count; i++) {
        const term *t = &c->bags.terms[one->terms[i].term];
        if (t->documents > 1 && vocabulary_find(&c->vocabulary, t->stem) >= 0) return true;
    }
    return false;
}

static bool make_vectors(collection *c, io_error *error) {
    if (!vectors_make(&c->bags, &c->vocabulary, &c->vectors, error)) return false;
    c->count += c->vectors.n;
    c->nonzeros += c->vectors.starts[c->vectors.n];
    for (size_t i = 0; i < c->corpus.count; i++) {
        const document *d = &c->corpus.documents[i];
        if (!collection_lacks_vector(c, i)) continue;
        c->dropped++;
        if (!d->fault) list_name(*d->opening ? &c->termless : &c->blank, d->name);
        json_t **names = d->fault ? &c->unreadable : &c->empty;
        if (*names) *names = json_appended(*names, json_of_text(d->name));
    }
    return true;
}

static void note_dropped(const collection *c) {
    const char *path = input_name(c->corpus.path);
    if (c->blank.count)
        console_notef("%s: %s %s empty, and labelled -1: %s", path,
                      counted(c->blank.count, "document").text, c->blank.count == 1 ? "is" : "are",
                      c->blank.text);
    if (c->termless.count)
        console_notef("%s: %s without a %sterm of the vocabulary, and labelled -1: %s", path,
                      counted(c->termless.count, "document").text,
                      c->needs_shared_term ? "shared " : "", c->termless.text);
}

bool collection_weigh(collection *c, io_error *error) {
    for (size_t i = 0; c->needs_shared_term && i < c->bags.count; i++)
        if (!shares_a_term(c, &c->bags.at[i])) c->bags.at[i].count = 0;
    if (!make_vectors(c, error)) return false;
    note_dropped(c);
    return true;
}

bool collection_weigh_batch(collection *c, const output_set *outputs, labeling *truth,
                            io_error *error) {
    bags_restart(&c->bags);
    vectors_free(&c->vectors);
    return bags_add(&c->bags, c->corpus.texts, c->corpus.text_count, error) &&
           review_documents(c, outputs, truth, error) && make_vectors(c, error);
}

bool collection_end(const collection *c, labeling *truth, io_error *error) {
    note_dropped(c);
    return read_truth_file(&c->corpus, truth, error);
}

void collection_close(collection *c) {
    json_decref(c->unreadable);
    json_decref(c->empty);
    vectors_free(&c->vectors);
    vocabulary_free(&c->vocabulary);
    bags_free(&c->bags);
    language_free(&c->language);
    corpus_close(&c->corpus);
    *c = (collection){0};
}
