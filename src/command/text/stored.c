#include "command/text/stored.h"

#include "command/read/message.h"

#include <jansson.h>
#include <stdlib.h>

/* The key that marks a note as ours, and holds its version, which is that of the word rules. */
#define MARK "documents_format"

char *stored_note(const language *l, const vocabulary *v, const char *text_column) {
    json_t *stop_words = json_array();
    json_t *rarities = json_array();
    int failed = 0;
    for (size_t i = 0; i < l->stop_words.count; i++)
        failed |= json_array_append_new(stop_words, json_string(l->stop_words.entries[i].text));
    for (size_t j = 0; j < v->count; j++)
        failed |= json_array_append_new(rarities, json_real(v->rarities[j]));
    json_t *root =
        json_pack("{si ss sb ss so* so so}", MARK, (int)l->rules, "language", l->name, "stems",
                  l->stems, "weighting", weighting_names[v->weighting], "column",
                  json_string(text_column), "stop_words", stop_words, "rarities", rarities);
    char *note = root && !failed ? json_dumps(root, JSON_COMPACT) : NULL;
    json_decref(root);
    return note;
}

bool stored_is_of_documents(const glc_model *model) {
    return model->note && span_starts(span_of(model->note), "{\"" MARK "\":");
}

static bool fail_damaged(const char *path, io_error *error) {
    return io_fail(error, "%s: its vocabulary is damaged; fit it again with --model", path);
}

static bool restore_language(json_t *root, const char *path, language *l, io_error *error) {
    const char *name = NULL;
    int stems = 0;
    json_t *words = NULL;
    int version = 0;
    if (json_unpack(root, "{si ss sb so}", MARK, &version, "language", &name, "stems", &stems,
                    "stop_words", &words) ||
        version < WORDS_WHOLE)
        return fail_damaged(path, error);
    if (!language_choose(l, name, error))
        return io_fail(error, "%s: this machine's libstemmer lacks its language, %s", path,
                       excerpt(span_of(name)).text);
    l->stems = l->stems && stems;
    l->rules = (word_rules)version;
    for (size_t i = 0; i < json_array_size(words); i++) {
        const char *word = json_string_value(json_array_get(words, i));
        int32_t id = 0;
        if (!word) return fail_damaged(path, error);
        if (!dictionary_add(&l->stop_words, span_of(word), span_of(word), &id, error)) return false;
    }
    return true;
}

static bool restore_vocabulary(json_t *root, const glc_model *model, const char *path,
                               vocabulary *v, io_error *error) {
    const char *name = NULL;
    json_t *rarities = NULL;
    if (json_unpack(root, "{ss so}", "weighting", &name, "rarities", &rarities) || !model->names ||
        json_array_size(rarities) != model->d)
        return fail_damaged(path, error);
    *v = (vocabulary){.count = model->d,
                      .stems = (const char **)calloc(model->d, sizeof *v->stems),
                      .rarities = calloc(model->d, sizeof *v->rarities)};
    if (!v->stems || !v->rarities) return io_fail_memory(error);
    while (v->weighting < WEIGHTING_COUNT && strcmp(weighting_names[v->weighting], name) != 0)
        v->weighting++;
    bool is_sound = v->weighting < WEIGHTING_COUNT;
    for (size_t j = 0; is_sound && j < v->count; j++) {
        v->stems[j] = model->names[j];
        v->rarities[j] = json_number_value(json_array_get(rarities, j));
        is_sound = v->rarities[j] > 0 && (j == 0 || strcmp(v->stems[j - 1], v->stems[j]) < 0);
    }
    return is_sound || fail_damaged(path, error);
}

bool stored_restore(const glc_model *model, const char *path, language *l, vocabulary *v,
                    char **text_column, io_error *error) {
    json_t *root = json_loads(model->note, 0, NULL);
    const char *name = json_string_value(json_object_get(root, "column"));
    *text_column = name ? text_copy(name) : NULL;
    const bool restored = (json_integer_value(json_object_get(root, MARK)) <= WORDS_LATEST ||
                           io_fail(error,
                                   "%s: a later release of glcluster saved its vocabulary; use "
                                   "that release, or fit it again",
                                   path)) &&
                          (!name || *text_column || io_fail_memory(error)) &&
                          restore_language(root, path, l, error) &&
                          restore_vocabulary(root, model, path, v, error);
    json_decref(root);
    return restored;
}
