#include "cli/join/strays.h"

#include "cli/base/console.h"
#include "io/instant.h"
#include "io/number.h"
#include "join/comparisons.h"

#include <stdlib.h>
#include <string.h>

#define MIXED_FORMS UINT64_MAX

/* What a column has held so far. Text in a column of --text is no stray, so it is no *word*. */
typedef struct contents {
    bool has_number, has_text, has_word;
    uint64_t line; /* of the first text */
    size_t length;
    char word[256];     /* more than a message shows */
    uint64_t time_form; /* of its dates with a time: 0 before the first, or MIXED_FORMS */
} contents;

struct strays {
    const schema *schemas;
    glc_comparison *comparisons;
    size_t comparison_count;
    bool has_warned_of_times, has_warned_of_kinds;
    contents *columns[GLC_MAX_JOIN_STREAMS];
};

strays *strays_create(const schema *schemas, size_t stream_count, const glc_join *join) {
    strays *all = malloc(sizeof *all);
    if (!all) return NULL;
    *all = (strays){.schemas = schemas, .comparison_count = glc_join_comparisons(join, NULL)};
    all->comparisons = calloc(all->comparison_count + 1, sizeof *all->comparisons);
    bool allocated = all->comparisons != NULL;
    for (size_t k = 0; k < stream_count && allocated; k++) {
        all->columns[k] = calloc(schemas[k].count + 1, sizeof(contents));
        allocated = all->columns[k] != NULL;
    }
    if (allocated) {
        glc_join_comparisons(join, all->comparisons);
        return all;
    }
    strays_destroy(all);
    return NULL;
}

void strays_destroy(strays *all) {
    if (!all) return;
    for (size_t k = 0; k < GLC_MAX_JOIN_STREAMS; k++) free(all->columns[k]);
    free(all->comparisons);
    free(all);
}

static bool blame(const strays *all, size_t stream, size_t index, const char *fault,
                  io_error *error) {
    const contents *c = &all->columns[stream][index];
    const schema *s = &all->schemas[stream];
    return cells_blame(s->table, c->line, s->places[index], (span){c->word, c->length}, fault,
                       error);
}

/* A column has had its first number. Other text may be meant for the words among them. */
static bool check_constants(const strays *all, size_t stream, size_t index, io_error *error) {
    const schema *s = &all->schemas[stream];
    for (const glc_comparison *c = all->comparisons; c < all->comparisons + all->comparison_count;
         c++) {
        if (!c->text || c->streams[0] != stream || c->columns[0] != index) continue;
        double number = 0;
        const bool is_number = number_parse(span_of(c->text), '.', 0, &number);
        if (!is_number && !c->is_ordered) continue;
        io_error warning;
        io_fail_usage(is_number ? error : &warning,
                      "the query compares the text '%s' with %s, which holds numbers; write a "
                      "number without quotes, or name the column in --text",
                      c->text, cells_name(s->table, s->places[index]));
        if (is_number) return false;
        console_warning(warning.message);
    }
    return true;
}

static const char *distance_fault(const contents *c) {
    instant at;
    if (instant_parse((span){c->word, c->length}, &at))
        return "is a date, which abs() cannot subtract; add a column of seconds, such as Unix "
               "time, and compare that";
    return c->has_word ? "is text, but stands under abs(); correct it, or name it in --na if it "
                         "means a missing value"
                       : "is text by --text, but stands under abs(); take the column out of --text";
}

/* A column that also holds numbers has had its own warning. */
static void warn_of_kinds(strays *all, const glc_comparison *o, size_t side) {
    if (all->has_warned_of_kinds || all->columns[o->streams[side]][o->columns[side]].has_number)
        return;
    io_error warning;
    blame(all, o->streams[side], o->columns[side],
          "is text, and is compared with numbers, which it never equals", &warning);
    console_warning(warning.message);
    all->has_warned_of_kinds = true;
}

static bool check_kinds(strays *all, const glc_comparison *o, io_error *error) {
    for (size_t side = 0; side < 2 && !o->text; side++) {
        const contents *own = &all->columns[o->streams[side]][o->columns[side]];
        const contents *other = &all->columns[o->streams[!side]][o->columns[!side]];
        if (!own->has_text || !(o->is_numeric || other->has_number)) continue;
        if (o->is_distance)
            return blame(all, o->streams[side], o->columns[side], distance_fault(own), error);
        if (o->is_ordered && own->has_word)
            return blame(all, o->streams[side], o->columns[side],
                         "is text, but meets numbers under < or >; correct it, name it in --na if "
                         "it means a missing value, or name the column in --text",
                         error);
        if (!other->has_text || o->is_numeric) warn_of_kinds(all, o, side);
    }
    return true;
}

/* The column has just had its first text or its first number. */
static bool judge(strays *all, size_t stream, size_t index, io_error *error) {
    for (const glc_comparison *o = all->comparisons; o < all->comparisons + all->comparison_count;
         o++)
        if (!check_kinds(all, o, error)) return false;
    const contents *c = &all->columns[stream][index];
    if (!c->has_word || !c->has_number) return true;
    io_error warning;
    blame(all, stream, index,
          "is text among numbers, and equals none of them; name it in --na if it means a missing "
          "value, or name the column in --text",
          &warning);
    console_warning(warning.message);
    return true;
}

/* Whether the cell is the first of its kind. */
static bool take_in(contents *c, const schema *s, size_t place, const typed_cell *cell,
                    uint64_t line) {
    if (cell->spelling.length == 0) return false;
    if (cell->value.type != GLC_JOIN_TYPE_TEXT) {
        if (c->has_number) return false;
        c->has_number = true;
        return true;
    }
    if (c->has_text) return false;
    c->has_text = true;
    c->has_word = !cells_is_kept_text(s->table, place);
    c->line = line;
    c->length = cell->spelling.length < sizeof c->word ? cell->spelling.length : sizeof c->word;
    memcpy(c->word, cell->spelling.text, c->length);
    return true;
}

/* Of an ISO date with a time: the letter between the two, the time's length, and the zone.
 * Otherwise 0. As text, 12:00:00Z comes after 12:00:00.5Z. */
static uint64_t time_form(span cell) {
    const char *text = cell.text;
    if (cell.length < 16 || text[4] != '-' || text[7] != '-' || text[13] != ':') return 0;
    size_t i = 16;
    while (i < cell.length && strchr("0123456789:.,", text[i])) i++;
    uint64_t form = i << 8 | (unsigned char)text[10];
    for (; i < cell.length; i++) form = form * 257 + (unsigned char)text[i];
    return form;
}

/* Whether a time in this form would meet one in another. */
static bool clashes(const strays *all, size_t stream, size_t index, uint64_t form) {
    for (const glc_comparison *c = all->comparisons; c < all->comparisons + all->comparison_count;
         c++)
        for (size_t side = 0; side < 2; side++) {
            if (c->streams[side] != stream || c->columns[side] != index) continue;
            const uint64_t other =
                c->text ? time_form(span_of(c->text))
                        : all->columns[c->streams[!side]][c->columns[!side]].time_form;
            if (other && (other != form || form == MIXED_FORMS)) return true;
        }
    return false;
}

static void watch_times(strays *all, size_t stream, size_t index, span cell, uint64_t line) {
    const uint64_t form = time_form(cell);
    contents *c = &all->columns[stream][index];
    if (!form || form == c->time_form || all->has_warned_of_times) return;
    c->time_form = c->time_form ? MIXED_FORMS : form;
    if (!clashes(all, stream, index, c->time_form)) return;
    const schema *s = &all->schemas[stream];
    io_error warning;
    cells_blame(s->table, line, s->places[index], cell,
                "meets times of another form, precision or zone, and the query compares them as "
                "text; write all alike",
                &warning);
    console_warning(warning.message);
    all->has_warned_of_times = true;
}

bool strays_check(strays *all, size_t stream, const typed_cell *row, uint64_t line,
                  io_error *error) {
    const schema *s = &all->schemas[stream];
    for (size_t i = 0; i < s->count; i++) {
        const typed_cell *cell = &row[s->places[i]];
        watch_times(all, stream, i, cell->spelling, line);
        if (!take_in(&all->columns[stream][i], s, s->places[i], cell, line)) continue;
        if (cell->value.type != GLC_JOIN_TYPE_TEXT && !check_constants(all, stream, i, error))
            return false;
        if (!judge(all, stream, i, error)) return false;
    }
    return true;
}
