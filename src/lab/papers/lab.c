#include "lab/papers/lab.h"

#include "lab/papers/trial.h"
#include "library/os/command/process.h"

#include <time.h>

static bool open_rig(const rig *r, const study_options *wishes, int32_t device, glc_context **ctx,
                     io_error *error) {
    glc_context_options options;
    glc_context_options_init(&options, sizeof options);
    options.engine = r->engine;
    options.profile = r->profile;
    options.threads = r->threads ? r->threads : wishes->threads;
    if (r->engine != GLC_ENGINE_CPU) {
        options.platform = wishes->platform;
        options.device = device;
    }
    const glc_status status = glc_context_create(&options, ctx);
    return trial_check(*ctx, status, error);
}

static bool suits(const glc_device *device, const study *s) {
    const study_options *wishes = &s->options;
    if (wishes->device >= 0) return device->index == wishes->device;
    for (const rig *r = s->paper->rigs; r->name; r++)
        if (r->engine == GLC_ENGINE_COMPUTE && !device->compute) return false;
    return device->raster &&
           (wishes->platform == GLC_PLATFORM_ANY || wishes->platform == device->platform);
}

/* The device is chosen here, so that every rig has the one that the report names. */
static bool choose_device(glc_context *ctx, study *s, int32_t *index, io_error *error) {
    const glc_device *const *devices = NULL;
    size_t count = 0;
    if (!trial_check(ctx, glc_devices(ctx, &devices, &count), error)) return false;
    for (size_t i = 0; i < count; i++) {
        if (!suits(devices[i], s)) continue;
        *index = devices[i]->index;
        s->machine.renderer = sentence_of("%s", devices[i]->renderer);
        s->machine.driver = sentence_of("%s, OpenGL %s", devices[i]->vendor, devices[i]->version);
        s->machine.software = devices[i]->software;
        return true;
    }
    if (s->options.device >= 0)
        return io_fail_usage(error, "--device is %d, which 'glcluster devices' does not list",
                             (int)s->options.device);
    return io_fail(
        error, "the experiments need an OpenGL device that can run them, and none was found; see "
               "'glcluster devices'");
}

static void describe_host(machine *m) {
    const os_machine host = os_describe_machine();
    m->processor = sentence_of("%s, %ld logical cores",
                               *host.processor ? host.processor : "Unnamed processor", host.cores);
    m->system = sentence_of("%s", host.system);
    const time_t now = time(NULL);

    strftime(m->date.text, sizeof m->date.text, "%Y-%m-%d %H:%M UTC", gmtime(&now));
}

bool lab_open(lab *l, study *s, io_error *error) {
    glc_context *scout = NULL;
    int32_t device = -1;
    bool ok = open_rig(&(rig){.engine = GLC_ENGINE_CPU}, &s->options, device, &scout, error) &&
              choose_device(scout, s, &device, error);
    glc_context_destroy(scout);
    for (size_t i = 0; ok && s->paper->rigs[i].name; i++) {
        ok = open_rig(&s->paper->rigs[i], &s->options, device, &l->contexts[i], error);
        if (ok) s->machine.rigs[i] = sentence_of("%s", glc_cpu_description(l->contexts[i]));
    }
    describe_host(&s->machine);
    return ok;
}

void lab_close(lab *l) {
    for (size_t i = 0; i < MAX_RIGS; i++) glc_context_destroy(l->contexts[i]);
    *l = (lab){{0}};
}
