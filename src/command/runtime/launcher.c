#include "command/runtime/launcher.h"

#include "command/base/numbers.h"
#include "library/os/command/process.h"

#include <stdio.h>
#include <stdlib.h>

#define MODULE_FILE "glcluster-mpi.so"
#define BUILD_IT "'mpicc -O2 -shared -fPIC src/command/runtime/mpi/module.c -o " MODULE_FILE "'"

typedef struct launcher {
    const char *name, *count, *local_rank; /* the last two name variables */
} launcher;

static const launcher srun = {"Slurm's srun", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID"};
static const launcher mpiruns[] = {
    {"Open MPI's mpirun", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK"},
    {"MPICH's mpirun", "PMI_SIZE", "MPI_LOCALRANKID"},
    {0}};

static uint32_t number_in(const char *variable) {
    const char *text = getenv(variable);
    uint64_t value = 0;
    return text && parse_integer(text, &value) && value <= UINT32_MAX ? (uint32_t)value : 0;
}

/* Beside the command, as in a build folder, or where it is installed. */
static const ranks_module *load(const launcher *by, uint32_t count, io_error *error) {
    static const char *const places[] = {".", GLC_MODULES_FROM_COMMAND};
    char folder[OS_PATH_MAX];
    for (size_t i = 0; i < sizeof places / sizeof *places && os_program_folder(folder); i++) {
        char path[2 * OS_PATH_MAX];
        snprintf(path, sizeof path, "%s/%s/" MODULE_FILE, folder, places[i]);
        if (!os_exists(path)) continue;
        const char *why = NULL;
        const ranks_module *module = os_load_symbol(path, RANKS_MODULE_SYMBOL, &why);
        if (!module)
            io_fail(error, "cannot load the MPI module: %s; install its MPI, or replace it by %s",
                    why, BUILD_IT);
        return module;
    }
    io_fail(error,
            "%s started %u ranks, but this glcluster was built without MPI; run it alone, or put "
            "the result of %s beside it",
            by->name, (unsigned)count, BUILD_IT);
    return NULL;
}

/* An mpirun inside a Slurm job passes srun's variables on, and srun may set MPICH's PMI_SIZE. */
bool launcher_is_srun(void) {
    for (const launcher *by = mpiruns; by->name; by++)
        if (getenv(by->local_rank)) return false;
    return getenv(srun.count) != NULL;
}

static bool fail_under_srun(uint32_t count, io_error *error) {
    return io_fail(
        error,
        "Slurm's srun started %u tasks that MPI cannot join; use 'srun --mpi=pmix' "
        "(--mpi=pmi2 for MPICH) to share the rows among them, or 'srun --ntasks=1' to run alone",
        (unsigned)count);
}

bool launcher_join(const ranks_module **module, rank_place *place, io_error *error) {
    const launcher *by = mpiruns;
    while (by->name && !getenv(by->count)) by++;
    if (launcher_is_srun()) by = &srun;
    const uint32_t count = by->name ? number_in(by->count) : 1;
    if (count <= 1) return true;
    place->local_rank = number_in(by->local_rank);
    /* Without a process manager to talk to, MPI would abort in its own words. */
    if (by == &srun && !getenv("PMIX_RANK") && !getenv("PMI_RANK"))
        return fail_under_srun(count, error);
    const ranks_module *loaded = load(by, count, error);
    if (!loaded) return false;
    rank_place found;
    if (!loaded->start(&found)) {
        loaded->finish();
        return io_fail(error,
                       "this build of %s allows no threads, which OpenGL drivers and glcluster "
                       "use; take one with MPI_THREAD_FUNNELED",
                       loaded->mpi);
    }
    if (found.count != count) { /* under a stranger's launcher, each rank thinks itself alone */
        loaded->finish();
        if (by == &srun) return fail_under_srun(count, error);
        return io_fail(error,
                       "%s started %u ranks, but glcluster's MPI module is for %s; use that one's "
                       "mpirun, or replace the module by %s",
                       by->name, (unsigned)count, loaded->mpi, BUILD_IT);
    }
    *module = loaded;
    *place = found;
    return true;
}
