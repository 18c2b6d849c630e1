#include "lab/measure/compare/comparison.h"

#include <math.h>
#include <string.h>

static sentence say_work(const test *t) {
    if (!test_is_fit(t)) return sentence_of("version %u, in %s", t->version, t->unit);
    return sentence_of("version %u, %u x %u x %u, %u iterations", t->version, t->n, t->d, t->k,
                       t->iterations);
}

static bool same_name(const test *a, const test *b) {
    return test_is_fit(a) == test_is_fit(b) && strcmp(a->name, b->name) == 0;
}

static bool check_alike(const comparison *c, size_t first, size_t second, io_error *error) {
    const record *one = &c->records[first];
    const record *other = &c->records[second];
    size_t shared = 0;
    for (const test *a = one->tests; a < one->tests + one->count; a++)
        for (const test *b = other->tests; b < other->tests + other->count; b++) {
            if (!same_name(a, b)) continue;
            shared++;
            if (strcmp(say_work(a).text, say_work(b).text) == 0) continue;
            return io_fail(error,
                           "the workloads are unlike: '%s' is %s in %s, but %s in %s; measure both "
                           "with one version of glcluster",
                           a->name, say_work(a).text, c->names[first], say_work(b).text,
                           c->names[second]);
        }
    return shared > 0 || one->count == 0 || other->count == 0 ||
           io_fail(error, "%s and %s have no workload in common", c->names[first],
                   c->names[second]);
}

static void add_rows(comparison *c, size_t file) {
    const record *r = &c->records[file];
    for (const test *t = r->tests; t < r->tests + r->count; t++) {
        bool is_new = true;
        for (size_t earlier = 0; earlier < file; earlier++)
            is_new &= !record_find(&c->records[earlier], t);
        if (is_new) c->rows[c->row_count++] = t;
    }
}

static void add_checks(comparison *c, const verification *v) {
    for (const engine_check *k = v->checks; k < v->checks + v->count; k++) {
        size_t i = 0;
        while (i < c->check_count && strcmp(c->checks[i], k->name) != 0) i++;
        if (i == c->check_count) c->checks[c->check_count++] = k->name;
    }
}

static bool read_root(const char *name, const json_t *root, record *r, verification *v,
                      io_error *error) {
    if (json_object_get(root, "format")) {
        const json_t *report = json_object_get(root, "verify");
        return record_from_json(name, root, r, error) &&
               (!report || verification_from_json(name, report, v, error));
    }
    if (!json_object_get(root, "engines"))
        return io_fail(error,
                       "%s is JSON, but not from 'glcluster bench -o' or 'glcluster verify --json'",
                       name);
    if (!verification_from_json(name, root, v, error)) return false;
    memcpy(r->glcluster, v->glcluster, sizeof r->glcluster);
    memcpy(r->renderer, v->renderer, sizeof r->renderer);
    memcpy(r->driver, v->driver, sizeof r->driver);
    return true;
}

bool comparison_read(comparison *c, const char *const *paths, size_t count, io_error *error) {
    c->count = count;
    for (size_t file = 0; file < count; file++) {
        record_copy_text(c->names[file], sizeof c->names[file], paths[file], true);
        json_t *root = NULL;
        const bool ok =
            record_load(paths[file], &root, error) &&
            read_root(c->names[file], root, &c->records[file], &c->verifications[file], error);
        json_decref(root);
        if (!ok) return false;
        for (size_t earlier = 0; earlier < file; earlier++)
            if (!check_alike(c, earlier, file, error)) return false;
        if (c->row_count == 0) c->baseline = file;
        add_rows(c, file);
        add_checks(c, &c->verifications[file]);
    }
    return true;
}

spread comparison_speed(const test *t) {
    return estimate_rate(test_speed(t) * t->wall.median, estimate_seconds(t));
}

spread comparison_value(const test *t) {
    if (!test_is_fit(t)) return comparison_speed(t);
    return estimate_scaled(estimate_seconds(t), 1e3);
}

static const test *comparison_passed(const comparison *c, const test *row, size_t file) {
    const test *t = record_find(&c->records[file], row);
    return t && t->status == TEST_PASSED ? t : NULL;
}

shown_unit comparison_unit(const comparison *c, const test *row) {
    if (test_is_fit(row)) return (shown_unit){sentence_of("ms"), 1};
    double slowest = INFINITY;
    for (size_t file = 0; file < c->count; file++) {
        const test *t = comparison_passed(c, row, file);
        if (t) slowest = fmin(slowest, test_speed(t));
    }
    const char *prefix = "GMk";
    double factor = 1;
    for (; slowest * factor < 0.1 && prefix[1]; prefix++) factor *= 1000;
    return (shown_unit){sentence_of("%c%s/s", *prefix, row->unit), factor};
}

spread comparison_ratio(const comparison *c, const test *row, size_t file) {
    const test *baseline = comparison_passed(c, row, c->baseline);
    const test *t = comparison_passed(c, row, file);
    if (!baseline || !t) return (spread){NAN, NAN, NAN};
    return estimate_ratio(comparison_speed(baseline), comparison_speed(t));
}

const char *comparison_outcome(const comparison *c, const test *row, size_t file) {
    const double rounding = 1e-9; /* intervals that touch are a tie */
    const spread ratio = comparison_ratio(c, row, file);
    if (file == c->baseline || isnan(ratio.low)) return NULL;
    if (ratio.low > 1 + rounding) return "faster";
    return ratio.high < 1 - rounding ? "slower" : "tie";
}

size_t comparison_failures(const comparison *c, size_t file) {
    return record_count(&c->records[file], TEST_FAILED) + c->verifications[file].failures;
}

static bits worse(bits a, bits b) {
    return a > b ? a : b;
}

/* Every hash of row `a` against every one of row `b`. It takes two files to agree. */
static bits bits_between(const comparison *c, const test *a, const test *b) {
    bits found = BITS_UNTESTED;
    for (size_t i = 0; i < c->count; i++) {
        const test *one = record_find(&c->records[i], a);
        for (size_t j = 0; one && one->hash[0] && j < c->count; j++) {
            const test *other = record_find(&c->records[j], b);
            if (!other || !other->hash[0]) continue;
            if (strcmp(one->hash, other->hash) != 0) return BITS_DIFFER;
            if (i != j) found = BITS_AGREE;
        }
    }
    return found;
}

bits comparison_row_bits(const comparison *c, const test *row) {
    return bits_between(c, row, row);
}

bits comparison_bits(const comparison *c) {
    bits found = BITS_UNTESTED;
    for (size_t a = 0; a < c->row_count; a++)
        for (size_t b = a; b < c->row_count; b++)
            if (same_name(c->rows[a], c->rows[b]))
                found = worse(found, bits_between(c, c->rows[a], c->rows[b]));
    return found;
}
