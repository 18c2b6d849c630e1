/* Jansson turns a NULL value into a NULL container, so one test at the end finds any failure. */
#include "lab/measure/bench/file.h"

#include <jansson.h>

static const char *text_or_null(const char *text) {
    return text[0] ? text : NULL;
}

static json_t *json_of_spread(const spread *s) {
    if (s->median <= 0) return json_null();
    return json_pack("{sf sf sf}", "median", s->median, "min", s->min, "max", s->max);
}

static json_t *json_of_work(const test *t) {
    if (!test_is_fit(t))
        return json_pack("{ss si ss}", "name", t->name, "version", (int)t->version, "unit",
                         t->unit);
    return json_pack("{ss si si si si si ss ss?}", "name", t->name, "version", (int)t->version, "n",
                     (int)t->n, "d", (int)t->d, "k", (int)t->k, "iterations", (int)t->iterations,
                     "engine", t->engine, "hash", text_or_null(t->hash));
}

static json_t *json_of_outcome(const test *t) {
    const char *status = test_status_words[t->status];
    if (t->status != TEST_PASSED)
        return json_pack("{ss ss}", "status", status, "reason", t->reason);
    json_t *amount = test_is_fit(t) ? NULL : json_integer((json_int_t)t->amount);
    return json_pack("{ss so* si so so}", "status", status, "amount", amount, "runs", (int)t->runs,
                     "wall", json_of_spread(&t->wall), "gpu", json_of_spread(&t->gpu));
}

static json_t *json_of_tests(const record *r, bool fits) {
    json_t *list = json_array();
    bool whole = true;
    for (const test *t = r->tests; t < r->tests + r->count; t++) {
        if (test_is_fit(t) != fits) continue;
        json_t *item = json_of_work(t);
        json_t *outcome = json_of_outcome(t);
        whole &= json_object_update(item, outcome) == 0;
        whole &= json_array_append_new(list, item) == 0;
        json_decref(outcome);
    }
    if (whole) return list;
    json_decref(list);
    return NULL;
}

static json_t *json_of_device(const record *r) {
    if (!r->renderer[0]) return json_null();
    return json_pack("{ss ss ss ss sb sb}", "renderer", r->renderer, "vendor", r->vendor, "version",
                     r->driver, "context", r->context, "software", r->software, "exact", r->exact);
}

char *record_to_json(const record *r, bool indented) {
    json_t *root =
        json_pack("{ss si ss sb sb so ss ss? so so}", "format", RECORD_FORMAT, "format_version",
                  RECORD_FORMAT_VERSION, "glcluster", r->glcluster, "quick", r->quick,
                  "edited_shaders", r->edited_shaders, "device", json_of_device(r), "cpu", r->cpu,
                  "timer_fault", text_or_null(r->timer_fault), "rates", json_of_tests(r, false),
                  "fits", json_of_tests(r, true));
    const size_t indent = indented ? JSON_INDENT(1) : 0;
    char *text = root ? json_dumps(root, indent | JSON_REAL_PRECISION(6)) : NULL;
    json_decref(root);
    return text;
}
