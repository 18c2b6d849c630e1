#include "command/base/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>

/* timeout(1) signals its command and then the whole group, which is still one request. */
enum { ECHO_MS = 100 };

static const int signals[] = {SIGINT, SIGTERM};
static struct sigaction earlier[2];
static atomic_int caught;
static atomic_llong caught_at_ms;

static void end_with(int number) {
    sigaction(number, &earlier[number == signals[1]], NULL);
    raise(number);
}

static void on_signal(int number) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const long long ms = (long long)now.tv_sec * 1000 + now.tv_nsec / 1000000;
    long long first = 0;
    if (atomic_compare_exchange_strong(&caught_at_ms, &first, ms))
        atomic_store(&caught, number);
    else if (ms - first > ECHO_MS)
        end_with(number);
}

void interrupt_catch(void) {
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    for (int i = 0; i < 2; i++)
        if (sigaction(signals[i], NULL, &earlier[i]) == 0 && earlier[i].sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
}

bool interrupt_is_pending(void) {
    return atomic_load(&caught) != 0;
}

void interrupt_pass_on(void) {
    if (interrupt_is_pending()) end_with(atomic_load(&caught));
}
