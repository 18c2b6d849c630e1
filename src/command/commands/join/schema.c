#include "command/commands/join/schema.h"

#include "command/base/console.h"
#include "command/base/unicode.h"
#include "command/read/message.h"
#include "command/read/split/fields.h"
#include "command/runtime/library.h"

#include <stdio.h>
#include <stdlib.h>

/* "R.a" is stream R's column a, if there is a stream R. Any other name is everyone's. */
static bool belongs(const request *r, size_t stream, span *name) {
    const char *dot = memchr(name->text, '.', name->length);
    const size_t owner =
        dot ? request_find_stream(r, span_between(name->text, dot)) : r->stream_count;
    if (dot && owner == stream) *name = span_between(dot + 1, span_end(*name));
    return owner == stream || owner == r->stream_count;
}

/* Among the stream's columns. A name as spelled wins over one in other letter case. */
static size_t find(const schema *s, span name) {
    size_t found = NO_COLUMN;
    for (size_t i = 0; i < s->count; i++) {
        if (span_equals(span_of(s->names[i]), name)) return i;
        if (found == NO_COLUMN && unicode_same_letters(span_of(s->names[i]), name)) found = i;
    }
    return found;
}

/* Takes a column away from the stream's own, and returns its place. */
static size_t set_apart(schema *s, size_t i) {
    if (i == NO_COLUMN) return i;
    const size_t place = s->places[i];
    s->count--;
    memmove((void *)&s->names[i], (void *)&s->names[i + 1], (s->count - i) * sizeof *s->names);
    memmove(&s->places[i], &s->places[i + 1], (s->count - i) * sizeof *s->places);
    return place;
}

static bool fail_unknown(const schema *s, const char *flag, span name, const char *advice,
                         io_error *error) {
    char list[480] = "";
    for (size_t i = 0, used = 0; i < cells_width(s->table) && used < sizeof list; i++)
        if (cells_name(s->table, i))
            used += (size_t)snprintf(list + used, sizeof list - used, "%s%s", used ? ", " : "",
                                     cells_name(s->table, i));
    return io_fail_usage(error, "%s: %s has no column '%.*s'%s; its columns are %s", flag,
                         input_name(s->path), (int)name.length, name.text, advice, list);
}

static bool list_columns(schema *s, const request *r, size_t stream, io_error *error) {
    const size_t width = cells_width(s->table);
    s->names = (const char **)calloc(width, sizeof *s->names);
    s->places = calloc(width, sizeof *s->places);
    if (!s->names || !s->places) return io_fail_memory(error);
    s->count = 0;
    for (size_t i = 0; i < width; i++) {
        const char *heading = cells_name(s->table, i);
        if (!heading) continue;
        span name = span_of(heading);
        if (r->is_interleaved && !belongs(r, stream, &name)) continue;
        s->names[s->count] = name.text;
        s->places[s->count++] = i;
    }
    return true;
}

static bool find_stream_column(schema *s, const settings *options, io_error *error) {
    s->stream = set_apart(s, find(s, span_of(options->stream)));
    if (s->stream == NO_COLUMN)
        return fail_unknown(s, "--stream", span_of(options->stream),
                            " to name each row's stream, and is not given as NAME=FILE", error);
    cells_keep_text(s->table, s->stream);
    return true;
}

/* Among the stream's columns, the one that an option's item names. */
static size_t find_item(const schema *s, const request *r, size_t stream, span item) {
    const size_t i = find(s, item);
    return i == NO_COLUMN && belongs(r, stream, &item) ? find(s, item) : i;
}

/* What an option does with the stream's column `i`. */
typedef bool column_action(schema *s, size_t i, io_error *error);

/* Acts on each stream's columns that `list` names. Every item must name one of some stream. */
static bool apply_list(schema *all, const request *r, const char *flag, const char *list,
                       column_action *act, io_error *error) {
    fields items = {0};
    bool ok = fields_split(&items, span_of(list), (dialect){',', '"', false}) == SPLIT_OK ||
              io_fail_usage(error, "%s: expected names between commas, such as id,R.key", flag);
    for (size_t i = 0; ok && i < items.count; i++) {
        const schema *suspect = all;
        bool is_known = false;
        for (size_t k = r->stream_count; k-- > 0;) {
            span name = items.at[i];
            is_known |= find_item(&all[k], r, k, name) != NO_COLUMN;
            if (belongs(r, k, &name)) suspect = &all[k];
        }
        ok = is_known || fail_unknown(suspect, flag, items.at[i], "", error);
    }
    for (size_t k = 0; k < r->stream_count; k++)
        for (size_t i = 0; ok && i < items.count; i++) {
            const size_t found = find_item(&all[k], r, k, items.at[i]);
            ok = found == NO_COLUMN || act(&all[k], found, error);
        }
    fields_free(&items);
    return ok;
}

static bool take_text(schema *s, size_t i, io_error *error) {
    (void)error;
    cells_keep_text(s->table, s->places[i]);
    return true;
}

/* A stream takes the first time that it has, and likewise the first probability. */
static bool take_time(schema *s, size_t i, io_error *error) {
    (void)error;
    if (s->time == NO_COLUMN) s->time = s->places[i];
    return true;
}

static bool take_probability(schema *s, size_t i, io_error *error) {
    if (s->probability != NO_COLUMN) return true;
    const span name = span_of(s->names[i]);
    s->probability = set_apart(s, i);
    const size_t twin = find(s, name);
    return twin == NO_COLUMN || !span_equals(span_of(s->names[twin]), name) ||
           io_fail(error, "%s: two columns give the probability %s of %s; rename one",
                   input_name(s->path), name.text, s->name);
}

/* A capital P is as likely to be a pressure or a power. */
static bool find_usual_probabilities(schema *all, const request *r, io_error *error) {
    char taken[256] = "";
    for (schema *s = all; s < all + r->stream_count; s++) {
        const size_t i = find(s, span_of("p"));
        if (i == NO_COLUMN) continue;
        if (strcmp(s->names[i], "p") != 0)
            return io_fail_usage(error,
                                 "%s: is the column P each row's probability? Say --probability P "
                                 "if it is, and --probability none if it is not",
                                 input_name(s->path));
        if (!take_probability(s, i, error)) return false;
        snprintf(taken + strlen(taken), sizeof taken - strlen(taken), "%s%s.p", *taken ? ", " : "",
                 s->name);
    }
    if (*taken)
        console_notef("a result's p is the product of its rows' probabilities, taken from %s; "
                      "--probability none makes p an ordinary column",
                      taken);
    return true;
}

bool schemas_settle(schema *all, const request *r, cell_table *const *tables, const settings *s,
                    io_error *error) {
    for (size_t k = 0; k < r->stream_count; k++) {
        const size_t file = r->is_interleaved ? 0 : k;
        all[k] = (schema){.name = r->names[k], .path = r->paths[file], .table = tables[file]};
        all[k].probability = all[k].time = all[k].stream = NO_COLUMN;
        if (!list_columns(&all[k], r, k, error) ||
            (r->is_interleaved && !find_stream_column(&all[k], s, error)))
            return false;
    }
    if (!s->probability && !find_usual_probabilities(all, r, error)) return false;
    if ((s->probability && !span_is(span_of(s->probability), "none") &&
         !apply_list(all, r, "--probability", s->probability, take_probability, error)) ||
        (s->text && !apply_list(all, r, "--text", s->text, take_text, error)) ||
        (s->time && !apply_list(all, r, "--time", s->time, take_time, error)))
        return false;
    for (size_t k = 0; s->time && k < r->stream_count; k++)
        if (all[k].time == NO_COLUMN)
            return fail_unknown(&all[k], "--time", span_of(s->time), ", so add its own to the list",
                                error);
    return true;
}

void schema_free(schema *s) {
    free((void *)s->names);
    free(s->places);
}
