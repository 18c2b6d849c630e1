#include "command/base/unicode.h"

#include <utf8proc.h>

enum { CHARACTERS = 0x110000 };

span unicode_take(span *text, int32_t *code) {
    int32_t character = 0;
    const utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text->text,
                                                     (utf8proc_ssize_t)text->length, &character);
    const span first = {text->text, length > 0 ? (size_t)length : 1};
    *text = span_after(*text, first.length);
    if (code) *code = length > 0 ? character : NOT_UTF8;
    return first;
}

span unicode_prefix(span text, size_t bytes) {
    if (text.length <= bytes) return text;
    while (bytes > 0 && ((unsigned char)text.text[bytes] & 0xC0) == 0x80) bytes--;
    return (span){text.text, bytes};
}

int unicode_width(span text) {
    int width = 0;
    while (text.length > 0) {
        int32_t character = 0;
        unicode_take(&text, &character);
        width += character < 128 ? 1 : utf8proc_charwidth(character);
    }
    return width;
}

/* -1 at the end. A zero, or a byte that starts no character, comes as CHARACTERS plus its value. */
static int32_t next_character(span *text) {
    if (text->length == 0) return -1;
    int32_t character = 0;
    const span bytes = unicode_take(text, &character);
    return character > 0 ? character : CHARACTERS + (unsigned char)bytes.text[0];
}

bool unicode_is_valid(span text) {
    while (text.length > 0)
        if (next_character(&text) >= CHARACTERS) return false;
    return true;
}

static int32_t next_capital(span *text) {
    const int32_t character = next_character(text);
    return character > 0 && character < CHARACTERS ? utf8proc_toupper(character) : character;
}

int unicode_compare_letters(span a, span b) {
    while (a.length > 0 || b.length > 0) {
        const int32_t order = next_capital(&a) - next_capital(&b);
        if (order != 0) return order < 0 ? -1 : 1;
    }
    return 0;
}

bool unicode_same_letters(span a, span b) {
    return unicode_compare_letters(a, b) == 0;
}

char *unicode_fold(span text) {
    utf8proc_uint8_t *folded = NULL;
    utf8proc_map((const utf8proc_uint8_t *)text.text, (utf8proc_ssize_t)text.length, &folded,
                 UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD);
    return (char *)folded;
}
