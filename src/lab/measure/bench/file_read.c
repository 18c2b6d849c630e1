/* Keys that this version does not know are passed over, so that later ones may add some. */
#include "command/read/source.h"
#include "lab/measure/bench/file.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#define READ_TEXT(rd, object, key, field) read_text(rd, object, key, field, sizeof(field))

enum { MOST_BYTES = 1 << 20, HASH_DIGITS = 16 };

typedef struct reader {
    const char *file;
    char place[64]; /* what leads to the keys being read, such as "fits[2]." */
    io_error *error;
} reader;

static bool fail_key(const reader *rd, const char *key, const char *expected) {
    return io_fail(rd->error, "%s is damaged: %s%s should be %s; run 'glcluster bench' again",
                   rd->file, rd->place, key, expected);
}

static bool is_null(const json_t *object, const char *key) {
    return json_is_null(json_object_get(object, key));
}

static bool read_text(const reader *rd, const json_t *object, const char *key, char *to,
                      size_t size) {
    const char *text = json_string_value(json_object_get(object, key));
    if (!text) return fail_key(rd, key, "text");
    if (strlen(text) >= size) return fail_key(rd, key, "shorter");
    record_copy_text(to, size, text, true);
    return true;
}

static bool read_flag(const reader *rd, const json_t *object, const char *key, bool *to) {
    const json_t *value = json_object_get(object, key);
    *to = json_is_true(value);
    return json_is_boolean(value) || fail_key(rd, key, "true or false");
}

static bool read_count(const reader *rd, const json_t *object, const char *key, uint32_t *to) {
    const double value = json_number_value(json_object_get(object, key));
    *to = value >= 1 && value <= INT32_MAX ? (uint32_t)value : 0;
    return (*to > 0 && *to == value) || fail_key(rd, key, "a whole number from 1");
}

static bool read_spread(const reader *rd, const json_t *object, const char *key, spread *s) {
    const json_t *times = json_object_get(object, key);
    *s = (spread){json_number_value(json_object_get(times, "median")),
                  json_number_value(json_object_get(times, "min")),
                  json_number_value(json_object_get(times, "max"))};
    return (1e-10 <= s->min && s->min <= s->median && s->median <= s->max && s->max <= 1e6) ||
           fail_key(rd, key, "seconds above 0, with min <= median <= max");
}

static bool read_status(const reader *rd, const json_t *object, test *t) {
    const char *word = json_string_value(json_object_get(object, "status"));
    for (t->status = 0; word && t->status < TEST_STATUSES; t->status++)
        if (strcmp(word, test_status_words[t->status]) == 0) return true;
    return fail_key(rd, "status", "passed, failed or skipped");
}

static bool read_outcome(const reader *rd, const json_t *object, test *t) {
    if (!READ_TEXT(rd, object, "name", t->name) ||
        !read_count(rd, object, "version", &t->version) || !read_status(rd, object, t))
        return false;
    if (t->status != TEST_PASSED) return READ_TEXT(rd, object, "reason", t->reason);
    return read_count(rd, object, "runs", &t->runs) && read_spread(rd, object, "wall", &t->wall) &&
           (is_null(object, "gpu") || read_spread(rd, object, "gpu", &t->gpu));
}

static bool read_rate(const reader *rd, const json_t *object, test *t) {
    t->amount = json_number_value(json_object_get(object, "amount"));
    return READ_TEXT(rd, object, "unit", t->unit) &&
           (t->status != TEST_PASSED || (t->amount >= 1 && t->amount <= 1e18) ||
            fail_key(rd, "amount", "a number from 1"));
}

static bool read_hash(const reader *rd, const json_t *object, test *t) {
    if (t->status != TEST_PASSED && is_null(object, "hash")) return true;
    return READ_TEXT(rd, object, "hash", t->hash) &&
           ((strlen(t->hash) == HASH_DIGITS &&
             strspn(t->hash, "0123456789abcdef") == HASH_DIGITS) ||
            fail_key(rd, "hash", "16 digits of 0-9 and a-f"));
}

static bool read_fit(const reader *rd, const json_t *object, test *t) {
    return READ_TEXT(rd, object, "engine", t->engine) &&
           (test_is_fit(t) || fail_key(rd, "engine", "a name")) &&
           read_count(rd, object, "n", &t->n) && read_count(rd, object, "d", &t->d) &&
           read_count(rd, object, "k", &t->k) &&
           read_count(rd, object, "iterations", &t->iterations) && read_hash(rd, object, t);
}

static bool read_tests(reader rd, const json_t *root, const char *key,
                       bool (*read_work)(const reader *, const json_t *, test *), record *r) {
    const json_t *list = json_object_get(root, key);
    if (!json_is_array(list)) return fail_key(&rd, key, "a list");
    if (json_array_size(list) > RECORD_MAX_TESTS - r->count) return fail_key(&rd, key, "shorter");
    for (size_t i = 0; i < json_array_size(list); i++) {
        snprintf(rd.place, sizeof rd.place, "%s[%zu].", key, i);
        const json_t *object = json_array_get(list, i);
        test *t = &r->tests[r->count];
        if (!read_outcome(&rd, object, t) || !read_work(&rd, object, t)) return false;
        if (record_find(r, t)) return fail_key(&rd, "name", "that of no earlier test");
        r->count++;
    }
    return true;
}

static bool read_device(reader rd, const json_t *root, record *r) {
    if (is_null(root, "device")) return true;
    const json_t *device = json_object_get(root, "device");
    snprintf(rd.place, sizeof rd.place, "device.");
    return READ_TEXT(&rd, device, "renderer", r->renderer) &&
           READ_TEXT(&rd, device, "vendor", r->vendor) &&
           READ_TEXT(&rd, device, "version", r->driver) &&
           READ_TEXT(&rd, device, "context", r->context) &&
           read_flag(&rd, device, "software", &r->software) &&
           read_flag(&rd, device, "exact", &r->exact);
}

static bool check_format(const reader *rd, const json_t *root) {
    const char *format = json_string_value(json_object_get(root, "format"));
    if (!format || strcmp(format, RECORD_FORMAT) != 0)
        return io_fail(rd->error, "%s is JSON, but not from 'glcluster bench -o'", rd->file);
    uint32_t version = 0;
    return read_count(rd, root, "format_version", &version) &&
           (version <= RECORD_FORMAT_VERSION ||
            io_fail(rd->error,
                    "%s has format version %u, and this glcluster reads up to %d; use a later one",
                    rd->file, version, RECORD_FORMAT_VERSION));
}

static bool read_root(const reader *rd, const json_t *root, record *r) {
    return check_format(rd, root) && READ_TEXT(rd, root, "glcluster", r->glcluster) &&
           read_flag(rd, root, "quick", &r->quick) &&
           read_flag(rd, root, "edited_shaders", &r->edited_shaders) && read_device(*rd, root, r) &&
           READ_TEXT(rd, root, "cpu", r->cpu) &&
           (is_null(root, "timer_fault") || READ_TEXT(rd, root, "timer_fault", r->timer_fault)) &&
           read_tests(*rd, root, "rates", read_rate, r) &&
           read_tests(*rd, root, "fits", read_fit, r);
}

static bool parse(const reader *rd, const char *text, size_t size, record *r) {
    if (size > MOST_BYTES)
        return io_fail(rd->error, "%s is over 1 MiB, so not from 'glcluster bench'", rd->file);
    static const char bom[] = "\xEF\xBB\xBF";
    const size_t start = strncmp(text, bom, strlen(bom)) == 0 ? strlen(bom) : 0;
    json_error_t fault;
    json_t *root = json_loadb(text + start, size - start, JSON_REJECT_DUPLICATES, &fault);
    if (!root)
        return io_fail(rd->error,
                       "%s, line %d, column %d: %s; expected the UTF-8 JSON of 'glcluster bench "
                       "-o'",
                       rd->file, fault.line, fault.column, fault.text);
    const bool ok = read_root(rd, root, r);
    json_decref(root);
    return ok;
}

bool record_read(const char *path, record *r, io_error *error) {
    source *in = NULL;
    if (!source_open(path, &in, error)) return false;
    const reader rd = {.file = source_name(in), .error = error};
    char *text = calloc(MOST_BYTES + 1, 1);
    size_t size = 0;
    const bool ok =
        text ? source_read(in, text, MOST_BYTES + 1, &size, error) && parse(&rd, text, size, r)
             : io_fail(error, "out of memory");
    free(text);
    source_close(in);
    return ok;
}
