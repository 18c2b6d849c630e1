/* Merge heights on public data, against those of SciPy's linkage() in float64. Where tied distances
 * leave the tree open, and SciPy's rounding decides, there is no case. */
#include "library/support.h"

#include <ctype.h>
#include <math.h>

typedef struct source {
    const char *file;
    size_t n, skipped, d; /* the first n rows; columns before the features, and those */
} source;

static const source cho = {"genes/cho.txt", 386, 2, 16};
static const source iyer = {"genes/iyer.txt", 517, 2, 12};
static const source aggregation = {"benchmark/aggregation.arff", 788, 0, 2};
static const source chameleon = {"benchmark/cluto-t4-8k.arff", 3000, 0, 2};
static const source letter = {"classic/letter-recognition.data", 3000, 1, 16};

typedef struct known_tree {
    const source *rows;
    glc_metric metric;
    glc_linkage linkage;
    double sum, last; /* of the heights */
} known_tree;

static const known_tree known[] = {
    {&cho, GLC_METRIC_EUCLIDEAN, GLC_LINKAGE_SINGLE, 428.35963, 4.7485577},
    {&cho, GLC_METRIC_EUCLIDEAN, GLC_LINKAGE_COMPLETE, 656.85854, 12.040183},
    {&cho, GLC_METRIC_EUCLIDEAN, GLC_LINKAGE_AVERAGE, 561.18152, 8.8032228},
    {&cho, GLC_METRIC_EUCLIDEAN, GLC_LINKAGE_CENTROID, 498.94833, 8.6065501},
    {&cho, GLC_METRIC_EUCLIDEAN, GLC_LINKAGE_WARD, 798.43742, 34.392624},
    {&cho, GLC_METRIC_PEARSON, GLC_LINKAGE_SINGLE, 43.254769, 0.52985129},
    {&cho, GLC_METRIC_PEARSON, GLC_LINKAGE_COMPLETE, 104.11768, 1.9598673},
    {&cho, GLC_METRIC_PEARSON, GLC_LINKAGE_AVERAGE, 74.731301, 1.2033116},
    {&cho, GLC_METRIC_MANHATTAN, GLC_LINKAGE_SINGLE, 1341.773, 15.82},
    {&cho, GLC_METRIC_MANHATTAN, GLC_LINKAGE_COMPLETE, 2127.289, 41.445},
    {&cho, GLC_METRIC_MANHATTAN, GLC_LINKAGE_AVERAGE, 1767.2829, 30.057179},
    {&iyer, GLC_METRIC_EUCLIDEAN, GLC_LINKAGE_SINGLE, 586.43012, 69.500873},
    {&iyer, GLC_METRIC_EUCLIDEAN, GLC_LINKAGE_COMPLETE, 965.13279, 99.882706},
    {&iyer, GLC_METRIC_EUCLIDEAN, GLC_LINKAGE_AVERAGE, 822.29474, 97.800071},
    {&iyer, GLC_METRIC_EUCLIDEAN, GLC_LINKAGE_CENTROID, 755.67626, 97.728456},
    {&iyer, GLC_METRIC_EUCLIDEAN, GLC_LINKAGE_WARD, 1321.3416, 138.07518},
    {&iyer, GLC_METRIC_COSINE, GLC_LINKAGE_SINGLE, 5.701739, 0.077546678},
    {&iyer, GLC_METRIC_COSINE, GLC_LINKAGE_COMPLETE, 19.155623, 0.8203894},
    {&iyer, GLC_METRIC_COSINE, GLC_LINKAGE_AVERAGE, 11.344152, 0.23559533},
    {&iyer, GLC_METRIC_CHEBYSHEV, GLC_LINKAGE_SINGLE, 370.62, 66.85},
    {&aggregation, GLC_METRIC_EUCLIDEAN, GLC_LINKAGE_SINGLE, 502.88819, 4.6631534},
    {&chameleon, GLC_METRIC_EUCLIDEAN, GLC_LINKAGE_SINGLE, 12228.629, 42.257618},
    {&chameleon, GLC_METRIC_EUCLIDEAN, GLC_LINKAGE_COMPLETE, 36678.586, 674.44669},
    {&chameleon, GLC_METRIC_EUCLIDEAN, GLC_LINKAGE_AVERAGE, 23999.363, 292.07068},
    {&chameleon, GLC_METRIC_EUCLIDEAN, GLC_LINKAGE_CENTROID, 22369.811, 271.34256},
    {&chameleon, GLC_METRIC_EUCLIDEAN, GLC_LINKAGE_WARD, 89202.431, 10474.291},
    {&letter, GLC_METRIC_EUCLIDEAN, GLC_LINKAGE_SINGLE, 8601.198, 8.8317609},
    {&letter, GLC_METRIC_EUCLIDEAN, GLC_LINKAGE_COMPLETE, 13318.62, 31.717503},
    {&letter, GLC_METRIC_EUCLIDEAN, GLC_LINKAGE_AVERAGE, 11134.329, 16.739248},
};

static double *read_rows(const char *folder, const source *from) {
    char line[4096];
    (void)snprintf(line, sizeof line, "%s/%s", folder, from->file);
    FILE *file = fopen(line, "r");
    CHECK(file);
    double *values = zeroed(from->n * from->d, sizeof *values);
    for (size_t row = 0; row < from->n;) {
        CHECK(fgets(line, sizeof line, file));
        if (!isalnum((unsigned char)line[0])) continue;
        const char *field = line;
        for (size_t j = 0; j < from->skipped + from->d; j++) {
            if (j >= from->skipped) values[row * from->d + j - from->skipped] = strtod(field, NULL);
            field += strcspn(field, ", \t");
            field += strspn(field, ", \t");
        }
        row++;
    }
    CHECK(fclose(file) == 0);
    return values;
}

static void check_tree(glc_context *ctx, const char *folder, const known_tree *expected) {
    double *values = read_rows(folder, expected->rows);
    const glc_matrix x = {values, expected->rows->n, expected->rows->d, 0, GLC_FLOAT64};
    glc_data_options intake;
    glc_data_options_init(&intake, sizeof intake);
    intake.metric = expected->metric;
    glc_hac_options options;
    glc_hac_options_init(&options, sizeof options);
    options.linkage = expected->linkage;
    glc_data *data = NULL;
    glc_result *result = NULL;
    CHECK_OK(ctx, glc_data_from_matrix(ctx, &x, NULL, &intake, &data));
    CHECK_OK(ctx, glc_hac(data, &options, &result));
    const double *linkage = ((const glc_hac_details *)result->details)->linkage;
    double sum = 0;
    for (size_t i = 0; i + 1 < x.n; i++) sum += linkage[4 * i + 2];
    const double last = linkage[4 * (x.n - 2) + 2];
    printf("%s, metric %d, linkage %d: %.8g, %.8g\n", expected->rows->file, expected->metric,
           expected->linkage, sum, last);
    CHECK(fabs(sum - expected->sum) <= 5e-6 * sum && fabs(last - expected->last) <= 5e-6 * last);
    glc_result_destroy(result);
    glc_data_destroy(data);
    free(values);
}

int main(void) {
    const char *folder = getenv("GLC_DATA");
    if (!folder) {
        puts("skipped: GLC_DATA is not set");
        return EXIT_SKIP;
    }
    glc_context *ctx = open_engine(GLC_ENGINE_CPU, 1);
    for (size_t i = 0; i < COUNT(known); i++) check_tree(ctx, folder, &known[i]);
    glc_context_destroy(ctx);
    return 0;
}
