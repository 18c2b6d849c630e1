/* Hierarchical clustering. On cpu, every merge is judged by the linkage's definition in float64,
 * which allows any choice among ties. Every other engine must give the cpu's matrix bit for bit. */
#include "library/support.h"

#include <math.h>

enum { ROWS = 150, LINKAGES = GLC_LINKAGE_WARD + 1 };

static glc_hac_options by(int linkage, uint32_t k, double height) {
    glc_hac_options options;
    glc_hac_options_init(&options, sizeof options);
    options.linkage = (glc_linkage)linkage;
    options.k = k;
    options.height = height;
    return options;
}

static glc_data *data_of(glc_context *ctx, const glc_matrix *x, glc_metric metric) {
    glc_data_options intake;
    glc_data_options_init(&intake, sizeof intake);
    intake.metric = metric;
    intake.missing = GLC_MISSING_DROP;
    glc_data *data = NULL;
    CHECK_OK(ctx, glc_data_from_matrix(ctx, x, NULL, &intake, &data));
    return data;
}

static glc_result *link_rows(glc_context *ctx, const glc_matrix *x, glc_metric metric,
                             glc_hac_options options) {
    glc_data *data = data_of(ctx, x, metric);
    glc_result *result = NULL;
    CHECK_OK(ctx, glc_hac(data, &options, &result));
    glc_data_destroy(data);
    return result;
}

static const glc_hac_details *tree_of(const glc_result *result) {
    return result->details;
}

/* Small integers give ties and equal rows. */
static double *make_rows(size_t n, size_t d, bool ties) {
    double *values = zeroed(n * d, sizeof *values);
    for (size_t i = 0; i < n * d; i++)
        values[i] = ties ? 1 + (double)any_below(d > 3 ? 2 : 9) : (float)pow(any_unit(), 3);
    return values;
}

/* Updates the distance from k to the union of a and b, as Lance and Williams do. */
static double to_union(int linkage, double ka, double kb, double ab, const double size[3]) {
    const double a = size[0];
    const double b = size[1];
    const double k = size[2];
    switch (linkage) {
    case GLC_LINKAGE_SINGLE: return fmin(ka, kb);
    case GLC_LINKAGE_COMPLETE: return fmax(ka, kb);
    case GLC_LINKAGE_AVERAGE: return (a * ka + b * kb) / (a + b);
    case GLC_LINKAGE_CENTROID:
        return sqrt(fmax(0, (a * ka * ka + b * kb * kb - a * b * ab * ab / (a + b)) / (a + b)));
    default: return sqrt(((a + k) * ka * ka + (b + k) * kb * kb - k * ab * ab) / (a + b + k));
    }
}

static double euclidean(const glc_matrix *x, size_t a, size_t b) {
    const double *values = x->values;
    double sum = 0;
    for (size_t j = 0; j < x->d; j++) sum += pow(values[a * x->d + j] - values[b * x->d + j], 2);
    return sqrt(sum);
}

static void check_merges(const glc_matrix *x, int linkage, const double *line) {
    static double apart[2 * ROWS][2 * ROWS];
    double size[2 * ROWS] = {0};
    for (size_t a = 0; a < ROWS; a++) {
        size[a] = 1;
        for (size_t b = 0; b < ROWS; b++) apart[a][b] = euclidean(x, a, b);
    }
    for (size_t node = ROWS; node < 2 * ROWS - 1; node++, line += 4) {
        const size_t a = (size_t)line[0];
        const size_t b = (size_t)line[1];
        CHECK(a < b && b < node && size[a] > 0 && size[b] > 0 && line[3] == size[a] + size[b]);
        CHECK(fabs(line[2] - apart[a][b]) <= 1e-6 * line[2]);
        for (size_t k = 0; k < node; k++) {
            if (size[k] == 0) continue;
            for (size_t i = 0; i < k; i++) CHECK(size[i] == 0 || apart[k][i] >= line[2] * 0.99999);
            apart[k][node] = apart[node][k] =
                to_union(linkage, apart[k][a], apart[k][b], apart[a][b],
                         (double[]){size[a], size[b], size[k]});
        }
        size[node] = line[3];
        size[a] = size[b] = 0;
    }
}

static void check_definitions(glc_context *ctx) {
    static const size_t widths[] = {1, 2, 3, 7, 40};
    for (size_t shape = 0; shape < 2 * COUNT(widths); shape++) {
        double *values = make_rows(ROWS, widths[shape / 2], shape % 2);
        const glc_matrix x = {values, ROWS, widths[shape / 2], 0, GLC_FLOAT64};
        for (int linkage = 0; linkage < LINKAGES; linkage++) {
            glc_result *result = link_rows(ctx, &x, GLC_METRIC_EUCLIDEAN, by(linkage, 2, 0));
            check_merges(&x, linkage, tree_of(result)->linkage);
            glc_result_destroy(result);
        }
        free(values);
    }
}

static void check_same(glc_context *plain, glc_context *ctx, const glc_matrix *x, glc_metric metric,
                       int linkage) {
    glc_result *expected = link_rows(plain, x, metric, by(linkage, 5, 0));
    glc_result *result = link_rows(ctx, x, metric, by(linkage, 5, 0));
    CHECK(same_bits(expected, result));
    const size_t bytes = (tree_of(result)->leaves - 1) * 4 * sizeof(double);
    CHECK(memcmp(tree_of(expected)->linkage, tree_of(result)->linkage, bytes) == 0);
    glc_result_destroy(expected);
    glc_result_destroy(result);
}

/* The plain side does not partition, so on cpu this also compares the cells with the search. */
static void check_engines(glc_context *ctx, size_t n, size_t d) {
    glc_context_options options = logging_options(GLC_ENGINE_CPU, 1);
    options.prune = GLC_PRUNE_OFF;
    glc_context *plain = open_with(&options);
    for (int ties = 0; ties < 2; ties++) {
        double *values = make_rows(n, d, ties);
        const glc_matrix x = {values, n, d, 0, GLC_FLOAT64};
        for (int linkage = 0; linkage < LINKAGES; linkage++)
            check_same(plain, ctx, &x, GLC_METRIC_EUCLIDEAN, linkage);
        check_same(plain, ctx, &x, GLC_METRIC_PEARSON, GLC_LINKAGE_SINGLE);
        free(values);
    }
    glc_context_destroy(plain);
}

static void check_cuts(glc_context *ctx) {
    const double values[] = {10, NAN, 0, 11, 3, 30};
    glc_data *data = data_of(ctx, COLUMN(values), GLC_METRIC_EUCLIDEAN);
    glc_hac_options options = by(GLC_LINKAGE_SINGLE, 3, 0);
    glc_result *result = NULL;
    CHECK_OK(ctx, glc_hac(data, &options, &result));
    const glc_hac_details *tree = tree_of(result);
    CHECK(memcmp(result->labels, (int32_t[]){0, -1, 1, 0, 1, 2}, sizeof(int32_t[6])) == 0);
    CHECK(memcmp(tree->rows, (uint64_t[]){0, 2, 3, 4, 5}, sizeof(uint64_t[5])) == 0);
    CHECK(result->centers[0] == 10.5 && result->inertia == 5 && tree->height == 3);
    static const double heights[][2] = {{0, 5}, {2.9, 4}, {3, 3}, {7, 2}, {INFINITY, 1}};
    for (size_t i = 0; i < COUNT(heights); i++) {
        glc_result *again = NULL;
        options = by(GLC_LINKAGE_SINGLE, 0, heights[i][0]);
        CHECK_OK(ctx, glc_hac_cut(data, tree, &options, &again));
        CHECK((double)again->k == heights[i][1]);
        glc_result_destroy(again);
    }
    const glc_hac_details broken = {5, tree->rows, (double[16]){0, 1, 1, 2, 1, 2, 1, 3}, 0};
    glc_result *none = NULL;
    CHECK(glc_hac_cut(data, &broken, &options, &none) == GLC_ERR_ARGUMENT && !none);
    glc_result_destroy(result);
    glc_data_destroy(data);

    /* The apex joins at 1.8, below the base's 2, so a cut between them keeps neither merge. */
    const glc_matrix triangle = {(double[]){-1, 0, 1, 0, 0, 1.8}, 3, 2, 0, GLC_FLOAT64};
    result = link_rows(ctx, &triangle, GLC_METRIC_EUCLIDEAN, by(GLC_LINKAGE_CENTROID, 0, 1.9));
    CHECK(result->k == 3 && tree_of(result)->linkage[6] < tree_of(result)->linkage[2]);
    glc_result_destroy(result);
}

static void check_refusal(glc_context *ctx, glc_data *data, glc_hac_options options,
                          glc_status expected, const char *words) {
    glc_result *result = NULL;
    CHECK(glc_hac(data, &options, &result) == expected && !result);
    CHECK_CONTAINS(glc_error_message(ctx), words);
}

static void check_edges(glc_context *ctx) {
    enum { MANY = 100000 };
    double *same = zeroed(MANY, sizeof *same);
    const glc_matrix many = {same, MANY, 1, 0, GLC_FLOAT64};
    const double extremes[] = {0x1p52, -0x1p52, 0x1p-30, 0, 0x1p51};
    for (int linkage = 0; linkage < LINKAGES; linkage++) {
        const glc_matrix x = {same, linkage >= GLC_LINKAGE_CENTROID ? MANY : 500, 1, 0,
                              GLC_FLOAT64};
        const glc_matrix inputs[] = {x, {extremes, 1, 1, 0, GLC_FLOAT64}, *COLUMN(extremes)};
        for (size_t i = 0; i < COUNT(inputs); i++) {
            glc_result *result =
                link_rows(ctx, &inputs[i], GLC_METRIC_EUCLIDEAN, by(linkage, 1, 0));
            const double height = tree_of(result)->height;
            CHECK(result->k == 1 && (i < 2 ? height == 0 : height >= 0x1p52 && height <= 0x1p54));
            glc_result_destroy(result);
        }
    }
    glc_data *data = data_of(ctx, &many, GLC_METRIC_MANHATTAN);
    glc_hac_options options = by(GLC_LINKAGE_AVERAGE, 2, 0);
    options.memory = 1 << 30;
    check_refusal(ctx, data, options, GLC_ERR_MEMORY, "needs 19074 MiB");
    check_refusal(ctx, data, by(GLC_LINKAGE_WARD, 2, 0), GLC_ERR_ARGUMENT,
                  "euclidean metric alone");
    check_refusal(ctx, data, by(GLC_LINKAGE_SINGLE, 70000, 0), GLC_ERR_ARGUMENT, "1..65536");
    check_refusal(ctx, data, by(GLC_LINKAGE_SINGLE, 0, NAN), GLC_ERR_ARGUMENT, "height");
    check_refusal(ctx, data, by(GLC_LINKAGE_SINGLE, 2, 1), GLC_ERR_ARGUMENT, "k and height");
    glc_data_destroy(data);
    CHECK_OK(ctx,
             glc_data_from_matrix(ctx, COLUMN(extremes), (double[]){1, 2, 1, 1, 1}, NULL, &data));
    check_refusal(ctx, data, by(GLC_LINKAGE_WARD, 2, 0), GLC_ERR_ARGUMENT, "no weights");
    glc_data_destroy(data);
    free(same);
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    glc_context *ctx = open_runner(argv[1], 2);
    seed_numbers(1);
    if (strcmp(argv[1], "cpu") == 0) {
        check_definitions(ctx);
        check_cuts(ctx);
        check_edges(ctx);
        for (size_t d = 2; d <= 3; d++) check_engines(ctx, 1100, d);
    } else {
        /* Small limits make 300 rows of this width two chunks. */
        check_engines(ctx, strstr(argv[1], "raster") ? 70 : 300, 13);
    }
    glc_context_destroy(ctx);
    return 0;
}
