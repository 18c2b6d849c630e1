#include "command/commands/join/operands.h"

#include "command/read/array.h"
#include "command/read/cell/number.h"
#include "command/read/message.h"
#include "command/text/words.h"
#include "library/methods/join/comparisons.h"
#include "library/methods/join/lexer.h"

#include <stdio.h>
#include <stdlib.h>

/* Nothing suits all of three different forms, so more need not be kept. */
enum { FORMS_KEPT = 3 };

/* The first cell of its kind and form in a column, or a constant. */
typedef struct example {
    meaning is;
    const schema *stream; /* NULL for a constant */
    size_t index;
    uint64_t line;
    bool is_calendar_name;
    char spelling[256]; /* more than a message shows */
} example;

typedef struct examples {
    example at[KIND_COUNT][FORMS_KEPT];
    size_t counts[KIND_COUNT];
} examples;

typedef struct test {
    const examples *sides[2]; /* the second is NULL for a constant */
    example constant;
    char key[KEY_BYTES];
    bool is_ordered, is_distance, is_quoted;
} test;

struct operands {
    const schema *schemas;
    size_t stream_count;
    const char *decimal;
    test *tests;
    size_t test_count, tests_keyed;
    char **composed; /* keys that differ from their cells in how accents are encoded */
    size_t composed_count, composed_capacity;
    examples **columns[GLC_MAX_JOIN_STREAMS]; /* NULL for a column that no query compares */
};

/* macOS writes é as e and an accent. No such mark starts with a lower byte. */
static bool may_be_decomposed(span text) {
    enum { FIRST_MARK_BYTE = 0xcc };
    for (size_t i = 0; i < text.length; i++)
        if ((unsigned char)text.text[i] >= FIRST_MARK_BYTE) return text_is_utf8(text);
    return false;
}

/* False if memory ran out. */
static bool understand(operands *all, size_t stream, size_t index, const typed_cell *cell,
                       char *room, meaning *out) {
    const schema *s = &all->schemas[stream];
    if (cells_is_kept_text(s->table, s->places[index]))
        *out = (meaning){.kind = KIND_SPELLED, .key = cell->value};
    else
        meaning_of(cell, all->decimal, room, out);
    if (out->kind < KIND_PERIOD || !may_be_decomposed(cell->spelling)) return true;
    if (!array_reserve((void *)&all->composed, &all->composed_capacity, all->composed_count + 1,
                       sizeof *all->composed, &(io_error){0}))
        return false;
    char *key = all->composed[all->composed_count++] = text_composed(cell->spelling);
    if (key) out->key = (glc_join_value){GLC_JOIN_TYPE_TEXT, (uint32_t)strlen(key), .text = key};
    return key != NULL;
}

static void spell(example *e, span text) {
    snprintf(e->spelling, sizeof e->spelling, "%.*s", (int)text.length, text.text);
    const span before_digits = {e->spelling, strcspn(e->spelling, "0123456789")}; /* Jan24 */
    e->is_calendar_name = meaning_is_calendar_name(before_digits);
}

static bool add_test(operands *all, const glc_comparison *c, test *t) {
    *t = (test){.is_ordered = c->is_ordered, .is_distance = c->is_distance, .is_quoted = c->text};
    for (size_t side = 0; side < (c->has_constant ? 1 : 2); side++) {
        examples **seen = &all->columns[c->streams[side]][c->columns[side]];
        if (!*seen && !(*seen = calloc(1, sizeof **seen))) return false;
        t->sides[side] = *seen;
    }
    if (!c->text) return true;
    const span text = span_of(c->text);
    const typed_cell cell = {{GLC_JOIN_TYPE_TEXT, (uint32_t)text.length, .text = c->text}, text};
    spell(&t->constant, text);
    return understand(all, c->streams[0], c->columns[0], &cell, t->key, &t->constant.is);
}

operands *operands_create(const schema *schemas, size_t stream_count, const glc_join *join,
                          const char *decimal) {
    operands *all = malloc(sizeof *all);
    if (!all) return NULL;
    const size_t count = glc_join_comparisons(join, NULL);
    *all = (operands){.schemas = schemas,
                      .stream_count = stream_count,
                      .decimal = decimal,
                      .tests = calloc(count + 1, sizeof *all->tests),
                      .test_count = count};
    glc_comparison *comparisons = calloc(count + 1, sizeof *comparisons);
    bool ok = comparisons && all->tests;
    for (size_t k = 0; k < stream_count && ok; k++) {
        all->columns[k] = (examples **)calloc(schemas[k].count + 1, sizeof(examples *));
        ok = all->columns[k] != NULL;
    }
    if (ok) glc_join_comparisons(join, comparisons);
    for (size_t i = 0; i < count && ok; i++) ok = add_test(all, &comparisons[i], &all->tests[i]);
    free(comparisons);
    if (ok) return all;
    operands_destroy(all);
    return NULL;
}

void operands_forget_keys(operands *all) {
    while (all->composed_count > 0) free(all->composed[--all->composed_count]);
}

void operands_destroy(operands *all) {
    if (!all) return;
    for (size_t k = 0; k < all->stream_count && all->columns[k]; k++) {
        for (size_t i = 0; i < all->schemas[k].count; i++) free(all->columns[k][i]);
        free((void *)all->columns[k]);
    }
    operands_forget_keys(all);
    free((void *)all->composed);
    free(all->tests);
    free(all);
}

/* The tests are in the order in which the queries have them. */
char *operands_key_query(operands *all, const char *query) {
    enum { LONGEST_EXPANSION = 3 }; /* of text that is composed */
    char *keyed = malloc(LONGEST_EXPANSION * strlen(query) + all->test_count * 2 * KEY_BYTES + 1);
    if (!keyed) return NULL;
    char *end = keyed;
    for (glc_token t = glc_token_first(query); t.kind != GLC_TOKEN_END; t = glc_token_after(&t)) {
        if (t.kind != GLC_TOKEN_TEXT) continue;
        while (!all->tests[all->tests_keyed].is_quoted) all->tests_keyed++;
        const meaning *m = &all->tests[all->tests_keyed++].constant.is;
        end += sprintf(end, "%.*s", (int)(t.start - query), query);
        query = t.start + t.length;
        if (m->key.type == GLC_JOIN_TYPE_REAL) {
            end += sprintf(end, " %.17g ", m->key.real);
            continue;
        }
        *end++ = '\'';
        for (size_t i = 0; i < m->key.length; i++) {
            if (m->key.text[i] == '\'') *end++ = '\'';
            *end++ = m->key.text[i];
        }
        *end++ = '\'';
    }
    memcpy(end, query, strlen(query) + 1);
    return keyed;
}

#define OR_AS_SPELLED ", or compare the spellings by naming the columns in --text"

static bool is_number(const example *e) {
    return e->is.kind <= KIND_PADDED_NUMBER;
}

static bool is_text(const example *e) {
    return e->is.kind >= KIND_PERIOD;
}

/* Why the test can never take this cell, or NULL. */
static const char *objection(const test *t, const example *e) {
    const meaning_kind kind = e->is.kind;
    if (kind == KIND_UNCLEAR_AMOUNT)
        return "could have decimals or thousands; say which with --decimal . or --decimal ,";
    if (t->is_distance && kind > KIND_AMOUNT) {
        if (kind == KIND_SPELLED)
            return "is text by --text, but stands under abs(); take the column out of --text";
        return is_text(e) ? "is text, but stands under abs(); correct it, or name it in --na if "
                            "it means a missing value"
                          : "is a date or time, which abs() cannot subtract; add a column of "
                            "seconds, such as Unix time, and compare that";
    }
    if (t->is_ordered && kind == KIND_OTHER_DATE)
        return "is a date or time that < and > cannot order; write it in ISO form, such as "
               "2024-03-01 or 2024-03-01 09:30+01:00";
    if (t->is_ordered && (kind == KIND_MEASURE || kind == KIND_FIGURES))
        return "is text with a number in it, which < and > would order by its characters, 10 "
               "before 9; write a plain number or an ISO date, name it in --na if it means a "
               "missing value" OR_AS_SPELLED;
    return NULL;
}

/* Text is simply unequal to anything else, unless it may be the same value in another form. */
static const char *remedy_of_unlike(const test *t, const example *a, const example *b) {
    if (t->is_ordered && a->is.kind == KIND_WORD)
        return "correct it, name it in --na if it means a missing value" OR_AS_SPELLED;
    if (!t->is_ordered && is_text(a)) {
        if (b->is.kind == KIND_PADDED_NUMBER && a->stream)
            return "if these are codes, so that 1.10 is not 1.1, name the columns in --text; if "
                   "the text means a missing value, name it in --na";
        if (a->is.kind == KIND_WORD || is_text(b) || (is_number(b) && a->is.kind != KIND_MEASURE))
            return NULL;
    }
    return "write both alike" OR_AS_SPELLED;
}

/* What would let `a` be compared with `b`, whose kind is no greater; NULL if it can be. */
static const char *remedy(const test *t, const example *a, const example *b) {
    const bool is_alike = a->is.kind == b->is.kind && strcmp(a->is.form, b->is.form) == 0;
    double number = 0;
    if (is_number(a)) return NULL;
    if (a->is.kind == KIND_SPELLED) return is_text(b) ? NULL : "name both columns in --text";
    if (!a->stream && is_number(b) && number_parse(span_of(a->spelling), '.', 0, &number))
        return "write the number without quotes, or name the column in --text";
    if (a->is.kind == KIND_AMOUNT) {
        if (is_alike || (is_number(b) && a->is.form[0] != '%')) return NULL;
        return "give both the same unit, as in '12%' or '$5'" OR_AS_SPELLED;
    }
    if (is_alike && a->is.day_field && b->is.day_field && a->is.day_field != b->is.day_field)
        return "one has the day first and one the month, so write both as 2024-03-01";
    if (t->is_ordered && a->is_calendar_name && b->is_calendar_name)
        return "< and > would order them by the alphabet, so write numbers" OR_AS_SPELLED;
    return is_alike ? NULL : remedy_of_unlike(t, a, b);
}

static bool blame(const example *e, const char *fault, io_error *error) {
    const span spelling = span_of(e->spelling);
    if (!e->stream)
        return io_fail_usage(error, "the query's '%s' %s", excerpt(spelling).text, fault);
    return cells_blame(e->stream->table, e->line, e->stream->places[e->index], spelling, fault,
                       error);
}

static bool check_pair(const test *t, const example *one, const example *other, io_error *error) {
    const example *a = one->is.kind >= other->is.kind ? one : other;
    const example *b = a == one ? other : one;
    const char *advice = remedy(t, a, b);
    if (!advice) return true;
    char place[256] = "the query";
    if (b->stream)
        snprintf(place, sizeof place, "%s.%s, line %" PRIu64, b->stream->name,
                 b->stream->names[b->index], b->line);
    char fault[768];
    snprintf(fault, sizeof fault, "is %s, but meets %s%s%s%s in %s; %s", meaning_name(a->is.kind),
             meaning_name(b->is.kind), *b->spelling ? " ('" : "",
             excerpt(span_of(b->spelling)).text, *b->spelling ? "')" : "", place, advice);
    return blame(a, fault, error);
}

static bool check_against(const test *t, const example *e, const examples *seen, meaning_kind first,
                          meaning_kind last, io_error *error) {
    for (meaning_kind kind = first; kind <= last; kind++)
        for (size_t i = 0; i < seen->counts[kind]; i++)
            if (!check_pair(t, e, &seen->at[kind][i], error)) return false;
    return true;
}

static bool check(const test *t, size_t side, const example *e, io_error *error) {
    const examples *own = t->sides[side];
    const examples *other = t->sides[!side];
    if (objection(t, e)) return blame(e, objection(t, e), error);
    if (other ? !check_against(t, e, other, KIND_NUMBER, KIND_SPELLED, error)
              : !check_pair(t, e, &t->constant, error))
        return false;
    if (t->is_quoted)
        return !objection(t, &t->constant) ||
               blame(&t->constant, objection(t, &t->constant), error);
    /* Text in a column casts doubt on its own numbers too: they may be codes. */
    if (e->is.kind == KIND_PADDED_NUMBER)
        return check_against(t, e, own, KIND_PERIOD, KIND_WORD, error);
    return !is_text(e) || check_against(t, e, own, KIND_PADDED_NUMBER, KIND_PADDED_NUMBER, error);
}

static bool is_new(const examples *seen, const meaning *m) {
    for (size_t i = 0; i < seen->counts[m->kind]; i++) {
        const meaning *known = &seen->at[m->kind][i].is;
        if (known->day_field == m->day_field && strcmp(known->form, m->form) == 0) return false;
    }
    return seen->counts[m->kind] < FORMS_KEPT;
}

bool operands_key_cell(operands *all, size_t stream, size_t index, const typed_cell *cell,
                       uint64_t line, char room[KEY_BYTES], glc_join_value *key, io_error *error) {
    examples *seen = all->columns[stream][index];
    *key = cell->value;
    if (!seen || cell->spelling.length == 0) return true;
    meaning m;
    if (!understand(all, stream, index, cell, room, &m)) return io_fail_memory(error);
    *key = m.key;
    if (!is_new(seen, &m)) return true;
    example *e = &seen->at[m.kind][seen->counts[m.kind]++];
    *e = (example){.is = m, .stream = &all->schemas[stream], .index = index, .line = line};
    spell(e, cell->spelling);
    for (const test *t = all->tests; t < all->tests + all->test_count; t++)
        for (size_t side = 0; side < 2; side++)
            if (t->sides[side] == seen && !check(t, side, e, error)) return false;
    return true;
}
