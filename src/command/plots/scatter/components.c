/* The components are the leading eigenvectors of the covariance, the sum of z z^T over the centered
 * and scaled rows z. Large data is sampled. A few far rows can hold most of the variance, so a row
 * is kept with a chance p that grows with |z|^2, and divided by sqrt(p): the sample's expected
 * covariance is then the data's. */
#include "command/plots/scatter/components.h"

#include "command/plots/scatter/batches.h"
#include "command/plots/scatter/eigen.h"
#include "command/plots/scatter/scramble.h"

#include <math.h>
#include <stdlib.h>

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
    for (size_t c = 0; c < s->pc->d; c++)
        s->pc->loadings[c] = (point){sign.x * s->eigen.vectors[c][0] / s->scale[c],
                                     sign.y * s->eigen.vectors[c][1] / s->scale[c]};
}

bool components_find(glc_data *data, size_t n, size_t d, components *out, io_error *error) {
    *out = (components){
        .d = d, .mean = calloc(d, sizeof(double)), .loadings = calloc(d, sizeof(point))};
    search s = {.pc = out, .n = n, .wanted = SAMPLE_VALUES / d + LEAST_SAMPLE_ROWS};
    s.capacity = n < 2 * s.wanted ? n : 2 * s.wanted;
    s.scale = calloc(d, sizeof *s.scale);
    s.factor = calloc(d, sizeof *s.factor);
    s.sample = malloc(s.capacity * d * sizeof *s.sample);
    bool found = false;
    if (!eigen_start(&s.eigen, d) || !out->mean || !out->loadings || !s.scale || !s.factor ||
        !s.sample) {
        canvas_out_of_memory(error);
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
}
