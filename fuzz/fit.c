/* The fits' checkpoints. An input is one without its checksum, which is added here, and each method
 * tries to go on from it. With GLC_FUZZ_SEEDS set to a folder, it writes new seeds there. */
#include "archive.h"
#include "harness.h"

#include <glcluster/fcm.h>
#include <glcluster/gmm.h>

enum { ROWS = 24, COLUMNS = 3, METHODS = 3 };

size_t fuzz_accepted;

static glc_status fit(int method, const glc_checkpoint *checkpoint) {
    static glc_data *data;
    static float x[ROWS * COLUMNS];
    if (!data) {
        for (size_t i = 0; i < COUNT(x); i++) x[i] = i % COLUMNS == 1 ? 5 : (float)(i * i % 101);
        const glc_matrix rows = {x, ROWS, COLUMNS, 0, GLC_FLOAT32};
        CHECK(glc_data_from_matrix(context(), &rows, NULL, NULL, &data) == GLC_OK);
    }
#define SHARED .k = 3, .restarts = 2, .max_iter = 3, .checkpoint = checkpoint
    const glc_kmeans_options kmeans = {sizeof kmeans, SHARED};
    const glc_fcm_options fcm = {sizeof fcm, SHARED, .fuzzifier = 2,
                                 .distance = GLC_FCM_DISTANCE_GUSTAFSON_KESSEL};
    const glc_gmm_options gmm = {sizeof gmm, SHARED};
    glc_result *result = NULL;
    const glc_status status = method == 0   ? glc_kmeans(data, &kmeans, &result)
                              : method == 1 ? glc_fcm(data, &fcm, &result)
                                            : glc_gmm(data, &gmm, &result);
    for (size_t i = 0; result && i < ROWS; i++) CHECK((size_t)result->labels[i] < result->k);
    glc_result_destroy(result);
    return status;
}

static bool write_seed(void *folder, const void *bytes, size_t size) {
    static unsigned count;
    char path[512];
    (void)snprintf(path, sizeof path, "%s/%02u", (const char *)folder, count++);
    FILE *file = fopen(path, "wb");
    CHECK(file && fwrite(bytes, size - CHECKSUM_BYTES, 1, file) == 1 && fclose(file) == 0);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *bytes = sealed(data, size);
    glc_checkpoint checkpoint = {sizeof checkpoint, bytes, .resume_size = size + CHECKSUM_BYTES};
    char *folder = getenv("GLC_FUZZ_SEEDS");
    if (folder)
        checkpoint = (glc_checkpoint){sizeof checkpoint, .save = write_seed, .user = folder};
    for (int method = 0; method < METHODS; method++)
        fuzz_accepted += fit(method, &checkpoint) == GLC_OK;
    free(bytes);
    return 0;
}
