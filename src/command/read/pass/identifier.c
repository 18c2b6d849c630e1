/* A name is cut into words, and its last word says what the column is: "customer id" is an id, and
 * "id checks" are checks. To lose a measurement is worse than to keep an id, so doubt keeps. */
#include "command/read/pass/identifier.h"

enum { MOST_WORDS = 8 };

static const char *const id_words[] = {"id",  "uid",     "uuid", "guid",     "identifier",
                                       "zip", "zipcode", "zip5", "postcode", "postleitzahl",
                                       "plz", "fips",    "ssn",  "isbn",     "ean",
                                       "upc", "sku",     "pmid", NULL};

/* These identify only after one of `numbered_things`: an atomic number measures. */
static const char *const number_words[] = {"number", "no", "nr",   "num", "nbr",
                                           "nummer", "#",  "code", "key", NULL};

static const char *const numbered_things[] = {
    "account",  "acct",        "article",   "badge",   "card",      "case",        "client",
    "contract", "cust",        "customer",  "device",  "emp",       "employee",    "event",
    "flight",   "gene",        "household", "invoice", "item",      "kunden",      "loan",
    "member",   "movie",       "object",    "order",   "part",      "participant", "passenger",
    "patient",  "person",      "phone",     "player",  "policy",    "post",        "postal",
    "product",  "receipt",     "record",    "ref",     "reference", "respondent",  "roll",
    "row",      "sample",      "serial",    "session", "sl",        "specimen",    "sr",
    "station",  "stock",       "store",     "student", "subject",   "telephone",   "ticket",
    "tracking", "transaction", "user",      "vendor",  NULL};

/* Anywhere in a name these make a count, a measurement or a flag of it: "visits per id". */
static const char *const measuring_words[] = {
    "n",          "count",    "cnt",      "total",  "sum",  "mean",    "avg",       "average",
    "median",     "min",      "max",      "std",    "pct",  "percent", "of",        "per",
    "by",         "in",       "for",      "with",   "has",  "is",      "same",      "valid",
    "missing",    "distinct", "nunique",  "length", "len",  "size",    "age",       "score",
    "rate",       "ratio",    "distance", "dist",   "time", "mm",      "frequency", "freq",
    "population", "income",   NULL};

typedef struct words {
    span at[MOST_WORDS];
    size_t count;
} words;

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static bool is_in_word(char c) {
    return is_upper(c) || is_lower(c) || is_digit(c) || (unsigned char)c >= 0x80;
}

/* As before the I of "customerId" and the N of "IDNumber". */
static bool starts_word(span name, size_t i) {
    return is_upper(name.text[i]) &&
           (is_lower(name.text[i - 1]) || (i + 1 < name.length && is_lower(name.text[i + 1])));
}

/* A name of too many words has none. */
static words split(span name) {
    words w = {0};
    for (size_t first = 0, end = 1; first < name.length; first = end++) {
        if (is_in_word(name.text[first]))
            while (end < name.length && is_in_word(name.text[end]) && !starts_word(name, end))
                end++;
        else if (name.text[first] != '#')
            continue;
        if (w.count == MOST_WORDS) return (words){0};
        w.at[w.count++] = (span){name.text + first, end - first};
    }
    return w;
}

/* "userid" and "serialno", but not "grid" or "casino". */
static bool is_compound(span word) {
    for (size_t i = 2; i < word.length; i++) {
        const span tail = span_after(word, i);
        if ((span_is(tail, "id") || span_is_any(tail, number_words)) &&
            span_is_any((span){word.text, i}, numbered_things))
            return true;
    }
    return false;
}

/* As "cliente" is in "id_cliente". Plurals are counted, and "id_7" is one of a series. */
static bool may_name_thing(span word) {
    const char last = span_end(word)[-1];
    return last != 's' && last != 'S' && !is_digit(last);
}

identifier_verdict identifier_judge(span name) {
    const words w = split(name);
    if (w.count == 0) return IDENTIFIER_NEVER;
    for (size_t i = 0; i < w.count; i++)
        if (span_is_any(w.at[i], measuring_words)) return IDENTIFIER_NEVER;

    size_t stem = w.count; /* without "code number" and the like at its end */
    while (stem > 0 && span_is_any(w.at[stem - 1], number_words)) stem--;
    if (stem == 0) /* NO is a gas as well */
        return span_is(w.at[0], "no") || span_is(w.at[0], "nr") ? IDENTIFIER_IF_DISTINCT
                                                                : IDENTIFIER_NEVER;
    if (span_is_any(w.at[0], number_words)) return IDENTIFIER_NEVER; /* "num_zip_code" counts */

    const span last = w.at[stem - 1];
    if (span_is_any(last, id_words) || is_compound(last) ||
        (stem < w.count && span_is_any(last, numbered_things)))
        return IDENTIFIER_IF_WHOLE;
    if (w.count != 2 || !span_is(w.at[0], "id")) return IDENTIFIER_NEVER;
    if (span_is_any(last, numbered_things)) return IDENTIFIER_IF_WHOLE;
    return may_name_thing(last) ? IDENTIFIER_IF_DISTINCT : IDENTIFIER_NEVER;
}
