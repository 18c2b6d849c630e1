#include "command/base/width.h"

#include <utf8proc.h>

/* Returns the bytes of the first character. `*character` is negative if there is none. */
static size_t decode(span text, utf8proc_int32_t *character) {
    const utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text.text,
                                                     (utf8proc_ssize_t)text.length, character);
    return length > 0 ? (size_t)length : 1;
}

span take_character(span *text) {
    utf8proc_int32_t character = 0;
    const span first = {text->text, decode(*text, &character)};
    *text = span_after(*text, first.length);
    return first;
}

int width_of_text(span text) {
    int width = 0;
    while (text.length > 0) {
        utf8proc_int32_t character = 0;
        text = span_after(text, decode(text, &character));
        width += character < 128 ? 1 : utf8proc_charwidth(character);
    }
    return width;
}
