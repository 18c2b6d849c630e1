#include "cli/join/strays.h"

#include "cli/console.h"

#include <stdlib.h>
#include <string.h>

/* What a column has held so far. Words in a column of --text are no strays, and do not count. */
typedef struct contents {
    bool has_number, has_word;
    uint64_t line; /* of the first word */
    size_t length;
    char word[256]; /* more than a message shows */
} contents;

struct strays {
    const schema *schemas;
    const glc_join_info *info;
    contents *columns[GLC_JOIN_MAX_STREAMS];
};

strays *strays_create(const schema *schemas, size_t stream_count, const glc_join_info *info) {
    strays *all = malloc(sizeof *all);
    if (!all) return NULL;
    *all = (strays){.schemas = schemas, .info = info};
    for (size_t k = 0; k < stream_count; k++) {
        all->columns[k] = calloc(schemas[k].count + 1, sizeof(contents));
        if (all->columns[k]) continue;
        strays_destroy(all);
        return NULL;
    }
    return all;
}

void strays_destroy(strays *all) {
    if (!all) return;
    for (size_t k = 0; k < GLC_JOIN_MAX_STREAMS; k++) free(all->columns[k]);
    free(all);
}

static bool blame(const strays *all, size_t stream, size_t index, const char *fault,
                  io_error *error) {
    const contents *c = &all->columns[stream][index];
    const schema *s = &all->schemas[stream];
    return cells_blame(s->table, c->line, s->places[index], (span){c->word, c->length}, fault,
                       error);
}

static bool check_ordering(const strays *all, const glc_join_ordering *o, io_error *error) {
    for (size_t side = 0; side < 2; side++) {
        const contents *own = &all->columns[o->streams[side]][o->columns[side]];
        const contents *other = &all->columns[o->streams[!side]][o->columns[!side]];
        if (own->has_word && (o->is_numeric || other->has_number))
            return blame(all, o->streams[side], o->columns[side],
                         "is text, but meets numbers under <, > or abs(); correct it, name it in "
                         "--na if it means a missing value, or name the column in --text",
                         error);
    }
    return true;
}

/* The column has just had its first word or its first number. */
static bool judge(const strays *all, size_t stream, size_t index, io_error *error) {
    for (size_t q = 0; q < all->info->query_count; q++) {
        const glc_join_query_info *query = all->info->queries[q];
        for (size_t i = 0; i < query->ordering_count; i++)
            if (!check_ordering(all, &query->orderings[i], error)) return false;
    }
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
    if (cell->value.type != GLC_JOIN_TEXT) {
        if (c->has_number) return false;
        c->has_number = true;
        return true;
    }
    if (c->has_word || cells_is_kept_text(s->table, place)) return false;
    c->has_word = true;
    c->line = line;
    c->length = cell->spelling.length < sizeof c->word ? cell->spelling.length : sizeof c->word;
    memcpy(c->word, cell->spelling.text, c->length);
    return true;
}

bool strays_check(strays *all, size_t stream, const typed_cell *row, uint64_t line,
                  io_error *error) {
    const schema *s = &all->schemas[stream];
    for (size_t i = 0; i < s->count; i++)
        if (take_in(&all->columns[stream][i], s, s->places[i], &row[s->places[i]], line) &&
            !judge(all, stream, i, error))
            return false;
    return true;
}
