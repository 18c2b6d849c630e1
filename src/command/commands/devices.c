#include "command/arguments/command.h"
#include "command/runtime/json.h"
#include "command/runtime/library.h"

typedef struct machine {
    const glc_device *const *devices;
    size_t count;
    const char *cpu;
} machine;

static const char install_advice[] =
    "No OpenGL device was found, so jobs run on the cpu engine, which needs none.\n"
    "For the other engines, install your GPU's driver, or Mesa, which also works\n"
    "without a GPU. On Debian and Ubuntu:\n"
    "  sudo apt install libegl1 libegl-mesa0 libgl1-mesa-dri\n";

static const char *engines_of(const glc_device *device) {
    if (device->raster) return device->compute ? "raster, compute" : "raster";
    return device->compute ? "compute" : "2007 profile";
}

static void print_table(const machine *m) {
    static const char row[] = "%6s  %-15s  %-7s  %s\n";
    printf(row, "Device", "Engines", "Context", "Renderer");
    for (size_t i = 0; i < m->count; i++) {
        const glc_device *device = m->devices[i];
        char index[16];
        char details[512];
        snprintf(index, sizeof index, "%d", (int)device->index);
        snprintf(details, sizeof details, "OpenGL %s%s", device->version,
                 device->software ? ", in software" : "");
        printf(row, index, engines_of(device), option_word(OPTION_CONTEXT, (int)device->platform),
               device->renderer);
        printf(row, "", "", "", details);
        if (!device->raster && !device->compute)
            printf(row, "", "", "", "An old card: raster runs on it with --profile 2007");
    }
    printf(row, "-", "cpu", "-", m->cpu);
    if (m->count == 0) printf("\n%s", install_advice);
}

static json_t *json_of_device(const glc_device *device) {
    json_t *engines = json_array();
    if (device->raster) engines = json_appended(engines, json_string("raster"));
    if (device->compute) engines = json_appended(engines, json_string("compute"));
    return json_pack("{si ss so so so so sb sb}", "index", (int)device->index, "context",
                     option_word(OPTION_CONTEXT, (int)device->platform), "renderer",
                     json_of_text(device->renderer), "vendor", json_of_text(device->vendor),
                     "version", json_of_text(device->version), "engines", engines, "software",
                     device->software, "exact", device->exact);
}

static bool print_json(const machine *m, io_error *error) {
    json_t *devices = json_array();
    for (size_t i = 0; i < m->count; i++)
        devices = json_appended(devices, json_of_device(m->devices[i]));
    if (m->count == 0) fputs(install_advice, stderr);
    return json_print(json_pack("{so so}", "devices", devices, "cpu", json_of_text(m->cpu)), error);
}

static bool run(const settings *s, output_set *outputs, io_error *error) {
    (void)outputs;
    glc_context *ctx = NULL;
    machine m = {0};
    bool ok = library_open(s, GLC_ENGINE_CPU, &ctx, error) &&
              library_check(ctx, glc_devices(ctx, &m.devices, &m.count), NULL, error);
    if (ok) {
        m.cpu = glc_cpu_description(ctx);
        if (s->json)
            ok = print_json(&m, error);
        else
            print_table(&m);
    }
    glc_context_destroy(ctx);
    return ok;
}

/* clang-format off */
const command devices_command = {
    .name = "devices",
    .summary = "List the GPUs and engines that can be used",
    .description = "Lists the OpenGL devices of this machine, each with its number for "
        "--device and the engines that it can run. It also describes the processor, which the "
        "cpu engine uses. If no device opens, it says what to install.",
    .examples = EXAMPLES(
        {"See what this machine has", "glcluster devices"},
        {"Then choose among them", "glcluster kmeans data.csv -k 3 --engine compute --device 0"}),
    .groups = GROUPS(OWN_GROUP("Output", OPTION_JSON)),
    .run = run,
};
