/* The only file that knows MPI. It builds alone:
 *
 *     mpicc -O2 -shared -fPIC src/command/runtime/mpi/module.c -o glcluster-mpi.so */
#define _GNU_SOURCE /* NOLINT: for sched_getaffinity() */
#include "module.h"

#include <mpi.h>
#include <sched.h>
#include <time.h>
#include <unistd.h>

#if defined(OPEN_MPI)
#define MPI_NAME "Open MPI"
#elif defined(MPICH)
#define MPI_NAME "MPICH"
#else
#define MPI_NAME "another MPI"
#endif

enum { MOST_ITEMS = 1 << 24 /* in a call, whose count is an int */, FEW_ITEMS = 64 };

#ifdef __linux__
/* Each core is divided among the ranks that may run on it, however the launcher has bound them. */
static double share_of_cores(MPI_Comm machine) {
    cpu_set_t mine;
    CPU_ZERO(&mine);
    (void)sched_getaffinity(0, sizeof mine, &mine);
    int users[CPU_SETSIZE];
    for (size_t i = 0; i < CPU_SETSIZE; i++) users[i] = CPU_ISSET(i, &mine) != 0;
    MPI_Allreduce(MPI_IN_PLACE, users, CPU_SETSIZE, MPI_INT, MPI_SUM, machine);
    double share = 1e-6; /* three thirds must make one */
    for (size_t i = 0; i < CPU_SETSIZE; i++)
        if (CPU_ISSET(i, &mine)) share += 1.0 / users[i];
    return share;
}
#else
static double share_of_cores(MPI_Comm machine) {
    int ranks = 1;
    MPI_Comm_size(machine, &ranks);
    return (double)sysconf(_SC_NPROCESSORS_ONLN) / ranks;
}
#endif

static void locate(MPI_Comm among, uint32_t *rank, uint32_t *count) {
    int index = 0;
    int size = 1;
    MPI_Comm_rank(among, &index);
    MPI_Comm_size(among, &size);
    *rank = (uint32_t)index;
    *count = (uint32_t)size;
}

static bool start(rank_place *place) {
    int threading = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm machine;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    locate(MPI_COMM_WORLD, &place->rank, &place->count);
    locate(machine, &place->local_rank, &place->local_count);
    const double cores = share_of_cores(machine);
    place->cores = cores < 1 ? 1 : (uint32_t)cores;
    MPI_Comm_free(&machine);
    return threading >= MPI_THREAD_FUNNELED; /* it may give less than was asked */
}

/* Every exchange begins with a short sum, so this is where ranks wait for the slowest. MPI's own
 * wait would spin, on cores that the slowest may need. */
static void sum_patiently(uint64_t *values, int count) {
    const double nap_after = MPI_Wtime() + 0.005;
    const struct timespec nap = {.tv_nsec = 50000};
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, values, count, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD, &request);
    for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done;) {
        if (MPI_Wtime() < nap_after)
            sched_yield();
        else
            nanosleep(&nap, NULL);
    }
} /* NOLINT(*MPI-Checker): MPI_Test() has completed the request */

static int piece(size_t left) {
    return left < MOST_ITEMS ? (int)left : MOST_ITEMS;
}

static void sum(uint64_t *values, size_t count) {
    if (count <= FEW_ITEMS) {
        sum_patiently(values, (int)count);
        return;
    }
    for (size_t done = 0; done < count; done += MOST_ITEMS)
        MPI_Allreduce(MPI_IN_PLACE, values + done, piece(count - done), MPI_UINT64_T, MPI_SUM,
                      MPI_COMM_WORLD);
}

static void broadcast(void *bytes, size_t size, uint32_t root) {
    for (size_t done = 0; done < size; done += MOST_ITEMS)
        MPI_Bcast((char *)bytes + done, piece(size - done), MPI_BYTE, (int)root, MPI_COMM_WORLD);
}

/* A launcher kills all ranks once one exits with a failure, so none leaves before the last has
 * cleaned up and spoken. */
static void finish(void) {
    uint64_t nothing = 0;
    sum_patiently(&nothing, 1);
    MPI_Finalize();
}

__attribute__((visibility("default")))
const ranks_module glc_ranks_module_1 = {MPI_NAME, start, sum, broadcast, finish};
