#include "command/base/unicode.h"

#include <locale.h>
#include <stdatomic.h>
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
    static _Atomic(locale_t) shared; /* loaded once: names are compared by the thousand */
    locale_t utf8 = atomic_load(&shared);
    if (!utf8) {
        locale_t loaded = newlocale(LC_CTYPE_MASK, UTF8_LOCALE, (locale_t)0);
        if (atomic_compare_exchange_strong(&shared, &utf8, loaded))
            utf8 = loaded;
        else if (loaded)
            freelocale(loaded); /* another thread was first */
    }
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

/* A byte that is no character sorts after all of them. */
static long next_letter(span *text) {
    enum { CHARACTERS = 0x110000 };
    wchar_t character = 0;
    if (text->length == 0) return -1;
    if (next_character(text, &character)) return (long)towupper((wint_t)character);
    *text = span_after(*text, 1);
    return CHARACTERS + (unsigned char)text->text[-1];
}

int unicode_compare_letters(span a, span b) {
    const locale_t before = use_utf8();
    int order = 0;
    while (order == 0 && (a.length > 0 || b.length > 0)) {
        const long x = next_letter(&a);
        const long y = next_letter(&b);
        order = (x > y) - (x < y);
    }
    uselocale(before);
    return order;
}

bool unicode_same_letters(span a, span b) {
    return unicode_compare_letters(a, b) == 0;
}
