#include "command/commands/documents/collection.h"

#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/dataset/dataset.h"
#include "command/runtime/library.h"

#include <stdlib.h>

bool collection_open(collection *c, const char *path, const settings *s, const char *usual_column,
                     labeling *truth, io_error *error) {
    if (truth->is_file && strcmp(path, "-") == 0 && strcmp(truth->source, "-") == 0)
        return io_fail_usage(error, "PATH and --truth cannot both read standard input");
    const corpus_options options = {.column = s->table.columns,
                                    .usual_column = usual_column,
                                    .id = s->id,
                                    .truth = labeling_column(truth),
                                    .possible_truth = truth->is_file ? truth->source : NULL,
                                    .table = dataset_options(s)};
    c->bags = (bags){.language = &c->language, .threads = (unsigned)s->threads};
    if (!corpus_open(&c->corpus, path, &options, error) || !corpus_read(&c->corpus, error))
        return false;
    if (c->corpus.options.truth) truth->is_file = false; /* a column wins over a file of its name */
    return true;
}

static bool spare_documents(const corpus *from, const output_set *outputs, io_error *error) {
    bool spared = true;
    for (size_t i = 0; spared && from->is_folder && outputs->first && i < from->count; i++) {
        char *path = corpus_file(from, from->documents[i].name);
        spared = path ? output_set_spares(outputs, path, error) : io_fail(error, "out of memory");
        free(path);
    }
    return spared;
}

static bool finish_truth(const corpus *from, labeling *truth, io_error *error) {
    if (!truth->source) return true;
    if (truth->is_file) return labeling_finish(truth, NULL, from->path, from->count, error);
    int32_t *classes = labeling_extend(truth, from->count, error);
    for (size_t i = 0; classes && i < from->count; i++) classes[i] = from->documents[i].class_id;
    return classes != NULL;
}

/* The first few names of many. */
typedef struct name_list {
    size_t count;
    char text[400];
} name_list;

static void list_name(name_list *list, const char *name) {
    enum { LISTED = 5 };
    const size_t used = strlen(list->text);
    if (list->count <= LISTED)
        snprintf(list->text + used, sizeof list->text - used, "%s%s", used ? ", " : "",
                 list->count < LISTED ? name : "...");
    list->count++;
}

static void warn_of_faults(const corpus *from) {
    for (const document *d = from->documents; d < from->documents + from->count; d++)
        if (d->fault) console_warningf("%s; it is labelled -1", d->fault);
}

bool collection_count(collection *c, const output_set *outputs, labeling *truth, io_error *error) {
    corpus *from = &c->corpus;
    while (from->text_count > 0) {
        if (!bags_add(&c->bags, from->texts, from->text_count, error) || !corpus_read(from, error))
            return false;
        console_progress("reading", -1, counted(from->count, "document").text);
    }
    warn_of_faults(from);
    return spare_documents(from, outputs, error) && finish_truth(from, truth, error) &&
           bags_finish(&c->bags, error);
}

static bool shares_a_term(const collection *c, const bag *one) {
    for (size_t i = 0; i < one->count; i++) {
        const term *t = &c->bags.terms[one->terms[i].term];
        if (t->documents > 1 && vocabulary_find(&c->vocabulary, t->stem) >= 0) return true;
    }
    return false;
}

bool collection_weigh(collection *c, io_error *error) {
    for (size_t i = 0; c->needs_shared_term && i < c->bags.count; i++)
        if (!shares_a_term(c, &c->bags.at[i])) c->bags.at[i].count = 0;
    if (!vectors_make(&c->bags, &c->vocabulary, &c->vectors, error)) return false;
    name_list empty = {0};
    name_list termless = {0};
    for (size_t i = 0; i < c->corpus.count; i++) {
        const document *d = &c->corpus.documents[i];
        if (!collection_lacks_vector(c, i)) continue;
        c->dropped++;
        if (!d->fault) list_name(*d->opening ? &termless : &empty, d->name);
    }
    const char *path = input_name(c->corpus.path);
    if (empty.count)
        console_notef("%s: %s empty, and labelled -1: %s", path,
                      counted(empty.count, "document").text, empty.text);
    if (termless.count)
        console_notef("%s: %s without a %sterm of the vocabulary, and labelled -1: %s", path,
                      counted(termless.count, "document").text,
                      c->needs_shared_term ? "shared " : "", termless.text);
    return true;
}

void collection_close(collection *c) {
    vectors_free(&c->vectors);
    vocabulary_free(&c->vocabulary);
    bags_free(&c->bags);
    language_free(&c->language);
    corpus_close(&c->corpus);
    *c = (collection){0};
}
