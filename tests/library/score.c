/* Scores against their definitions in double precision, and the same bits as on the cpu engine.
 * Usage: test_score raster|compute|compute-small|cpu. */
#include "library/data/data.h"
#include "library/engines/distances.h"
#include "library/support.h"

#include <math.h>

enum { N = 700, K = 4, MOST_D = 9 };

static float x[N * MOST_D];
static double weights[N];
static int32_t labels[N]; /* 0, 10, 20, 30, or -1 */

static bool near(double found, double expected) {
    return fabs(found - expected) <= 2e-6 * fabs(expected);
}

static bool scored(size_t i) {
    return labels[i] >= 0 && weights[i] > 0;
}

static double distance(const double *a, const float *b, size_t d) {
    double sum = 0;
    for (size_t j = 0; j < d; j++) sum += (a[j] - b[j]) * (a[j] - b[j]);
    return sqrt(sum);
}

static void check_pairs(const glc_scores *scores, size_t d) {
    double between = INFINITY;
    double within = 0;
    double silhouette = 0;
    double total = 0;
    for (size_t i = 0; i < N; i++) {
        if (!scored(i)) continue;
        double row[MOST_D];
        for (size_t j = 0; j < d; j++) row[j] = x[i * d + j];
        double sums[K] = {0};
        double masses[K] = {0};
        for (size_t other = 0; other < N; other++) {
            if (other == i || !scored(other)) continue;
            const double apart = distance(row, x + other * d, d);
            sums[labels[other] / 10] += weights[other] * apart;
            masses[labels[other] / 10] += weights[other];
            if (labels[other] == labels[i])
                within = fmax(within, apart);
            else
                between = fmin(between, apart);
        }
        const int own = labels[i] / 10;
        double b = INFINITY;
        for (int c = 0; c < K; c++) b = c == own ? b : fmin(b, sums[c] / masses[c]);
        const double a = sums[own] / masses[own];
        silhouette += masses[own] > 0 ? weights[i] * (b - a) / fmax(a, b) : 0;
        total += weights[i];
    }
    CHECK(near(scores->dunn, between / within) &&
          fabs(scores->silhouette - silhouette / total) < 1e-6);
}

static void check_centers(const glc_scores *scores, size_t d) {
    double means[K + 1][MOST_D] = {{0}}; /* the last is of all rows */
    double masses[K + 1] = {0};
    for (size_t i = 0; i < N; i++) {
        if (!scored(i)) continue;
        const int groups[] = {labels[i] / 10, K};
        for (size_t g = 0; g < 2; g++) {
            masses[groups[g]] += weights[i];
            for (size_t j = 0; j < d; j++)
                means[groups[g]][j] +=
                    (x[i * d + j] - means[groups[g]][j]) * weights[i] / masses[groups[g]];
        }
    }
    double spreads[K] = {0};
    double inertia = 0;
    double overall = 0;
    for (size_t i = 0; i < N; i++) {
        if (!scored(i)) continue;
        const double own = distance(means[labels[i] / 10], x + i * d, d);
        spreads[labels[i] / 10] += weights[i] * own / masses[labels[i] / 10];
        inertia += weights[i] * own * own;
        overall += weights[i] * pow(distance(means[K], x + i * d, d), 2);
    }
    double davies_bouldin = 0;
    for (int a = 0; a < K; a++) {
        double worst = 0;
        for (int b = 0; b < K; b++) {
            double apart = 0;
            for (size_t j = 0; j < d; j++) apart = hypot(apart, means[a][j] - means[b][j]);
            worst = a == b ? worst : fmax(worst, (spreads[a] + spreads[b]) / apart);
        }
        davies_bouldin += worst / K;
    }
    CHECK(near(scores->inertia, inertia) && near(scores->davies_bouldin, davies_bouldin));
    CHECK(near(scores->calinski_harabasz,
               (overall - inertia) / (K - 1) / (inertia / (double)(scores->n - K))));
}

static glc_scores score(glc_context *ctx, const glc_matrix *matrix, const double *row_weights,
                        const int32_t *row_labels, uint64_t sample) {
    glc_data_options data_options;
    glc_data_options_init(&data_options, sizeof data_options);
    data_options.missing = GLC_MISSING_DROP;
    glc_score_options options;
    glc_score_options_init(&options, sizeof options);
    options.sample = sample;
    glc_data *data = NULL;
    glc_scores scores = {.size = sizeof scores};
    CHECK_OK(ctx, glc_data_from_matrix(ctx, matrix, row_weights, &data_options, &data));
    CHECK_OK(ctx, glc_score(data, row_labels, matrix->n, &options, &scores));
    glc_data_destroy(data);
    return scores;
}

static void agrees_with_definitions(glc_context *ctx, glc_context *cpu, size_t d, bool weighted) {
    for (size_t i = 0; i < N; i++) {
        const int cluster =
            i == 5 ? 3 : (int)any_below(5) / 2; /* runs of over 256, and a row alone */
        labels[i] = i % 41 == 0 ? -1 : 10 * cluster;
        weights[i] = weighted && i != 5 ? 0.25 * (double)any_below(9) : 1;
        for (size_t j = 0; j < d; j++)
            x[i * d + j] = (float)(cluster * (double)(j % 2 + 1) + 2 * any_unit());
    }
    const glc_matrix matrix = {x, N, d, 0, GLC_FLOAT32};
    const double *given = weighted ? weights : NULL;
    const glc_scores all = score(ctx, &matrix, given, labels, N);
    CHECK(all.k == K && all.pairwise_rows == all.n);
    check_pairs(&all, d);
    check_centers(&all, d);
    const glc_scores part = score(ctx, &matrix, given, labels, 300);
    CHECK(part.pairwise_rows == 300 && part.silhouette != all.silhouette &&
          fabs(part.silhouette - all.silhouette) < 0.05);
    const glc_scores same = score(cpu, &matrix, given, labels, N);
    CHECK(same.silhouette == all.silhouette && same.dunn == all.dunn &&
          same.inertia == all.inertia && same.davies_bouldin == all.davies_bouldin &&
          same.calinski_harabasz == all.calinski_harabasz);
}

/* Against one row at the origin, the sum is a single root, over the whole range. */
static void roots_are_correctly_rounded(glc_context *ctx) {
    enum { ROWS = 60000 };
    float *rows = zeroed(ROWS, 2 * sizeof *rows);
    for (size_t i = 2; i < 2 * (size_t)ROWS; i++)
        rows[i] = (float)ldexp(1 + any_unit(), (int)(i / 2 % 78) - 40);
    float *out = zeroed(ROWS, 3 * sizeof *out);
    const glc_distance_query query = {GLC_REDUCE_SUM,
                                      0,
                                      ROWS,
                                      rows,
                                      1,
                                      .least = out,
                                      .greatest = out + ROWS,
                                      .sum = out + 2 * (size_t)ROWS,
                                      .weights = (const float[]){1}};
    glc_data *data = NULL;
    double seconds = 0;
    CHECK_OK(ctx, glc_data_from_matrix(ctx, &(glc_matrix){rows, ROWS, 2, 0, GLC_FLOAT32}, NULL,
                                       NULL, &data));
    CHECK_OK(ctx, glc_data_enter(data, 1, &seconds));
    CHECK_OK(ctx, glc_reduce_distances(data->points, &query));
    for (size_t i = 0; i < ROWS; i++) {
        const float dist2 = rows[2 * i] * rows[2 * i] + rows[2 * i + 1] * rows[2 * i + 1];
        CHECK(query.least[i] == dist2 && query.greatest[i] == dist2 &&
              query.sum[i] == (float)sqrt((double)dist2));
    }
    glc_engine_leave(ctx);
    glc_data_destroy(data);
    free(out);
    free(rows);
}

enum { CENTERS = 45 };

static void add_tile(void *user, const glc_distance_tile *tile) {
    float(*all)[CENTERS] = user;
    for (size_t i = 0; i < tile->rows; i++)
        for (size_t c = 0; c < tile->centers; c++)
            all[tile->first_row + i][tile->first_center + c] += tile->dist2[i * tile->pitch + c];
}

/* Each pair of the chosen rows comes once, and the other rows are left alone. */
static void reducers_keep_to_their_rows(glc_context *ctx) {
    enum { D = 5, FIRST = 131, END = N - 70 };
    static float all[N][CENTERS];
    static float least[N];
    for (size_t i = 0; i < (size_t)N * D; i++) x[i] = (float)any_unit();
    glc_data *data = NULL;
    double seconds = 0;
    CHECK_OK(ctx,
             glc_data_from_matrix(ctx, &(glc_matrix){x, N, D, 0, GLC_FLOAT32}, NULL, NULL, &data));
    CHECK_OK(ctx, glc_data_enter(data, 1, &seconds));
    glc_distance_query query = {GLC_REDUCE_ALL, FIRST,    END, x,
                                CENTERS,        add_tile, all, .least = least};
    CHECK_OK(ctx, glc_reduce_distances(data->points, &query));
    query.reducer = GLC_REDUCE_LEAST;
    CHECK_OK(ctx, glc_reduce_distances(data->points, &query));
    for (size_t i = 0; i < N; i++) {
        float expected_least = INFINITY;
        for (size_t c = 0; c < CENTERS; c++) {
            const float expected = i >= FIRST && i < END ? glc_dist2(x + i * D, x + c * D, D) : 0;
            CHECK(all[i][c] == expected);
            expected_least = fminf(expected_least, expected);
        }
        CHECK(least[i] == expected_least);
    }
    glc_engine_leave(ctx);
    glc_data_destroy(data);
}

static void dropped_rows_and_undefined_scores(glc_context *ctx) {
    const double values[] = {NAN, 0, 2, NAN, 10, 14};
    const glc_scores two = score(ctx, COLUMN(values), NULL, (const int32_t[]){7, 1, 1, 8, 0, 0}, N);
    CHECK(two.n == 4 && two.k == 2 && two.inertia == 10 && two.dunn == 2);
    const glc_scores one = score(ctx, COLUMN(values), NULL, (const int32_t[]){3, 3, 3, 3, 3, 3}, N);
    CHECK(one.inertia == 131 && isnan(one.silhouette) && isnan(one.dunn) &&
          isnan(one.davies_bouldin));
    const glc_scores unpaired =
        score(ctx, COLUMN(values), NULL, (const int32_t[]){7, 1, 1, 8, 0, 0}, 0);
    CHECK(unpaired.pairwise_rows == 0 && isnan(unpaired.silhouette) &&
          unpaired.davies_bouldin == 3.0 / 11);
}

static void agreement(glc_context *ctx) {
    /* The expected values are scikit-learn's for the first six rows. */
    const int32_t found[] = {0, 0, 1, 1, 2, 2, -1, 0};
    const int32_t truth[] = {5, 5, 5, 9, 9, 9, 5, -1};
    glc_agreement a = {.size = sizeof a};
    CHECK_OK(ctx, glc_score_agreement(ctx, found, truth, COUNT(found), &a));
    CHECK(a.n == 6 && near(a.adjusted_rand, 0.24242424) &&
          near(a.normalized_mutual_information, 0.51580374));
    CHECK(a.purity == 5.0 / 6);
    CHECK_OK(ctx, glc_score_agreement(ctx, found, truth, 2, &a));
    CHECK(a.adjusted_rand == 1 && a.normalized_mutual_information == 1);
    CHECK(glc_score_agreement(ctx, found, truth, 2, &(glc_agreement){0}) == GLC_ERR_ARGUMENT);
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    glc_context *ctx = open_runner(argv[1], 2);
    glc_context *cpu = open_engine(GLC_ENGINE_CPU, 1);
    agrees_with_definitions(ctx, cpu, 2, false);
    agrees_with_definitions(ctx, cpu, MOST_D, true);
    roots_are_correctly_rounded(ctx);
    reducers_keep_to_their_rows(ctx);
    dropped_rows_and_undefined_scores(ctx);
    agreement(ctx);
    glc_context_destroy(cpu);
    glc_context_destroy(ctx);
    return 0;
}
