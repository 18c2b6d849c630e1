/* The library runs in its caller's locale, so nothing here asks <ctype.h> or shows strtod() a
 * decimal mark. Bytes beyond ASCII are letters, apart from the signs in the table below. */
#include "library/methods/join/lexer.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 400, LARGEST_EXPONENT = 9999 };

#define NO_BREAK_SPACE "\xC2\xA0"
#define DIGITS "0123456789"
#define CURLY "this quote is curly; write 'text' and \"names\" with straight ones"

/* A sign comes before any that is its prefix. */
static const struct sign {
    const char *spelling;
    glc_token token;
} SIGNS[] = {
    {"<=", {GLC_TOKEN_RELATION, .relation = GLC_RELATION_LESS_EQUAL}},
    {">=", {GLC_TOKEN_RELATION, .relation = GLC_RELATION_GREATER_EQUAL}},
    {"<>", {GLC_TOKEN_RELATION, .relation = GLC_RELATION_NOT_EQUAL}},
    {"!=", {GLC_TOKEN_RELATION, .relation = GLC_RELATION_NOT_EQUAL}},
    {"==", {GLC_TOKEN_RELATION, .relation = GLC_RELATION_EQUAL}},
    {"<", {GLC_TOKEN_RELATION, .relation = GLC_RELATION_LESS}},
    {">", {GLC_TOKEN_RELATION, .relation = GLC_RELATION_GREATER}},
    {"=", {GLC_TOKEN_RELATION, .relation = GLC_RELATION_EQUAL}},
    {"≤", {GLC_TOKEN_RELATION, .relation = GLC_RELATION_LESS_EQUAL}},
    {"≥", {GLC_TOKEN_RELATION, .relation = GLC_RELATION_GREATER_EQUAL}},
    {"≠", {GLC_TOKEN_RELATION, .relation = GLC_RELATION_NOT_EQUAL}},
    {"−", {GLC_TOKEN_SYMBOL, .symbol = '-'}},
    {"‘", {GLC_TOKEN_INVALID, .problem = CURLY}},
    {"’", {GLC_TOKEN_INVALID, .problem = CURLY}},
    {"“", {GLC_TOKEN_INVALID, .problem = CURLY}},
    {"”", {GLC_TOKEN_INVALID, .problem = CURLY}},
};

static bool starts_with(const char *at, const char *prefix) {
    return strncmp(at, prefix, strlen(prefix)) == 0;
}

static const struct sign *sign_at(const char *at) {
    for (size_t i = 0; i < sizeof SIGNS / sizeof *SIGNS; i++)
        if (starts_with(at, SIGNS[i].spelling)) return &SIGNS[i];
    return NULL;
}

static int lower(unsigned char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_in_word(const char *at) {
    const int c = lower((unsigned char)*at);
    if (c >= 0x80) return !sign_at(at) && !starts_with(at, NO_BREAK_SPACE);
    return (c >= 'a' && c <= 'z') || c == '_' || is_digit(*at);
}

static const char *skip_spaces(const char *at) {
    for (;; at += strlen(NO_BREAK_SPACE)) {
        at += strspn(at, " \t\n\v\f\r");
        if (!starts_with(at, NO_BREAK_SPACE)) return at;
    }
}

static glc_token span(glc_token_kind kind, const char *start, const char *end) {
    return (glc_token){kind, .start = start, .length = (size_t)(end - start)};
}

static glc_token invalid(const char *start, const char *problem) {
    return (glc_token){GLC_TOKEN_INVALID, .start = start, .length = 1, .problem = problem};
}

static glc_token scan_word(const char *start) {
    const char *at = start;
    while (is_in_word(at)) at++;
    return span(GLC_TOKEN_WORD, start, at);
}

/* A quote within quotes is doubled. */
static glc_token scan_quoted(glc_token_kind kind, const char *start) {
    for (const char *at = strchr(start + 1, *start); at; at = strchr(at + 2, *start))
        if (at[1] != *start) return span(kind, start, at + 1);
    return invalid(start, "this quote is never closed");
}

static glc_token scan_number(const char *start) {
    const char *at = start + strspn(start, DIGITS);
    if (*at == '.') at += 1 + strspn(at + 1, DIGITS);
    if (*at == 'e' || *at == 'E') {
        const char *exponent = at + 1 + (at[1] == '+' || at[1] == '-');
        if (is_digit(*exponent)) at = exponent + strspn(exponent, DIGITS);
    }
    if (is_in_word(at) || *at == '.')
        return invalid(start, "this is no number; numbers have no units, 'text' goes in single "
                              "quotes, and a \"name\" that starts with a digit in double ones");
    if (at - start > LONGEST_NUMBER) return invalid(start, "this number has over 400 characters");
    return span(GLC_TOKEN_NUMBER, start, at);
}

glc_token glc_token_first(const char *text) {
    const char *at = skip_spaces(text);
    const struct sign *sign = sign_at(at);
    if (sign) {
        glc_token token = sign->token;
        token.start = at;
        token.length = strlen(sign->spelling);
        return token;
    }
    if (!*at) return span(GLC_TOKEN_END, at, at);
    if (*at == '"') return scan_quoted(GLC_TOKEN_QUOTED, at);
    if (*at == '\'') return scan_quoted(GLC_TOKEN_TEXT, at);
    if (is_digit(*at) || (*at == '.' && is_digit(at[1]))) return scan_number(at);
    if (is_in_word(at)) return scan_word(at);
    return (glc_token){GLC_TOKEN_SYMBOL, .start = at, .length = 1, .symbol = *at};
}

glc_token glc_token_after(const glc_token *token) {
    const char *end = token->start + token->length;
    const bool may_be_stream = token->kind == GLC_TOKEN_WORD || token->kind == GLC_TOKEN_QUOTED;
    if (may_be_stream && *end == '.') /* R.5 is not R and a half */
        return (glc_token){GLC_TOKEN_SYMBOL, .start = end, .length = 1, .symbol = '.'};
    return glc_token_first(end);
}

bool glc_same_letters(const char *a, size_t length, const char *b) {
    for (size_t i = 0; i < length; i++)
        if (lower((unsigned char)a[i]) != lower((unsigned char)b[i])) return false;
    return b[length] == '\0';
}

bool glc_token_is_word(const glc_token *token, const char *word) {
    return token->kind == GLC_TOKEN_WORD && glc_same_letters(token->start, token->length, word);
}

void glc_token_unquote(const glc_token *token, char *text) {
    const size_t quotes = token->kind != GLC_TOKEN_WORD;
    for (size_t i = quotes; i + quotes < token->length; i++) {
        *text++ = token->start[i];
        if (quotes && token->start[i] == token->start[0]) i++;
    }
    *text = '\0';
}

static bool read_integer(const glc_token *token, bool negative, glc_operand *value) {
    if (strspn(token->start, DIGITS) != token->length) return false;
    errno = 0;
    const uint64_t size = strtoull(token->start, NULL, 10);
    if (errno == ERANGE || (negative && size > (uint64_t)INT64_MAX + 1)) return false;
    if (!negative && size > INT64_MAX)
        *value = (glc_operand){GLC_OPERAND_UNSIGNED, .unsigned_integer = size};
    else
        *value = (glc_operand){GLC_OPERAND_INTEGER, .integer = (int64_t)(negative ? -size : size)};
    return true;
}

/* 12.5e3 is read as 125e2. */
static double read_real(const glc_token *token) {
    char text[LONGEST_NUMBER + 24];
    size_t length = 0;
    long exponent = 0;
    bool in_fraction = false;
    const char *at = token->start;
    const char *end = at + token->length;
    for (; at < end && *at != 'e' && *at != 'E'; at++) {
        if (*at == '.') {
            in_fraction = true;
        } else {
            text[length++] = *at;
            exponent -= in_fraction;
        }
    }
    if (at < end) {
        const long written = strtol(at + 1, NULL, 10);
        exponent += (long)fmax(-LARGEST_EXPONENT, fmin((double)written, LARGEST_EXPONENT));
    }
    snprintf(text + length, sizeof text - length, "e%ld", exponent);
    return strtod(text, NULL);
}

bool glc_token_number(const glc_token *token, bool negative, glc_operand *value) {
    if (read_integer(token, negative, value)) return true;
    const double size = read_real(token);
    *value = (glc_operand){GLC_OPERAND_REAL, .real = negative ? -size : size};
    return isfinite(size);
}
