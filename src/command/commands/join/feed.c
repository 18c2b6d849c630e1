#include "command/commands/join/feed.h"

#include "command/base/interrupt.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

struct feed {
    const char *path;
    table_options options;
    cell_table *table;
    pthread_t thread;
    bool is_running;
    cell_batch batches[2];
    pthread_mutex_t lock; /* over all that follows */
    pthread_cond_t changed;
    uint64_t filled, taken, returned; /* counts of batches */
    bool has_ended, has_failed;
    io_error failure;
};

static atomic_bool closing;

static bool is_cancelled(void) {
    return atomic_load(&closing) || interrupt_is_pending();
}

bool feed_is_pipe(const char *path) {
    struct stat status;
    const int found = strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &status) : stat(path, &status);
    return found == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

/* Some systems give a thread far less stack than the readers have on the main one. */
static bool start_thread(feed *f, void *(*work)(void *), io_error *error) {
    enum { STACK_BYTES = 8 << 20 };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    const int status = pthread_create(&f->thread, &attributes, work, f);
    pthread_attr_destroy(&attributes);
    f->is_running = status == 0;
    return f->is_running || io_fail(error, "cannot start a thread to read: %s", strerror(status));
}

static void await_thread(feed *f) {
    if (f->is_running) pthread_join(f->thread, NULL);
    f->is_running = false;
}

static void *open_table(void *user) {
    feed *f = user;
    f->has_failed = !cells_open(f->path, &f->options, &f->table, &f->failure);
    return NULL;
}

bool feed_open(const char *path, const table_options *options, feed **out, io_error *error) {
    feed *f = *out = malloc(sizeof *f);
    if (!f) return io_fail(error, "out of memory");
    *f = (feed){.path = path, .options = *options};
    f->options.cancelled = is_cancelled;
    pthread_mutex_init(&f->lock, NULL);
    pthread_cond_init(&f->changed, NULL);
    return feed_is_pipe(path) ? start_thread(f, open_table, error)
                              : cells_open(path, &f->options, &f->table, error);
}

bool feed_await_header(feed *f, io_error *error) {
    await_thread(f);
    if (f->has_failed) *error = f->failure;
    return !f->has_failed;
}

cell_table *feed_table(const feed *f) {
    return f->table;
}

static void unlock(feed *f) {
    pthread_cond_broadcast(&f->changed);
    pthread_mutex_unlock(&f->lock);
}

static bool await_free_batch(feed *f) {
    pthread_mutex_lock(&f->lock);
    while (f->filled == f->returned + 2 && !atomic_load(&closing))
        pthread_cond_wait(&f->changed, &f->lock);
    pthread_mutex_unlock(&f->lock);
    return !atomic_load(&closing);
}

static void *read_table(void *user) {
    feed *f = user;
    while (!f->has_ended && await_free_batch(f)) {
        cell_batch *batch = &f->batches[f->filled % 2];
        batch->rows = 0;
        const bool ok = is_cancelled() ? io_fail(&f->failure, "stopped")
                                       : cells_read(f->table, batch, &f->failure);
        pthread_mutex_lock(&f->lock);
        f->filled += batch->rows > 0;
        f->has_failed = !ok;
        f->has_ended = !ok || batch->rows == 0;
        unlock(f);
    }
    return NULL;
}

bool feed_start(feed *f, io_error *error) {
    return start_thread(f, read_table, error);
}

static bool has_answer(const feed *f) {
    return f->taken < f->filled || f->has_ended;
}

bool feed_is_ready(feed *f, double seconds) {
    enum { SECOND_NS = 1000 * 1000 * 1000 };
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    const int64_t ns = until.tv_nsec + (seconds > 0 ? (int64_t)(seconds * SECOND_NS) : 0);
    until = (struct timespec){until.tv_sec + ns / SECOND_NS, ns % SECOND_NS};

    pthread_mutex_lock(&f->lock);
    while (!has_answer(f) && pthread_cond_timedwait(&f->changed, &f->lock, &until) == 0) continue;
    const bool ready = has_answer(f);
    pthread_mutex_unlock(&f->lock);
    return ready;
}

bool feed_take(feed *f, const cell_batch **batch, io_error *error) {
    static const cell_batch no_rows;
    pthread_mutex_lock(&f->lock);
    f->returned = f->taken;
    while (!has_answer(f)) pthread_cond_wait(&f->changed, &f->lock);
    const bool has_rows = f->taken < f->filled;
    const bool ok = has_rows || !f->has_failed;
    *batch = has_rows ? &f->batches[f->taken++ % 2] : &no_rows;
    if (!ok) *error = f->failure;
    unlock(f);
    return ok;
}

void feed_close(feed *f) {
    if (!f) return;
    pthread_mutex_lock(&f->lock);
    atomic_store(&closing, true);
    unlock(f);
    await_thread(f);
    pthread_cond_destroy(&f->changed);
    pthread_mutex_destroy(&f->lock);
    cells_close(f->table);
    for (size_t i = 0; i < 2; i++) cell_batch_free(&f->batches[i]);
    free(f);
}
