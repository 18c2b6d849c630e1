/* Memory runs out at each host allocation of a stream's life in turn, and at each place where the
 * driver is asked for errors. Every one must end in GLC_ERR_MEMORY and give back what it took.
 * Usage: test_stream_out_of_memory ENGINE. */
#include "gl/gl.h"
#include "stream/support.h"

enum { N = 4200, FEW = 24 }; /* N settles the frame, and is past BIRCH's bound */

static long host_countdown = -1, gpu_countdown = -1; /* the call that brings one to 0 fails */
static double x[N];

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
void *__real_calloc(size_t count, size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
void *__wrap_realloc(void *memory, size_t size);
GLenum __real_glGetError(void);
GLenum __wrap_glGetError(void);
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

/* Of a long run of like allocations, such as a tree's nodes, only the first few take a turn. */
void *__wrap_calloc(size_t count, size_t size) {
    static size_t last_bytes;
    static int repeats;
    repeats = count * size == last_bytes ? repeats + 1 : 0;
    last_bytes = count * size;
    return repeats < 8 && --host_countdown == 0 ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size) {
    return --host_countdown == 0 ? NULL : __real_realloc(memory, size);
}

GLenum __wrap_glGetError(void) {
    return --gpu_countdown == 0 ? GL_OUT_OF_MEMORY : __real_glGetError();
}

static glc_status reload(glc_context *ctx, glc_stream **stream) {
    static unsigned char bytes[1 << 18];
    const size_t size = glc_stream_save(*stream, bytes, sizeof bytes);
    CHECK(size > 0 && size <= sizeof bytes);
    glc_stream_destroy(*stream);
    return glc_stream_load(ctx, bytes, size, stream);
}

static glc_status run_job(glc_context *ctx, glc_stream_method method, size_t n, uint64_t *hash) {
    glc_stream_options options = stream_options(method, 2, n == N ? 2000 : 16);
    options.beta = 2;
    options.window = options.block;
    options.restarts = 1;
    glc_stream *stream = NULL;
    glc_result *result = NULL;
    glc_status status = glc_stream_create(ctx, 1, NULL, &options, &stream);
    if (status == GLC_OK)
        status = glc_stream_feed(stream, &(glc_matrix){x, n, 1, 0, GLC_FLOAT64}, NULL);
    if (status == GLC_OK) status = reload(ctx, &stream);
    if (status == GLC_OK) status = glc_stream_clusters(stream, NULL, &result);
    CHECK((status == GLC_OK) == (result != NULL));
    *hash = glc_result_hash(result);
    glc_result_destroy(result);
    glc_stream_destroy(stream);
    return status;
}

static void fail_each_in_turn(glc_context *ctx, long *countdown, glc_stream_method method,
                              const char *message) {
    const size_t n = ctx->gl ? FEW : N;
    uint64_t expected = 0;
    CHECK_OK(ctx, run_job(ctx, method, n, &expected));
    long failures = 0;
    for (long turn = 1; turn == 1 || *countdown <= 0; turn++) {
        *countdown = turn;
        uint64_t hash = 0;
        const glc_status status = run_job(ctx, method, n, &hash);
        CHECK(status == GLC_ERR_MEMORY || (status == GLC_OK && hash == expected));
        if (status != GLC_OK) CHECK_CONTAINS(glc_error_message(ctx), message);
        CHECK(!ctx->gl || (ctx->gl->reserved_bytes == 0 && ctx->gl->entered == 0));
        failures += status != GLC_OK;
    }
    *countdown = -1;
    CHECK(failures >= 3);
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    for (size_t i = 0; i < N; i++) x[i] = (double)(i % 3) * 10 + any_unit();
    glc_context *ctx = open_runner(argv[1], 1);
    for (glc_stream_method method = GLC_STREAM_METHOD_STREAM; method <= GLC_STREAM_METHOD_BIRCH;
         method++) {
        printf("method %d\n", method);
        fail_each_in_turn(ctx, &host_countdown, method, "out of memory");
        if (ctx->gl) fail_each_in_turn(ctx, &gpu_countdown, method, "out of GPU memory");
    }
    glc_context_destroy(ctx);
    return 0;
}
