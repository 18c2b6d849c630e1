#include "command/commands/stream/conveyor.h"

#include "command/base/interrupt.h"
#include "command/base/numbers.h"
#include "command/dataset/dataset.h"
#include "command/runtime/library.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    PARCEL_VALUES = 1 << 18,
    MOST_PARCEL_ROWS = 1 << 13,
    WAIT_NS = 50 * 1000 * 1000,
    STACK_BYTES = 8 << 20
};

struct conveyor {
    table *source;
    const char *name;
    bookmark taken; /* by an earlier run */
    bookmark read;
    bool has_passed_empty_row;
    size_t d, capacity;
    pthread_t reader;
    bool is_running;
    pthread_mutex_t lock; /* over `filling` and what it points to */
    pthread_cond_t changed;
    parcel parcels[2];
    parcel *filling;
    double *weights[2]; /* the parcels', whether they use them or not */
};

static atomic_bool stopping;

bool conveyor_is_cancelled(void) {
    return atomic_load(&stopping) || interrupt_is_pending();
}

static size_t row_bytes(const glc_matrix *m) {
    return m->d * (m->type == GLC_FLOAT32 ? sizeof(float) : sizeof(double));
}

glc_matrix parcel_rows(const parcel *p, size_t first, size_t n) {
    const glc_matrix *all = &p->rows;
    return (glc_matrix){(const char *)all->values + first * row_bytes(all), n, all->d, 0,
                        all->type};
}

static uint64_t mix(uint64_t hash, double value) {
    uint64_t bits = UINT64_MAX; /* NaNs differ between machines */
    if (!isnan(value)) memcpy(&bits, &value, sizeof bits);
    hash = (hash ^ bits) * 0x9e3779b97f4a7c15U + 1;
    return hash ^ hash >> 32;
}

/* Moves the reader's bookmark over row `i` of `batch` or, without a batch, over a bad row. */
static row_tag tag_row(conveyor *c, const table_batch *batch, size_t i) {
    uint64_t hash = mix(c->read.fingerprint, batch && batch->weights ? batch->weights[i] : 1);
    for (size_t j = 0; batch && j < c->d; j++)
        hash = mix(hash, matrix_value(&batch->features, i, j));
    c->read = (bookmark){c->read.rows + 1, hash};
    return (row_tag){batch ? table_line(c->source, i) : 0, hash, !batch};
}

/* Takes the lock once the parcel has room, and returns how much: 0 when the conveyor stops. */
static size_t lock_room(conveyor *c) {
    pthread_mutex_lock(&c->lock);
    while (c->filling->rows.n == c->capacity && !atomic_load(&stopping))
        pthread_cond_wait(&c->changed, &c->lock);
    return atomic_load(&stopping) ? 0 : c->capacity - c->filling->rows.n;
}

static void unlock(conveyor *c) {
    pthread_cond_signal(&c->changed);
    pthread_mutex_unlock(&c->lock);
}

static void send_rows(conveyor *c, const table_batch *batch, size_t first) {
    const glc_matrix *x = &batch->features;
    for (size_t count = 1; first < x->n && count > 0; first += count) {
        const size_t room = lock_room(c);
        count = x->n - first < room ? x->n - first : room;
        parcel *p = c->filling;
        p->rows.type = x->type;
        p->weights = batch->weights ? c->weights[p - c->parcels] : NULL;
        memcpy((char *)p->rows.values + p->rows.n * row_bytes(x),
               (const char *)x->values + first * row_bytes(x), count * row_bytes(x));
        for (size_t i = first; i < first + count; i++) {
            if (batch->weights) p->weights[p->rows.n] = batch->weights[i];
            p->tags[p->rows.n++] = tag_row(c, batch, i);
        }
        unlock(c);
    }
}

static void send_bad_row(conveyor *c, const io_error *fault) {
    if (lock_room(c) > 0) {
        parcel *p = c->filling;
        p->tags[p->rows.n++] = tag_row(c, NULL, 0);
        if (p->bad_count < NAMED_BAD_ROWS) p->faults[p->bad_count] = *fault;
        p->bad_count++;
    }
    unlock(c);
}

static bool fail_other_input(const conveyor *c, io_error *error) {
    return io_fail(error,
                   "%s does not start with the %s that the checkpoint has taken%s; give --resume "
                   "the same input, or use --continue if it holds only new rows%s",
                   c->name, counted(c->taken.rows, "row").text,
                   c->read.rows < c->taken.rows ? ", but ends sooner" : "",
                   c->has_passed_empty_row ? ". If release 1.0.0 saved the checkpoint, remove the "
                                             "lines of empty cells, which it did not count"
                                           : "");
}

/* Passes over those of `n` rows that an earlier run took, and sets `*passed` to their count. */
static bool pass_over(conveyor *c, const table_batch *batch, size_t n, size_t *passed,
                      io_error *error) {
    if (c->read.rows >= c->taken.rows) return true;
    while (*passed < n && c->read.rows < c->taken.rows) {
        c->has_passed_empty_row |= batch && dataset_row_is_empty(&batch->features, *passed);
        tag_row(c, batch, (*passed)++);
    }
    const bool agrees =
        c->read.rows < c->taken.rows ? n > 0 : c->read.fingerprint == c->taken.fingerprint;
    return agrees || fail_other_input(c, error);
}

static bool send_all(conveyor *c, io_error *error) {
    while (!atomic_load(&stopping)) {
        table_batch batch;
        size_t passed = 0;
        if (table_read(c->source, &batch, error)) {
            if (!pass_over(c, &batch, batch.features.n, &passed, error)) return false;
            if (batch.features.n == 0) break;
            send_rows(c, &batch, passed);
        } else {
            if (!error->bad_row || !pass_over(c, NULL, 1, &passed, error)) return false;
            if (!passed) send_bad_row(c, error);
        }
    }
    return true;
}

static void *read_all(void *user) {
    conveyor *c = user;
    io_error error = {0};
    const bool ended = send_all(c, &error);
    pthread_mutex_lock(&c->lock);
    c->filling->is_last = true;
    c->filling->has_failed = !ended;
    c->filling->failure = error;
    unlock(c);
    return NULL;
}

static bool make_parcel(conveyor *c, size_t index) {
    parcel *p = &c->parcels[index];
    p->rows = (glc_matrix){.values = malloc(c->capacity * c->d * sizeof(double)), .d = c->d};
    p->tags = malloc(c->capacity * sizeof *p->tags);
    c->weights[index] = malloc(c->capacity * sizeof(double));
    return p->rows.values && p->tags && c->weights[index];
}

/* Some systems give a thread far less stack than the readers have on the main one. */
static int start_reader(conveyor *c) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    const int status = pthread_create(&c->reader, &attributes, read_all, c);
    pthread_attr_destroy(&attributes);
    return status;
}

bool conveyor_start(table *source, const char *name, bookmark taken, conveyor **out,
                    io_error *error) {
    conveyor *c = *out = malloc(sizeof *c);
    if (!c) return io_fail(error, "out of memory");
    const size_t d = table_feature_count(source);
    *c = (conveyor){.source = source, .name = name, .taken = taken, .d = d, .filling = c->parcels};
    c->capacity = PARCEL_VALUES / d < MOST_PARCEL_ROWS ? PARCEL_VALUES / d : MOST_PARCEL_ROWS;
    pthread_mutex_init(&c->lock, NULL);
    pthread_cond_init(&c->changed, NULL);
    if (!make_parcel(c, 0) || !make_parcel(c, 1)) return io_fail(error, "out of memory");
    const int status = start_reader(c);
    c->is_running = status == 0;
    return c->is_running || io_fail(error, "cannot start a thread to read: %s", strerror(status));
}

const parcel *conveyor_take(conveyor *c) {
    enum { SECOND_NS = 1000 * 1000 * 1000 };
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += (until.tv_nsec + WAIT_NS) / SECOND_NS;
    until.tv_nsec = (until.tv_nsec + WAIT_NS) % SECOND_NS;

    pthread_mutex_lock(&c->lock);
    const parcel *full = c->filling;
    while (full->rows.n == 0 && !full->is_last &&
           pthread_cond_timedwait(&c->changed, &c->lock, &until) == 0)
        continue;
    c->filling = &c->parcels[full == c->parcels];
    c->filling->rows.n = c->filling->bad_count = 0;
    unlock(c);
    return full;
}

void conveyor_stop(conveyor *c) {
    if (!c) return;
    pthread_mutex_lock(&c->lock);
    atomic_store(&stopping, true);
    unlock(c);
    if (c->is_running) pthread_join(c->reader, NULL);
    atomic_store(&stopping, false);
    pthread_cond_destroy(&c->changed);
    pthread_mutex_destroy(&c->lock);
    for (size_t i = 0; i < 2; i++) {
        free((void *)c->parcels[i].rows.values);
        free(c->parcels[i].tags);
        free(c->weights[i]);
    }
    free(c);
}
