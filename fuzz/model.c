/* The model loader. An input is a model file without its checksum, which is added here: mutations
 * would never get past it. A model that loads must also save and predict. */
#include "archive.h"
#include "harness.h"

#include <glcluster/model.h>

size_t fuzz_accepted;

static void use(const glc_model *model) {
    const size_t size = glc_model_save(model, NULL, 0);
    void *bytes = malloc(size);
    glc_model *again = NULL;
    CHECK(bytes && glc_model_save(model, bytes, size) == size);
    CHECK(glc_model_load(context(), bytes, size, &again) == GLC_OK);
    CHECK(again->d == model->d && again->k == model->k);
    glc_model_destroy(again);
    free(bytes);

    const glc_matrix center = {model->centers, 1, model->d, 0, GLC_FLOAT64};
    int32_t label = 0;
    if (glc_predict(context(), model, &center, NULL, &label, NULL) == GLC_OK)
        CHECK(label >= -1 && label < (int32_t)model->k);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *bytes = sealed(data, size);
    glc_model *model = NULL;
    const glc_status status = glc_model_load(context(), bytes, size + CHECKSUM_BYTES, &model);
    free(bytes);
    CHECK((status == GLC_OK) == (model != NULL));
    if (model) use(model);
    fuzz_accepted += model != NULL;
    glc_model_destroy(model);
    return 0;
}
