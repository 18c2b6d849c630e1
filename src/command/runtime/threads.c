#include "command/runtime/threads.h"

#include "library/os/os.h"

#include <stdlib.h>
#ifdef _OPENMP
#include <omp.h>
#endif

/* An idle thread spins for milliseconds under GCC's runtime and for 0.2 s under LLVM's, on a core
 * that the thread it waits for may need. On a quiet machine ours spin about as long as a wake-up
 * takes. GCC's runtime reads its variable in a constructor, so this one must come before. */
__attribute__((constructor(101))) static void limit_spinning(void) {
    if (getenv("OMP_WAIT_POLICY")) return;
    const bool busy = glc_machine_is_busy();
    setenv("GOMP_SPINCOUNT", busy ? "0" : "2000", 0);
    setenv("KMP_BLOCKTIME", busy ? "0" : "1", 0); /* ms */
}

void threads_prepare(void) {
#ifdef _OPENMP
    omp_set_num_threads((int)glc_thread_count(0));
#endif
}
