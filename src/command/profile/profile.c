/* A column's effect on a cluster is (the cluster's mean - the other rows' mean) / s, where s is the
 * column's standard deviation over the whole. The comparison is with the other rows because a large
 * cluster is near the overall mean whatever it is like. For a category's share, s is 1/2, the most
 * that it can be, so that a rare value does not stand out for being a little less rare.
 *
 * A column that few of the cluster's rows have a value in says less of it, so columns are ranked by
 * |effect| * sqrt(the share of those rows). */
#include "command/profile/profile.h"

#include "command/profile/rows.h"
#include "command/runtime/ranks.h"

#include <math.h>
#include <stdio.h>

static const double least_strength = 0.5; /* Cohen's "medium" effect */
enum { MANY_VALUES = 1 << 22, SETTLED_ITERATIONS = 10 };

/* Distances, atoms that turn freely and degrees around a globe have no means worth telling. */
static bool has_telling_columns(const settings *s) {
    return !s->precomputed && !s->haversine && s->metric != GLC_METRIC_RMSD;
}

bool profile_rereads(const settings *s) {
    const bool fills = missing_is_filled(s->missing);
    return (s->json || !s->quiet) && (fills || s->table.weights || metric_is_angular(s->metric));
}

static bool is_indicator(const profile *p, size_t feature) {
    return p->input->source && table_feature_value(p->input->source, feature);
}

typedef struct sized {
    uint64_t rows;
    size_t cluster;
} sized;

static int larger_first(const void *left, const void *right) {
    const sized *a = left;
    const sized *b = right;
    if (a->rows != b->rows) return a->rows > b->rows ? -1 : 1;
    return a->cluster < b->cluster ? -1 : a->cluster > b->cluster;
}

/* A category's column may have no name, and its features' names hold their values too. */
static bool number_categories(profile *p) {
    for (size_t j = 0; j < p->d; j++) {
        if (!is_indicator(p, j)) continue;
        if (!p->numbers) p->numbers = calloc(p->d, sizeof *p->numbers);
        if (!p->numbers) return false;
        snprintf(p->numbers[j], sizeof *p->numbers, "%u", (unsigned)p->input->numbers[j]);
    }
    return true;
}

static bool create(profile *p, const dataset *input, const settings *s, const glc_result *r,
                   bool has_gaps, io_error *error) {
    const size_t k = r->k;
    const size_t d = has_telling_columns(s) ? input->d : 0;
    p->input = input;
    p->k = k;
    p->d = d;
    p->sizes = r->sizes;
    p->rows = p->noise = p->sample ? 0 : rows_of_noise(r);
    p->is_weighted = s->table.weights && !p->sample;
    p->by_size = calloc(k + 1, sizeof *p->by_size);
    p->weights = calloc(k + 1, sizeof *p->weights);
    p->means = calloc((k + 2) * d + 1, sizeof *p->means);
    if (has_gaps) {
        p->observed = calloc((k + 1) * d + 1, sizeof *p->observed);
        p->observed_weight = calloc((k + 1) * d + 1, sizeof *p->observed_weight);
    }
    sized *order = calloc(k + 1, sizeof *order);
    const bool ok = order && number_categories(p) && p->by_size && p->weights && p->means &&
                    (!has_gaps || (p->observed && p->observed_weight));
    if (ok) {
        p->overall = p->means + k * d;
        p->deviation = p->overall + d;
        for (size_t c = 0; c < k; c++) {
            order[c] = (sized){r->sizes[c], c};
            p->rows += r->sizes[c];
        }
        qsort(order, k, sizeof *order, larger_first);
        for (size_t c = 0; c < k; c++) p->by_size[c] = order[c].cluster;
    }
    free(order);
    return ok || io_fail(error, "out of memory");
}

/* Of a cluster's rows with a value in the column; cluster k is the whole. */
static double weight_in(const profile *p, size_t cluster, size_t feature) {
    return p->observed ? p->observed_weight[cluster * p->d + feature] : p->weights[cluster];
}

/* Values are summed as distances from the column's first, in units of the first such distance, so
 * that the squares of timestamps do not cancel and those of 1e-200 do not vanish. */
typedef struct column_sums {
    double origin, unit, squares;
    bool has_origin, is_indicator;
} column_sums;

typedef struct summing {
    profile *profile;
    column_sums *columns;
} summing;

static bool add_row(void *user, const labeled_row *row, io_error *error) {
    (void)error;
    profile *p = ((summing *)user)->profile;
    column_sums *columns = ((summing *)user)->columns;
    const size_t d = p->d;
    const double weight = row->weight;
    const bool has_cluster = row->label >= 0;
    const size_t own = has_cluster ? (size_t)row->label * d : 0;
    p->weights[p->k] += weight;
    if (has_cluster) p->weights[row->label] += weight;
    for (size_t j = 0; j < d && weight > 0; j++) {
        column_sums *c = &columns[j];
        double value = row->values[j];
        if (isnan(value)) continue;
        if (c->is_indicator) value = value > 0.5; /* scaling has rounded it */
        if (!c->has_origin) c->origin = value;
        c->has_origin = true;
        const double offset = value - c->origin;
        if (c->unit == 0) c->unit = fabs(offset);
        if (offset != 0) c->squares += weight * (offset / c->unit) * (offset / c->unit);
        p->overall[j] += weight * offset;
        if (has_cluster) p->means[own + j] += weight * offset;
    }
    for (size_t j = 0; p->observed && j < d; j++) {
        if (isnan(row->values[j])) continue;
        p->observed[p->k * d + j]++;
        p->observed_weight[p->k * d + j] += weight;
        if (!has_cluster) continue;
        p->observed[own + j]++;
        p->observed_weight[own + j] += weight;
    }
    return true;
}

static void divide_sums(profile *p, const column_sums *columns) {
    for (size_t j = 0; j < p->d; j++) {
        const column_sums *c = &columns[j];
        const double weight = weight_in(p, p->k, j);
        if (c->unit == 0) continue;
        const double mean = p->overall[j] / weight / c->unit;
        p->deviation[j] = c->unit * sqrt(fmax(0, c->squares / weight - mean * mean));
    }
    for (size_t cluster = 0; cluster <= p->k; cluster++) /* the whole follows the clusters */
        for (size_t j = 0; j < p->d; j++) {
            const double weight = weight_in(p, cluster, j);
            double *mean = &p->means[cluster * p->d + j];
            *mean = weight > 0 ? columns[j].origin + *mean / weight : NAN;
        }
}

static bool sum_rows(profile *p, row_source source, io_error *error) {
    summing sums = {p, calloc(p->d + 1, sizeof *sums.columns)};
    if (!sums.columns) return io_fail(error, "out of memory");
    for (size_t j = 0; j < p->d; j++)
        sums.columns[j].has_origin = sums.columns[j].is_indicator = is_indicator(p, j);
    const bool ok = rows_visit(source, add_row, &sums, error);
    if (ok) divide_sums(p, sums.columns);
    free(sums.columns);
    return ok;
}

static void weigh_by_sizes(profile *p) {
    for (size_t c = 0; c < p->k; c++) p->weights[c] = (double)p->sizes[c];
    p->weights[p->k] = (double)p->rows;
}

/* A pass over many rows could take longer than k-means on a GPU did, whose centers are the means
 * already. The data set has had the rest since it was loaded, unless it has only one column. */
static bool can_use_centers(const dataset *input, const glc_result *r) {
    return r->algorithm == GLC_ALGORITHM_KMEANS && input->metric == GLC_METRIC_EUCLIDEAN &&
           (r->converged || r->iterations >= SETTLED_ITERATIONS) && r->d > 1 &&
           r->n > MANY_VALUES / r->d;
}

static bool use_centers(profile *p, const glc_result *r, io_error *error) {
    weigh_by_sizes(p);
    memcpy(p->means, r->centers, p->k * p->d * sizeof *p->means);
    for (size_t j = 0; j < p->d; j++) {
        glc_column_summary column = {.size = sizeof column};
        if (glc_data_summarize(p->input->data, j, &column) != GLC_OK)
            return io_fail(error, "cannot summarize column %zu", j + 1);
        p->overall[j] = column.mean;
        p->deviation[j] = column.deviation;
        for (size_t c = 0; c <= p->k && is_indicator(p, j); c++) { /* scaling has rounded 0 and 1 */
            double *share = &p->means[c * p->d + j];
            *share = fabs(*share - round(*share)) < 1e-6 ? round(*share) : *share;
        }
    }
    return true;
}

bool profile_compute(profile *p, const dataset *input, const settings *s, const glc_result *r,
                     io_error *error) {
    *p = (profile){0};
    if (!create(p, input, s, r, input->filled > 0, error)) return false;
    if (p->d == 0 && !p->is_weighted) {
        weigh_by_sizes(p);
        return true;
    }
    const bool is_changed = input->filled > 0 || p->is_weighted || metric_is_angular(input->metric);
    if (!is_changed && can_use_centers(input, r)) return use_centers(p, r, error);
    return sum_rows(p, (row_source){input, r, NULL, is_changed || ranks_are_several()}, error);
}

bool profile_compute_sample(profile *p, const dataset *input, const settings *s,
                            const glc_result *r, const glc_matrix *rows, const uint64_t *lines,
                            io_error *error) {
    *p = (profile){.sample = rows, .lines = lines};
    return create(p, input, s, r, true, error) &&
           sum_rows(p, (row_source){input, r, rows, false}, error);
}

trait profile_compare(const profile *p, size_t cluster, size_t feature) {
    const dataset *input = p->input;
    trait t = {.feature = feature,
               .column = input->names[feature],
               .mean = p->means[cluster * p->d + feature],
               .overall = p->overall[feature],
               .rest = NAN,
               .deviation = p->deviation[feature],
               .effect = NAN,
               .observed = p->observed ? p->observed[cluster * p->d + feature] : p->sizes[cluster]};
    if (is_indicator(p, feature)) {
        t.category = table_feature_value(input->source, feature);
        const char *name = table_column_name(input->source, input->numbers[feature] - 1);
        t.column = name && *name ? name : p->numbers[feature];
    }
    const double all = weight_in(p, p->k, feature);
    const double own = weight_in(p, cluster, feature);
    if (!(own > 0 && all - own > 1e-12 * all && t.deviation > 0)) return t;
    const double difference = (t.mean - t.overall) * (all / (all - own));
    t.rest = t.mean - difference;
    if (t.category && fabs(t.rest - round(t.rest)) < 1e-9) t.rest = round(t.rest);
    t.effect = difference / (t.category ? 0.5 : t.deviation);
    return t;
}

static double strength_of(const trait *t, uint64_t rows) {
    return isnan(t->effect) ? 0 : fabs(t->effect) * sqrt((double)t->observed / (double)rows);
}

/* Of one column's features, from `*feature` on, which it moves past. What a cluster has says more
 * than what it lacks, so a value that is common in it wins unless it is far weaker. */
static trait best_of_column(const profile *p, size_t cluster, size_t *feature) {
    const uint32_t number = p->input->numbers[*feature];
    trait best = profile_compare(p, cluster, (*feature)++);
    trait most = best;
    for (; best.category && *feature < p->d && p->input->numbers[*feature] == number; ++*feature) {
        const trait t = profile_compare(p, cluster, *feature);
        if (fabs(t.effect) > fabs(best.effect) || isnan(best.effect)) best = t;
        if (t.effect > most.effect || isnan(most.effect)) most = t;
    }
    const bool is_telling = strength_of(&most, p->sizes[cluster]) >= least_strength;
    return is_telling && 2 * most.effect >= fabs(best.effect) ? most : best;
}

cluster_profile profile_of_cluster(const profile *p, size_t cluster) {
    cluster_profile c = {.cluster = cluster,
                         .rows = p->sizes[cluster],
                         .share = (double)p->sizes[cluster] / (double)p->rows,
                         .weight_share = p->weights[cluster] / p->weights[p->k]};
    for (size_t feature = 0; c.rows > 0 && feature < p->d;) {
        const trait t = best_of_column(p, cluster, &feature);
        const double strength = strength_of(&t, c.rows);
        if (strength < least_strength) continue;
        size_t at = c.trait_count < PROFILE_TRAITS ? c.trait_count++ : PROFILE_TRAITS;
        for (; at > 0 && strength_of(&c.traits[at - 1], c.rows) < strength; at--)
            if (at < PROFILE_TRAITS) c.traits[at] = c.traits[at - 1];
        if (at < PROFILE_TRAITS) c.traits[at] = t;
    }
    return c;
}

void profile_free(profile *p) {
    free(p->by_size);
    free(p->means);
    free(p->weights);
    free(p->observed_weight);
    free(p->observed);
    free(p->numbers);
    *p = (profile){0};
}
