#include "command/read/split/fields.h"

#include <glcluster/base.h>

#include <csv.h>
#include <stdlib.h>

#define MAX_FIELDS ((size_t)2 * GLC_MAX_COLUMNS)

static split_status append(fields *f, span field) {
    if (f->count == f->capacity) {
        if (f->count >= MAX_FIELDS) return SPLIT_TOO_MANY;
        const size_t capacity = f->capacity ? 2 * f->capacity : 64;
        span *grown = realloc(f->at, capacity * sizeof *grown);
        if (!grown) return SPLIT_NO_MEMORY;
        f->at = grown;
        f->capacity = capacity;
    }
    f->at[f->count++] = span_trim(field);
    return SPLIT_OK;
}

static bool squeezes(dialect how) {
    return how.squeeze || how.separator == ' ';
}

static split_status split_plain(fields *f, span record, dialect how) {
    const char other = (char)(how.separator == ' ' ? '\t' : how.separator);
    const char *end = span_end(record);
    for (const char *p = record.text;; p++) {
        const char *first = p;
        while (p < end && *p != how.separator && *p != other) p++;
        if (p > first || !squeezes(how)) {
            const split_status status = append(f, span_between(first, p));
            if (status != SPLIT_OK) return status;
        }
        if (p == end) return SPLIT_OK;
    }
}

static int is_padding(unsigned char c) {
    return c == ' ';
}

static void start_parser(struct csv_parser *parser, dialect how, unsigned char options) {
    csv_init(parser, options);
    csv_set_delim(parser, (unsigned char)how.separator);
    csv_set_quote(parser, (unsigned char)how.quote);
    if (how.separator == '\t') csv_set_space_func(parser, is_padding);
}

typedef struct collector {
    fields *into;
    size_t used;
    bool squeeze;
    split_status status;
} collector;

static void collect(void *text, size_t length, void *user) {
    collector *c = user;
    if (c->status != SPLIT_OK || (!text && c->squeeze)) return; /* NULL: empty and unquoted */
    char *copy = c->into->unquoted + c->used;
    if (text) memmove(copy, text, length);
    c->used += length;
    c->status = append(c->into, (span){copy, length});
}

static split_status split_quoted(fields *f, span record, dialect how) {
    if (record.length > f->unquoted_capacity) {
        free(f->unquoted);
        f->unquoted = malloc(2 * record.length);
        f->unquoted_capacity = f->unquoted ? 2 * record.length : 0;
        if (!f->unquoted) return SPLIT_NO_MEMORY;
    }
    if (how.separator == ' ') { /* libcsv knows one separator; fields then overwrite this copy */
        for (size_t i = 0; i < record.length; i++)
            f->unquoted[i] = (char)(record.text[i] == '\t' ? ' ' : record.text[i]);
        record.text = f->unquoted;
    }
    /* Across lines the quoting must be exact, or a stray quote would swallow rows unnoticed. */
    const bool strict = span_has(record, '\n') || span_has(record, '\r');
    struct csv_parser parser;
    start_parser(&parser, how, CSV_STRICT_FINI | CSV_EMPTY_IS_NULL | (strict ? CSV_STRICT : 0));
    csv_set_blk_size(&parser, record.length + 2);
    collector c = {.into = f, .squeeze = squeezes(how)};
    bool parsed =
        csv_parse(&parser, record.text, record.length, collect, NULL, &c) == record.length;
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_EMPTY_IS_NULL);
    parsed = parsed && csv_fini(&parser, collect, NULL, &c) == 0;
    if (!parsed) c.status = csv_error(&parser) == CSV_EPARSE ? SPLIT_BAD_QUOTE : SPLIT_NO_MEMORY;
    csv_free(&parser);
    return c.status;
}

split_status fields_split(fields *f, span record, dialect how) {
    f->count = 0;
    return how.quote && span_has(record, how.quote) ? split_quoted(f, record, how)
                                                    : split_plain(f, record, how);
}

void fields_free(fields *f) {
    free(f->at);
    free(f->unquoted);
    *f = (fields){0};
}

size_t fields_filled(const fields *f) {
    size_t filled = 0;
    for (size_t i = 0; i < f->count; i++) filled += f->at[i].length > 0;
    return filled;
}

size_t fields_trimmed_count(const fields *f) {
    size_t count = f->count;
    while (count > 0 && f->at[count - 1].length == 0) count--;
    return count;
}

void fields_drop_empty(fields *f) {
    size_t kept = 0;
    for (size_t i = 0; i < f->count; i++)
        if (f->at[i].length > 0) f->at[kept++] = f->at[i];
    f->count = kept;
}

static void mark_ended(int line_end, void *ended) {
    (void)line_end;
    *(bool *)ended = true;
}

size_t fields_record_length(span text, dialect how) {
    struct csv_parser parser;
    start_parser(&parser, how, 0);
    csv_set_blk_size(&parser, 65536);
    bool ended = false;
    size_t fed = 0;
    for (size_t i = 0; i < text.length && !ended; i++) {
        if (text.text[i] != '\n' && text.text[i] != '\r') continue;
        csv_parse(&parser, text.text + fed, i + 1 - fed, NULL, mark_ended, &ended);
        fed = i + 1;
    }
    csv_free(&parser);
    return ended ? fed - 1 : text.length;
}

const char *separator_name(char separator) {
    switch (separator) {
    case ',': return "commas";
    case ';': return "semicolons";
    case '\t': return "tabs";
    case ' ': return "spaces";
    case '|': return "bars";
    default: return "the separator";
    }
}
