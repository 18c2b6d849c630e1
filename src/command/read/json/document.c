/* Row labels become a first field without a name, as in pandas' CSV, unless they only count. */
#include "command/read/json/document.h"

#include "command/read/cell/number.h"
#include "command/read/conversion.h"
#include "command/read/message.h"

#include <ctype.h>
#include <stdio.h>

typedef struct finder {
    json_document *document;
    const json_parser *parser;
    const source *input;
    const table_options *options;
    io_error *error;
    bool is_short_of_memory;
} finder;

static void check(finder *f, int status) {
    f->is_short_of_memory |= status != 0;
}

static void note(const finder *f, const char *what) {
    io_note(f->options, "%s: %s", source_name(f->input), what);
}

static json_t *elements(finder *f, const json_t *array) {
    json_t *all = json_elements(f->parser, array);
    f->is_short_of_memory |= !all;
    return all;
}

static bool is_position(span label, size_t position) {
    size_t number = 0;
    return number_parse_index(label, &number) && number == position;
}

static void take_values(finder *f, json_t *array) {
    json_t *values = elements(f, array);
    f->document->rows = json_array();
    for (size_t i = 0; i < json_array_size(values); i++)
        check(f, json_array_append_new(f->document->rows,
                                       json_pack("[O]", json_array_get(values, i))));
    json_decref(values);
}

/* pandas' orient "split". */
static void name_places(finder *f, const json_t *names, const json_t *index) {
    json_document *d = f->document;
    json_t *labels = elements(f, index);
    d->names = elements(f, names);
    bool counts = true;
    for (size_t i = 0; i < json_array_size(labels); i++)
        counts &= is_position(json_cell(f->parser, json_array_get(labels, i)), i);
    if (!counts && json_array_size(labels) == json_array_size(d->rows)) {
        check(f, json_array_insert_new(d->names, 0, json_string("")));
        for (size_t i = 0; i < json_array_size(labels); i++)
            if (json_is_array(json_array_get(d->rows, i)))
                check(f,
                      json_array_insert(json_array_get(d->rows, i), 0, json_array_get(labels, i)));
    }
    json_decref(labels);
}

/* Every array in `object` that has `length` elements is a column. */
static void take_lists(finder *f, json_t *object, size_t length) {
    json_t *rows = f->document->rows = json_array();
    for (size_t i = 0; i < length; i++) check(f, json_array_append_new(rows, json_object()));
    const char *key = NULL;
    json_t *list = NULL;
    json_object_foreach(object, key, list) {
        if (json_length(f->parser, list) != length) continue;
        json_t *values = elements(f, list);
        for (size_t i = 0; i < length; i++)
            check(f, json_object_set(json_array_get(rows, i), key, json_array_get(values, i)));
        json_decref(values);
    }
}

static size_t count_lists(const finder *f, json_t *object, size_t length) {
    size_t count = 0;
    const char *key = NULL;
    json_t *list = NULL;
    json_object_foreach(object, key, list) count += json_length(f->parser, list) == length;
    return count;
}

/* The arrays of records, at any depth of objects. */
typedef struct candidates {
    size_t count;
    json_t *longest, *parent;
    char path[160];  /* to the longest, as Python's subscripts */
    char names[160]; /* of the first few */
} candidates;

static bool is_plain_key(const char *key) {
    for (const char *c = key; *c; c++)
        if (!isalnum((unsigned char)*c) && !strchr("_-.:@ ", *c)) return false;
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): JSON_MAX_DEPTH bounds it */
static void find_candidates(json_t *object, const char *path, candidates *found) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        if (!json_is_object(value) && !json_is_container(json_array_get(value, 0))) continue;
        char longer[sizeof found->path];
        (void)snprintf(longer, sizeof longer, "%.100s['%.50s']", path,
                       is_plain_key(key) ? key : "NAME");
        find_candidates(value, longer, found);
        if (json_is_object(value)) continue;
        const size_t used = strlen(found->names);
        (void)snprintf(found->names + used, sizeof found->names - used, "%s'%s'",
                       found->count++ ? ", " : "", excerpt(span_of(key)).text);
        if (json_array_size(value) <= json_array_size(found->longest)) continue;
        found->longest = value;
        found->parent = object;
        memcpy(found->path, longer, sizeof longer);
    }
}

static bool take_candidate(finder *f, const candidates *found) {
    char lead[320];
    if (found->count > 1) {
        char code[400];
        (void)snprintf(lead, sizeof lead,
                       "it has %zu arrays of records, in %s. This line saves the longest",
                       found->count, found->names);
        (void)snprintf(code, sizeof code,
                       "import json; json.dump(json.load(open(f, 'rb'))%s, open(f + '.rows.json', "
                       "'w')); print(f + '.rows.json')",
                       found->path);
        return conversion_advise(f->input, lead, code, f->error);
    }
    const json_t *names = json_object_get(found->parent, "columns");
    const size_t length = json_array_size(found->longest);
    const bool has_arrays = json_is_array(json_array_get(found->longest, 0));
    if (has_arrays && !json_is_array(names) && count_lists(f, found->parent, length) > 1) {
        take_lists(f, found->parent, length);
        note(f, "took the arrays of equal length as the columns");
        return true;
    }
    f->document->rows = json_incref(found->longest);
    if (has_arrays && json_is_array(names))
        name_places(f, names, json_object_get(found->parent, "index"));
    else
        io_note(f->options, "%s: took the rows from field %s", source_name(f->input), found->names);
    return true;
}

static bool fail_orientation(const finder *f) {
    return conversion_advise(
        f->input,
        "each field of this JSON object could be a column or a row. If they are columns, as in "
        "pandas' to_json(), this line saves the table; if they are rows, change 'columns' in it to "
        "'index'",
        "import json, pandas; t = pandas.DataFrame.from_dict(json.load(open(f, 'rb')), "
        "'columns'); open(f + '.jsonl', 'w').writelines(json.dumps({'': k, **r}) + chr(10) for k, "
        "r in t.to_dict('index').items()); print(f + '.jsonl')",
        f->error);
}

/* Where types do not tell, the shape may: so few fields would hardly be clustered as rows, and
 * vectors are seldom longer than that. */
static bool has_shape_of_columns(size_t width, size_t length) {
    enum { FEW_FIELDS = 16, LONGEST_VECTOR = 4096 };
    return length >= 3 * width && (width <= FEW_FIELDS || length > LONGEST_VECTOR);
}

static void note_guessed_columns(const finder *f, size_t width, size_t length) {
    io_note(f->options,
            "%s: took its %zu fields as the columns of %zu rows; --transpose takes them as rows",
            source_name(f->input), width, length);
}

enum { HAS_NUMBERS = 1, HAS_TEXT = 2, HAS_BOTH = 3 };

static unsigned type_of(const json_t *value) {
    if (json_is_integer(value)) return HAS_NUMBERS;
    return json_is_string(value) || json_is_boolean(value) ? HAS_TEXT : 0;
}

static unsigned types_in(json_t *container) {
    unsigned types = 0;
    for (size_t i = 0; i < json_array_size(container); i++)
        types |= type_of(json_array_get(container, i));
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(container, key, value) types |= type_of(value);
    return types;
}

/* Each member is all numbers or all text, and there are both. */
static bool has_typed_members(json_t *object) {
    unsigned types = 0;
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach(object, key, member) {
        if (types_in(member) == HAS_BOTH) return false;
        types |= types_in(member);
    }
    return types == HAS_BOTH;
}

/* The members mix numbers and text, and agree on which key has which. */
static bool has_members_like_rows(json_t *object, json_t *first) {
    const char *label = NULL;
    json_t *member = NULL;
    bool is_mixed = false;
    json_object_foreach(object, label, member) {
        const char *key = NULL;
        json_t *value = NULL;
        is_mixed |= types_in(member) == HAS_BOTH;
        json_object_foreach(member, key, value) {
            if ((type_of(value) | type_of(json_object_get(first, key))) == HAS_BOTH) return false;
        }
    }
    return is_mixed;
}

/* Whole numbers, such as row numbers and times, but not years, which often name columns. */
static bool has_row_labels(json_t *object) {
    bool are_years = true;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        size_t number = 0;
        if (!number_parse_index(span_of(key), &number)) return false;
        are_years &= number >= 1800 && number <= 2200;
    }
    return !are_years;
}

static bool keys_count(json_t *object) {
    size_t position = 0;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        if (!is_position(span_of(key), position++)) return false;
    }
    return true;
}

/* pandas' orient "index". */
static void take_labeled_rows(finder *f, json_t *object) {
    const bool counts = keys_count(object);
    f->document->rows = json_array();
    const char *label = NULL;
    json_t *member = NULL;
    json_object_foreach(object, label, member) {
        json_t *row = counts ? json_incref(member) : json_pack("{ss}", "", label);
        if (!counts) check(f, json_object_update(row, member));
        check(f, json_array_append_new(f->document->rows, row));
    }
}

/* pandas' orient "columns". */
static void take_labeled_columns(finder *f, json_t *object) {
    json_t *rows = json_object();
    const char *name = NULL;
    json_t *values = NULL;
    json_object_foreach(object, name, values) {
        const char *label = NULL;
        json_t *value = NULL;
        json_object_foreach(values, label, value) {
            if (!json_object_get(rows, label))
                check(f, json_object_set_new(rows, label, json_object()));
            check(f, json_object_set(json_object_get(rows, label), name, value));
        }
        json_object_clear(values);
    }
    take_labeled_rows(f, rows);
    json_decref(rows);
}

static bool take_objects(finder *f, json_t *root, json_t *first) {
    if (has_members_like_rows(root, first) && json_object_size(root) > 1 &&
        (has_row_labels(root) || !has_row_labels(first))) {
        take_labeled_rows(f, root);
        return true;
    }
    const size_t width = json_object_size(root);
    const size_t length = json_object_size(first);
    const bool is_tall_matrix = keys_count(root) && keys_count(first) && length > width;
    const bool counts_rows = keys_count(root) && !has_row_labels(first);
    if (has_typed_members(root) || (!has_row_labels(root) && has_row_labels(first)))
        note(f, "took each field as a column, as pandas' to_json() writes them");
    else if (is_tall_matrix || (!counts_rows && has_shape_of_columns(width, length)))
        note_guessed_columns(f, width, length);
    else
        return fail_orientation(f);
    take_labeled_columns(f, root);
    return true;
}

static bool take_members(finder *f, json_t *root) {
    json_t *first = json_object_iter_value(json_object_iter(root));
    const size_t length = json_length(f->parser, first);
    size_t objects = 0;
    size_t containers = 0;
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach(root, key, member) {
        objects += json_is_object(member);
        containers += json_is_container(member);
    }
    if (containers == 0) return true;
    if (objects == json_object_size(root)) return take_objects(f, root, first);
    const size_t width = json_object_size(root);
    if (length == 0 || count_lists(f, root, length) < width) {
        note(f, "the file is one object without an array of records, so it is one row");
        return true;
    }
    if (width > 1 && !has_typed_members(root)) {
        if (!has_shape_of_columns(width, length)) return fail_orientation(f);
        note_guessed_columns(f, width, length);
    }
    take_lists(f, root, length);
    return true;
}

static bool find_rows(finder *f, json_t *root) {
    if (json_is_array(root)) {
        take_values(f, root);
        return true;
    }
    json_t *data = json_object_get(root, "data");
    if (json_is_array(data) && json_object_get(json_object_get(root, "schema"), "fields")) {
        const json_t *key = json_object_get(json_object_get(root, "schema"), "primaryKey");
        f->document->rows = json_incref(data); /* pandas' orient "table" */
        f->document->index_names_rows =
            span_is(json_cell(f->parser, json_array_get(key, 0)), "index");
        return true;
    }
    candidates found = {0};
    find_candidates(root, "", &found);
    return found.count > 0 ? take_candidate(f, &found) : take_members(f, root);
}

bool json_document_open(json_document *d, json_t *root, const json_parser *parser,
                        const source *input, const table_options *options, io_error *error) {
    finder f = {d, parser, input, options, error, false};
    return find_rows(&f, root) && (!f.is_short_of_memory || io_fail_memory(error));
}

void json_document_close(json_document *d) {
    json_decref(d->rows);
    json_decref(d->names);
    *d = (json_document){0};
}
