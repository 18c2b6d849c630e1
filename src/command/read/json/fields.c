#include "command/read/json/fields.h"

#include "command/base/unicode.h"
#include "command/read/array.h"
#include "command/read/cell/kind.h"
#include "command/read/cell/number.h"

#include <stdio.h>

enum { LONGEST_PATH = 1024 };

typedef struct json_field {
    size_t length, votes; /* of its vectors, or 0 for single values, by Boyer and Moore's vote */
    uint64_t numbers, words, in_order; /* the last: numbers that count the records */
    uint64_t first_number;
    char *only_word; /* while all its words are one */
    bool is_parent;
    uint64_t visit; /* the latest record that had it */
    size_t first_column, width;
} json_field;

/* One record on its way through. Without `cells`, it is surveyed. */
typedef struct walk {
    json_fields *f;
    uint64_t line;
    cell_place *cells;
    text_buffer *text;
    io_error *error;
} walk;

/* A field's value. Arrays in an array are joined, as NumPy's ravel() would. */
typedef struct leaf {
    span cell;
    json_t *container; /* or NULL */
    bool is_flat;      /* an array without objects, whose cells are in `vector` */
    size_t words;      /* among those */
} leaf;

static cell_kind classify(const walk *w, span cell) {
    return cell_classify(cell, &w->f->job->missing);
}

/* NOLINTNEXTLINE(misc-no-recursion): JSON_MAX_DEPTH bounds it */
static bool gather(const walk *w, const json_t *array, leaf *l) {
    span_list *all = &w->f->vector;
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *value = json_array_get(array, i);
        l->is_flat &= !json_is_object(value);
        if (json_is_container(value)) {
            if (!gather(w, value, l)) return false;
            continue;
        }
        size_t count = 1;
        const span cell = span_trim(json_cell(w->f->parser, value));
        const bool is_run = json_is_integer(value);
        const span *cells = is_run ? json_numbers(w->f->parser, value, &count) : &cell;
        if (!array_reserve(&all->at, &all->capacity, all->count + count, sizeof cell, w->error))
            return false;
        memcpy(all->at + all->count, cells, count * sizeof cell);
        all->count += count;
        l->words += !is_run && classify(w, cell) == CELL_TEXT;
    }
    return true;
}

static bool make_leaf(const walk *w, json_t *value, leaf *l) {
    *l = (leaf){.cell = span_trim(json_cell(w->f->parser, value))};
    w->f->vector.count = 0;
    if (!json_is_container(value)) return true;
    l->container = value;
    l->is_flat = json_is_array(value);
    return gather(w, value, l);
}

static cell_kind kind_of(const walk *w, const leaf *l) {
    if (!l->container) return classify(w, l->cell);
    if (l->is_flat && w->f->vector.count == 0) return CELL_MISSING;
    return l->is_flat && 2 * l->words < w->f->vector.count ? CELL_NUMBER : CELL_TEXT;
}

static bool observe(const walk *w, json_field *field, const leaf *l) {
    const cell_kind kind = kind_of(w, l);
    if (kind == CELL_MISSING) return true;
    const size_t length = l->container && kind == CELL_NUMBER ? w->f->vector.count : 0;
    if (field->votes == 0) field->length = length;
    field->votes = length == field->length ? field->votes + 1 : field->votes - 1;
    size_t number = 0;
    if (kind == CELL_NUMBER && number_parse_index(l->cell, &number)) {
        if (w->f->surveyed == 0) field->first_number = number == 1;
        field->in_order += number == field->first_number + w->f->surveyed;
    }
    field->numbers += kind == CELL_NUMBER;
    if (kind == CELL_NUMBER) return true;
    if (field->words++ == 0 && !l->container)
        return (field->only_word = text_copy(excerpt(l->cell).text)) || io_fail_memory(w->error);
    if (field->only_word && !span_is(l->cell, field->only_word)) {
        free(field->only_word);
        field->only_word = NULL;
    }
    return true;
}

static span path_of(const json_fields *f) {
    return (span){f->path.text, f->path.length};
}

static phrase name_of(const json_fields *f, size_t id) {
    if (!f->are_places) return excerpt(f->paths.entries[id].key);
    const span name = json_cell(f->parser, json_array_get(f->names, id));
    return name.length > 0 ? excerpt(name) : column_label(id, NULL);
}

static bool put(const walk *w, size_t index, span cell) {
    w->cells[index] = (cell_place){w->text->length, cell.length};
    return text_buffer_add(w->text, cell, w->error);
}

static bool put_whole(const walk *w, size_t index, const leaf *l) {
    if (!l->container) return put(w, index, l->cell);
    const size_t start = w->text->length;
    if (!json_spell(w->f->parser, l->container, w->text, w->error)) return false;
    w->cells[index] = (cell_place){start, w->text->length - start};
    return true;
}

/* Whether a list of columns names `path`, or an object that holds it. */
static bool is_listed(const char *list, span path) {
    for (span rest = span_of(list ? list : ""); rest.length > 0;) {
        const size_t length = strcspn(rest.text, ",");
        const span item = span_trim((span){rest.text, length});
        if ((item.length == path.length ||
             (item.length < path.length && path.text[item.length] == '.')) &&
            unicode_same_letters(item, (span){path.text, item.length}))
            return true;
        rest = span_after(rest, length + (length < rest.length));
    }
    return false;
}

/* For a field that has no column. */
static bool judge_late(const walk *w, const leaf *l) {
    const reading *job = w->f->job;
    const table_options *o = &job->options;
    const span path = path_of(w->f);
    const cell_kind kind = kind_of(w, l);
    if (kind != CELL_MISSING && o->needs_all_fields)
        return io_fail_at(w->error, job->file, w->line,
                          "field '%s' is not in the first records, which gave the columns, so a "
                          "table would lose it; give --annotate a name that ends in .jsonl",
                          excerpt(path).text);
    if (kind == CELL_MISSING || is_listed(o->ignore, path)) return true;
    const bool is_wanted = job->content == CONTENT_NUMBERS && o->feature_count == 0 &&
                           (!o->columns || is_listed(o->columns, path));
    if (kind == CELL_NUMBER && is_wanted)
        return io_fail_at(w->error, job->file, w->line,
                          "field '%s' has numbers here, and the first records, which gave the "
                          "columns, lack it; choose the features with --columns, where '1-,%s' "
                          "adds it to all others, or name it in --ignore",
                          excerpt(path).text, excerpt(path).text);
    if (!w->f->told_of_late_text)
        io_note(o,
                "%s, line %" PRIu64 ": left out field '%s', and any others that the first records "
                "lack; to keep one, add it to the first record",
                job->file, w->line, excerpt(path).text);
    w->f->told_of_late_text = true;
    return true;
}

/* A column that was left out for being empty, or full of one word, must stay without numbers. */
static bool check_left_out(const walk *w, const json_field *field, const leaf *l) {
    const reading *job = w->f->job;
    const column *c = &job->columns.at[field->first_column];
    const bool is_watched = field->numbers == 0 && (field->words == 0 || field->only_word);
    if (c->role != ROLE_LEFT_OUT || !is_watched || job->content != CONTENT_NUMBERS ||
        kind_of(w, l) != CELL_NUMBER)
        return true;
    return io_fail_at(w->error, job->file, w->line,
                      "field '%s' has numbers here, and was left out because the first records "
                      "have none in it; name it in --columns or in --ignore",
                      name_of(w->f, (size_t)(field - w->f->at)).text);
}

static bool place(const walk *w, size_t id, const leaf *l) {
    const json_field *field = &w->f->at[id];
    const span_list *vector = &w->f->vector;
    if (field->width == 0) return judge_late(w, l);
    if (field->length == 0)
        return check_left_out(w, field, l) && put_whole(w, field->first_column, l);
    if (l->is_flat && vector->count == field->length) {
        for (size_t j = 0; j < field->length; j++)
            if (!put(w, field->first_column + j, vector->at[j])) return false;
        return true;
    }
    if (!l->container && classify(w, l->cell) == CELL_MISSING) return true;
    bool is_used = false;
    for (size_t j = 0; j < field->length; j++)
        is_used |= column_is_used(&w->f->job->columns.at[field->first_column + j]);
    if (!is_used) return put_whole(w, field->first_column, l);
    char found[64] = "is no array of numbers";
    if (l->is_flat)
        (void)snprintf(found, sizeof found, "has %zu value%s", vector->count,
                       plural(vector->count));
    io_fail_at(w->error, w->f->job->file, w->line,
               "field '%s' %s, and other records have %zu in it; give every vector the same "
               "length, or name the field in --ignore",
               name_of(w->f, id).text, found, field->length);
    return io_blame_row(w->error);
}

static bool add_field(const walk *w) {
    json_fields *f = w->f;
    if (f->count == GLC_MAX_COLUMNS)
        return io_fail_at(w->error, f->job->file, w->line,
                          "the records have more than the limit of %d fields", GLC_MAX_COLUMNS);
    if (!array_reserve(&f->at, &f->capacity, f->count + 1, sizeof *f->at, w->error)) return false;
    f->at[f->count++] = (json_field){0};
    return true;
}

static bool visit(const walk *w, size_t id, const leaf *l) {
    return w->cells ? place(w, id, l) : observe(w, &w->f->at[id], l);
}

static bool fail_row(const walk *w, const char *fault) {
    io_fail_at(w->error, w->f->job->file, w->line, "%s", fault);
    return io_blame_row(w->error);
}

/* `*id` is -1 for a field that the survey did not meet. */
static bool find_path(const walk *w, int32_t *id) {
    json_fields *f = w->f;
    if (f->path.length > LONGEST_PATH)
        return fail_row(w, "a field's name is over 1,024 bytes long");
    *id = dictionary_find(&f->paths, path_of(f));
    return *id >= 0 || w->cells ||
           (add_field(w) && dictionary_add(&f->paths, path_of(f), path_of(f), id, w->error));
}

static bool visit_path(const walk *w, int32_t id, json_t *value) {
    leaf l;
    if (!make_leaf(w, value, &l)) return false;
    if (id < 0) return judge_late(w, &l);
    if (w->f->at[id].visit == w->f->visited) {
        io_fail_at(w->error, w->f->job->file, w->line,
                   "both a key with a dot and a nested field are called '%s'; rename one",
                   name_of(w->f, (size_t)id).text);
        return io_blame_row(w->error);
    }
    w->f->at[id].visit = w->f->visited;
    return visit(w, (size_t)id, &l);
}

/* NOLINTNEXTLINE(misc-no-recursion): JSON_MAX_DEPTH bounds it */
static bool walk_object(const walk *w, json_t *object) {
    text_buffer *path = &w->f->path;
    const size_t stem = path->length;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        int32_t id = -1;
        path->length = stem;
        if (!text_buffer_add(path, span_of(key), w->error) || !find_path(w, &id)) return false;
        if (json_is_object(value) && !w->cells) w->f->at[id].is_parent = true;
        if (json_is_object(value)
                ? !text_buffer_add(path, span_of("."), w->error) || !walk_object(w, value)
                : !visit_path(w, id, value))
            return false;
    }
    return true;
}

static bool walk_array(const walk *w, const json_t *array) {
    json_fields *f = w->f;
    const size_t places = json_length(f->parser, array);
    const size_t width = f->names ? json_array_size(f->names) : places;
    while (f->surveyed == 0 && f->count < width)
        if (!add_field(w)) return false;
    if (places != f->count) {
        io_fail_at(w->error, f->job->file, w->line, "the row has %zu value%s, and the %s has %zu",
                   places, plural(places), f->names ? "header" : "first row", f->count);
        return io_blame_row(w->error);
    }
    for (size_t i = 0, id = 0; i < json_array_size(array); i++) {
        json_t *value = json_array_get(array, i);
        size_t count = 1;
        const span *numbers =
            json_is_integer(value) ? json_numbers(f->parser, value, &count) : NULL;
        leaf l;
        if (!make_leaf(w, value, &l)) return false;
        for (size_t j = 0; j < count; j++) {
            if (numbers) l.cell = numbers[j];
            if (!visit(w, id++, &l)) return false;
        }
    }
    return true;
}

static bool walk_record(const walk *w, json_t *row) {
    json_fields *f = w->f;
    if (f->count == 0) f->are_places = json_is_array(row);
    if (f->are_places ? !json_is_array(row) : !json_is_object(row))
        return fail_row(w, f->are_places ? "this record is no array, unlike the first"
                                         : "this record is no object, unlike the first");
    f->visited++;
    f->path.length = 0;
    return f->are_places ? walk_array(w, row) : walk_object(w, row);
}

bool json_fields_survey(json_fields *f, json_t *row, uint64_t line, io_error *error) {
    if (!walk_record(&(walk){f, line, .error = error}, row)) return false;
    f->surveyed++;
    return true;
}

bool json_fields_cut(json_fields *f, json_t *row, uint64_t line, cell_place *cells,
                     text_buffer *text, io_error *error) {
    memset(cells, 0, f->job->columns.count * sizeof *cells);
    return walk_record(&(walk){f, line, cells, text, error}, row);
}

/* The names are those under which pandas saves its index. */
static column_kind judge_field(const json_fields *f, const json_field *field, span name) {
    if (field->length > 0) return COLUMN_NUMBERS;
    if (field->numbers + field->words == 0) return COLUMN_EMPTY;
    const bool counts = f->index_names_rows || field->in_order == f->surveyed;
    if (f->job->columns.has_header && f->count > 1 &&
        (name.length == 0 || span_starts(name, "Unnamed: 0") ||
         span_starts(name, "__index_level_") || (span_is(name, "index") && counts)))
        return COLUMN_ROW_NAMES;
    return field->numbers >= field->words ? COLUMN_NUMBERS : COLUMN_TEXT;
}

static bool name_columns(json_fields *f, size_t id, io_error *error) {
    const json_field *field = &f->at[id];
    columns *all = &f->job->columns;
    const span name = f->are_places ? json_cell(f->parser, json_array_get(f->names, id))
                                    : f->paths.entries[id].key;
    for (size_t j = 0; j < field->width; j++) {
        char suffix[24] = "";
        if (field->length > 0 && name.length > 0) (void)snprintf(suffix, sizeof suffix, ".%zu", j);
        all->at[field->first_column + j].kind = judge_field(f, field, name);
        f->path.length = 0;
        if (!text_buffer_add(&f->path, name, error) ||
            !text_buffer_add(&f->path, span_of(suffix), error) ||
            !columns_name(all, field->first_column + j, path_of(f), f->job->file, 0, error))
            return false;
    }
    return true;
}

bool json_fields_make_columns(json_fields *f, io_error *error) {
    size_t count = 0;
    for (json_field *field = f->at; field < f->at + f->count; field++) {
        const bool only_holds_others = field->is_parent && field->numbers + field->words == 0;
        field->first_column = count;
        field->width = field->length > 0 ? field->length : !only_holds_others;
        count += field->width;
    }
    if (count == 0) return io_fail(error, "%s: there are no rows of data", f->job->file);
    columns_free(&f->job->columns);
    f->job->columns = (columns){0};
    if (!columns_create(&f->job->columns, count, f->job->file, error)) return false;
    f->job->columns.has_header = !f->are_places || f->names;
    for (size_t id = 0; id < f->count; id++)
        if (!name_columns(f, id, error)) return false;
    return true;
}

void json_fields_free(json_fields *f) {
    for (size_t id = 0; id < f->count; id++) free(f->at[id].only_word);
    free(f->at);
    free(f->path.text);
    free(f->vector.at);
    dictionary_free(&f->paths);
}
