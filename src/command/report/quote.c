#include "command/report/quote.h"

#include "command/plots/draw/text.h"

#include <stdbool.h>
#include <string.h>
#include <utf8proc.h>

#define PLAIN "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+=:,./@"

/* The bytes of the character at `text`, or 0 if a reader could not see or copy it. */
static size_t visible_length(const char *text) {
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &code);
    if (length <= 0) return 0;
    const utf8proc_category_t kind = utf8proc_category(code);
    const bool hidden = kind == UTF8PROC_CATEGORY_CN || kind >= UTF8PROC_CATEGORY_ZS;
    return hidden && code != ' ' ? 0 : (size_t)length;
}

void quote_for_shell(FILE *to, const char *word) {
    if (*word && word[strspn(word, PLAIN)] == '\0') {
        fputs(word, to);
        return;
    }
    const char *end = word;
    while (visible_length(end) > 0) end += visible_length(end);
    const bool has_escapes = *end != '\0';
    fputs(has_escapes ? "$'" : "'", to);
    while (*word) {
        const size_t length = visible_length(word);
        char character[5] = {0};
        memcpy(character, word, length);
        if (length == 0 || (has_escapes && strchr("'\\", *word)))
            fprintf(to, "\\%03o", (unsigned char)*word);
        else
            text_write_escaped(to, *word == '\'' ? "'\\''" : character);
        word += length ? length : 1;
    }
    fputc('\'', to);
}
