#include "command/dataset/labeling.h"

#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/runtime/library.h"
#include "library/os/command/file.h"

#include <stdlib.h>
#include <string.h>

labeling labeling_from(const char *source, bool has_noise, const table_options *options) {
    const os_kind kind = source ? os_path_info(source).kind : OS_MISSING;
    const bool is_file =
        (source && strcmp(source, "-") == 0) || (kind != OS_MISSING && kind != OS_FOLDER);
    return (labeling){.source = source,
                      .is_file = is_file,
                      .has_noise = has_noise,
                      .encoding = options->encoding,
                      .na = options->na};
}

const char *labeling_column(const labeling *l) {
    return l->is_file ? NULL : l->source;
}

const char *labeling_possible_column(const labeling *l) {
    return l->source && strcmp(l->source, "-") != 0 ? l->source : NULL;
}

void labeling_prefer_column(labeling *l, const table *t) {
    if (!l->is_file || !labeling_possible_column(l) || !table_has_column(t, l->source)) return;
    l->is_file = false;
    console_notef("took '%s' for the column; for the file of that name, write ./%s", l->source,
                  l->source);
}

int32_t *labeling_extend(labeling *l, size_t count, io_error *error) {
    if (l->count + count > l->capacity) {
        const size_t capacity = 2 * l->count + count;
        int32_t *grown = realloc(l->ids, capacity * sizeof *grown);
        if (!grown) {
            io_fail(error, "out of memory for the labels");
            return NULL;
        }
        l->ids = grown;
        l->capacity = capacity;
    }
    l->count += count;
    return l->ids + l->count - count;
}

static bool spells(const char *name, double number) {
    double value = 0;
    return parse_real(name, &value) && value == number;
}

typedef const char *(*class_namer)(const void *classes, size_t id);

static const char *name_in_table(const void *classes, size_t id) {
    return table_class_name(classes, id);
}

static const char *name_in_file(const void *classes, size_t id) {
    return ((const label_file *)classes)->names[id];
}

/* Beside +1 alone, -1 is the other class of a two-class problem. */
static void mark_noise(labeling *l, class_namer name, const void *classes, size_t class_count) {
    size_t noise = 0;
    while (noise < class_count && !spells(name(classes, noise), -1)) noise++;
    if (!l->has_noise || noise == class_count) return;
    if (class_count == 2 && spells(name(classes, 1 - noise), 1)) return;
    for (size_t i = 0; i < l->count; i++)
        if (l->ids[i] == (int32_t)noise) l->ids[i] = -1;
}

static bool read_file(labeling *l, const char *path, size_t rows, io_error *error) {
    const table_options options = {.note = console_hear_note, .encoding = l->encoding, .na = l->na};
    label_file file = {0};
    if (!label_file_read(l->source, &options, rows, &file, error)) return false;
    l->ids = file.ids;
    l->count = l->capacity = file.count;
    file.ids = NULL;
    mark_noise(l, name_in_file, &file, file.class_count);
    l->file = file;
    return l->count == rows ||
           io_fail(error, "%s has %s, expected one for each of the %s of %s", input_name(l->source),
                   counted(l->count, "label").text, counted(rows, "row").text, input_name(path));
}

bool labeling_finish(labeling *l, const table *t, const char *path, size_t rows, io_error *error) {
    if (l->is_file) return read_file(l, path, rows, error);
    if (l->source) mark_noise(l, name_in_table, t, table_class_count(t));
    return true;
}

void labeling_explain(const labeling *l, const char *role, io_error *error) {
    static const char flag[] = "--truth: "; /* the reader's name for any column of labels */
    if (!labeling_column(l) || strncmp(error->message, flag, strlen(flag)) != 0) return;
    const io_error cause = *error;
    io_fail_usage(error, "%s: there is no file '%s', and as a column: %s", role, l->source,
                  cause.message + strlen(flag));
}

const char *labeling_name(const labeling *l, const table *t, int32_t id) {
    return l->is_file ? name_in_file(&l->file, (size_t)id) : name_in_table(t, (size_t)id);
}

void labeling_free(labeling *l) {
    label_file_free(&l->file);
    free(l->ids);
    *l = (labeling){0};
}
