/* Models: the fit's labels again on every engine and in any batches, and bytes that open or are
 * refused. */
#include "library/core/archive.h"
#include "library/support.h"

#include <math.h>

enum { N = 5000, D = 3 };

static glc_context *ctx;
static double x[N * D];
static const glc_matrix matrix = {x, N, D, 0, GLC_FLOAT64};

static glc_result *fit_model(glc_scale scale, glc_missing missing) {
    glc_data_options data_options;
    glc_data_options_init(&data_options, sizeof data_options);
    data_options.scale = scale;
    data_options.missing = missing;
    data_options.names = (const char *[]){"time", "größe", ""};
    data_options.numbers = (const uint32_t[]){2, 5, 3};
    data_options.note = "kept";
    glc_kmeans_options options = until_stable(40);
    options.max_iter = 4;
    return fit(ctx, &matrix, NULL, &data_options, &options);
}

static unsigned char *saved(const glc_model *model, size_t *size) {
    *size = glc_model_save(model, NULL, 0);
    unsigned char *bytes = zeroed(*size, 1);
    CHECK(glc_model_save(model, bytes, *size - 1) == *size && bytes[*size - 1] == 0);
    CHECK(glc_model_save(model, bytes, *size) == *size);
    return bytes;
}

static void predicts_the_fit(glc_context *predictor, glc_scale scale, glc_missing missing) {
    glc_result *result = fit_model(scale, missing);
    size_t size = 0;
    unsigned char *bytes = saved(result->model, &size);
    glc_model *model = NULL;
    CHECK_OK(ctx, glc_model_load(ctx, bytes, size, &model));
    CHECK(model->k == 40 && model->d == D && model->scale == scale && model->missing == missing);
    CHECK(strcmp(model->names[1], "größe") == 0 && model->numbers[1] == 5 &&
          strcmp(model->note, "kept") == 0);
    for (size_t i = 0; i < model->k * D; i++) CHECK(model->centers[i] == result->centers[i]);

    static int32_t labels[N];
    for (size_t first = 0, count = 1; first < N;
         first += count, count = glc_min(4 * count, N - first))
        CHECK_OK(predictor, glc_predict(predictor, model,
                                        &(glc_matrix){x + first * D, count, D, 0, GLC_FLOAT64},
                                        NULL, labels + first, NULL));
    CHECK(memcmp(labels, result->labels, sizeof labels) == 0);
    glc_model_destroy(model);
    glc_result_destroy(result);
    free(bytes);
}

static void bad_rows(void) {
    const double fitted[] = {0, 10};
    const glc_kmeans_options options = until_stable(2);
    glc_result *result = fit(ctx, COLUMN(fitted), NULL, NULL, &options);
    const double rows[] = {9, NAN, 1e30};
    int32_t labels[3];
    glc_predict_options predict;
    glc_predict_options_init(&predict, sizeof predict);
    predict.first_row = 100;
    CHECK(glc_predict(ctx, result->model, COLUMN(rows), &predict, labels, NULL) == GLC_ERR_DATA);
    CHECK_CONTAINS(glc_error_message(ctx), "row 102, column 1: nan is a missing value");
    predict.missing = GLC_MISSING_DROP;
    CHECK(glc_predict(ctx, result->model, COLUMN(rows), &predict, labels, NULL) == GLC_ERR_DATA);
    CHECK_CONTAINS(glc_error_message(ctx), "row 103, column 1: 1e+30 is too far");
    const char *engine = NULL;
    CHECK_OK(ctx, glc_predict(ctx, result->model, &(glc_matrix){rows, 2, 1, 0, GLC_FLOAT64},
                              &predict, labels, &engine));
    CHECK(labels[0] == 1 && labels[1] == -1 && strcmp(engine, "cpu") == 0);
    predict.missing = GLC_MISSING_MEAN;
    CHECK(glc_predict(ctx, result->model, COLUMN(rows), &predict, labels, NULL) ==
          GLC_ERR_ARGUMENT);
    CHECK(glc_predict(ctx, result->model, &matrix, NULL, labels, NULL) == GLC_ERR_ARGUMENT);
    glc_result_destroy(result);
}

static void a_model_that_drops_can_be_asked_to_refuse(void) {
    glc_result *result = fit_model(GLC_SCALE_NONE, GLC_MISSING_DROP);
    double row[D] = {NAN};
    const glc_matrix gap = {row, 1, D, 0, GLC_FLOAT64};
    int32_t label = 0;
    glc_predict_options predict;
    glc_predict_options_init(&predict, sizeof predict);
    CHECK_OK(ctx, glc_predict(ctx, result->model, &gap, &predict, &label, NULL));
    CHECK(label == -1);
    predict.missing = GLC_MISSING_ERROR;
    CHECK(glc_predict(ctx, result->model, &gap, &predict, &label, NULL) == GLC_ERR_DATA);
    glc_result_destroy(result);
}

static void damaged_bytes(void) {
    glc_result *result = fit_model(GLC_SCALE_ZSCORE, GLC_MISSING_DROP);
    size_t size = 0;
    unsigned char *bytes = saved(result->model, &size);
    glc_model *model = NULL;
    for (size_t i = 0; i < size; i++) {
        CHECK(glc_model_load(ctx, bytes, i, &model) == GLC_ERR_DATA && !model);
        bytes[i] ^= 0x10;
        CHECK(glc_model_load(ctx, bytes, size, &model) != GLC_OK && !model);
        bytes[i] ^= 0x10;
    }
    bytes[8] = 3;
    CHECK(glc_model_load(ctx, bytes, size, &model) == GLC_ERR_UNSUPPORTED);
    CHECK_CONTAINS(glc_error_message(ctx), "format version 3");
    glc_result_destroy(result);
    free(bytes);
}

/* Written out by hand from the format's description, so that the writer cannot hide a change. */
static void version_1_opens(void) {
    unsigned char bytes[] = {
        'G', 'L', 'C',  'M',  'O', 'D', 'E',  'L',  1, 0, 0,    0, /* magic, version */
        0,   0,   0,    0,    0,   0,   0,    0,    1, 0, 0,    0, /* method, scale, missing */
        1,   0,   0,    0,    2,   0,   0,    0,                   /* d, flags */
        0,   0,   0,    0,    0,   0,   0x59, 0x40, 0, 0, 0,    0,
        0,   0,   0xE0, 0x3F, /* shift 100, 1 / unit 0.5 */
        0,   0,   0,    0,    0,   0,   0,    0,    0, 0, 0,    0,
        0,   0,   0xF0, 0x3F, /* origin 0, gain 1 */
        0,   0,   0,    0,    7,   0,   0,    0,    1, 0, 0,    0,
        0,   0,   0,    0,    'x',                                    /* fill, number, name */
        2,   0,   0,    0,    0,   0,   0x80, 0x3F, 0, 0, 0x80, 0x40, /* k, centers 1 and 4 */
        0,   0,   0,    0,    0,   0,   0,    0};
    uint64_t fnv = 14695981039346656037U;
    for (size_t i = 0; i < sizeof bytes - 8; i++) fnv = (fnv ^ bytes[i]) * 1099511628211U;
    for (size_t i = 0; i < 8; i++) bytes[sizeof bytes - 8 + i] = (unsigned char)(fnv >> 8 * i);
    glc_model *model = NULL;
    CHECK_OK(ctx, glc_model_load(ctx, bytes, sizeof bytes, &model));
    CHECK(model->centers[0] == 102 && model->centers[1] == 108 && model->numbers[0] == 7);
    CHECK(!model->least && !model->greatest && !model->categories);
    const double rows[] = {105, 105.5, NAN};
    int32_t labels[3];
    CHECK_OK(ctx, glc_predict(ctx, model, COLUMN(rows), NULL, labels, NULL));
    CHECK(labels[0] == 0 && labels[1] == 1 && labels[2] == -1);
    glc_model_destroy(model);
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    for (size_t i = 0; i < N; i++) {
        x[i * D] = 1.7e9 + (double)any_below(20);
        x[i * D + 1] = i % 13 == 0 ? NAN : 0.1 * (double)any_below(200);
        x[i * D + 2] = (double)any_below(20);
    }
    ctx = open_engine(GLC_ENGINE_CPU, 2);
    glc_context *predictor = open_runner(argv[1], 2);
    predicts_the_fit(predictor, GLC_SCALE_NONE, GLC_MISSING_DROP);
    predicts_the_fit(predictor, GLC_SCALE_ZSCORE, GLC_MISSING_MEAN);
    predicts_the_fit(predictor, GLC_SCALE_MINMAX, GLC_MISSING_DROP);
    bad_rows();
    a_model_that_drops_can_be_asked_to_refuse();
    damaged_bytes();
    version_1_opens();
    glc_context_destroy(predictor);
    glc_context_destroy(ctx);
    return 0;
}
