#include "cli/json.h"

#include "cli/console.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

json_t *json_of_text(const char *text) {
    json_t *string = json_string(text);
    char *ascii = string ? NULL : strdup(text);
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

typedef struct member {
    const char *key;
    json_t *value;
} member;

/* Takes the values. */
static json_t *object_of(const member *members, size_t count) {
    json_t *object = json_object();
    bool whole = true;
    for (size_t i = 0; i < count; i++)
        whole &= json_object_set_new(object, members[i].key, members[i].value) == 0;
    if (whole) return object;
    json_decref(object);
    return NULL;
}

static json_t *seconds_of(const job *j) {
    const glc_seconds *s = j->result->seconds;
    const struct {
        const char *key;
        double seconds;
    } parts[] = {{"read", j->read_seconds}, {"setup", j->setup_seconds},
                 {"upload", s->upload},     {"init", s->init},
                 {"fit", s->fit},           {"assign", s->assign},
                 {"readback", s->readback}, {"update", s->update},
                 {"total", console_clock()}};
    member known[sizeof parts / sizeof *parts];
    size_t count = 0;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (parts[i].seconds >= 0)
            known[count++] = (member){parts[i].key, json_real(parts[i].seconds)};
    return object_of(known, count);
}

json_t *json_of_job(const job *j) {
    const glc_result *r = j->result;
    json_t *sizes = json_array();
    for (size_t c = 0; c < r->k; c++)
        sizes = json_appended(sizes, json_integer((json_int_t)r->sizes[c]));
    json_t *columns = json_array();
    for (size_t c = 0; c < r->d; c++)
        columns = json_appended(columns, json_of_text(j->input.names[c]));
    const member members[] = {
        {"n", json_integer((json_int_t)r->n)},
        {"d", json_integer((json_int_t)r->d)},
        {"k", json_integer((json_int_t)r->k)},
        {"columns", columns},
        {"dropped", json_integer((json_int_t)r->dropped)},
        {"engine", json_string(r->engine)},
        {"renderer", json_of_text(r->renderer)},
        {"iterations", json_integer(r->iterations)},
        {"assignments", json_integer(r->assignments)},
        {"converged", json_boolean(r->converged)},
        {"inertia", isfinite(r->inertia) ? json_real(r->inertia) : json_null()},
        {"sizes", sizes},
        {"hash", json_sprintf("%016" PRIx64, glc_result_hash(r))},
        {"seconds", seconds_of(j)},
    };
    return object_of(members, sizeof members / sizeof *members);
}

bool json_print(json_t *value, io_error *error) {
    char *text = value ? json_dumps(value, 0) : NULL;
    json_decref(value);
    if (!text) return io_fail(error, "out of memory while writing JSON");
    puts(text);
    free(text);
    return true;
}
