/* Several files of bench and verify side by side. The first that has times is the baseline. */
#ifndef GLC_LAB_MEASURE_COMPARE_COMPARISON_H
#define GLC_LAB_MEASURE_COMPARE_COMPARISON_H

#include "command/write/output.h"
#include "lab/measure/compare/estimate.h"
#include "lab/measure/compare/verification.h"

#include <stdio.h>

enum { COMPARISON_MAX_FILES = 12, COMPARISON_MAX_ROWS = COMPARISON_MAX_FILES * RECORD_MAX_TESTS };

typedef enum bits { BITS_UNTESTED = 0, BITS_AGREE, BITS_DIFFER } bits;

typedef struct comparison {
    size_t count;
    char names[COMPARISON_MAX_FILES][RECORD_TEXT];
    record records[COMPARISON_MAX_FILES]; /* of a verify file, it has the device and no tests */
    verification verifications[COMPARISON_MAX_FILES]; /* empty for a bench file without checks */
    size_t baseline;
    const test *rows[COMPARISON_MAX_ROWS]; /* each test, where it first appears */
    size_t row_count;
    const char *checks[COMPARISON_MAX_FILES * VERIFICATION_MAX_CHECKS]; /* each name once */
    size_t check_count;
} comparison;

/* Fills a zeroed comparison from at most COMPARISON_MAX_FILES files. Fails if they mean different
 * work by one name. */
bool comparison_read(comparison *c, const char *const *paths, size_t count, io_error *error);

/* Of a test that passed: a fit's milliseconds, or a rate's billions a second. */
spread comparison_value(const test *t);
/* The same as test_speed(), with its interval. */
spread comparison_speed(const test *t);

/* What a row is shown in: for a rate, the largest prefix that leaves every file a tenth or more. */
typedef struct shown_unit {
    sentence name;
    double factor; /* on comparison_value() */
} shown_unit;
shown_unit comparison_unit(const comparison *c, const test *row);

/* How many times as fast as in the baseline; NaN unless it passed in both. */
spread comparison_ratio(const comparison *c, const test *row, size_t file);

/* "faster", "slower" or "tie"; NULL for the baseline, and where the runs cannot tell. */
const char *comparison_outcome(const comparison *c, const test *row, size_t file);

/* The file's tests and checks that failed. */
size_t comparison_failures(const comparison *c, size_t file);

/* Of the hashes: over one row, or over all engines and workloads. */
bits comparison_row_bits(const comparison *c, const test *row);
bits comparison_bits(const comparison *c);

/* The tables that the terminal and the page share. Row 0 has the headings, and the others count
 * from 1. The columns are the row's name, each file and the bits, as far as the section has them.
 */
typedef enum section { SECTION_TIMES = 0, SECTION_CHECKS, SECTION_ARITHMETIC, SECTIONS } section;
size_t comparison_rows(const comparison *c, section s);
bool comparison_has_column(const comparison *c, section s, size_t column);
sentence comparison_say_cell(const comparison *c, section s, size_t row, size_t column);

sentence comparison_say_caveats(const comparison *c, size_t file); /* perhaps empty */
sentence comparison_say_bits(const comparison *c);
extern const char comparison_legend[];

void comparison_print(const comparison *c, FILE *to);
bool comparison_write_html(const comparison *c, output *out, io_error *error);
bool comparison_write_csv(const comparison *c, output *out, io_error *error);

#endif
