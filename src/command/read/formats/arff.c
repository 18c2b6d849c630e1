/* Weka's ARFF: @attribute lines, then @data and dense or sparse rows. A sparse row leaves out what
 * Weka stores as zero, and for a nominal attribute that is its first value, whatever it says. */
#include "command/read/formats/arff.h"

#include "command/base/unicode.h"
#include "command/read/array.h"
#include "command/read/categories/looks.h"
#include "command/read/cell/number.h"
#include "command/read/formats/formats.h"

enum {
    MAX_HEADER_MIB = 64, /* of what is kept: names and first values */
    MOST_CODES = 20 /* a longer list of numbers holds measurements, declared nominal in error */
};

typedef struct attribute {
    char *name;
    char *omitted; /* what a sparse row means by leaving it out */
    column_kind kind;
    bool is_coded;   /* nominal, and all its values are numbers */
    bool is_nominal; /* and those, if any, are a few whole ones */
    bool is_string, is_date;
} attribute;

typedef struct arff_reader {
    line_reader lines;
    attribute *attributes;
    size_t count, capacity;
    size_t header_bytes;
    char *unquoted;
    size_t unquoted_capacity;
} arff_reader;

/* A walk along one line, whose words are bare, or in quotes with backslash escapes. */
typedef struct tokens {
    span rest;
    char *unquoted; /* room for as many bytes as the line has */
} tokens;

static bool ends_word(char c) {
    return is_blank(c) || c == ',' || c == '{' || c == '}' || c == '%';
}

static char unescape(char c) {
    switch (c) {
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    default: return c;
    }
}

static bool quoted_word(tokens *t, span *word) {
    const span text = t->rest;
    size_t length = 0;
    for (size_t i = 1; i < text.length; i++) {
        char c = text.text[i];
        if (c == text.text[0]) {
            *word = (span){t->unquoted, length};
            t->unquoted += length;
            t->rest = span_trim(span_after(text, i + 1));
            return true;
        }
        if (c == '\\' && i + 1 < text.length) c = unescape(text.text[++i]);
        t->unquoted[length++] = c;
    }
    return false;
}

/* False where no word stands, or where its quote is never closed. */
static bool tokens_word(tokens *t, span *word) {
    if (span_starts(t->rest, "'") || span_starts(t->rest, "\"")) return quoted_word(t, word);
    *word = (span){t->rest.text, 0};
    while (word->length < t->rest.length && !ends_word(word->text[word->length])) word->length++;
    t->rest = span_trim(span_after(t->rest, word->length));
    return word->length > 0;
}

static bool tokens_accept(tokens *t, char mark) {
    if (t->rest.length == 0 || t->rest.text[0] != mark) return false;
    t->rest = span_trim(span_after(t->rest, 1));
    return true;
}

/* Nothing is left but a comment. */
static bool tokens_ended(const tokens *t) {
    return t->rest.length == 0 || t->rest.text[0] == '%';
}

static bool fail_line(const arff_reader *r, record line, const char *fault, io_error *error) {
    return io_fail_at(error, r->lines.job->file, line.line, "'%s' %s", excerpt(line.text).text,
                      fault);
}

static bool begin_line(arff_reader *r, record line, tokens *t, io_error *error) {
    if (!array_reserve(&r->unquoted, &r->unquoted_capacity, line.text.length, 1, error))
        return false;
    *t = (tokens){line.text, r->unquoted};
    return true;
}

/* After the opening brace. */
static bool read_nominal(const reading *job, tokens *t, attribute *a, span *first) {
    size_t numbers = 0;
    size_t texts = 0;
    bool has_fraction = false;
    *first = span_of("?");
    for (size_t i = 0; !tokens_accept(t, '}'); i++) {
        span word;
        double value = 0;
        if (!tokens_word(t, &word)) return false;
        if (i == 0) *first = word;
        if (number_parse(word, '.', 0, &value))
            numbers++;
        else
            texts += !is_missing_word(&job->missing, word);
        has_fraction |= value != trunc(value);
        tokens_accept(t, ',');
    }
    a->is_coded = numbers > 0 && texts == 0;
    a->is_nominal = !a->is_coded || (numbers <= MOST_CODES && !has_fraction);
    a->kind = a->is_coded ? COLUMN_NUMBERS : COLUMN_TEXT;
    return true;
}

static bool read_type(const reading *job, tokens *t, attribute *a, span *omitted) {
    static const char *const numeric[] = {"numeric", "real", "integer", NULL};
    if (tokens_accept(t, '{')) return read_nominal(job, t, a, omitted);
    span type;
    if (!tokens_word(t, &type)) return false;
    a->kind = span_is_any(type, numeric) ? COLUMN_NUMBERS : COLUMN_TEXT;
    *omitted = span_of(a->kind == COLUMN_NUMBERS ? "0" : "");
    a->is_string = span_is(type, "string");
    a->is_date = span_is(type, "date");
    return a->kind == COLUMN_NUMBERS || a->is_string || a->is_date;
}

static bool add_attribute(arff_reader *r, record line, tokens *t, io_error *error) {
    const reading *job = r->lines.job;
    attribute a = {0};
    span name;
    span omitted;
    if (!tokens_word(t, &name) || !read_type(job, t, &a, &omitted))
        return fail_line(r, line,
                         "needs a name, in quotes if it has spaces, and then numeric, real, "
                         "integer, string, date or {a list}",
                         error);
    if (!unicode_is_valid(name)) return fail_line(r, line, IS_NOT_UTF8, error);
    r->header_bytes += name.length + omitted.length;
    if (r->count == GLC_MAX_COLUMNS || r->header_bytes > (size_t)MAX_HEADER_MIB << 20)
        return io_fail_at(error, job->file, line.line,
                          "the limit is %d attributes, with %d MiB of names", GLC_MAX_COLUMNS,
                          MAX_HEADER_MIB);
    if (!array_reserve(&r->attributes, &r->capacity, r->count + 1, sizeof a, error)) return false;
    a.name = span_copy(name);
    a.omitted = span_copy(omitted);
    r->attributes[r->count++] = a;
    return (a.name && a.omitted) || io_fail_memory(error);
}

static bool read_header(arff_reader *r, io_error *error) {
    for (record line;;) {
        tokens t;
        span keyword = {0};
        if (!lines_next(&r->lines, &line, error)) return false;
        if (line.text.length == 0)
            return io_fail(error, "%s: the ARFF file ends before its @data line",
                           r->lines.job->file);
        if (!begin_line(r, line, &t, error)) return false;
        tokens_word(&t, &keyword);
        if (span_is(keyword, "@relation")) continue;
        if (span_is(keyword, "@data") && r->count > 0 && tokens_ended(&t)) return true;
        if (!span_is(keyword, "@attribute"))
            return fail_line(r, line,
                             "is out of place; ARFF has @attribute lines, then @data on a "
                             "line of its own",
                             error);
        if (!add_attribute(r, line, &t, error)) return false;
    }
}

/* Commas or blanks lie between the values. Counts those beyond the last attribute too. */
static bool cut_dense(arff_reader *r, tokens *t, size_t *count) {
    for (*count = 0; !tokens_ended(t) && !span_starts(t->rest, "{"); ++*count) {
        span word = span_of("");
        if (!span_starts(t->rest, ",") && !tokens_word(t, &word)) return false;
        if (*count < r->count) r->lines.cells[*count] = word;
        tokens_accept(t, ',');
    }
    return true;
}

/* After the opening brace. */
static bool cut_sparse(arff_reader *r, tokens *t) {
    for (size_t j = 0; j < r->count; j++) r->lines.cells[j] = span_of(r->attributes[j].omitted);
    for (size_t least = 0, index = 0; !tokens_accept(t, '}'); least = index + 1) {
        span word;
        if (!tokens_word(t, &word) || !number_parse_index(word, &index) || index < least ||
            index >= r->count || !tokens_word(t, &r->lines.cells[index]))
            return false;
        tokens_accept(t, ',');
    }
    tokens_accept(t, ',');
    return true;
}

static bool arff_cut(line_reader *lines, record line, io_error *error) {
    arff_reader *r = (arff_reader *)lines;
    tokens t;
    size_t count = r->count;
    if (!begin_line(r, line, &t, error)) return false;
    if (tokens_accept(&t, '{')) {
        if (!cut_sparse(r, &t))
            return io_fail_at(
                error, lines->job->file, line.line,
                "a sparse row is {INDEX VALUE, ...}, with indexes that rise from 0 to at most %zu",
                r->count - 1);
    } else if (!cut_dense(r, &t, &count)) {
        return fail_line(r, line, "has a stray brace, or a quote that is never closed", error);
    }
    if (!tokens_ended(&t))
        return fail_line(r, line,
                         "goes on after its values; make a {weight} an attribute, and "
                         "name it in --weights",
                         error);
    return count == r->count ||
           io_fail_at(error, lines->job->file, line.line,
                      "the row has %zu value%s, and the header has %zu attribute%s; write ? for a "
                      "missing value, and quote text that has spaces",
                      count, plural(count), r->count, plural(r->count));
}

bool arff_is_string(const line_reader *reader, size_t attribute_index) {
    return ((const arff_reader *)reader)->attributes[attribute_index].is_string;
}

static bool arff_recognizes(const reading *job, span start) {
    (void)job;
    cursor window = lines_preview(start);
    record line;
    return lines_next_in(&window, '%', &line) && span_is(span_take_word(&line.text), "@relation");
}

static bool is_named_class(const attribute *a) {
    return heads_classes(span_of(a->name));
}

/* Weka expects the class last. Among other coded attributes, only its name sets it apart. */
static void mark_classes(arff_reader *r) {
    size_t coded = 0;
    for (size_t j = 0; j < r->count; j++) {
        attribute *a = &r->attributes[j];
        if (!a->is_coded) continue;
        const bool is_last_and_only = ++coded == 1 && j + 1 == r->count;
        if (r->count > 1 && (is_last_and_only || is_named_class(a))) a->kind = COLUMN_LABEL;
    }
}

static bool arff_open(reading *job, io_error *error) {
    arff_reader *r = job->reader;
    r->lines = (line_reader){.job = job, .comment = '%', .cut = arff_cut};
    if (!records_open(&r->lines.text, job->input, error) || !read_header(r, error) ||
        !columns_create(&job->columns, r->count, job->file, error))
        return false;
    mark_classes(r);
    bool has_named_class = false;
    for (size_t j = 0; j < r->count; j++) has_named_class |= is_named_class(&r->attributes[j]);
    for (size_t j = 0; j < r->count; j++) {
        attribute *a = &r->attributes[j];
        job->columns.at[j] =
            (column){.name = a->name,
                     .kind = a->kind,
                     .is_nominal = a->is_nominal,
                     .is_date = a->is_date,
                     .may_be_class = a->is_nominal && r->count > 1 &&
                                     (has_named_class ? is_named_class(a) : j + 1 == r->count)};
        a->name = NULL;
    }
    job->columns.has_header = true;
    return true;
}

static void arff_close(reading *job) {
    arff_reader *r = job->reader;
    for (size_t j = 0; j < r->count; j++) {
        free(r->attributes[j].name);
        free(r->attributes[j].omitted);
    }
    free(r->attributes);
    free(r->unquoted);
    lines_close(job);
}

const format arff_format = {.reader_size = sizeof(arff_reader),
                            .recognizes = arff_recognizes,
                            .open = arff_open,
                            .start = lines_start,
                            .read = lines_read,
                            .cell = lines_cell,
                            .close = arff_close};
