/* What a compared cell stands for. The library orders text by its bytes, which is wrong for dates,
 * times and amounts, so those get a key that compares as they do. */
#ifndef GLC_COMMAND_COMMANDS_JOIN_MEANING_H
#define GLC_COMMAND_COMMANDS_JOIN_MEANING_H

#include "command/read/cells.h"

enum { KEY_BYTES = 64 };

typedef enum meaning_kind {
    KIND_NUMBER,
    KIND_PADDED_NUMBER, /* 1.10, 007, 1e5: it equals a number that is spelled otherwise */
    KIND_AMOUNT,        /* $5.50, 12% */
    KIND_DATE,          /* ISO, perhaps with a time */
    KIND_ZONED_DATE,
    KIND_TIME,           /* 9:30, 1:15 PM */
    KIND_OTHER_DATE,     /* 12/31/2023, 5 Jan 2024: equal or not, but in no known order */
    KIND_UNCLEAR_AMOUNT, /* $1,234 */
    /* The rest are their own keys. */
    KIND_PERIOD,  /* 2024-03, 2024Q1: in order among those of its form */
    KIND_MEASURE, /* 9 kg, USD 10 */
    KIND_FIGURES, /* other text in which a number stands out, such as 1.9.2 */
    KIND_WORD,
    KIND_SPELLED, /* anything in a column of --text */
    KIND_COUNT
} meaning_kind;

typedef struct meaning {
    meaning_kind kind;
    glc_join_value key;
    char form[KEY_BYTES]; /* an amount's unit; the pattern of a period or of another date */
    int day_field;        /* of another date: 1 or 2 if that field is above 12, else 0 */
} meaning;

/* The cell is not missing. `decimal` is --decimal, or NULL. The key may point into `room`. */
void meaning_of(const typed_cell *cell, const char *decimal, char room[KEY_BYTES], meaning *out);

/* "a number" and so on. */
const char *meaning_name(meaning_kind kind);

/* Whether this is a month or a day of the week, in English. */
bool meaning_is_calendar_name(span word);

#endif
