/* A view of bytes that need not end in a NUL. */
#ifndef GLC_COMMAND_BASE_SPAN_H
#define GLC_COMMAND_BASE_SPAN_H

#include "library/os/caseless.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

typedef struct span {
    const char *text;
    size_t length;
} span;

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

static inline span span_of(const char *text) {
    return (span){text, strlen(text)};
}

/* The text with a NUL, for free(). NULL when memory runs out. */
static inline char *span_copy(span s) {
    char *copy = calloc(s.length + 1, 1);
    return copy && s.length > 0 ? memcpy(copy, s.text, s.length) : copy;
}

static inline char *text_copy(const char *text) {
    return span_copy(span_of(text));
}

static inline span span_between(const char *first, const char *end) {
    return (span){first, (size_t)(end - first)};
}

static inline const char *span_end(span s) {
    return s.text + s.length;
}

static inline span span_after(span s, size_t count) {
    return (span){s.text + count, s.length - count};
}

static inline span span_trim(span s) {
    while (s.length > 0 && is_blank(s.text[0])) s = span_after(s, 1);
    while (s.length > 0 && is_blank(s.text[s.length - 1])) s.length--;
    return s;
}

/* The text up to the first blank. `*s` moves on to the next word. */
static inline span span_take_word(span *s) {
    span word = {s->text, 0};
    while (word.length < s->length && !is_blank(s->text[word.length])) word.length++;
    *s = span_trim(span_after(*s, word.length));
    return word;
}

static inline bool span_equals(span a, span b) {
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

static inline bool span_has(span s, char c) {
    return s.length > 0 && memchr(s.text, c, s.length) != NULL;
}

static inline bool span_starts(span s, const char *prefix) {
    return s.length >= strlen(prefix) && memcmp(s.text, prefix, strlen(prefix)) == 0;
}

/* Whatever the case of its ASCII letters. */
static inline bool span_is(span s, const char *word) {
    return s.length == strlen(word) && glc_strncasecmp(s.text, word, s.length) == 0;
}

/* `words` ends with NULL. */
static inline bool span_is_any(span s, const char *const *words) {
    while (*words && !span_is(s, *words)) words++;
    return *words != NULL;
}

#endif
