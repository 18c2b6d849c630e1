#include "command/runtime/ranks.h"

#include "command/base/console.h"
#include "command/base/interrupt.h"
#include "command/runtime/launcher.h"
#include "command/runtime/library.h"
#include "library/core/group.h"
#include "library/os/os.h"

#include <stdlib.h>
#include <string.h>

static const ranks_module *module;
static rank_place place = {.count = 1, .local_count = 1};
static glc_group group;
static glc_context
    *group_ctx; /* the latest of the group's contexts, which knows if it has failed */

static bool sum(void *user, uint64_t *values, size_t count) {
    (void)user;
    module->sum(values, count);
    return true;
}

static bool broadcast(void *user, void *bytes, size_t size, uint32_t root) {
    (void)user;
    module->broadcast(bytes, size, root);
    return true;
}

static glc_status open_processor(const glc_group *among, glc_context **ctx) {
    glc_context_options options;
    glc_context_options_init(&options, sizeof options);
    options.engine = GLC_ENGINE_CPU;
    options.group = among;
    return glc_context_create(&options, ctx);
}

bool ranks_start(io_error *error) {
    if (!launcher_join(&module, &place, error)) return false;
    if (!module) return true;
    group = (glc_group){.size = sizeof group,
                        .rank = place.rank,
                        .count = place.count,
                        .sum = sum,
                        .broadcast = broadcast,
                        .host_ranks = place.local_count,
                        .device_ranks = place.local_count};
    if (!ranks_is_first()) console_mute();
    return true;
}

void ranks_finish(void) {
    glc_context_destroy(group_ctx);
    if (module) module->finish();
}

const rank_place *ranks_place(void) {
    return &place;
}

/* Deals out the GPUs that can run the engine. */
static void take_device_in_turn(glc_context_options *options) {
    glc_context *ctx = NULL;
    const glc_device *const *devices = NULL;
    size_t count = 0;
    int32_t usable[64];
    uint32_t found = 0;
    if (open_processor(NULL, &ctx) != GLC_OK || glc_devices(ctx, &devices, &count) != GLC_OK)
        count = 0;
    for (size_t i = 0; i < count && found < sizeof usable / sizeof *usable; i++)
        if (devices[i]->platform == GLC_PLATFORM_EGL && !devices[i]->software &&
            (options->engine == GLC_ENGINE_RASTER || devices[i]->compute))
            usable[found++] = devices[i]->index;
    glc_context_destroy(ctx);
    if (found < 2) return;
    options->device = usable[place.local_rank % found];
    group.device_ranks = (place.local_count + found - 1) / found;
}

/* Only rank 0 can ask for a checkpoint. Another rank that is interrupted leaves it two steps for
 * that, in case the signal went to all, and then ends the fit. */
static bool on_progress(void *user, const char *stage, uint64_t done, uint64_t total) {
    enum { GRACE_STEPS = 2 };
    static unsigned steps;
    library_show_progress(user, stage, done, total);
    return ranks_is_first() || !interrupt_is_pending() || steps++ < GRACE_STEPS;
}

bool ranks_open_context(const settings *s, glc_context **ctx, io_error *error) {
    glc_context_options options = library_options(s, (glc_engine)s->engine);
    if (!module) return library_create(options, ctx, error);
    options.group = &group;
    options.progress = on_progress;
    if (options.threads == 0 && !getenv("OMP_NUM_THREADS"))
        options.threads = glc_threads_within_quota(place.cores, place.local_count);
    if (options.device < 0 && place.local_count > 1 && options.engine != GLC_ENGINE_CPU &&
        options.platform != GLC_PLATFORM_GLFW)
        take_device_in_turn(&options);
    const bool opened = library_create(options, ctx, error);
    glc_context_destroy(group_ctx);
    group_ctx = *ctx;
    return opened;
}

/* Making a context is a collective call, so every rank's first one is. */
static bool is_joined(io_error *error) {
    const glc_status status = group_ctx ? GLC_OK : open_processor(&group, &group_ctx);
    return library_check(group_ctx, status, NULL, error);
}

bool ranks_agree(bool ok, io_error *error) {
    if (!module) return ok;
    io_error shared = {0};
    if (is_joined(&shared)) {
        /* Not GLC_ERR_DATA, whose message would get the file's name a second time. */
        const glc_status failure = error->usage ? GLC_ERR_ARGUMENT : GLC_ERR_UNSUPPORTED;
        const glc_status status = glc_group_agree(group_ctx, ok ? GLC_OK : failure, error->message);
        if (library_check(group_ctx, status, NULL, &shared)) return true;
    }
    if (ok) *error = shared;
    error->usage = shared.usage;
    return false;
}

bool ranks_sum(uint64_t *value, io_error *error) {
    return !module || (is_joined(error) &&
                       library_check(group_ctx, glc_group_sum(group_ctx, value, 1), NULL, error));
}

static bool take_first(void *bytes, size_t size, io_error *error) {
    return is_joined(error) &&
           library_check(group_ctx, glc_group_broadcast(group_ctx, bytes, size, 0), NULL, error);
}

bool ranks_compare(const void *bytes, size_t size, bool *same, io_error *error) {
    *same = true;
    if (!module) return true;
    size_t first_size = size;
    if (!take_first(&first_size, sizeof first_size, error)) return false;
    void *first = malloc(first_size + 1);
    if (!first) return io_fail(error, "out of memory");
    if (ranks_is_first() && size) memcpy(first, bytes, size);
    const bool taken = take_first(first, first_size, error);
    *same = taken && size == first_size && (size == 0 || memcmp(first, bytes, size) == 0);
    free(first);
    return taken;
}
