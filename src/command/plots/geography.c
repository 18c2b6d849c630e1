#include "command/plots/geography.h"
#include "library/os/caseless.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

/* Whether letter `at` is of the same word as the one before it. */
static bool continues_word(const unsigned char *at) {
    if (!isalpha(at[-1]) || !isalpha(at[0])) return false;
    return !isupper(at[0]) || (isupper(at[-1]) && !islower(at[1]));
}

static bool has_word(const char *name, const char *word) {
    const size_t length = strlen(word);
    const bool is_abbreviation = length <= 4; /* which could be part of any word */
    for (const char *at = name; *at; at++) {
        const unsigned char *letters = (const unsigned char *)at;
        if (glc_strncasecmp(at, word, length) != 0) continue;
        if (!is_abbreviation ||
            ((at == name || !continues_word(letters)) && !continues_word(letters + length)))
            return true;
    }
    return false;
}

coordinate_kind coordinate_named(const char *name) {
    if (!name) return NO_COORDINATE;
    const bool north = has_word(name, "lat") || has_word(name, "latitud");
    const bool east = has_word(name, "lon") || has_word(name, "lng") || has_word(name, "long") ||
                      has_word(name, "longitud");
    if (north == east) return NO_COORDINATE;
    return north ? LATITUDE : LONGITUDE;
}
