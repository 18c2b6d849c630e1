/* What one run of `glcluster bench` found, and its file in JSON, whose keys
 * docs/reference/verify-and-bench.md lists. */
#ifndef GLC_LAB_MEASURE_BENCH_RECORD_H
#define GLC_LAB_MEASURE_BENCH_RECORD_H

#include "command/base/error.h"
#include "lab/spread.h"

#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { RECORD_MAX_TESTS = 64, RECORD_MAX_RUNS = 32, RECORD_WORD = 32, RECORD_TEXT = 512 };

typedef enum test_status { TEST_PASSED = 0, TEST_FAILED, TEST_SKIPPED, TEST_STATUSES } test_status;

/* Seconds of each run, in the order of running. Format 1 has none. */
typedef struct samples {
    size_t count;
    double seconds[RECORD_MAX_RUNS];
} samples;

/* A rate, or a fit of a workload by an engine or a historical design. Only a test that passed has
 * times. */
typedef struct test {
    char name[RECORD_WORD];
    uint32_t version;
    test_status status;
    char reason[RECORD_TEXT]; /* unless it passed */
    uint32_t runs;
    spread wall, gpu; /* seconds of one run; all zero is no time */
    samples wall_samples, gpu_samples;

    char unit[RECORD_WORD]; /* of a rate, such as "B" */
    double amount;          /* of them in one run */

    char engine[RECORD_WORD]; /* empty for a rate */
    bool is_design;           /* `engine` then names a historical design */
    uint32_t n, d, k, iterations;
    char hash[RECORD_WORD]; /* empty if there was no result, or the design promises no exact one */
} test;

typedef struct record {
    char glcluster[RECORD_WORD];
    /* These are empty or 0 in format 1, and where the machine does not say. */
    char suite[RECORD_WORD];
    uint32_t suite_version;
    char system[RECORD_TEXT], processor[RECORD_TEXT], build[RECORD_TEXT];
    double memory, gpu_memory; /* bytes */

    char renderer[RECORD_TEXT], vendor[RECORD_TEXT], driver[RECORD_TEXT]; /* empty without OpenGL */
    char context[RECORD_WORD]; /* as --context has it, or "webgl" */
    char cpu[RECORD_TEXT];
    char timer_fault[RECORD_TEXT]; /* why there are no GPU times, or empty */
    bool software, exact, quick, edited_shaders;
    test tests[RECORD_MAX_TESTS]; /* the rates, the engines' fits, then the designs' */
    size_t count;
} record;

extern const char *const test_status_words[TEST_STATUSES];

static inline bool test_is_fit(const test *t) {
    return t->engine[0] != '\0';
}

/* Of a test that passed, by its median wall time: billions of its unit a second or, for a fit, of
 * row-center-column steps. */
double test_speed(const test *t);

/* The test of the same name and engine, or NULL. */
const test *record_find(const record *r, const test *like);

size_t record_count(const record *r, test_status status);

/* The renderer, or words that say there is none. */
const char *record_device(const record *r);

/* Copies text that will be printed, with '?' for control characters and, unless it is known to be
 * UTF-8, for all that is not ASCII. */
void record_copy_text(char *to, size_t size, const char *text, bool is_utf8);

/* The file's content; NULL without memory. */
json_t *json_of_record(const record *r);

/* One line, or indented for a file that people review. Yours to free; NULL without memory. */
char *record_to_json(const record *r, bool indented);

/* Parses a result file of any kind. "-" is standard input. `*root` is yours. */
bool record_load(const char *path, json_t **root, io_error *error);

/* Fills a zeroed record. `file` is for messages. */
bool record_from_json(const char *file, const json_t *root, record *r, io_error *error);

#endif
