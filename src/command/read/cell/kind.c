#include "command/read/cell/kind.h"

#include "command/read/cell/number.h"

#include <ctype.h>

static bool ends_with(span text, const char *end) {
    return text.length >= strlen(end) &&
           span_starts(span_after(text, text.length - strlen(end)), end);
}

static size_t sign_length(span cell) {
    return span_starts(cell, "\u2212") ? 3 : span_starts(cell, "-") || span_starts(cell, "+");
}

static bool may_be_in_unit(char c) {
    return c == '%' || c == '$' || c == 'R' || (unsigned char)c >= 0x80;
}

const char *cell_unit(span cell) {
    static const char *const units[] = {"%",      "$",      "R$",     "\u20ac", "\u00a3", "\u00a5",
                                        "\uffe5", "\u20b9", "\u20a9", "\u20bd", "\u20ba", NULL};
    cell = span_after(cell, sign_length(cell));
    if (cell.length == 0 || !(may_be_in_unit(*cell.text) || may_be_in_unit(span_end(cell)[-1])))
        return NULL;
    for (const char *const *unit = units; *unit; unit++)
        if (span_starts(cell, *unit) || ends_with(cell, *unit)) return *unit;
    return NULL;
}

bool cell_parse(span cell, char decimal, char thousands, double *value) {
    if (number_parse(cell, decimal, thousands, value)) return true;
    const char *unit = cell_unit(cell);
    char plain[64];
    if (!unit || cell.length + sizeof "e-2" > sizeof plain) return false;
    size_t length = sign_length(cell);
    memcpy(plain, cell.text, length);
    span digits = span_after(cell, length);
    if (span_starts(digits, unit)) digits.text += strlen(unit);
    digits.length -= strlen(unit);
    for (const char *const *gap = (const char *const[]){" ", "\u00a0", "\u202f", NULL}; *gap;
         gap++) {
        if (span_starts(digits, *gap)) digits = span_after(digits, strlen(*gap));
        if (ends_with(digits, *gap)) digits.length -= strlen(*gap);
    }
    digits = span_trim(digits);
    memcpy(plain + length, digits.text, digits.length);
    length += digits.length;
    memcpy(plain + length, "e-2", sizeof "e-2"); /* which rounds once, unlike a division */
    if (*unit == '%') length += strlen("e-2");
    return number_parse((span){plain, length}, decimal, thousands, value);
}

bool cell_is_infinity(span cell) {
    static const char *const words[] = {"inf", "infinity", NULL};
    return span_is_any(span_after(cell, span_starts(cell, "-") || span_starts(cell, "+")), words);
}

char cell_thousands_mark(span cell, char decimal) {
    double value = 0;
    if (cell_parse(cell, decimal, 0, &value)) return 0;
    for (const char *mark = ",. '"; *mark; mark++)
        if (*mark != decimal && cell_parse(cell, decimal, *mark, &value)) return *mark;
    return 0;
}

/* Whether only signs, marks and a unit can stand before its first digit. */
static bool may_be_number(span cell) {
    for (size_t i = 0; i < cell.length; i++) {
        if (is_digit(cell.text[i])) return true;
        if (isalpha((unsigned char)cell.text[i]) && !may_be_in_unit(cell.text[i])) break;
    }
    return cell_is_infinity(cell);
}

cell_kind cell_classify(span cell, const missing_marks *missing) {
    double value = 0;
    if (!may_be_number(cell)) return is_missing_word(missing, cell) ? CELL_MISSING : CELL_TEXT;
    if (cell_parse(cell, '.', 0, &value) || cell_parse(cell, ',', 0, &value)) return CELL_NUMBER;
    if (is_missing_word(missing, cell)) return CELL_MISSING;
    const bool is_number =
        cell_is_infinity(cell) || cell_thousands_mark(cell, '.') || cell_thousands_mark(cell, ',');
    return is_number ? CELL_NUMBER : CELL_TEXT;
}

bool cell_as_integer(span cell, double *value) {
    return !span_has(cell, '.') && number_parse(cell, '.', 0, value);
}
