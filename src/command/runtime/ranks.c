#include "command/runtime/ranks.h"

#include "command/base/console.h"
#include "command/runtime/launcher.h"
#include "command/runtime/library.h"
#include "library/core/group.h"
#include "library/os/os.h"

#include <stdlib.h>
#include <string.h>

static const ranks_module *module;
static rank_place place = {.count = 1, .local_count = 1};
static glc_group group;
static glc_context *joint; /* the latest of the group's contexts, which knows if it has failed */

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
    ranks_adopt(NULL);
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

void ranks_configure(glc_context_options *options) {
    if (!module) return;
    options->group = &group;
    if (options->threads == 0 && !getenv("OMP_NUM_THREADS"))
        options->threads = glc_threads_within_quota(place.cores, place.local_count);
    if (options->device < 0 && place.local_count > 1 && options->engine != GLC_ENGINE_CPU &&
        options->platform != GLC_PLATFORM_GLFW)
        take_device_in_turn(options);
}

void ranks_adopt(glc_context *ctx) {
    glc_context_destroy(joint);
    joint = ctx;
}

/* Making a context is a joint call, so every rank's first one is. */
static bool is_joined(io_error *error) {
    const glc_status status = joint ? GLC_OK : open_processor(&group, &joint);
    return library_check(joint, status, NULL, error);
}

bool ranks_agree(bool ok, io_error *error) {
    if (!module) return ok;
    io_error shared = {0};
    if (is_joined(&shared)) {
        /* Not GLC_ERR_DATA, whose message would get the file's name a second time. */
        const glc_status failure = error->usage ? GLC_ERR_ARGUMENT : GLC_ERR_UNSUPPORTED;
        const glc_status status = glc_group_agree(joint, ok ? GLC_OK : failure, error->message);
        if (library_check(joint, status, NULL, &shared)) return true;
    }
    if (ok) *error = shared;
    error->usage = shared.usage;
    return false;
}

bool ranks_sum(uint64_t *value, io_error *error) {
    return !module ||
           (is_joined(error) && library_check(joint, glc_group_sum(joint, value, 1), NULL, error));
}

static bool take_first(void *bytes, size_t size, io_error *error) {
    return is_joined(error) &&
           library_check(joint, glc_group_broadcast(joint, bytes, size, 0), NULL, error);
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
