/* A slow pipe's layout is guessed from the few rows that have come. The rest of the rows that a
 * file's guess would have seen are then watched for anything that would have changed it. */
#ifndef GLC_COMMAND_READ_DELIMITED_HASTE_H
#define GLC_COMMAND_READ_DELIMITED_HASTE_H

#include "command/read/delimited/row.h"
#include "command/read/delimited/sample.h"

/* All zero watches nothing. */
typedef struct haste {
    size_t rows_seen, rows_to_watch;
    bool doubts_decimal; /* no number has shown its mark */
    bool doubts_comma;   /* every row is like "1,5" */
} haste;

/* Waits until `text` holds enough rows of numbers to guess from, or can hold no more. */
bool haste_await_rows(records *text, sample rows, const syntax *given, io_error *error);

haste haste_begin(const row_rules *rules, sample rows);

/* Fails on a row that contradicts the guess. That is no bad row: skipping all such would mislead.
 */
bool haste_check(haste *h, const row_rules *rules, record r, fields *scratch, io_error *error);

#endif
