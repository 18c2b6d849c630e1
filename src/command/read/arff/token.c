#include "command/read/arff/token.h"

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

bool tokens_word(tokens *t, span *word) {
    if (span_starts(t->rest, "'") || span_starts(t->rest, "\"")) return quoted_word(t, word);
    *word = (span){t->rest.text, 0};
    while (word->length < t->rest.length && !ends_word(word->text[word->length])) word->length++;
    t->rest = span_trim(span_after(t->rest, word->length));
    return word->length > 0;
}

bool tokens_accept(tokens *t, char mark) {
    if (t->rest.length == 0 || t->rest.text[0] != mark) return false;
    t->rest = span_trim(span_after(t->rest, 1));
    return true;
}

bool tokens_ended(const tokens *t) {
    return t->rest.length == 0 || t->rest.text[0] == '%';
}
