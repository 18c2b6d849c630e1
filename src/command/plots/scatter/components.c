/* The components are the leading eigenvectors of the covariance, the sum of z z^T over the centered
 * and scaled rows z. Large data is sampled. A few far rows can hold most of the variance, so a row
 * is kept with a chance p that grows with |z|^2, and divided by sqrt(p): the sample's expected
 * covariance is then the data's. */
#include "command/plots/scatter/components.h"

#include "command/base/scramble.h"
#include "command/plots/scatter/batches.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The leading eigenvectors of A = Z^T Z, for a matrix Z of d columns that is seen a row at a time.
 *
 * Subspace iteration with Rayleigh-Ritz steps. With V the vectors and W = A V, a step diagonalizes
 * the small matrix V^T W = R L R^T by Jacobi's rotations, and orthonormalizes W R into the next V.
 * The error of vector j shrinks by the ratio of eigenvalue EIGEN_BLOCK + 1 to eigenvalue j. */

/* Vectors followed together. Two are wanted; the others speed up their convergence. */
#define EIGEN_BLOCK 8

typedef double eigen_row[EIGEN_BLOCK];

typedef struct eigen_search {
    size_t d;
    eigen_row *vectors; /* d rows; the columns are orthonormal or zero, the greatest first */
    eigen_row *product; /* A times `vectors`, so far */
} eigen_search;

enum { B = EIGEN_BLOCK, JACOBI_SWEEPS = 8 };

static double dot(eigen_row *a, int i, eigen_row *b, int j, size_t d) {
    double sum = 0;
    for (size_t c = 0; c < d; c++) sum += a[c][i] * b[c][j];
    return sum;
}

/* Gram-Schmidt, twice over for accuracy. A column that adds only rounding error becomes zero. */
static void orthonormalize(eigen_row *v, size_t d) {
    for (int j = 0; j < B; j++) {
        const double before = dot(v, j, v, j, d);
        for (int i = 0; i < 2 * j; i++) {
            const double overlap = dot(v, i % j, v, j, d);
            for (size_t c = 0; c < d; c++) v[c][j] -= overlap * v[c][i % j];
        }
        const double after = dot(v, j, v, j, d);
        const double factor = after > 1e-28 * before ? 1 / sqrt(after) : 0;
        for (size_t c = 0; c < d; c++) v[c][j] *= factor;
    }
}

/* Starts from fixed pseudo-random vectors. Fails only for lack of memory. */
static bool eigen_start(eigen_search *search, size_t d) {
    *search = (eigen_search){d, calloc(d, sizeof(eigen_row)), calloc(d, sizeof(eigen_row))};
    if (!search->vectors || !search->product) return false;
    for (size_t c = 0; c < d; c++)
        for (size_t j = 0; j < B; j++) search->vectors[c][j] = scramble(c * B + j) - 0.5;
    orthonormalize(search->vectors, d);
    return true;
}

/* A step is every row of Z added, and then ended. */
static void eigen_add_row(eigen_search *search, const double *z) {
    eigen_row along = {0};
    for (size_t c = 0; c < search->d; c++)
        for (int j = 0; j < B; j++) along[j] += z[c] * search->vectors[c][j];
    for (size_t c = 0; c < search->d; c++) {
        const double value = z[c];
        for (int j = 0; j < B; j++) search->product[c][j] += value * along[j];
    }
}

static void turn(double *a, double *b, double cosine, double sine) {
    const double first = *a;
    *a = cosine * first + sine * *b;
    *b = cosine * *b - sine * first;
}

/* Each rotation zeroes h[i][j] and leaves the greater of the two diagonal values first, so the
 * eigenvalues come out sorted. */
static void diagonalize(eigen_row *h, eigen_row *rotation) {
    for (int i = 0; i < B; i++) rotation[i][i] = 1;
    for (int sweep = 0; sweep < JACOBI_SWEEPS; sweep++) {
        for (int i = 0; i < B; i++) {
            for (int j = i + 1; j < B; j++) {
                const double angle = atan2(h[i][j] + h[j][i], h[i][i] - h[j][j]) / 2;
                const double cosine = cos(angle);
                const double sine = sin(angle);
                for (int m = 0; m < B; m++) turn(&h[m][i], &h[m][j], cosine, sine);
                for (int m = 0; m < B; m++) turn(&h[i][m], &h[j][m], cosine, sine);
                for (int m = 0; m < B; m++) turn(&rotation[m][i], &rotation[m][j], cosine, sine);
            }
        }
    }
}

static void rotate(eigen_row *w, size_t d, eigen_row *rotation) {
    for (size_t c = 0; c < d; c++) {
        eigen_row rotated = {0};
        for (int i = 0; i < B; i++)
            for (int j = 0; j < B; j++) rotated[j] += w[c][i] * rotation[i][j];
        memcpy(w[c], rotated, sizeof rotated);
    }
}

/* Returns how far the first two vectors turned, as 1 - |cosine|. */
static double eigen_end_step(eigen_search *search) {
    const size_t d = search->d;
    eigen_row *v = search->vectors;
    eigen_row *w = search->product;
    eigen_row h[B] = {{0}};
    for (size_t c = 0; c < d; c++)
        for (int i = 0; i < B; i++)
            for (int j = 0; j < B; j++) h[i][j] += v[c][i] * w[c][j];
    eigen_row rotation[B] = {{0}};
    diagonalize(h, rotation);
    rotate(w, d, rotation);
    orthonormalize(w, d);

    double turned = 0;
    for (int j = 0; j < 2; j++)
        turned = fmax(turned, dot(w, j, w, j, d) - fabs(dot(v, j, w, j, d)));
    memset(v, 0, d * sizeof *v);
    search->vectors = w;
    search->product = v;
    return turned;
}

static void eigen_destroy(eigen_search *search) {
    free(search->vectors);
    free(search->product);
}

#define SAMPLE_VALUES ((size_t)1 << 21)
#define LEAST_SAMPLE_ROWS 64
#define MOST_STEP_VALUES ((size_t)1 << 26) /* over all steps, should they not settle */
#define MOST_STEPS 200
#define SETTLED 1e-12
#define AMPLE_ROWS_A_COLUMN 16

typedef struct search {
    components *pc;
    size_t n;
    double *scale;  /* d */
    double *factor; /* d: brings the rows' mean |z|^2 to 1, whatever their units */
    double *sample;
    size_t wanted, capacity, count; /* rows of the sample */
    eigen_search eigen;
} search;

static bool summarize(glc_data *data, search *s, io_error *error) {
    components *pc = s->pc;
    for (size_t c = 0; c < pc->d; c++) {
        glc_column_summary column = {.size = sizeof column};
        if (glc_data_summarize(data, c, &column) != GLC_OK)
            return io_fail(error, "cannot summarize column %zu for the plot", c + 1);
        pc->mean[c] = column.mean;
        s->scale[c] = column.deviation > 0 ? column.scale : INFINITY; /* constant: left out */
        pc->spread = hypot(pc->spread, column.deviation / s->scale[c]);
        pc->scaled |= column.scale != 1;
    }
    for (size_t c = 0; c < pc->d && pc->spread > 0; c++)
        s->factor[c] = 1 / s->scale[c] / pc->spread;
    return true;
}

/* Returns |z|^2, which is NaN for a dropped row. */
static double standardize(const search *s, double *row) {
    double norm2 = 0;
    for (size_t c = 0; c < s->pc->d; c++) {
        row[c] = (row[c] - s->pc->mean[c]) * s->factor[c];
        norm2 += row[c] * row[c];
    }
    return norm2;
}

static void sample_rows(void *user, size_t first, size_t count, double *values) {
    search *s = user;
    const size_t d = s->pc->d;
    const double rate = (double)s->wanted / (double)s->n;
    for (size_t i = 0; i < count && s->count < s->capacity; i++) {
        double *row = values + i * d;
        const double norm2 = standardize(s, row);
        const double chance = rate >= 1 ? 1 : rate * (1 + norm2) / 2;
        if (isnan(norm2) || scramble(first + i) >= chance) continue;
        const double weight = 1 / sqrt(fmin(chance, 1));
        for (size_t c = 0; c < d; c++) s->sample[s->count * d + c] = row[c] * weight;
        s->count++;
    }
}

static void iterate_on_sample(search *s) {
    const size_t d = s->pc->d;
    for (size_t step = 0; step < MOST_STEPS && step * s->count * d < MOST_STEP_VALUES; step++) {
        for (size_t i = 0; i < s->count; i++) eigen_add_row(&s->eigen, s->sample + i * d);
        if (eigen_end_step(&s->eigen) < SETTLED) break;
    }
}

static void add_rows(void *user, size_t first, size_t count, double *values) {
    (void)first;
    search *s = user;
    for (double *row = values; row < values + count * s->pc->d; row += s->pc->d)
        if (!isnan(standardize(s, row))) eigen_add_row(&s->eigen, row);
}

/* A sample of few rows for its columns fits their noise, and they would stand out in the plot. */
static bool refine_on_all_rows(glc_data *data, search *s, io_error *error) {
    const size_t d = s->pc->d;
    if (s->wanted >= s->n || s->wanted >= AMPLE_ROWS_A_COLUMN * d) return true;
    for (int step = 0; step < 2; step++) {
        if (!batches_visit(data, s->n, d, add_rows, s, error)) return false;
        eigen_end_step(&s->eigen);
    }
    return true;
}

static double sign_of_largest(const eigen_search *eigen, int j) {
    double largest = 0;
    for (size_t c = 0; c < eigen->d; c++)
        if (fabs(eigen->vectors[c][j]) > fabs(largest)) largest = eigen->vectors[c][j];
    return largest < 0 ? -1 : 1;
}

static void set_loadings(const search *s) {
    const point sign = {sign_of_largest(&s->eigen, 0), sign_of_largest(&s->eigen, 1)};
    for (size_t c = 0; c < s->pc->d; c++) {
        const point weight = {sign.x * s->eigen.vectors[c][0], sign.y * s->eigen.vectors[c][1]};
        s->pc->weights[c] = weight;
        s->pc->loadings[c] = (point){weight.x / s->scale[c], weight.y / s->scale[c]};
    }
}

bool components_find(glc_data *data, size_t n, size_t d, components *out, io_error *error) {
    *out = (components){.d = d,
                        .mean = calloc(d, sizeof(double)),
                        .loadings = calloc(d, sizeof(point)),
                        .weights = calloc(d, sizeof(point))};
    search s = {.pc = out, .n = n, .wanted = SAMPLE_VALUES / d + LEAST_SAMPLE_ROWS};
    s.capacity = n < 2 * s.wanted ? n : 2 * s.wanted;
    s.scale = calloc(d, sizeof *s.scale);
    s.factor = calloc(d, sizeof *s.factor);
    s.sample = malloc(s.capacity * d * sizeof *s.sample);
    bool found = false;
    if (!eigen_start(&s.eigen, d) || !out->mean || !out->loadings || !out->weights || !s.scale ||
        !s.factor || !s.sample) {
        io_fail(error, "out of memory");
        goto done;
    }
    if (!summarize(data, &s, error) || !batches_visit(data, n, d, sample_rows, &s, error))
        goto done;
    iterate_on_sample(&s);
    if (!refine_on_all_rows(data, &s, error)) goto done;
    set_loadings(&s);
    found = true;
done:
    eigen_destroy(&s.eigen);
    free(s.sample);
    free(s.factor);
    free(s.scale);
    return found;
}

void components_destroy(components *pc) {
    free(pc->mean);
    free(pc->loadings);
    free(pc->weights);
}
