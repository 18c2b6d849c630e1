#include "library/support.h"

#include "library/gl/gl.h"

char logged[4096];
static uint64_t state = 1;

void clear_log(void) {
    logged[0] = '\0';
}

static void keep_message(void *user, glc_log_level level, const char *message) {
    (void)user;
    const size_t length = strlen(logged);
    (void)snprintf(logged + length, sizeof logged - length, "%s: %s\n",
                   level == GLC_LOG_WARNING ? "warning" : "note", message);
}

glc_context_options logging_options(glc_engine engine, uint32_t threads) {
    glc_context_options options;
    glc_context_options_init(&options, sizeof options);
    options.engine = engine;
    options.threads = threads;
    options.log = keep_message;
    return options;
}

glc_context *open_with(const glc_context_options *options) {
    glc_context *ctx = NULL;
    const glc_status status = glc_context_create(options, &ctx);
    if (status == GLC_ERR_UNSUPPORTED) {
        printf("skipped: %s\n", glc_error_message(ctx));
        (void)fflush(stdout);
        _Exit(EXIT_SKIP);
    }
    CHECK_OK(ctx, status);
    return ctx;
}

glc_context *open_engine(glc_engine engine, uint32_t threads) {
    const glc_context_options options = logging_options(engine, threads);
    return open_with(&options);
}

static GLC_TYPEOF(glReadPixels) driver_read_pixels;

static void GLAPIENTRY read_only_rgba(GLint x, GLint y, GLsizei width, GLsizei height,
                                      GLenum format, GLenum type, void *pixels) {
    CHECK(format == GL_RGBA || format == GL_RGBA_INTEGER);
    driver_read_pixels(x, y, width, height, format, type, pixels);
}

/* Drivers of OpenGL ES allow more than WebGL 2, whose queries answer only in a later frame. */
static void keep_to_webgl(glc_context *ctx) {
    CHECK_OK(ctx, glc_gl_enter(ctx->gl));
    driver_read_pixels = glReadPixels;
    glReadPixels = read_only_rgba;
    glBeginQuery = NULL;
    glMapBufferRange = NULL;
    glc_gl_leave(ctx->gl);
}

glc_context *open_runner(const char *name, uint32_t threads) {
    glc_engine engine = GLC_ENGINE_CPU;
    if (strncmp(name, "raster", 6) == 0) engine = GLC_ENGINE_RASTER;
    if (strncmp(name, "compute", 7) == 0) engine = GLC_ENGINE_COMPUTE;
    char isa[16];
    (void)snprintf(isa, sizeof isa, "%.*s", (int)strcspn(name, "-"), name);
    if (engine == GLC_ENGINE_CPU && strcmp(isa, "cpu") != 0) set_variable("GLC_ISA", isa);
    glc_context_options options = logging_options(engine, threads);
    if (strstr(name, "-gles")) options.platform = GLC_PLATFORM_GLES;
    glc_context *ctx = open_with(&options);
    if (engine == GLC_ENGINE_RASTER && ctx->gl->is_es) keep_to_webgl(ctx);
    set_variable("GLC_ISA", NULL);
    ctx->always_prune = strstr(name, "-pruned") != NULL;
    if (strstr(name, "-small"))
        ctx->gl->limits = (glc_gl_limits){.texture_side = 32,
                                          .texture_units = 3,
                                          .block_bytes = 16384,
                                          .shared_bytes = 8192,
                                          .workgroups = 65535,
                                          .loop_steps = 600,
                                          .work = 100000};
    return ctx;
}

bool takes_shape(const glc_context *runner, const char *name, size_t index) {
    if (runner->options.engine != GLC_ENGINE_COMPUTE || !runner->gl->device.view.software)
        return true;
    return index % 2 == (strstr(name, "-small") ? 0 : 1);
}

glc_kmeans_options until_stable(uint32_t k) {
    glc_kmeans_options options;
    glc_kmeans_options_init(&options, sizeof options);
    options.k = k;
    options.init = GLC_INIT_FIRST;
    options.tol = 0;
    return options;
}

glc_result *fit(glc_context *ctx, const glc_matrix *x, const double *weights,
                const glc_data_options *data_options, const glc_kmeans_options *options) {
    clear_log();
    glc_data *data = NULL;
    glc_result *result = NULL;
    CHECK_OK(ctx, glc_data_from_matrix(ctx, x, weights, data_options, &data));
    CHECK_OK(ctx, glc_kmeans(data, options, &result));
    glc_data_destroy(data);
    return result;
}

bool same_bits(const glc_result *a, const glc_result *b) {
    return a->n == b->n && a->d == b->d && a->k == b->k && a->iterations == b->iterations &&
           a->converged == b->converged && a->inertia == b->inertia &&
           memcmp(a->labels, b->labels, a->n * sizeof *a->labels) == 0 &&
           memcmp(a->centers, b->centers, a->k * a->d * sizeof *a->centers) == 0 &&
           glc_result_hash(a) == glc_result_hash(b);
}

void seed_numbers(uint64_t seed) {
    state = 2 * seed + 1;
    for (int i = 0; i < 8; i++) any_bits();
}

/* xorshift64* */
uint64_t any_bits(void) {
    state ^= state >> 12;
    state ^= state << 25;
    state ^= state >> 27;
    return state * 0x2545F4914F6CDD1DU;
}

size_t any_below(size_t n) {
    return (any_bits() >> 16) % n;
}

double any_unit(void) {
    return (double)(any_bits() >> 11) * 0x1p-53;
}

void *zeroed(size_t count, size_t size) {
    void *memory = calloc(count, size);
    CHECK(memory);
    return memory;
}
