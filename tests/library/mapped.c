/* Two data sets on one mapped file: each keeps its own budget. */
#include "library/os/paging.h"
#include "library/support.h"

#include <sys/mman.h>

enum { D = 32, BYTES = 128 << 20, BUDGET = 16 << 20 };

static glc_data *adopt(glc_context *ctx, const void *mapping, size_t bytes) {
    glc_data_options options;
    glc_data_options_init(&options, sizeof options);
    options.mapped = 1;
    const glc_matrix rows = {mapping, bytes / sizeof(float) / D, D, 0, GLC_FLOAT32};
    glc_data *data = NULL;
    CHECK_OK(ctx, glc_data_from_matrix(ctx, &rows, NULL, &options, &data));
    return data;
}

int main(void) {
    if (glc_resident_file_bytes() == 0) return 77; /* the system does not say */
    const int file = glc_scratch_open();
    void *mapping = glc_scratch_map(file, BYTES);
    CHECK(mapping);
    glc_context_options options = logging_options(GLC_ENGINE_CPU, 2);
    glc_context *unbounded = open_with(&options);
    options.memory = BUDGET;
    glc_context *bounded = open_with(&options);

    const uint64_t before = glc_resident_file_bytes();
    glc_data *data = adopt(bounded, mapping, BYTES);
    glc_data_destroy(adopt(unbounded, mapping, BUDGET));
    glc_column_summary summary = {.size = sizeof summary};
    CHECK_OK(bounded, glc_data_summarize(data, 0, &summary)); /* which reads every row */
    CHECK(glc_resident_file_bytes() < before + BYTES / 2);

    glc_data_destroy(data);
    glc_context_destroy(bounded);
    glc_context_destroy(unbounded);
    glc_scratch_unmap(file, mapping, BYTES);
    return 0;
}
