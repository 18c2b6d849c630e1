#include "command/read/cell/missing.h"

#include "command/read/cell/number.h"
#include "command/read/message.h"

#include <stdlib.h>

bool missing_marks_parse(missing_marks *marks, const char *list, io_error *error) {
    if (!list) return true;
    if (fields_split(&marks->words, span_of(list), (dialect){',', '"', false}) != SPLIT_OK)
        return io_fail_usage(error, "--na: expected marks between commas, such as -200,none");
    marks->numbers = calloc(marks->words.count + 1, sizeof *marks->numbers);
    if (!marks->numbers) return io_fail_memory(error);
    for (size_t i = 0; i < marks->words.count; i++)
        if (number_parse(marks->words.at[i], '.', 0, &marks->numbers[marks->number_count]))
            marks->number_count++;
    return true;
}

void missing_marks_free(missing_marks *marks) {
    fields_free(&marks->words);
    free(marks->numbers);
}

bool is_missing_word(const missing_marks *marks, span cell) {
    static const char *const usual[] = {"NA",   "NaN",  "-NaN", "?",   "N/A",
                                        "#N/A", "<NA>", "NULL", "\\N", NULL};
    if (cell.length == 0 || span_is_any(cell, usual)) return true;
    for (size_t i = 0; i < marks->words.count; i++) {
        const span word = marks->words.at[i];
        if (word.length == cell.length && glc_strncasecmp(word.text, cell.text, cell.length) == 0)
            return true;
    }
    return false;
}
