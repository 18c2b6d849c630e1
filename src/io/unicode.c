#include "io/unicode.h"

#include <locale.h>
#include <wchar.h>
#include <wctype.h>
#ifdef __APPLE__
#include <xlocale.h>
#define UTF8_LOCALE "UTF-8"
#else
#define UTF8_LOCALE "C.UTF-8"
#endif

/* Switches this thread to UTF-8 and returns the locale to go back to. */
static locale_t use_utf8(void) {
    static _Thread_local locale_t utf8; /* loaded once: names are compared by the thousand */
    if (!utf8) utf8 = newlocale(LC_CTYPE_MASK, UTF8_LOCALE, (locale_t)0);
    return uselocale(utf8);
}

static bool next_character(span *text, wchar_t *character) {
    mbstate_t state = {0};
    const size_t length = mbrtowc(character, text->text, text->length, &state);
    if (length == 0 || length > text->length) return false;
    *text = span_after(*text, length);
    return true;
}

bool unicode_is_valid(span text) {
    const locale_t before = use_utf8();
    wchar_t character = 0;
    bool valid = true;
    while (valid && text.length > 0) valid = next_character(&text, &character);
    uselocale(before);
    return valid;
}

bool unicode_same_letters(span a, span b) {
    const locale_t before = use_utf8();
    wchar_t x = 0;
    wchar_t y = 0;
    bool same = true;
    while (same && (a.length > 0 || b.length > 0))
        same = next_character(&a, &x) && next_character(&b, &y) &&
               towupper((wint_t)x) == towupper((wint_t)y);
    uselocale(before);
    return same;
}
