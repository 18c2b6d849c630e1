/* A group whose ranks are threads of this process. */
#ifndef GLC_TESTS_DIST_THREADS_H
#define GLC_TESTS_DIST_THREADS_H

#include <glcluster/group.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_RANKS = 8 };

typedef void (*rank_fn)(const glc_group *group, void *user);

typedef struct meeting {
    pthread_mutex_t lock;
    pthread_cond_t complete;
    uint32_t count, waiting;
    uint64_t round;
    const void *offers[MAX_RANKS];
    size_t sizes[MAX_RANKS];
    rank_fn body;
    void *user;
} meeting;

typedef struct member {
    meeting *meeting;
    glc_group group;
} member;

static inline void meet(meeting *m) {
    pthread_mutex_lock(&m->lock);
    const uint64_t round = m->round;
    if (++m->waiting == m->count) {
        m->waiting = 0;
        m->round++;
        pthread_cond_broadcast(&m->complete);
    }
    while (m->round == round) pthread_cond_wait(&m->complete, &m->lock);
    pthread_mutex_unlock(&m->lock);
}

/* Ranks that are out of step would hang a real transport, or worse. */
static inline void offer(const member *me, const void *bytes, size_t size) {
    meeting *m = me->meeting;
    m->offers[me->group.rank] = bytes;
    m->sizes[me->group.rank] = size;
    meet(m);
    if (size == m->sizes[0]) return;
    (void)fprintf(stderr, "rank %u sends %zu bytes, rank 0 %zu\n", me->group.rank, size,
                  m->sizes[0]);
    abort();
}

static inline bool sum_on_threads(void *user, uint64_t *values, size_t count) {
    meeting *m = ((member *)user)->meeting;
    uint64_t *sums = calloc(count, sizeof *sums);
    if (!sums) abort();
    offer(user, values, count * sizeof *values);
    for (uint32_t r = 0; r < m->count; r++)
        for (size_t i = 0; i < count; i++) sums[i] += ((const uint64_t *)m->offers[r])[i];
    meet(m);
    memcpy(values, sums, count * sizeof *sums);
    free(sums);
    return true;
}

static inline bool broadcast_on_threads(void *user, void *bytes, size_t size, uint32_t root) {
    const member *me = user;
    offer(me, bytes, size);
    if (me->group.rank != root) memcpy(bytes, me->meeting->offers[root], size);
    meet(me->meeting);
    return true;
}

static inline void *run_member(void *user) {
    const member *me = user;
    me->meeting->body(&me->group, me->meeting->user);
    return NULL;
}

/* Runs `body` once for each rank, and waits for all. Rank 0 is the calling thread. */
static inline void run_ranks(uint32_t count, rank_fn body, void *user) {
    meeting m = {.lock = PTHREAD_MUTEX_INITIALIZER,
                 .complete = PTHREAD_COND_INITIALIZER,
                 .count = count,
                 .body = body,
                 .user = user};
    member members[MAX_RANKS];
    pthread_t threads[MAX_RANKS];
    for (uint32_t r = count; r-- > 0;) {
        members[r] = (member){&m,
                              {sizeof(glc_group), r, count, count, count, &members[r],
                               sum_on_threads, broadcast_on_threads}};
        if (r == 0)
            run_member(&members[r]);
        else if (pthread_create(&threads[r], NULL, run_member, &members[r]) != 0)
            abort();
    }
    for (uint32_t r = 1; r < count; r++) pthread_join(threads[r], NULL);
}

/* The first of a rank's rows, when n are dealt evenly. With `rank` = count, it is n. */
static inline size_t first_row_of(size_t n, uint32_t rank, uint32_t count) {
    return n * rank / count;
}

#endif
