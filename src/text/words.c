#include "text/words.h"

#include <stdlib.h>
#include <utf8proc.h>

enum { SHORTEST_WORD = 2, LONGEST_WORD = 64, OPENING_LENGTH = 72, NOT_UTF8 = -1 };

typedef enum character_kind { BETWEEN_WORDS, LETTER, DIGIT, MARK, IDEOGRAPH } character_kind;

/* Returns the character's length. A stray byte is NOT_UTF8, of length 1. */
static size_t decode(span text, int32_t *character) {
    const utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text.text,
                                                     (utf8proc_ssize_t)text.length, character);
    if (length > 0) return (size_t)length;
    *character = NOT_UTF8;
    return 1;
}

static bool is_han(int32_t c) {
    return (c >= 0x3400 && c <= 0x9fff) || (c >= 0xf900 && c <= 0xfaff) ||
           (c >= 0x20000 && c <= 0x3ffff);
}

static character_kind kind_beyond_ascii(int32_t c) {
    enum { ZERO_WIDTH_SPACE = 0x200b };
    switch (utf8proc_category(c)) {
    case UTF8PROC_CATEGORY_LO: return is_han(c) ? IDEOGRAPH : LETTER;
    case UTF8PROC_CATEGORY_LU:
    case UTF8PROC_CATEGORY_LL:
    case UTF8PROC_CATEGORY_LT:
    case UTF8PROC_CATEGORY_LM: return LETTER;
    case UTF8PROC_CATEGORY_ND: return DIGIT;
    case UTF8PROC_CATEGORY_MN:
    case UTF8PROC_CATEGORY_MC: return MARK;
    case UTF8PROC_CATEGORY_CF: /* such as the soft hyphen, which folding removes */
        return c == ZERO_WIDTH_SPACE ? BETWEEN_WORDS : MARK;
    default: return BETWEEN_WORDS;
    }
}

static inline character_kind next_kind(span text, size_t *length) {
    const unsigned byte = (unsigned char)text.text[0];
    *length = 1;
    if ((byte | ('a' - 'A')) - 'a' <= 'z' - 'a') return LETTER;
    if (byte < 0x80) return is_digit(text.text[0]) ? DIGIT : BETWEEN_WORDS;
    int32_t character = 0;
    *length = decode(text, &character);
    return kind_beyond_ascii(character);
}

bool words_next(span *text, span *word) {
    span rest = *text;
    while (rest.length > 0) {
        const char *first = rest.text;
        size_t length = 0;
        character_kind kind = next_kind(rest, &length);
        rest = span_after(rest, length);
        if (kind == BETWEEN_WORDS || kind == MARK) continue;

        const bool stands_alone = kind == IDEOGRAPH;
        bool has_letter = kind == LETTER;
        size_t characters = 1;
        for (; !stands_alone && rest.length > 0; rest = span_after(rest, length), characters++) {
            kind = next_kind(rest, &length);
            if (kind == BETWEEN_WORDS || kind == IDEOGRAPH) break;
            has_letter |= kind == LETTER;
        }
        if (stands_alone ||
            (has_letter && characters >= SHORTEST_WORD && characters <= LONGEST_WORD)) {
            *word = span_between(first, rest.text);
            *text = rest;
            return true;
        }
    }
    *text = rest;
    return false;
}

static size_t ascii_length(span text) {
    size_t length = 0;
    while (length < text.length && (unsigned char)text.text[length] < 0x80) length++;
    return length;
}

char *word_folded(span word) {
    if (ascii_length(word) == word.length) { /* many times quicker, and most words are */
        char *lower = strndup(word.text, word.length);
        for (char *c = lower; c && *c; c++)
            if (*c >= 'A' && *c <= 'Z') *c += 'a' - 'A';
        return lower;
    }
    utf8proc_uint8_t *folded = NULL;
    utf8proc_map((const utf8proc_uint8_t *)word.text, (utf8proc_ssize_t)word.length, &folded,
                 UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD |
                     UTF8PROC_IGNORE);
    return (char *)folded;
}

bool text_is_utf8(span text) {
    for (int32_t character = 0; character != NOT_UTF8;) {
        text = span_after(text, ascii_length(text));
        if (text.length == 0) return true;
        text = span_after(text, decode(text, &character));
    }
    return false;
}

char *text_opening(span text) {
    enum { SHORTEST_HEADLINE = 16 };
    char line[sizeof(int32_t) * OPENING_LENGTH + sizeof "..."];
    size_t used = 0;
    size_t last_blank = 0;
    for (size_t shown = 0; text.length > 0 && shown < OPENING_LENGTH;) {
        int32_t c = 0;
        text = span_after(text, decode(text, &c));
        if ((c == '\n' || c == '\r') && shown >= SHORTEST_HEADLINE) return strndup(line, used);
        if (c == NOT_UTF8) c = '?';
        if (utf8proc_category(c) == UTF8PROC_CATEGORY_CC) c = ' ';
        if (c == ' ' && (used == 0 || line[used - 1] == ' ')) continue;
        if (c == ' ') last_blank = used;
        used += (size_t)utf8proc_encode_char(c, (utf8proc_uint8_t *)line + used);
        shown++;
    }
    const bool is_cut = text.length > 0;
    if (is_cut ? last_blank > used / 2 : last_blank + 1 == used && used > 1) used = last_blank;
    memcpy(line + used, "...", sizeof "...");
    return strndup(line, used + (is_cut ? strlen("...") : 0));
}
