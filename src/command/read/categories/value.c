#include "command/read/categories/value.h"

#include "command/base/unicode.h"
#include "command/read/array.h"
#include "command/read/cell/number.h"

#define NO_BREAK_SPACE "\u00a0"

bool value_tidy(value_buffer *b, span cell, span *text, io_error *error) {
    if (!array_reserve(&b->text, &b->text_capacity, cell.length + 1, 1, error)) return false;
    size_t length = 0;
    bool after_gap = false;
    for (size_t i = 0; i < cell.length; i++) {
        const bool is_no_break = span_starts(span_after(cell, i), NO_BREAK_SPACE);
        if (is_no_break || (unsigned char)cell.text[i] <= ' ') {
            i += is_no_break;
            after_gap = length > 0;
            continue;
        }
        if (after_gap) b->text[length++] = ' ';
        after_gap = false;
        b->text[length++] = cell.text[i];
    }
    *text = (span){b->text, length};
    return true;
}

/* pandas writes the code 3 as 3.0 once its column has a gap. */
static span without_zero_fraction(span text) {
    const size_t sign = span_starts(text, "-");
    const size_t whole = sign + number_count_digits(span_after(text, sign));
    return whole > sign && span_is(span_after(text, whole), ".0") ? (span){text.text, whole} : text;
}

bool value_key(value_buffer *b, span text, span *key, io_error *error) {
    text = without_zero_fraction(text);
    if (text.length > 1 && span_end(text)[-1] == '.' && span_end(text)[-2] != '.') text.length--;
    if (!array_reserve(&b->key, &b->key_capacity, text.length + 1, 1, error)) return false;
    bool is_ascii = true;
    for (size_t i = 0; i < text.length; i++) {
        const char c = text.text[i];
        is_ascii &= (unsigned char)c < 0x80;
        b->key[i] = (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
    }
    *key = (span){b->key, text.length};
    if (is_ascii || !unicode_is_valid(text)) return true;
    char *folded = unicode_fold(text);
    if (!folded) return io_fail_memory(error);
    free(b->key);
    b->key = folded;
    *key = span_of(folded);
    b->key_capacity = key->length + 1;
    return true;
}

void value_buffer_free(value_buffer *b) {
    free(b->text);
    free(b->key);
}
