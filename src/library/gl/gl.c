#include "library/gl/gl.h"

#include "library/core/store.h"
#include "library/os/os.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The GeForce 6800 GT of Cao and Zhou 2007. */
enum { SIDE_IN_2007 = 4096, UNITS_IN_2007 = 8, BYTES_IN_2007 = 256 << 20 };

glc_status glc_gl_enter(glc_gl *gl) {
    if (gl->entered++ > 0) return GLC_OK;
    gl->caller = glc_caller_context_suspend();
    if (gl->platform->make_current(gl->native)) return GLC_OK;
    glc_gl_leave(gl);
    return glc_fail(gl->ctx, GLC_ERR_GL,
                    "the OpenGL context was lost, or is in use on another thread");
}

void glc_gl_leave(glc_gl *gl) {
    if (--gl->entered > 0) return;
    gl->platform->release(gl->native);
    glc_caller_context_resume(&gl->caller);
}

const glc_device *glc_gl_device(const glc_gl *gl) {
    return &gl->device.view;
}

/* GLEW loads these only for a driver that lists their extensions, which one that has them by its
 * version need not do. */
static void load_unlisted(const glc_platform_ops *platform) {
#define LOAD(name)                                                                                 \
    if (!(name)) (name) = (GLC_TYPEOF(name))platform->find(#name)
    LOAD(glQueryCounter);
    LOAD(glGetQueryObjectui64v);
    LOAD(glUniform1d);
    LOAD(glTexStorage2D);
    LOAD(glMemoryBarrier);
    LOAD(glDispatchCompute);
    LOAD(glDispatchComputeIndirect);
    LOAD(glClearBufferSubData);
    LOAD(glObjectLabel);
    LOAD(glGetObjectLabel);
    LOAD(glPushDebugGroup);
    LOAD(glPopDebugGroup);
    LOAD(glBufferStorage);
#undef LOAD
}

/* GLEW's pointers are global, and lead to whichever context is current, so only another kind of
 * device needs them loaded again. Its flags, such as GLEW_VERSION_4_6, are global too, and the
 * calling program may rely on them: glewExperimental would set them all, for good. */
static bool load_entry_points(glc_gl *gl) {
    static char loaded_for[512];
    char kind[sizeof loaded_for];
    if (glc_gl_enter(gl) != GLC_OK) return false;
    (void)snprintf(kind, sizeof kind, "%d %s %s", (int)gl->profile, glGetString(GL_RENDERER),
                   glGetString(GL_VERSION));
    glc_process_lock();
    const bool is_new = strcmp(kind, loaded_for) != 0;
    const GLenum outcome = is_new ? glewInit() : GLEW_OK;
    if (is_new) load_unlisted(gl->platform);
    (void)glGetError();
    /* Without GLX it complains only after it has loaded everything that we use. */
    const bool loaded = outcome == GLEW_OK || outcome == GLEW_ERROR_NO_GLX_DISPLAY;
    if (loaded) memcpy(loaded_for, kind, sizeof kind);
    glc_gl_leave(gl);
    const bool caller_has_context = gl->caller.egl.context || gl->caller.glx.context;
    if (is_new && caller_has_context) (void)glewInit(); /* the flags describe that one again */
    glc_process_unlock();
    return loaded;
}

static size_t get_size(GLenum name) {
    GLint64 value = 0;
    glGetInteger64v(name, &value);
    return value > 0 ? (size_t)value : 0;
}

static bool has_extension(const char *name) {
    const size_t count = get_size(GL_NUM_EXTENSIONS);
    for (GLuint i = 0; i < count; i++)
        if (strcmp((const char *)glGetStringi(GL_EXTENSIONS, i), name) == 0) return true;
    return false;
}

static bool is_software(const char *renderer) {
    static const char *const names[] = {"llvmpipe", "softpipe", "SwiftShader", "Software",
                                        "Basic Render"};
    for (size_t i = 0; i < GLC_COUNT(names); i++)
        if (strstr(renderer, names[i])) return true;
    return false;
}

static void describe_device(glc_gl *gl) {
    gl->version = (int)(10 * get_size(GL_MAJOR_VERSION) + get_size(GL_MINOR_VERSION));
    gl->debug_names = gl->version >= 43 || has_extension("GL_KHR_debug");
    gl->tells_reset = has_extension("GL_ARB_robustness") && glGetGraphicsResetStatusARB;
    glc_device_record *device = &gl->device;
    (void)snprintf(device->renderer, sizeof device->renderer, "%.200s%s", glGetString(GL_RENDERER),
                   gl->profile == GLC_PROFILE_2007 ? ", 2007 profile" : "");
    (void)snprintf(device->vendor, sizeof device->vendor, "%s", glGetString(GL_VENDOR));
    (void)snprintf(device->version, sizeof device->version, "%s", glGetString(GL_VERSION));
    device->view = (glc_device){.platform = gl->platform->id,
                                .renderer = device->renderer,
                                .vendor = device->vendor,
                                .version = device->version,
                                .software = is_software(device->renderer),
                                .raster = gl->version >= GLC_GL_RASTER,
                                .compute = gl->version >= GLC_GL_COMPUTE,
                                .exact = gl->version >= 40 || has_extension("GL_ARB_gpu_shader5")};
}

static void read_limits(glc_gl *gl) {
    /* Larger tiles and blocks gain nothing, and cost host memory or 32-bit offsets. */
    const size_t side = glc_min(get_size(GL_MAX_TEXTURE_SIZE), get_size(GL_MAX_RENDERBUFFER_SIZE));
    gl->limits = (glc_gl_limits){
        .texture_side = glc_min(side, 2048),
        .texture_units = glc_min(get_size(GL_MAX_TEXTURE_IMAGE_UNITS), 32),
        .loop_steps = 60000,
        .work = (size_t)1 << 31, /* an eighth of a second on a small integrated GPU */
        .most_work = (size_t)1 << 35,
        .texture_storage = gl->version >= 42 || has_extension("GL_ARB_texture_storage"),
        .buffer_storage = gl->version >= 44 || has_extension("GL_ARB_buffer_storage"),
    };
    if (!gl->device.view.compute) return;
    gl->limits.block_bytes = glc_min(get_size(GL_MAX_SHADER_STORAGE_BLOCK_SIZE), INT32_MAX);
    GLint workgroups = 0;
    glGetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_COUNT, 0, &workgroups);
    gl->limits.workgroups = glc_min((size_t)workgroups, 1 << 20);
    gl->limits.shared_bytes = get_size(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE);
}

/* 0 if the driver does not say. */
static uint64_t reported_free_memory(void) {
    GLint kib[4] = {0};
    if (has_extension("GL_NVX_gpu_memory_info"))
        glGetIntegerv(GL_GPU_MEMORY_INFO_CURRENT_AVAILABLE_VIDMEM_NVX, kib);
    else if (has_extension("GL_ATI_meminfo"))
        glGetIntegerv(GL_VBO_FREE_MEMORY_ATI, kib);
    return kib[0] > 0 ? (uint64_t)kib[0] * 1024 : 0;
}

/* A GPU that reports nothing mostly shares the host's memory. One that shares it may report just a
 * small reserved part, so a report is never taken below LEAST_BUDGET. */
static uint64_t default_budget(const glc_gl *gl) {
    enum { LEAST_BUDGET = 256 << 20 };
    if (gl->device.view.software) return glc_host_budget(gl->ctx) / 4 * 3;
    const uint64_t reported = reported_free_memory();
    if (!reported) return glc_host_budget(gl->ctx) / 2;
    const uint64_t share = reported / glc_max(gl->ctx->group.device_ranks, 1);
    return glc_max(share - share / 8, LEAST_BUDGET); /* the driver needs some itself */
}

/* False if the device lacks what the profile draws with. */
static bool go_back_to_2007(glc_gl *gl) {
    gl->limits.texture_side = glc_min(get_size(GL_MAX_RECTANGLE_TEXTURE_SIZE), SIDE_IN_2007);
    gl->limits.texture_units = UNITS_IN_2007;
    gl->limits.texture_storage = false;
    return has_extension("GL_ARB_fragment_program");
}

static glc_native *open_highest_version(const glc_platform_ops *platform, int device,
                                        glc_profile profile) {
    /* Some drivers give exactly the version that is asked for. */
    static const int versions[] = {46, 45, 43, 41, 33};
    const glc_caller_context caller = glc_caller_context_suspend();
    glc_process_lock();
    glc_native *native = NULL;
    for (size_t i = 0; i < GLC_COUNT(versions) && !native; i++)
        native = platform->open(device, versions[i] / 10, versions[i] % 10, profile);
    glc_process_unlock();
    glc_caller_context_resume(&caller);
    return native;
}

glc_status glc_gl_create(glc_context *ctx, const glc_platform_ops *platform, int device,
                         glc_profile profile, glc_gl **out) {
    glc_gl *gl = *out = glc_alloc(ctx, 1, sizeof *gl);
    if (!gl) return GLC_ERR_MEMORY;
    *gl = (glc_gl){.ctx = ctx,
                   .platform = platform,
                   .profile = profile,
                   .native = open_highest_version(platform, device, profile)};
    if (gl->native && load_entry_points(gl) && glc_gl_enter(gl) == GLC_OK) {
        describe_device(gl);
        read_limits(gl);
        gl->free_bytes = default_budget(gl);
        if (profile == GLC_PROFILE_2007 && !go_back_to_2007(gl)) gl->device.view.raster = false;
        glc_gl_leave(gl);
    }
    if (gl->device.view.raster) return GLC_OK;
    glc_gl_destroy(gl);
    *out = NULL;
    return GLC_OK;
}

void glc_gl_destroy(glc_gl *gl) {
    if (!gl) return;
    while (gl->programs) { /* the programs themselves go with the context */
        struct glc_program *next = gl->programs->next;
        free(gl->programs);
        gl->programs = next;
    }
    if (gl->native) {
        const glc_caller_context caller = glc_caller_context_suspend();
        glc_process_lock();
        gl->platform->close(gl->native);
        glc_process_unlock();
        glc_caller_context_resume(&caller);
    }
    free(gl);
}

glc_status glc_gl_check(glc_gl *gl, const char *doing) {
    const GLenum first = glGetError();
    /* A reset is told only while it lasts, and need not raise an error. */
    gl->is_lost |= first == GL_CONTEXT_LOST ||
                   (gl->tells_reset && glGetGraphicsResetStatusARB() != GL_NO_ERROR);
    if (gl->is_lost)
        return glc_fail(gl->ctx, GLC_ERR_GL,
                        "the OpenGL context on %s was lost while %s, as after a reset of the GPU; "
                        "run again, or use `GLC_ENGINE_CPU`",
                        gl->device.renderer, doing);
    if (first == GL_NO_ERROR) return GLC_OK;
    /* A broken context may report errors for ever, hence the count. */
    bool out_of_memory = first == GL_OUT_OF_MEMORY;
    for (int i = 0; i < 8; i++) out_of_memory |= glGetError() == GL_OUT_OF_MEMORY;
    /* Kept as spares, the failed job's buffers would starve a smaller one. */
    gl->spare_buffers.peak_in_use = 0;
    if (out_of_memory)
        return glc_fail(gl->ctx, GLC_ERR_MEMORY,
                        "out of GPU memory on %s while %s; use fewer rows, or `GLC_ENGINE_CPU`",
                        gl->device.renderer, doing);
    return glc_fail(gl->ctx, GLC_ERR_GL,
                    "%s reported OpenGL error 0x%04X while %s; `GLC_ENGINE_CPU` needs no driver",
                    gl->device.renderer, first, doing);
}

static uint64_t memory_limit(const glc_gl *gl) {
    const uint64_t wanted = gl->ctx->options.memory ? gl->ctx->options.memory : gl->free_bytes;
    return gl->profile == GLC_PROFILE_2007 && wanted > BYTES_IN_2007 ? BYTES_IN_2007 : wanted;
}

size_t glc_gl_available(const glc_gl *gl) {
    const uint64_t left = memory_limit(gl) - gl->reserved_bytes;
    return left < SIZE_MAX ? (size_t)left : SIZE_MAX;
}

glc_status glc_gl_reserve(glc_gl *gl, size_t bytes) {
    const uint64_t limit = memory_limit(gl);
    const bool is_option = limit == gl->ctx->options.memory;
    if (bytes > glc_gl_available(gl) && !is_option && limit == gl->free_bytes)
        return glc_fail(gl->ctx, GLC_ERR_MEMORY,
                        "out of GPU memory: this job had asked for %" PRIu64
                        " bytes, perhaps with more to come, and %s has about %" PRIu64
                        " free; use fewer rows or `GLC_ENGINE_CPU`, or allow more with `memory`",
                        gl->reserved_bytes + bytes, gl->device.renderer, limit);
    if (bytes > glc_gl_available(gl))
        return glc_fail(gl->ctx, GLC_ERR_MEMORY,
                        "out of GPU memory: this job had asked for %" PRIu64
                        " bytes, perhaps with more to come, and %s allows %" PRIu64
                        "; %s, or use `GLC_ENGINE_CPU`",
                        gl->reserved_bytes + bytes, is_option ? "`memory`" : "`GLC_PROFILE_2007`",
                        limit, is_option ? "raise it well above that" : "leave it out");
    gl->reserved_bytes += bytes;
    return GLC_OK;
}

void glc_gl_unreserve(glc_gl *gl, size_t bytes) {
    gl->reserved_bytes -= bytes;
}
