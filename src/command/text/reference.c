#include "command/text/reference.h"

#include "command/text/text_file.h"

#include <jansson.h>
#include <stdlib.h>

#define FORMAT "glcluster reference corpus"

char *reference_text(const bags *b) {
    json_t *frequencies = json_object();
    int failed = 0;
    for (const term *t = b->terms; t < b->terms + b->stems.count; t++)
        failed |= json_object_set_new(frequencies, t->stem, json_integer((json_int_t)t->documents));
    json_t *root = json_pack("{ss si ss ss sI so}", "format", FORMAT, "format_version",
                             (int)b->language->rules, "language", b->language->name, "stemmer",
                             language_stemmer(b->language), "documents", (json_int_t)bags_filled(b),
                             "frequencies", frequencies);
    char *text = root && !failed ? json_dumps(root, JSON_SORT_KEYS | JSON_INDENT(1)) : NULL;
    json_decref(root);
    return text;
}

static bool unpack(reference *r, word_rules rules) {
    json_int_t documents = 0;
    json_t *frequencies = NULL;
    if (json_unpack(r->root, "{ss ss sI so}", "language", &r->language, "stemmer", &r->stemmer,
                    "documents", &documents, "frequencies", &frequencies) != 0 ||
        documents < 1 || !json_is_object(frequencies))
        return false;
    const char *stem = NULL;
    const json_t *count = NULL;
    r->rules = strcmp(r->language, "turkish") == 0 ? rules : WORDS_LATEST;
    json_object_foreach(frequencies, stem, count) {
        if (json_integer_value(count) < 1 || json_integer_value(count) > documents) return false;
        if (!word_outlasts_rules(span_of(stem))) r->rules = rules;
    }
    r->documents = (size_t)documents;
    r->frequencies = frequencies;
    return true;
}

bool reference_read(reference *r, const char *path, io_error *error) {
    char *text = NULL;
    size_t length = 0;
    if (!text_file_read(path, NULL, &text, &length, error)) return false;
    r->root = json_loadb(text, length, 0, NULL);
    free(text);
    const char *name = "";
    int version = 0;
    json_unpack(r->root, "{ss si}", "format", &name, "format_version", &version);
    const bool is_ours = strcmp(name, FORMAT) == 0;
    if (is_ours && version > WORDS_LATEST)
        return io_fail(error, "%s: it is of format %d, which needs a later glcluster", path,
                       version);
    return (is_ours && version >= WORDS_WHOLE && unpack(r, (word_rules)version)) ||
           io_fail(error,
                   "%s: it is cut short, or --save-reference did not write it; make the file for "
                   "--reference again with that option",
                   path);
}

size_t reference_frequency(const reference *r, const char *stem) {
    return (size_t)json_integer_value(json_object_get(r->frequencies, stem));
}

void reference_free(reference *r) {
    json_decref(r->root);
    *r = (reference){0};
}
