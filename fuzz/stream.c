/* The checkpoint loader. An input is a checkpoint without its checksum, which is added here. A
 * stream that loads must also save, take rows and answer. */
#include "archive.h"
#include "harness.h"

#include <glcluster/stream.h>

enum { ROWS = 60, MOST_COLUMNS = 16 };

size_t fuzz_accepted;

static void save_and_load(const glc_stream *stream) {
    const size_t size = glc_stream_save(stream, NULL, 0);
    void *bytes = malloc(size);
    glc_stream *again = NULL;
    CHECK(bytes && glc_stream_save(stream, bytes, size) == size);
    CHECK(glc_stream_load(context(), bytes, size, &again) == GLC_OK);
    CHECK(glc_stream_save(again, NULL, 0) == size);
    glc_stream_destroy(again);
    free(bytes);
}

static void feed_and_ask(glc_stream *stream) {
    const glc_stream_info *info = glc_stream_describe(stream);
    /* Large options are no damage, but make a long job. */
    if (info->d > MOST_COLUMNS || info->options->restarts > 10 || info->options->k > 100) return;
    double x[ROWS * MOST_COLUMNS];
    for (size_t i = 0; i < COUNT(x); i++) x[i] = (double)(i * i % 101);
    (void)glc_stream_feed(stream, &(glc_matrix){x, ROWS, info->d, 0, GLC_FLOAT64}, NULL);
    const glc_stream_query query = {
        .size = sizeof query,
        .horizon = info->options->method == GLC_STREAM_METHOD_CLUSTREAM ? 500 : 0};
    glc_result *result = NULL;
    if (glc_stream_clusters(stream, &query, &result) == GLC_OK)
        CHECK(result->k <= info->options->k);
    glc_result_destroy(result);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *bytes = sealed(data, size);
    glc_stream *stream = NULL;
    const glc_status status = glc_stream_load(context(), bytes, size + CHECKSUM_BYTES, &stream);
    free(bytes);
    CHECK((status == GLC_OK) == (stream != NULL));
    if (stream) {
        save_and_load(stream);
        feed_and_ask(stream);
    }
    fuzz_accepted += stream != NULL;
    glc_stream_destroy(stream);
    return 0;
}
