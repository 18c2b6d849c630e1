/* Several records side by side. The first is the baseline. */
#ifndef GLC_LAB_MEASURE_COMPARE_COMPARISON_H
#define GLC_LAB_MEASURE_COMPARE_COMPARISON_H

#include "command/write/output.h"
#include "lab/measure/bench/record.h"
#include "lab/sentence.h"

#include <stdio.h>

enum { COMPARISON_MAX_FILES = 12, COMPARISON_MAX_ROWS = COMPARISON_MAX_FILES * RECORD_MAX_TESTS };

typedef enum bits { BITS_UNTESTED = 0, BITS_AGREE, BITS_DIFFER } bits;

typedef struct comparison {
    size_t count;
    char names[COMPARISON_MAX_FILES][RECORD_TEXT];
    record records[COMPARISON_MAX_FILES];
    const test *rows[COMPARISON_MAX_ROWS]; /* each test, where it first appears */
    size_t row_count;
} comparison;

/* Fills a zeroed comparison from at most COMPARISON_MAX_FILES files. Fails if they mean different
 * work by one name. */
bool comparison_read(comparison *c, const char *const *paths, size_t count, io_error *error);

/* How many times as fast as in the first file; NaN unless it passed in both. */
double comparison_ratio(const comparison *c, const test *row, size_t file);

/* Over one row, or over all engines and workloads. */
bits comparison_row_bits(const comparison *c, const test *row);
bits comparison_bits(const comparison *c);

/* The words that the table and the page share. The columns are the test, each file and the bits; a
 * NULL `row` gives their headings. */
sentence comparison_say_cell(const comparison *c, const test *row, size_t column);

sentence comparison_say_caveats(const record *r); /* perhaps empty */
const char *comparison_say_bits(const comparison *c);
extern const char comparison_legend[];

void comparison_print(const comparison *c, FILE *to);
bool comparison_write_html(const comparison *c, output *out, io_error *error);

#endif
