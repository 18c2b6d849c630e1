#include "command/commands/join/feed.h"

#include "command/base/interrupt.h"
#include "library/os/command/file.h"
#include "library/os/command/thread.h"
#include "library/os/os.h"

#include <errno.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

struct feed {
    const char *path;
    table_options options;
    cell_table *table;
    cell_batch batches[2];
    os_thread *thread;                /* whose lock is over all that follows */
    uint64_t filled, taken, returned; /* counts of batches */
    bool has_ended, has_failed;
    io_error failure;
};

static atomic_bool closing;

static bool is_cancelled(void) {
    return atomic_load(&closing) || interrupt_is_pending();
}

bool feed_is_pipe(const char *path) {
    const os_kind kind = os_argument_info(path, OS_STDIN).kind;
    return kind == OS_PIPE || kind == OS_DEVICE;
}

static bool start_thread(feed *f, void *(*work)(void *), io_error *error) {
    return os_thread_start(f->thread, work, f) ||
           io_fail(error, "cannot start a thread to read: %s", strerror(errno));
}

static void *open_table(void *user) {
    feed *f = user;
    f->has_failed = !cells_open(f->path, &f->options, &f->table, &f->failure);
    return NULL;
}

bool feed_open(const char *path, const table_options *options, feed **out, io_error *error) {
    feed *f = *out = malloc(sizeof *f);
    if (!f) return io_fail(error, "out of memory");
    *f = (feed){.path = path, .options = *options, .thread = os_thread_create()};
    f->options.cancelled = is_cancelled;
    if (!f->thread) return io_fail(error, "out of memory");
    return feed_is_pipe(path) ? start_thread(f, open_table, error)
                              : cells_open(path, &f->options, &f->table, error);
}

bool feed_await_header(feed *f, io_error *error) {
    os_thread_join(f->thread);
    if (f->has_failed) *error = f->failure;
    return !f->has_failed;
}

cell_table *feed_table(const feed *f) {
    return f->table;
}

static bool await_free_batch(feed *f) {
    os_thread_lock(f->thread);
    while (f->filled == f->returned + 2 && !atomic_load(&closing))
        os_thread_wait(f->thread, INFINITY);
    os_thread_unlock(f->thread);
    return !atomic_load(&closing);
}

static void *read_table(void *user) {
    feed *f = user;
    while (!f->has_ended && await_free_batch(f)) {
        cell_batch *batch = &f->batches[f->filled % 2];
        batch->rows = 0;
        const bool ok = is_cancelled() ? io_fail(&f->failure, "stopped")
                                       : cells_read(f->table, batch, &f->failure);
        os_thread_lock(f->thread);
        f->filled += batch->rows > 0;
        f->has_failed = !ok;
        f->has_ended = !ok || batch->rows == 0;
        os_thread_unlock(f->thread);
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
    const double deadline = glc_now() + seconds;
    os_thread_lock(f->thread);
    while (!has_answer(f) && os_thread_wait(f->thread, deadline)) continue;
    const bool ready = has_answer(f);
    os_thread_unlock(f->thread);
    return ready;
}

bool feed_take(feed *f, const cell_batch **batch, io_error *error) {
    static const cell_batch no_rows;
    os_thread_lock(f->thread);
    f->returned = f->taken;
    while (!has_answer(f)) os_thread_wait(f->thread, INFINITY);
    const bool has_rows = f->taken < f->filled;
    const bool ok = has_rows || !f->has_failed;
    *batch = has_rows ? &f->batches[f->taken++ % 2] : &no_rows;
    if (!ok) *error = f->failure;
    os_thread_unlock(f->thread);
    return ok;
}

void feed_close(feed *f) {
    if (!f) return;
    atomic_store(&closing, true);
    os_thread_destroy(f->thread);
    cells_close(f->table);
    for (size_t i = 0; i < 2; i++) cell_batch_free(&f->batches[i]);
    free(f);
}
