#include "command/profile/distributions.h"

#include <math.h>

/* A cluster that was asked for or, last, all the other rows together. */
typedef struct stratum {
    uint64_t rows, seen;
    size_t wanted, taken;
    double *values; /* for each row taken, its columns and then its weight */
} stratum;

struct sampler {
    const profile *profile;
    const size_t *clusters;
    size_t groups, width;
    distribution *columns;
    stratum *strata;
    uint64_t random;
};

typedef struct weighted {
    double value, weight;
} weighted;

bool sampler_create(const profile *p, const size_t *clusters, size_t cluster_count,
                    distribution *columns, size_t column_count, sampler **out, io_error *error) {
    sampler *s = *out = calloc(1, sizeof *s);
    if (!s) return io_fail(error, "out of memory");
    stratum *strata = calloc(cluster_count + 1, sizeof *strata);
    *s = (sampler){p, clusters, cluster_count, column_count, columns, strata, 0};
    if (!strata) return io_fail(error, "out of memory");
    /* The sizes may be a stream's, of which only a sample is visited. Its weights count its rows.
     */
    uint64_t others = p->sample ? (uint64_t)p->weights[p->k] : p->rows;
    for (size_t g = 0; g <= s->groups; g++) {
        strata[g].rows = g == s->groups ? others
                         : p->sample    ? (uint64_t)p->weights[clusters[g]]
                                        : p->sizes[clusters[g]];
        others -= strata[g].rows;
        strata[g].wanted = strata[g].rows < DETAIL_SAMPLE ? (size_t)strata[g].rows : DETAIL_SAMPLE;
        strata[g].values = calloc(strata[g].wanted + 1, (s->width + 1) * sizeof(double));
        if (!strata[g].values) return io_fail(error, "out of memory");
    }
    for (distribution *c = columns; c < columns + column_count; c++) {
        c->groups = calloc(s->groups + 1, sizeof *c->groups);
        if (!c->groups) return io_fail(error, "out of memory");
        for (size_t g = 0; g <= s->groups; g++) c->groups[g].least = c->groups[g].greatest = NAN;
    }
    return true;
}

static void observe(spread *of, double value) {
    if (isnan(value)) {
        of->missing++;
        return;
    }
    if (of->observed++ == 0) of->least = of->greatest = value;
    if (value < of->least) of->least = value;
    if (value > of->greatest) of->greatest = value;
}

/* From 0 to 1, by Knuth's linear congruence, so that a page comes out the same each time. */
static double draw(sampler *s) {
    s->random = s->random * 6364136223846793005U + 1442695040888963407U;
    return (double)(s->random >> 11) * 0x1p-53;
}

/* Selection sampling: Knuth's Algorithm S. */
void sampler_add(sampler *s, const labeled_row *row, int group) {
    for (distribution *c = s->columns; c < s->columns + s->width; c++) {
        observe(&c->groups[s->groups], row->values[c->feature]);
        if (group >= 0) observe(&c->groups[group], row->values[c->feature]);
    }
    stratum *in = &s->strata[group < 0 ? s->groups : (size_t)group];
    const uint64_t left = in->rows - in->seen++;
    if ((double)left * draw(s) >= (double)(in->wanted - in->taken)) return;
    double *kept = in->values + in->taken++ * (s->width + 1);
    for (size_t c = 0; c < s->width; c++) kept[c] = row->values[s->columns[c].feature];
    kept[s->width] = row->weight * ((double)in->rows / (double)in->wanted);
}

static int by_value(const void *left, const void *right) {
    const double a = ((const weighted *)left)->value;
    const double b = ((const weighted *)right)->value;
    return a < b ? -1 : a > b;
}

/* A group's values in a column, sorted, with their weights as shares. */
static size_t gather(const sampler *s, size_t group, size_t column, weighted *x) {
    size_t n = 0;
    double total = 0;
    for (size_t g = group < s->groups ? group : 0; g <= group; g++)
        for (size_t i = 0; i < s->strata[g].taken; i++) {
            const double *row = s->strata[g].values + i * (s->width + 1);
            if (isnan(row[column]) || !(row[s->width] > 0)) continue;
            x[n++] = (weighted){row[column], row[s->width]};
            total += row[s->width];
        }
    for (size_t i = 0; i < n; i++) x[i].weight /= total;
    qsort(x, n, sizeof *x, by_value);
    return n;
}

/* The first value at which the shares reach `q`, or halfway to the next if they reach it exactly.
 * That is Hyndman and Fan's type 2, which gives the usual median. */
static double quantile(const weighted *x, size_t n, double q) {
    double below = 0;
    for (size_t i = 0; i + 1 < n; i++) {
        below += x[i].weight;
        if (below > q + 1e-11) return x[i].value;
        if (below > q - 1e-11) return x[i].value / 2 + x[i + 1].value / 2;
    }
    return n > 0 ? x[n - 1].value : NAN;
}

/* A few far values must not squeeze the rest into one bin, but every cluster's middle half stays in
 * view. Whole numbers get bins of whole width, which would otherwise be a comb. */
static void choose_bins(distribution *c, size_t groups, const weighted *x, size_t n) {
    const spread *whole = &c->groups[groups];
    double low = quantile(x, n, 0.01);
    double high = quantile(x, n, 0.99);
    for (size_t g = 0; g < groups; g++) {
        low = fmin(low, c->groups[g].quartiles[0]);
        high = fmax(high, c->groups[g].quartiles[2]);
    }
    const double margin = high > low ? (high - low) / 4 : INFINITY;
    c->low = low - whole->least <= margin ? whole->least : low;
    c->high = whole->greatest - high <= margin ? whole->greatest : high;
    const size_t most = n < 200 ? DETAIL_BINS / 2 : DETAIL_BINS;
    c->bin_count = c->high > c->low ? most : 1;
    for (size_t i = 0; i < n; i++)
        if (x[i].value != floor(x[i].value) || fabs(x[i].value) > 0x1p50) return;
    const double count = ceil(c->high) - floor(c->low) + 1;
    if (!(count <= 10 * DETAIL_BINS)) return;
    const double step = count <= DETAIL_BINS ? 1 : ceil(count / (double)most);
    c->bin_count = (size_t)ceil(count / step);
    c->is_whole = true;
    c->low = floor(c->low) - 0.5;
    c->high = c->low + step * (double)c->bin_count;
}

static void fill_bins(const distribution *c, spread *of, const weighted *x, size_t n) {
    for (size_t i = 0; i < n; i++) {
        /* A value on an edge, as round ones often are, belongs above it however this rounds. */
        const double at = (x[i].value - c->low) / (c->high - c->low) * (double)c->bin_count + 1e-9;
        of->bins[at >= 1 ? (size_t)fmin(at, (double)c->bin_count - 1) : 0] += x[i].weight;
    }
}

static void finish_column(const sampler *s, size_t column, weighted *x) {
    const profile *p = s->profile;
    distribution *c = &s->columns[column];
    c->deviation = p->deviation[c->feature];
    size_t n = 0;
    for (size_t g = 0; g <= s->groups; g++) {
        spread *of = &c->groups[g];
        n = gather(s, g, column, x);
        for (int q = 0; q < 3; q++) of->quartiles[q] = quantile(x, n, (q + 1) / 4.0);
    }
    choose_bins(c, s->groups, x, n);
    fill_bins(c, &c->groups[s->groups], x, n);
    for (size_t g = 0; g < s->groups; g++) fill_bins(c, &c->groups[g], x, gather(s, g, column, x));
}

bool sampler_finish(sampler *s, bool *is_sampled, io_error *error) {
    size_t taken = 0;
    *is_sampled = false;
    for (size_t g = 0; g <= s->groups; g++) {
        taken += s->strata[g].taken;
        *is_sampled |= s->strata[g].taken < s->strata[g].rows;
    }
    weighted *x = calloc(taken + 1, sizeof *x);
    if (!x) return io_fail(error, "out of memory");
    for (size_t column = 0; column < s->width; column++) finish_column(s, column, x);
    free(x);
    return true;
}

void sampler_destroy(sampler *s) {
    for (size_t g = 0; s && s->strata && g <= s->groups; g++) free(s->strata[g].values);
    if (s) free(s->strata);
    free(s);
}
