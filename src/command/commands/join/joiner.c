#include "command/commands/join/joiner.h"

#include "command/arguments/flag_names.h"
#include "command/base/console.h"
#include "command/commands/join/operands.h"
#include "command/commands/join/printer.h"
#include "command/runtime/library.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    PUSH_VALUES = 1 << 15,
    HISTORY_BYTES = 1 << 24, /* beyond the windows; then a flush lets the histories forget */
};

/* A stream's rows since the last push, by columns. */
typedef struct pending_rows {
    size_t count;
    glc_join_value *values;  /* `capacity` for each column */
    char (*keys)[KEY_BYTES]; /* room for each value */
    glc_join_column *columns;
    double *probabilities;
    uint64_t window; /* the longest of any query on the stream */
    bool has_had_rows;
} pending_rows;

struct joiner {
    glc_context *ctx;
    glc_join *join;
    const schema *schemas;
    size_t stream_count;
    operands *operands;
    pending_rows pending[GLC_MAX_JOIN_STREAMS];
    size_t count, capacity; /* of arrivals since the last push */
    uint8_t *order;
    uint64_t *lines;
    printer *printer; /* NULL when counting */
    history histories[GLC_MAX_JOIN_STREAMS];
    size_t history_bytes; /* added since the last flush */
    double waiting_since;
    bool is_broken;
    io_error failure;
};

static bool on_results(void *user, const glc_join *join, const glc_join_result *results,
                       size_t count) {
    (void)join;
    joiner *j = user;
    j->is_broken = !printer_put(j->printer, results, count, &j->failure);
    return !j->is_broken;
}

static bool create_join(joiner *j, const request *r, char *const *queries, const settings *s,
                        bool prints, io_error *error) {
    glc_join_stream streams[GLC_MAX_JOIN_STREAMS];
    for (size_t k = 0; k < r->stream_count; k++)
        streams[k] = (glc_join_stream){r->names[k], j->schemas[k].names, j->schemas[k].count};
    glc_join_options options;
    glc_join_options_init(&options, sizeof options);
    options.results = prints ? on_results : NULL;
    options.user = j;
    options.min_probability = s->min_probability;
    const glc_status status =
        glc_join_create(j->ctx, streams, r->stream_count, (const char *const *)queries,
                        r->query_count, &options, &j->join);
    if (library_check(j->ctx, status, NULL, error)) return true;
    error->has_lines = true;
    return false;
}

/* The queries are first parsed as typed, which tells the column that each constant meets. */
static bool create_keyed_join(joiner *j, const request *r, const settings *s, bool prints,
                              io_error *error) {
    if (!create_join(j, r, r->queries, s, prints, error)) return false;
    j->operands = operands_create(j->schemas, r->stream_count, j->join, s->table.decimal);
    char *keyed[GLC_MAX_JOIN_QUERIES] = {0};
    bool ok = j->operands != NULL;
    bool differs = false;
    for (size_t q = 0; ok && q < r->query_count; q++) {
        keyed[q] = operands_key_query(j->operands, r->queries[q]);
        ok = keyed[q] != NULL;
        differs |= ok && strcmp(keyed[q], r->queries[q]) != 0;
    }
    if (!ok) {
        io_fail(error, "out of memory");
    } else if (differs) {
        glc_join_destroy(j->join);
        ok = create_join(j, r, keyed, s, prints, error);
    }
    for (size_t q = 0; q < r->query_count; q++) free(keyed[q]);
    return ok;
}

static bool make_pending(pending_rows *rows, size_t width, size_t capacity) {
    rows->values = malloc((width + 1) * capacity * sizeof *rows->values);
    rows->keys = malloc((width + 1) * capacity * sizeof *rows->keys);
    rows->columns = malloc((width + 1) * sizeof *rows->columns);
    rows->probabilities = malloc(capacity * sizeof *rows->probabilities);
    if (!rows->values || !rows->keys || !rows->columns || !rows->probabilities) return false;
    for (size_t i = 0; i < width; i++)
        rows->columns[i] = (glc_join_column){GLC_JOIN_TYPE_MIXED, rows->values + i * capacity};
    return true;
}

static bool make_buffers(joiner *j) {
    size_t columns = 1;
    for (size_t k = 0; k < j->stream_count; k++) columns += j->schemas[k].count;
    j->capacity = 1 + PUSH_VALUES / columns;
    j->order = malloc(j->capacity);
    j->lines = malloc(j->capacity * sizeof *j->lines);
    for (size_t k = 0; k < j->stream_count; k++)
        if (!make_pending(&j->pending[k], j->schemas[k].count, j->capacity)) return false;
    return j->order && j->lines;
}

static void size_histories(joiner *j) {
    const glc_join_info *info = joiner_info(j);
    for (size_t k = 0; k < j->stream_count; k++) j->histories[k].width = j->schemas[k].count;
    for (size_t i = 0; i < info->query_count; i++) {
        const glc_join_query_info *q = info->queries[i];
        for (size_t way = 0; way < q->ways; way++) {
            pending_rows *rows = &j->pending[q->streams[way]];
            if (q->window > rows->window) rows->window = q->window;
        }
    }
}

bool joiner_create(glc_context *ctx, const request *r, const schema *schemas, const settings *s,
                   output *out, joiner **made, io_error *error) {
    joiner *j = *made = malloc(sizeof *j);
    if (!j) return io_fail(error, "out of memory");
    *j = (joiner){.ctx = ctx, .schemas = schemas, .stream_count = r->stream_count};
    if (!create_keyed_join(j, r, s, out != NULL, error)) return false;
    if (!make_buffers(j)) return io_fail(error, "out of memory");
    size_histories(j);
    for (size_t k = 0; k < j->stream_count; k++)
        if (j->pending[k].window == 0)
            console_warningf("no query names the stream %s", schemas[k].name);
    return !out || printer_create(out, s->json, j->join, j->histories, &j->printer, error);
}

void joiner_destroy(joiner *j) {
    if (!j) return;
    operands_destroy(j->operands);
    printer_destroy(j->printer);
    glc_join_destroy(j->join);
    for (size_t k = 0; k < j->stream_count; k++) {
        free(j->pending[k].values);
        free(j->pending[k].keys);
        free(j->pending[k].columns);
        free(j->pending[k].probabilities);
        history_free(&j->histories[k]);
    }
    free(j->order);
    free(j->lines);
    free(j);
}

static bool read_probability(const schema *s, const typed_cell *row, uint64_t line, double *p,
                             io_error *error) {
    *p = 1;
    if (s->probability == NO_COLUMN) return true;
    const typed_cell *cell = &row[s->probability];
    *p = -1;
    if (cell->value.type == GLC_JOIN_TYPE_REAL) *p = cell->value.real;
    if (cell->value.type == GLC_JOIN_TYPE_INTEGER) *p = (double)cell->value.integer;
    return (*p >= 0 && *p <= 1) || cells_blame(s->table, line, s->probability, cell->spelling,
                                               "is no probability; write a number from 0 to 1, or "
                                               "choose another column or none with --probability",
                                               error);
}

static bool remember(joiner *j, size_t stream, span cell, io_error *error) {
    j->history_bytes += cell.length + sizeof(size_t);
    return !j->printer || history_add(&j->histories[stream], cell, error);
}

bool joiner_add(joiner *j, size_t stream, const typed_cell *row, uint64_t line, io_error *error) {
    const schema *s = &j->schemas[stream];
    pending_rows *rows = &j->pending[stream];
    if (!read_probability(s, row, line, &rows->probabilities[rows->count], error)) return false;
    for (size_t i = 0; i < s->count; i++) {
        const typed_cell *cell = &row[s->places[i]];
        const size_t at = i * j->capacity + rows->count;
        if (!operands_key_cell(j->operands, stream, i, cell, line, rows->keys[at],
                               &rows->values[at], error) ||
            !remember(j, stream, cell->spelling, error))
            return false;
    }
    rows->count++;
    rows->has_had_rows = true;
    j->order[j->count] = (uint8_t)stream;
    j->lines[j->count++] = line;
    return j->count < j->capacity || joiner_push(j, error);
}

/* A failed write has ended the join from within, and is then the failure to tell. */
static bool check(joiner *j, glc_status status, io_error *error) {
    if (!j->is_broken) j->is_broken = !library_check(j->ctx, status, NULL, &j->failure);
    if (j->is_broken) *error = j->failure;
    return !j->is_broken;
}

/* The library's message begins with "join: ", and people need the line. */
static bool fail_arrival(const joiner *j, size_t i, io_error *error) {
    const char *message = library_message(j->ctx);
    const char *colon = strstr(message, ": ");
    return io_fail(error, "%s, line %" PRIu64 ": %s", input_name(j->schemas[j->order[i]].path),
                   j->lines[i], colon ? colon + 2 : message);
}

static bool hand_over(joiner *j, io_error *error) {
    if (j->count == 0 || j->is_broken) return check(j, GLC_OK, error);
    glc_join_tuples tuples[GLC_MAX_JOIN_STREAMS];
    for (size_t k = 0; k < j->stream_count; k++) {
        pending_rows *rows = &j->pending[k];
        tuples[k] = (glc_join_tuples){rows->count, rows->columns, rows->probabilities};
        rows->count = 0;
    }
    if (j->waiting_since == 0) j->waiting_since = console_clock();
    const uint64_t before = joiner_info(j)->arrivals;
    const glc_status status = glc_join_push(j->join, j->order, j->count, tuples);
    j->count = 0;
    operands_forget_keys(j->operands);
    if (status == GLC_ERR_DATA) return fail_arrival(j, joiner_info(j)->arrivals - before, error);
    return check(j, status, error);
}

bool joiner_push(joiner *j, io_error *error) {
    if (j->printer && j->history_bytes > HISTORY_BYTES) return joiner_flush(j, error);
    return hand_over(j, error);
}

bool joiner_flush(joiner *j, io_error *error) {
    if (!hand_over(j, error) || !check(j, glc_join_flush(j->join), error)) return false;
    j->waiting_since = 0;
    j->history_bytes = 0;
    if (!j->printer) return true;
    for (size_t k = 0; k < j->stream_count; k++)
        history_trim(&j->histories[k], j->pending[k].window);
    j->is_broken = !printer_flush(j->printer, &j->failure);
    return check(j, GLC_OK, error);
}

void joiner_warn_of_empty_streams(const joiner *j) {
    for (size_t k = 0; k < j->stream_count; k++)
        if (j->pending[k].window > 0 && !j->pending[k].has_had_rows)
            console_warningf("%s gave no row of the stream %s, so its queries have no results",
                             input_name(j->schemas[k].path), j->schemas[k].name);
}

double joiner_waiting_since(const joiner *j) {
    return j->waiting_since;
}

const glc_join_info *joiner_info(const joiner *j) {
    return glc_join_describe(j->join);
}
