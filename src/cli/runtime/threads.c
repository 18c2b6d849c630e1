#include "cli/runtime/threads.h"

#include "core/os.h"

#include <stdlib.h>
#ifdef _OPENMP
#include <omp.h>
#endif

/* An idle thread spins for milliseconds under GCC's runtime and for 0.2 s under LLVM's, on a core
 * that the thread it waits for may need. Spinning about as long as a wake-up takes is never far
 * from the best. GCC's runtime reads the variable in a constructor, so this one must come before.
 */
__attribute__((constructor(101))) static void limit_spinning(void) {
    if (getenv("OMP_WAIT_POLICY")) return;
    setenv("GOMP_SPINCOUNT", "2000", 0);
    setenv("KMP_BLOCKTIME", "1", 0); /* ms */
}

void threads_prepare(void) {
#ifdef _OPENMP
    omp_set_num_threads((int)glc_thread_count(0));
#endif
}
