#include "io/delimited/cell.h"

#include "io/number.h"

bool cell_is_infinity(span cell) {
    static const char *const words[] = {"inf", "infinity", NULL};
    return span_is_any(span_after(cell, span_starts(cell, "-") || span_starts(cell, "+")), words);
}

char cell_thousands_mark(span cell, char decimal) {
    double value = 0;
    if (number_parse(cell, decimal, 0, &value)) return 0;
    for (const char *mark = ",. '"; *mark; mark++)
        if (*mark != decimal && number_parse(cell, decimal, *mark, &value)) return *mark;
    return 0;
}

cell_kind cell_classify(span cell, const missing_marks *missing) {
    double value = 0;
    if (number_parse(cell, '.', 0, &value) || number_parse(cell, ',', 0, &value))
        return CELL_NUMBER;
    if (is_missing_word(missing, cell)) return CELL_MISSING;
    const bool is_number =
        cell_is_infinity(cell) || cell_thousands_mark(cell, '.') || cell_thousands_mark(cell, ',');
    return is_number ? CELL_NUMBER : CELL_TEXT;
}

bool cell_as_integer(span cell, double *value) {
    return !span_has(cell, '.') && number_parse(cell, '.', 0, value);
}
