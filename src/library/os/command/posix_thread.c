#include "library/os/command/thread.h"

#include "library/os/os.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

struct os_thread {
    pthread_t thread;
    bool is_running;
    pthread_mutex_t lock;
    pthread_cond_t changed;
};

os_thread *os_thread_create(void) {
    os_thread *t = calloc(1, sizeof *t);
    if (!t) return NULL;
    pthread_mutex_init(&t->lock, NULL);
    pthread_cond_init(&t->changed, NULL);
    return t;
}

bool os_thread_start(os_thread *t, void *(*work)(void *user), void *user) {
    enum { STACK_BYTES = 8 << 20 }; /* as on the main thread; some systems give far less */
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    const int status = pthread_create(&t->thread, &attributes, work, user);
    pthread_attr_destroy(&attributes);
    errno = status;
    t->is_running = status == 0;
    return t->is_running;
}

void os_thread_join(os_thread *t) {
    if (t->is_running) pthread_join(t->thread, NULL);
    t->is_running = false;
}

void os_thread_destroy(os_thread *t) {
    if (!t) return;
    os_thread_lock(t);
    os_thread_unlock(t);
    os_thread_join(t);
    pthread_cond_destroy(&t->changed);
    pthread_mutex_destroy(&t->lock);
    free(t);
}

void os_thread_lock(os_thread *t) {
    pthread_mutex_lock(&t->lock);
}

void os_thread_unlock(os_thread *t) {
    pthread_cond_broadcast(&t->changed);
    pthread_mutex_unlock(&t->lock);
}

bool os_thread_wait(os_thread *t, double deadline) {
    if (deadline == INFINITY) return pthread_cond_wait(&t->changed, &t->lock) == 0;
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    const double seconds = 1e-9 * (double)until.tv_nsec + fmax(deadline - glc_now(), 0);
    until.tv_sec += (time_t)seconds;
    until.tv_nsec = (long)(1e9 * (seconds - floor(seconds)));
    return pthread_cond_timedwait(&t->changed, &t->lock, &until) == 0;
}
