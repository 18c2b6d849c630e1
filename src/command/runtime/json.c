#include "command/runtime/json.h"

#include "command/base/span.h"

#include <inttypes.h>
#include <math.h>

json_t *json_of_text(const char *text) {
    json_t *string = json_string(text);
    char *ascii = string ? NULL : text_copy(text);
    if (!ascii) return string;
    for (char *c = ascii; *c; c++)
        if ((unsigned char)*c > 127) *c = '?';
    string = json_string(ascii);
    free(ascii);
    return string;
}

json_t *json_appended(json_t *list, json_t *item) {
    if (json_array_append_new(list, item) == 0) return list;
    json_decref(list);
    return NULL;
}

json_t *json_of_real(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *json_of_reals(const double *values, size_t n) {
    json_t *list = json_array();
    for (size_t i = 0; i < n; i++) list = json_appended(list, json_of_real(values[i]));
    return list;
}

json_t *json_of_hash(uint64_t hash) {
    return json_sprintf("%016" PRIx64, hash);
}

json_t *json_of_count(uint64_t count) {
    return json_integer((json_int_t)count);
}

json_t *json_of_counts(const uint64_t *counts, size_t n) {
    json_t *list = json_array();
    for (size_t i = 0; i < n; i++) list = json_appended(list, json_of_count(counts[i]));
    return list;
}

json_t *json_of_members(const json_member *members, size_t count) {
    json_t *object = json_object();
    bool whole = true;
    for (size_t i = 0; i < count; i++)
        whole &= json_object_set_new(object, members[i].key, members[i].value) == 0;
    if (whole) return object;
    json_decref(object);
    return NULL;
}

json_t *json_of_list(const json_member *members) {
    size_t count = 0;
    while (members[count].key) count++;
    return json_of_members(members, count);
}

json_t *json_merged(json_t *object, json_t *more) {
    const bool merged = json_object_update(object, more) == 0;
    json_decref(more);
    if (merged) return object;
    json_decref(object);
    return NULL;
}

bool json_check_stdout(const settings *s, const output_set *outputs, io_error *error) {
    const char *rival = output_set_stdout_user(outputs);
    return !(s->json || s->every) || !rival ||
           io_fail_usage(error, "%s and %s would both write standard output; give %s a file",
                         s->json ? "--json" : "--every", rival, rival);
}

bool json_print(json_t *value, io_error *error) {
    char *text = value ? json_dumps(value, 0) : NULL;
    json_decref(value);
    if (!text) return io_fail(error, "out of memory while writing JSON");
    puts(text);
    free(text);
    return true;
}
