/* For blocks.py: the best rates, in bytes a second, at which the default GPU takes BYTES of rows.
 * It prints three: from ordinary memory by glBufferSubData(), the same through the library's ring,
 * and from mapped memory that the host never refills, which is the link's own rate. */
#include "library/gl/ring.h"
#include "library/gl/transfer.h"
#include "library/os/os.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RUNS = 3, PIECE_BYTES = 32 << 20, MOST_BUFFER_BYTES = 256 << 20 };
typedef enum way { SUB_DATA, RING, LINK, WAYS } way;

typedef struct bench {
    glc_gl *gl;
    char *memory;
    size_t bytes;
    glc_buffer buffer;
    glc_ring ring;
} bench;

static glc_status send_all(const bench *b, way w) {
    const size_t step = w == LINK ? glc_min(PIECE_BYTES, b->buffer.bytes) : b->buffer.bytes;
    for (size_t done = 0; done < b->bytes; done += step) {
        const size_t bytes = glc_min(step, b->bytes - done);
        const float *rows = (float *)(b->memory + done);
        if (w == SUB_DATA) glc_buffer_write(&b->buffer, 0, bytes, rows);
        if (w == RING) GLC_TRY(glc_upload_rows(b->gl, rows, bytes / 16, 4, 4, &b->buffer));
        if (w == LINK) glc_ring_send(&b->ring, b->ring.memory, bytes, &b->buffer, 0);
    }
    glFinish();
    return glc_gl_check(b->gl, "uploading");
}

static glc_status print_rates(bench *b) {
    GLC_TRY(glc_buffer_create(b->gl, "rows", glc_min(b->bytes, MOST_BUFFER_BYTES), &b->buffer));
    GLC_TRY(glc_ring_create(b->gl, PIECE_BYTES, &b->ring));
    for (way w = 0; w < WAYS; w++) {
        double best = 0;
        for (int run = 0; run < RUNS; run++) {
            const double begun = glc_now();
            GLC_TRY(send_all(b, w));
            const double rate = (double)b->bytes / (glc_now() - begun);
            best = rate > best ? rate : best;
        }
        printf("%.0f\n", best);
    }
    return GLC_OK;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        (void)fputs("usage: glc_bench_upload BYTES THREADS\n", stderr);
        return 2;
    }
    glc_context_options options;
    glc_context_options_init(&options, sizeof options);
    options.engine = GLC_ENGINE_COMPUTE;
    options.threads = (uint32_t)strtoul(argv[2], NULL, 10);
    bench b = {.bytes = strtoull(argv[1], NULL, 10) / 16 * 16};
    glc_context *ctx = NULL;
    glc_status status = glc_context_create(&options, &ctx);
    if (status == GLC_OK) b.memory = glc_alloc(ctx, 1, b.bytes);
    if (status == GLC_OK) status = b.memory ? glc_gl_enter(ctx->gl) : GLC_ERR_MEMORY;
    if (status == GLC_OK) {
        b.gl = ctx->gl;
        memset(b.memory, 1, b.bytes);
        status = print_rates(&b);
        glc_gl_leave(b.gl);
    }
    if (status != GLC_OK) (void)fprintf(stderr, "%s\n", glc_error_message(ctx));
    free(b.memory);
    glc_context_destroy(ctx);
    return status != GLC_OK;
}
