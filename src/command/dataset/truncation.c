#include "command/dataset/truncation.h"

#include "command/runtime/library.h"
#include "command/write/temporary.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char message[1024];
static uintptr_t start, bytes;

static void on_signal(int number, siginfo_t *info, void *unused) {
    static atomic_flag taken = ATOMIC_FLAG_INIT;
    (void)unused;
    if ((uintptr_t)info->si_addr - start >= bytes) {
        signal(number, SIG_DFL);
        raise(number);
        return;
    }
    while (atomic_flag_test_and_set(&taken)) pause(); /* another thread is ending the process */
    (void)!write(STDERR_FILENO, message, strlen(message));
    temporary_remove_all();
    _exit(EXIT_FAILURE);
}

void truncation_catch(const char *path, const glc_matrix *rows) {
    start = (uintptr_t)rows->values;
    bytes = rows->n * matrix_row_bytes(rows);
    snprintf(message, sizeof message,
             "glcluster: error: %.800s was cut short or became unreadable during the run; leave it "
             "alone until the end, or use a copy\n",
             path);
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO};
    sigemptyset(&action.sa_mask);
    sigaction(SIGBUS, &action, NULL);
}
