#include "command/base/numbers.h"
#include "library/os/caseless.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool parse_integer(const char *text, uint64_t *value) {
    if (!isdigit((unsigned char)text[0])) return false;
    char *end = NULL;
    errno = 0;
    *value = strtoull(text, &end, 10);
    return errno == 0 && *end == '\0';
}

bool parse_range(const char *text, uint64_t *first, uint64_t *last) {
    if (!isdigit((unsigned char)text[0])) return false;
    char *end = NULL;
    errno = 0;
    *first = strtoull(text, &end, 10);
    return errno == 0 && *end == ':' && parse_integer(end + 1, last);
}

/* Returns what follows the number at the start of `text`, or NULL if there is none. */
static const char *scan_real(const char *text, double *value) {
    char *end = NULL;
    errno = 0;
    *value = strtod(text, &end);
    const bool plain = end > text && end <= text + strspn(text, "0123456789+-.eE");
    return plain && errno == 0 ? end : NULL;
}

bool parse_real(const char *text, double *value) {
    const char *rest = scan_real(text, value);
    return rest && *rest == '\0';
}

bool parse_bytes(const char *text, uint64_t *value) {
    static const char prefixes[] = "KMGT";
    double bytes = 0;
    const char *rest = scan_real(text, &bytes);
    if (!rest) return false;
    const char *prefix = *rest ? strchr(prefixes, toupper((unsigned char)*rest)) : NULL;
    if (prefix) {
        bytes = ldexp(bytes, 10 * (int)(prefix - prefixes + 1));
        rest += glc_strcasecmp(rest + 1, "iB") == 0 ? 2 : 1;
    }
    if ((*rest && glc_strcasecmp(rest, "B") != 0) || bytes < 1 || bytes >= 0x1p63) return false;
    *value = (uint64_t)bytes;
    return true;
}

size_t parse_reals(const char *text, double *values, size_t room) {
    for (size_t count = 1;; count++) {
        double value = 0;
        const char *rest = scan_real(text, &value);
        if (!rest || (*rest != ',' && *rest != '\0')) return 0;
        if (count <= room) values[count - 1] = value;
        if (*rest == '\0') return count;
        text = rest + 1;
    }
}

phrase grouped(uint64_t count) {
    char digits[24];
    const int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    phrase out = {{0}};
    char *end = out.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) *end++ = ',';
        *end++ = digits[i];
    }
    return out;
}

phrase counted(uint64_t count, const char *noun) {
    phrase out = grouped(count);
    const size_t length = strlen(out.text);
    snprintf(out.text + length, sizeof out.text - length, " %s%s", noun, count == 1 ? "" : "s");
    return out;
}
