/* Every request for memory or for an OpenGL object is refused in turn. The call must end in
 * GLC_ERR_MEMORY or with the usual result, give back what it took, and leave its context and its
 * data set usable.
 *
 * Usage: test_exhaustion RUNNER [JOB], where RUNNER is open_runner()'s, "2007" or "ranks". With
 * JOB, those whose names contain it ("" for all) take several times as many turns. */
#include "library/engines/raster/raster.h"
#include "library/faults/inject.h"
#include "library/faults/jobs.h"
#include "library/ranks/threads.h"

enum { NEAR_FRAMES = 5 };

static long turns;

static void require(bool holds, const char *what, const char *refused, const trial *t) {
    if (holds) return;
    if (refused) print_refusal();
    (void)fprintf(stderr, "refused %s; status %d\n", refused ? refused : "nothing", t->failure);
    check_at(false, __FILE__, __LINE__, what, t->message);
}

#define REQUIRE(condition) require(condition, #condition, refused, &t)

static bool gl_is_at_rest(glc_gl *gl) {
    if (gl->reserved_bytes || gl->entered || glc_gl_enter(gl) != GLC_OK) return false;
    const bool no_error_waits = glGetError() == GL_NO_ERROR;
    glc_gl_leave(gl);
    return no_error_waits;
}

/* Returns the hash on which all runs that came to their end agree. */
static uint64_t sweep(const job *j, trial start) {
    uint64_t hash = 0;
    for (const char *refused = ""; refused; turns++) {
        trial t = start;
        begin_run();
        const bool ended = run_job(j, &t);
        refused = end_run();
        REQUIRE(t.failure == GLC_OK || (refused && t.failure == GLC_ERR_MEMORY));
        REQUIRE(t.failure == GLC_OK || strstr(t.message, "out of") != NULL);
        REQUIRE(!ended || !hash || t.hash == hash);
        REQUIRE(!t.ctx->gl || gl_is_at_rest(t.ctx->gl));
        /* Spare buffers would starve the smaller job that comes next. */
        if (t.ctx->gl && !t.retries && strstr(t.message, "out of GPU memory"))
            REQUIRE(t.ctx->gl->spare_buffers.count == 0);
        if (ended) hash = t.hash;
    }
    return hash;
}

/* A context holds its programs, spare buffers and ring until it goes, and nothing else. */
static void check_leaks(glc_context *ctx, const long *before) {
    long kept[RESOURCES] = {0};
    glc_gl *gl = ctx->gl;
    if (gl) {
        CHECK_OK(ctx, glc_gl_enter(gl));
        glc_raster_drop_spare(ctx);
        glc_gl_leave(gl);
        kept[BLOCK] = kept[PROGRAM] = held[PROGRAM]; /* one record for each */
        kept[BUFFER] = (long)gl->spare_buffers.count + (gl->ring.name != 0);
        for (size_t slot = 0; slot < GLC_RING_SLOTS; slot++) kept[SYNC] += !!gl->ring.fences[slot];
    }
    for (resource kind = 0; kind < RESOURCES; kind++) {
        const long leaked = held[kind] - before[kind] - kept[kind];
        if (leaked) printf("%ld of resource %d leaked\n", leaked, kind);
        CHECK(leaked == 0);
    }
}

static glc_status open_and_list(trial *t, int unused) {
    glc_context *model = t->ctx;
    glc_context_options options = model->options;
    options.shaders = GLC_SHADERS;
    glc_status status = noted(t, glc_context_create(&options, &t->ctx));
    const glc_device *const *devices = NULL;
    size_t count = (size_t)unused;
    if (status == GLC_OK && t->ctx->gl) {
        t->hash = 1 + (uint64_t)t->ctx->gl->device.view.index;
        status = noted(t, glc_devices(t->ctx, &devices, &count));
    }
    t->hash = t->hash * 100 + count;
    glc_context_destroy(t->ctx);
    t->ctx = model;
    return status;
}

static bool sum_unrefused(void *user, uint64_t *values, size_t count) {
    const bool was_armed = set_armed(false);
    const bool summed = sum_on_threads(user, values, count);
    (void)set_armed(was_armed);
    return summed;
}

typedef struct team {
    const job *job;
    uint32_t victim;
    const char *refused;
    trial trials[2];
} team;

static void run_rank(const glc_group *given, void *user) {
    team *all = user;
    trial *t = &all->trials[given->rank];
    glc_group group = *given;
    group.sum = sum_unrefused;
    glc_context_options options = logging_options(GLC_ENGINE_CPU, 1);
    options.log = NULL;
    options.group = &group;
    if (group.rank == all->victim) begin_run();
    if (noted(t, glc_context_create(&options, &t->ctx)) == GLC_OK) (void)run_job(all->job, t);
    if (group.rank == all->victim) all->refused = end_run();
    glc_context_destroy(t->ctx);
}

/* One rank's shortage ends the call on both. A rank that is left waiting hangs the test. */
static void sweep_ranks(const job *j, uint32_t victim) {
    begin_sweep(MAX_FRAMES, 1);
    for (const char *refused = ""; refused; turns++) {
        team all = {j, victim, NULL, {{.joint = true}, {.joint = true}}};
        run_ranks(2, run_rank, &all);
        refused = all.refused;
        const trial t = all.trials[victim];
        REQUIRE(t.failure == GLC_OK || (refused && t.failure == GLC_ERR_MEMORY));
        REQUIRE(t.failure == all.trials[1 - victim].failure && held[BLOCK] == 0);
    }
}

static int exhaust_ranks(void) {
    for (const job *j = jobs; j < jobs + job_count; j++)
        for (uint32_t victim = 0; victim < 2 && j->over_ranks; victim++) sweep_ranks(j, victim);
    printf("%ld turns\n", turns);
    CHECK(turns > 50);
    return 0;
}

/* A second call would fill the caches before all that fills them has had its turn, so the first
 * sweep makes none. */
static uint64_t sweep_thoroughly(const job *j, trial start) {
    begin_sweep(MAX_FRAMES, 1);
    const uint64_t hash = sweep(j, start);
    begin_sweep(MAX_FRAMES, 3);
    start.retries = true;
    CHECK(sweep(j, start) == hash);
    return hash;
}

/* Pruning is a luxury: no budget that the plain kernels fit is too small for it. */
static void try_budgets(glc_context *ctx, const job *j) {
    size_t fitted = 0;
    for (ctx->options.memory = 64; ctx->options.memory < 16384; ctx->options.memory += 192) {
        trial plain = {.ctx = ctx};
        trial pruned = {.ctx = ctx};
        ctx->always_prune = false;
        if (!run_job(j, &plain)) {
            CHECK(plain.failure == GLC_ERR_MEMORY);
            CHECK_CONTAINS(plain.message, "`memory`");
            continue;
        }
        ctx->always_prune = true;
        CHECK(ctx->options.memory > 64 && run_job(j, &pruned) && pruned.hash == plain.hash);
        fitted++;
    }
    CHECK(fitted > 0);
}

static glc_context *open_named(const char *name) {
    if (strcmp(name, "2007") != 0) return open_runner(name, 1);
    glc_context_options options = logging_options(GLC_ENGINE_RASTER, 1);
    options.profile = GLC_PROFILE_2007;
    return open_with(&options);
}

int main(int argc, char **argv) {
    CHECK(argc >= 2);
    const bool thorough = argc > 2;
    make_rows();
    if (strcmp(argv[1], "ranks") == 0) return exhaust_ranks();
    glc_context *cpu = open_engine(GLC_ENGINE_CPU, 1);
    glc_context *ctx = open_named(argv[1]);
    const bool in_2007 = ctx->options.profile == GLC_PROFILE_2007;
    long before[RESOURCES];
    for (resource kind = 0; kind < RESOURCES; kind++) before[kind] = held[kind];

    /* The callers that are far from a request are the same on every engine. */
    begin_sweep(ctx->gl ? NEAR_FRAMES : MAX_FRAMES, 1);
    for (const job *j = jobs; j < jobs + job_count; j++) {
        if ((in_2007 && !j->in_2007) || (thorough ? !strstr(j->name, argv[2]) : j->slow)) continue;
        printf("%s, after %ld turns\n", j->name, turns);
        /* Pruning's shaders take seconds to compile for each shape, so one job stands for all. */
        ctx->always_prune = thorough || !ctx->gl || j == jobs;
        const trial start = {ctx, .retries = !thorough && !ctx->gl, .brief = ctx->gl != NULL};
        const uint64_t hash = thorough ? sweep_thoroughly(j, start) : sweep(j, start);
        check_leaks(ctx, before);
        trial reference = {cpu, .brief = start.brief};
        CHECK(run_job(j, &reference) && (reference.hash == hash || j->soft || in_2007));
    }
    (void)sweep(&(job){"contexts", .whole = open_and_list}, (trial){.ctx = ctx});
    check_leaks(ctx, before);
    if (ctx->gl && !in_2007) try_budgets(ctx, &jobs[0]);
    glc_context_destroy(ctx);
    glc_context_destroy(cpu);
    printf("%ld turns\n", turns);
    CHECK((thorough || turns > 50) && held[BLOCK] == 0 && held[CONTEXT] == 0);
    return 0;
}
