/* A comparison as one long table: a line for each file's test, check or trait of arithmetic. */
#include "command/write/cell_writer.h"
#include "lab/measure/compare/comparison.h"

#include <math.h>

enum {
    FILE_NAME,
    DEVICE,
    DRIVER,
    KIND,
    NAME,
    ENGINE,
    STATUS,
    UNIT,
    MEDIAN,
    LOW,
    HIGH,
    RUNS,
    RATIO,
    OUTCOME,
    HASH,
    NOTE,
    COLUMNS
};

static bool put_row(cell_writer *w, const char *const cells[static COLUMNS], io_error *error) {
    for (size_t i = 0; i < COLUMNS; i++)
        if (!cell_put(w, span_of(cells[i] ? cells[i] : ""), i + 1 == COLUMNS, error)) return false;
    return true;
}

static bool put_finding(cell_writer *w, const comparison *c, size_t file,
                        const char *cells[static COLUMNS], io_error *error) {
    cells[FILE_NAME] = c->names[file];
    cells[DEVICE] = record_device(&c->records[file]);
    cells[DRIVER] = c->records[file].driver;
    return put_row(w, cells, error);
}

static sentence digits(double value) {
    return isnan(value) ? (sentence){""} : sentence_of("%.6g", value);
}

static bool put_test(cell_writer *w, const comparison *c, size_t file, const test *t,
                     io_error *error) {
    const bool passed = t->status == TEST_PASSED;
    const spread s = passed ? comparison_value(t) : (spread){NAN, NAN, NAN};
    const sentence texts[] = {test_is_fit(t) ? sentence_of("ms") : sentence_of("G%s/s", t->unit),
                              digits(s.median),
                              digits(s.low),
                              digits(s.high),
                              digits(passed ? (double)t->runs : NAN),
                              digits(comparison_ratio(c, t, file).median)};
    const char *cells[COLUMNS] = {[KIND] = test_is_fit(t) ? "fit" : "rate",
                                  t->name,
                                  t->engine,
                                  test_status_words[t->status],
                                  [OUTCOME] = comparison_outcome(c, t, file),
                                  t->hash,
                                  t->reason};
    for (size_t i = UNIT; i <= RATIO; i++) cells[i] = texts[i - UNIT].text;
    return put_finding(w, c, file, cells, error);
}

static bool put_file(cell_writer *w, const comparison *c, size_t file, io_error *error) {
    const record *r = &c->records[file];
    const verification *v = &c->verifications[file];
    bool ok = true;
    for (size_t i = 0; ok && i < r->count; i++) ok = put_test(w, c, file, &r->tests[i], error);
    for (const engine_check *k = v->checks; ok && k < v->checks + v->count; k++) {
        const char *cells[COLUMNS] = {[KIND] = "check",
                                      k->name,
                                      k->engine,
                                      k->passed ? "passed" : "failed",
                                      [OUTCOME] = k->cause,
                                      [NOTE] = k->example};
        ok = put_finding(w, c, file, cells, error);
    }
    for (size_t i = 0; ok && i < ARITHMETIC_TRAITS; i++) {
        const char *cells[COLUMNS] = {
            [KIND] = "arithmetic", arithmetic_traits[i].key, [OUTCOME] = v->arithmetic[i]};
        ok = !v->arithmetic[i][0] || put_finding(w, c, file, cells, error);
    }
    return ok;
}

bool comparison_write_csv(const comparison *c, output *out, io_error *error) {
    static const char *const header[COLUMNS] = {
        "file",   "device", "driver", "kind", "name",  "engine",  "status", "unit",
        "median", "low",    "high",   "runs", "ratio", "outcome", "hash",   "note"};
    cell_writer w = {.out = out, .separator = ','};
    bool ok = output_open(out, error) && put_row(&w, header, error);
    for (size_t file = 0; ok && file < c->count; file++) ok = put_file(&w, c, file, error);
    ok = ok && cell_flush(&w, error) && output_close(out, error);
    cell_writer_free(&w);
    return ok;
}
