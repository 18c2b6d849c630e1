/* The process keeps one list of its stores, since results outlive their contexts.
 *
 * Under a stated budget a thread, the warden, watches how much of the mapped files is resident, and
 * gives it all back to the page cache whenever that passes the room which the other stores leave.
 * No clock keeps up with many readers, or with a system that maps 2 MiB for one row. So the long
 * loops also count the bytes that they pass, and take a look themselves. */
#include "library/core/store.h"

#include "library/os/paging.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    LEAST_STORE = 64 << 10, /* smaller arrays are plain memory, and not listed */
    LEAST_ROOM = 16 << 20,  /* with less, threads would lose pages before they had read them */
    LOOK_BYTES = 8 << 20,   /* that all readers pass between two looks */
    TALLY_BYTES = 64 << 10, /* that one passes before it tells the others */
    PATROL_NANOSECONDS = 250000
};

typedef struct store {
    struct store *next;
    const void *watcher; /* NULL unless the memory is a caller's mapping, which several may watch */
    void *memory;
    size_t bytes;
    int file;       /* -1 unless the store has spilled */
    uint64_t limit; /* the budget that the warden keeps a mapping to; 0 for none */
} store;

static pthread_mutex_t list_mutex = PTHREAD_MUTEX_INITIALIZER;
static store *stores;
static uint64_t held;   /* by stores in memory */
static uint64_t others; /* resident bytes of other files: mostly the program and its libraries */
static atomic_size_t passed; /* by the readers since the last look */

static pthread_mutex_t warden_mutex = PTHREAD_MUTEX_INITIALIZER; /* taken before list_mutex */
static pthread_t warden;
static atomic_bool warden_runs;

static uint64_t stated_budget(const glc_context *ctx) {
    return ctx->on_hardware ? 0 : ctx->options.memory;
}

/* A software renderer's buffers and textures are host memory too, and have the greater claim. */
static uint64_t share_of(const glc_context *ctx, uint64_t budget) {
    return ctx->gl && !ctx->on_hardware ? (budget + 3) / 4 : budget;
}

uint64_t glc_host_budget(glc_context *ctx) {
    if (stated_budget(ctx)) return stated_budget(ctx);
    if (!ctx->free_memory) ctx->free_memory = glc_free_memory();
    return ctx->free_memory / glc_max(ctx->group.host_ranks, 1);
}

/* The least limit of any mapping, or 0. Hold list_mutex. */
static uint64_t tightest_limit(void) {
    uint64_t limit = 0;
    for (const store *s = stores; s; s = s->next)
        if (s->limit && (!limit || s->limit < limit)) limit = s->limit;
    return limit;
}

/* Hold list_mutex. */
static void keep_to_limit(void) {
    const uint64_t limit = tightest_limit();
    const uint64_t room = glc_max(limit > held ? limit - held : 0, LEAST_ROOM);
    if (glc_resident_file_bytes() <= others + room) return;
    for (const store *s = stores; s; s = s->next)
        if (s->limit) glc_give_back_pages(s->memory, s->bytes);
    /* What came back meanwhile must not pass for a library's pages. */
    others = glc_min(glc_resident_file_bytes(), others + LEAST_ROOM / 16);
}

/* A look stays due until it is over, so all who come meanwhile wait for it. */
static void look_after(size_t bytes) {
    pthread_mutex_lock(&list_mutex);
    if (passed >= bytes) {
        keep_to_limit();
        passed = 0;
    }
    pthread_mutex_unlock(&list_mutex);
}

void glc_store_pace(size_t bytes) {
    static _Thread_local size_t untold;
    if (!atomic_load_explicit(&warden_runs, memory_order_relaxed)) return;
    untold += bytes;
    if (untold < TALLY_BYTES) return;
    const size_t total = atomic_fetch_add(&passed, untold) + untold;
    untold = 0;
    if (total >= LOOK_BYTES) look_after(LOOK_BYTES);
}

static void *patrol(void *unused) {
    while (warden_runs) {
        (void)nanosleep(&(struct timespec){0, PATROL_NANOSECONDS}, NULL);
        look_after(0);
    }
    return unused;
}

/* Signals are the program's business, so the warden takes none. */
static bool start_warden(void) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const bool started = pthread_create(&warden, NULL, patrol, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

/* The warden lives only while there is a mapping to watch. */
static void staff(void) {
    pthread_mutex_lock(&warden_mutex);
    pthread_mutex_lock(&list_mutex);
    const bool ran = warden_runs;
    warden_runs = tightest_limit() > 0;
    if (warden_runs && !ran) {
        others = glc_resident_file_bytes();
        warden_runs = start_warden();
    }
    const bool dismissed = ran && !warden_runs;
    pthread_mutex_unlock(&list_mutex);
    if (dismissed) pthread_join(warden, NULL);
    pthread_mutex_unlock(&warden_mutex);
}

static void enlist(store *s) {
    pthread_mutex_lock(&list_mutex);
    s->next = stores;
    stores = s;
    if (s->file < 0 && !s->limit) held += s->bytes;
    pthread_mutex_unlock(&list_mutex);
    if (s->limit) staff();
}

/* Finds a mapping by its watcher, and any other store by its memory. NULL if it is not listed. */
static store *delist(const void *key) {
    pthread_mutex_lock(&list_mutex);
    store **link = &stores;
    while (*link && ((*link)->watcher ? (*link)->watcher : (*link)->memory) != key)
        link = &(*link)->next;
    store *s = *link;
    if (s) *link = s->next;
    if (s && s->file < 0 && !s->limit) held -= s->bytes;
    pthread_mutex_unlock(&list_mutex);
    if (s && s->limit) staff();
    return s;
}

/* A quarter of the budget stays free for the pages of files. */
static bool fits(glc_context *ctx, size_t bytes) {
    pthread_mutex_lock(&list_mutex);
    const uint64_t total = held + bytes;
    pthread_mutex_unlock(&list_mutex);
    /* A small job is spared the asking. */
    return (!stated_budget(ctx) && total <= LEAST_ROOM) ||
           total <= share_of(ctx, glc_host_budget(ctx)) / 4 * 3;
}

/* Makes the store a file of `bytes` with the same contents, or leaves it as it was. */
static bool spill(glc_context *ctx, store *s, size_t bytes) {
    const int file = s->file >= 0 ? s->file : glc_scratch_open();
    void *mapping = file >= 0 ? glc_scratch_map(file, bytes) : NULL;
    if (!mapping) {
        glc_set_message(ctx,
                        "out of memory: %.1f MiB do not fit the budget, and a temporary file in %s "
                        "failed: %s; set TMPDIR to a folder with room, or raise `memory`",
                        (double)bytes / (1 << 20), glc_scratch_folder(), strerror(errno));
        if (file != s->file) glc_scratch_unmap(file, NULL, 0);
        return false;
    }
    if (s->file >= 0) {
        glc_scratch_unmap(-1, s->memory, s->bytes);
    } else {
        for (size_t done = 0; done < s->bytes; done += LEAST_ROOM) {
            const size_t piece = glc_min(LEAST_ROOM, s->bytes - done);
            memcpy((char *)mapping + done, (char *)s->memory + done, piece);
            glc_give_back_pages((char *)mapping + done, piece);
        }
        free(s->memory);
    }
    s->memory = mapping;
    s->bytes = bytes;
    s->file = file;
    s->limit = share_of(ctx, stated_budget(ctx));
    return true;
}

static bool resize(glc_context *ctx, store *s, size_t bytes) {
    const bool grows = bytes > s->bytes;
    if (grows && (s->file >= 0 || !fits(ctx, bytes))) return spill(ctx, s, bytes);
    if (s->file >= 0) return true;
    void *memory = s->memory ? glc_realloc(ctx, s->memory, bytes, 1) : glc_alloc(ctx, bytes, 1);
    if (!memory) return !grows;
    s->memory = memory;
    s->bytes = bytes;
    return true;
}

void *glc_store_resize(glc_context *ctx, void *memory, size_t old_bytes, size_t bytes) {
    if (memory && bytes == 0) return memory;
    store *s = delist(memory);
    if (!s && bytes <= old_bytes && memory) return memory;
    if (!s && bytes < LEAST_STORE) return glc_realloc(ctx, memory, bytes, 1);
    if (!s) {
        s = glc_alloc(ctx, 1, sizeof *s);
        if (!s) return NULL;
        *s = (store){.memory = memory, .bytes = memory ? old_bytes : 0, .file = -1};
    }
    const bool resized = resize(ctx, s, bytes);
    if (!resized && !memory) {
        free(s);
        return NULL;
    }
    enlist(s);
    return resized ? s->memory : NULL;
}

void *glc_store_alloc(glc_context *ctx, size_t count, size_t size) {
    size_t bytes = 0;
    if (GLC_MULTIPLY_OVERFLOWS(count, size, &bytes) || bytes < LEAST_STORE)
        return glc_alloc(ctx, count, size);
    return glc_store_resize(ctx, NULL, 0, bytes);
}

void glc_store_free(void *memory) {
    store *s = memory ? delist(memory) : NULL;
    if (s && s->file >= 0)
        glc_scratch_unmap(s->file, memory, s->bytes);
    else
        free(memory);
    free(s);
}

glc_status glc_store_watch(glc_context *ctx, const void *watcher, const void *mapping,
                           size_t bytes) {
    if (!stated_budget(ctx)) return GLC_OK;
    store *s = glc_alloc(ctx, 1, sizeof *s);
    if (!s) return GLC_ERR_MEMORY;
    *s = (store){NULL, watcher, (void *)mapping, bytes, -1, share_of(ctx, stated_budget(ctx))};
    enlist(s);
    return GLC_OK;
}

void glc_store_unwatch(const void *watcher) {
    free(delist(watcher));
}
