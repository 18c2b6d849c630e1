#include "command/commands/stream/row_queue.h"

#include "command/base/interrupt.h"
#include "command/base/numbers.h"
#include "command/runtime/library.h"
#include "library/os/command/thread.h"
#include "library/os/os.h"

#include <errno.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_VALUES = 1 << 18, MOST_CHUNK_ROWS = 1 << 13 };
static const double longest_wait = 0.05; /* seconds */

struct row_queue {
    table *source;
    const char *name;
    bookmark taken; /* by an earlier run */
    bookmark read;  /* of those */
    bookmark sent;
    bool wants_taken, wants_cells;
    size_t d, capacity;
    os_thread *reader; /* whose lock is over `filling` and what it points to */
    chunk chunks[2];
    chunk *filling;
    double *weights[2]; /* the chunks', whether they use them or not */
};

static atomic_bool stopping;

bool row_queue_is_cancelled(void) {
    return atomic_load(&stopping) || interrupt_is_pending();
}

static uint64_t mix(uint64_t hash, double value) {
    uint64_t bits = UINT64_MAX; /* NaNs differ between machines */
    if (!isnan(value)) memcpy(&bits, &value, sizeof bits);
    hash = (hash ^ bits) * 0x9e3779b97f4a7c15U + 1;
    return hash ^ hash >> 32;
}

/* Moves `place` over row `i` of `batch` or, without a batch, over a bad row. */
static void move_on(bookmark *place, const table_batch *batch, size_t i) {
    uint64_t hash = mix(place->fingerprint, batch && batch->weights ? batch->weights[i] : 1);
    for (size_t j = 0; batch && j < batch->features.d; j++)
        hash = mix(hash, matrix_value(&batch->features, i, j));
    *place = (bookmark){place->rows + 1, hash};
}

/* Completes the chunk's next row, whose values are in place. */
static bool add_row(row_queue *q, const table_batch *batch, size_t i, io_error *error) {
    chunk *p = q->filling;
    const span *cells = NULL;
    const span object = batch && q->wants_cells ? table_object(q->source, i) : span_of("");
    if (q->wants_cells && ((batch && !table_cells(q->source, i, &cells, error)) ||
                           !cell_store_add(&p->text, cells, object, error)))
        return false;
    move_on(&q->sent, batch, i);
    if (batch && batch->weights) p->weights[p->rows.n] = batch->weights[i];
    p->tags[p->rows.n++] =
        (row_tag){batch ? table_line(q->source, i) : 0, q->sent.fingerprint, !batch};
    return true;
}

/* Takes the lock once the chunk has room, and returns how much: 0 when the queue stops. */
static size_t lock_room(row_queue *q) {
    os_thread_lock(q->reader);
    while (q->filling->rows.n == q->capacity && !atomic_load(&stopping))
        os_thread_wait(q->reader, INFINITY);
    return atomic_load(&stopping) ? 0 : q->capacity - q->filling->rows.n;
}

static bool send_rows(row_queue *q, const table_batch *batch, size_t first, io_error *error) {
    bool ok = true;
    const glc_matrix *x = &batch->features;
    for (size_t count = 1; ok && first < x->n && count > 0; first += count) {
        const size_t room = lock_room(q);
        count = x->n - first < room ? x->n - first : room;
        chunk *p = q->filling;
        p->rows.type = x->type;
        p->weights = batch->weights ? q->weights[p - q->chunks] : NULL;
        memcpy((char *)p->rows.values + p->rows.n * matrix_row_bytes(x),
               (const char *)x->values + first * matrix_row_bytes(x), count * matrix_row_bytes(x));
        for (size_t i = first; ok && i < first + count; i++) ok = add_row(q, batch, i, error);
        os_thread_unlock(q->reader);
    }
    return ok;
}

/* `error` comes with the row's fault. */
static bool send_bad_row(row_queue *q, io_error *error) {
    const bool is_new = q->sent.rows >= q->taken.rows;
    bool ok = true;
    if (lock_room(q) > 0) {
        chunk *p = q->filling;
        if (is_new && p->bad_count < NAMED_BAD_ROWS) p->faults[p->bad_count] = *error;
        p->bad_count += is_new;
        ok = add_row(q, NULL, 0, error);
    }
    os_thread_unlock(q->reader);
    return ok;
}

static bool fail_other_input(const row_queue *q, io_error *error) {
    return io_fail(error,
                   "%s does not start with the %s that the checkpoint has taken%s; give --resume "
                   "the same input, or use --continue if it holds only new rows",
                   q->name, counted(q->taken.rows, "row").text,
                   q->read.rows < q->taken.rows ? ", but ends sooner" : "");
}

/* Passes over those of `n` rows that an earlier run took, and sets `*passed` to their count. */
static bool pass_over(row_queue *q, const table_batch *batch, size_t n, size_t *passed,
                      io_error *error) {
    if (q->read.rows >= q->taken.rows) return true;
    while (*passed < n && q->read.rows < q->taken.rows) move_on(&q->read, batch, (*passed)++);
    const bool agrees =
        q->read.rows < q->taken.rows ? n > 0 : q->read.fingerprint == q->taken.fingerprint;
    return agrees || fail_other_input(q, error);
}

static bool send_all(row_queue *q, io_error *error) {
    while (!atomic_load(&stopping)) {
        table_batch batch;
        size_t passed = 0;
        if (table_read(q->source, &batch, error)) {
            if (!pass_over(q, &batch, batch.features.n, &passed, error)) return false;
            if (batch.features.n == 0) break;
            if (!send_rows(q, &batch, q->wants_taken ? 0 : passed, error)) return false;
        } else {
            if (!error->bad_row || !pass_over(q, NULL, 1, &passed, error)) return false;
            if ((!passed || q->wants_taken) && !send_bad_row(q, error)) return false;
        }
    }
    return true;
}

static void *read_all(void *user) {
    row_queue *q = user;
    io_error error = {0};
    const bool ended = send_all(q, &error);
    os_thread_lock(q->reader);
    q->filling->is_last = true;
    q->filling->has_failed = !ended;
    q->filling->failure = error;
    os_thread_unlock(q->reader);
    return NULL;
}

static bool make_chunk(row_queue *q, size_t index) {
    chunk *p = &q->chunks[index];
    p->rows = (glc_matrix){.values = malloc(q->capacity * q->d * sizeof(double)), .d = q->d};
    p->text.width = table_column_count(q->source) + 1;
    p->tags = malloc(q->capacity * sizeof *p->tags);
    q->weights[index] = malloc(q->capacity * sizeof(double));
    return p->rows.values && p->tags && q->weights[index];
}

bool row_queue_start(row_request request, row_queue **out, io_error *error) {
    row_queue *q = *out = malloc(sizeof *q);
    if (!q) return io_fail(error, "out of memory");
    const size_t d = table_feature_count(request.source);
    *q = (row_queue){.source = request.source,
                     .name = request.name,
                     .taken = request.taken,
                     .sent = request.wants_taken ? (bookmark){0} : request.taken,
                     .wants_taken = request.wants_taken,
                     .wants_cells = request.wants_cells,
                     .d = d,
                     .filling = q->chunks};
    q->capacity = CHUNK_VALUES / d < MOST_CHUNK_ROWS ? CHUNK_VALUES / d : MOST_CHUNK_ROWS;
    q->reader = os_thread_create();
    if (!q->reader || !make_chunk(q, 0) || !make_chunk(q, 1))
        return io_fail(error, "out of memory");
    return os_thread_start(q->reader, read_all, q) ||
           io_fail(error, "cannot start a thread to read: %s", strerror(errno));
}

const chunk *row_queue_take(row_queue *q) {
    const double deadline = glc_now() + longest_wait;
    os_thread_lock(q->reader);
    const chunk *full = q->filling;
    while (full->rows.n == 0 && !full->is_last && os_thread_wait(q->reader, deadline)) continue;
    q->filling = &q->chunks[full == q->chunks];
    q->filling->rows.n = q->filling->text.rows = q->filling->bad_count = 0;
    os_thread_unlock(q->reader);
    return full;
}

void row_queue_stop(row_queue *q) {
    if (!q) return;
    atomic_store(&stopping, true);
    os_thread_destroy(q->reader);
    atomic_store(&stopping, false);
    for (size_t i = 0; i < 2; i++) {
        free((void *)q->chunks[i].rows.values);
        free(q->chunks[i].tags);
        cell_store_free(&q->chunks[i].text);
        free(q->weights[i]);
    }
    free(q);
}
