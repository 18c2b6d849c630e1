/* Preloaded into one rank by test_mpi.py. FAULT says what befalls it once a fit is under way: the
 * driver reports a reset of the GPU, or the process is killed. */
#define _GNU_SOURCE /* NOLINT: for RTLD_NEXT */
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { HEALTHY_CHECKS = 12, GUILTY_CONTEXT_RESET = 0x8253 };

typedef void (*function)(void);
function glXGetProcAddressARB(const char *name);

/* As a real driver does, it tells of the reset only once. */
static unsigned reset_status(void) {
    static int checks;
    if (checks++ != HEALTHY_CHECKS) return 0;
    const char *fault = getenv("FAULT");
    if (fault && strcmp(fault, "kill") == 0) (void)raise(SIGKILL);
    return GUILTY_CONTEXT_RESET;
}

function glXGetProcAddressARB(const char *name) {
    if (strcmp(name, "glGetGraphicsResetStatusARB") == 0) return (function)reset_status;
    function (*real)(const char *) = NULL;
    *(void **)&real = dlsym(RTLD_NEXT, "glXGetProcAddressARB");
    return real(name);
}
