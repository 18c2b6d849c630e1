/* The marks of a missing value: the usual ones, and those of --na. */
#ifndef GLC_COMMAND_READ_CELL_MISSING_H
#define GLC_COMMAND_READ_CELL_MISSING_H

#include "command/base/error.h"
#include "command/read/split/fields.h"

typedef struct missing_marks {
    fields words;
    double *numbers; /* the words that are numbers, so that -200 also matches -200.0 */
    size_t number_count;
} missing_marks;

/* `list` may be NULL, and must outlive the marks. */
bool missing_marks_parse(missing_marks *marks, const char *list, io_error *error);
void missing_marks_free(missing_marks *marks);

bool is_missing_word(const missing_marks *marks, span cell);

static inline bool is_missing_number(const missing_marks *marks, double value) {
    for (size_t i = 0; i < marks->number_count; i++)
        if (value == marks->numbers[i]) return true;
    return false;
}

#endif
