/* Scores from all pairs of rows, in O(n) memory. With a(i) a row's mean distance to the rest of its
 * cluster, and b(i) its least mean distance to another:
 *
 *     silhouette = the mean of (b - a) / max(a, b), which is 0 for a row alone     Rousseeuw 1987
 *     Dunn       = the least distance between clusters / the greatest within one
 *
 * The engine measures every row against a run of one cluster's rows at a time. It sums a run in
 * float32, in order, and the host sums the runs in double, so the result is the same everywhere. */
#include "library/core/distance/rule.h"
#include "library/engines/distances.h"
#include "library/methods/score/validity.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_RUN = 256, MAX_RUN_VALUES = 1 << 22 }; /* a run is dense, however sparse the rows */

typedef struct row_state {
    double sum;        /* of weight x distance, to the cluster in hand */
    double own, other; /* a and b */
} row_state;

typedef struct job {
    const glc_labeling *labeling;
    const glc_rows *rows;
    size_t *first, *next; /* each cluster's rows as a list, ended by rows->n */
    row_state *states;
    float *run;
    size_t run_rows;
    float *least, *greatest, *sum;        /* for each row, over the run in hand */
    float least_between, greatest_within; /* as dist2 */
    float greatest_to_self;               /* rounding alone; 0 unless under cosine */
    size_t measured, clusters;
} job;

static void list_members(const job *j) {
    for (size_t c = 0; c < j->labeling->k; c++) j->first[c] = j->rows->n;
    for (size_t i = j->rows->n; i-- > 0;) {
        const int32_t label = j->labeling->labels[i];
        if (label < 0) continue;
        j->next[i] = j->first[label];
        j->first[label] = i;
        j->states[i].other = INFINITY;
    }
}

/* Measures the run that begins at `*member`, and moves that on. */
static glc_status measure_run(job *j, int32_t cluster, size_t *member, double *weight) {
    const size_t d = j->rows->d;
    float weights[MAX_RUN];
    size_t count = 0;
    for (; count < j->run_rows && *member < j->rows->n; count++, *member = j->next[*member]) {
        float *row = j->run + count * d;
        glc_copy_row(j->rows, *member, row);
        j->greatest_to_self = fmaxf(j->greatest_to_self, glc_row_distance(j->rows, *member, row));
        weights[count] = (float)glc_weight(j->rows, *member);
        *weight += weights[count];
    }
    glc_points *points = j->labeling->points;
    GLC_TRY(glc_reduce_distances(points,
                                 &(glc_distance_query){GLC_REDUCE_SUM, 0, j->rows->n, j->run, count,
                                                       .least = j->least, .greatest = j->greatest,
                                                       .sum = j->sum, .weights = weights}));
    for (size_t i = 0; i < j->rows->n; i++) {
        const int32_t label = j->labeling->labels[i];
        j->states[i].sum += j->sum[i];
        if (label == cluster && j->greatest[i] > j->greatest_within)
            j->greatest_within = j->greatest[i];
        if (label != cluster && label >= 0 && j->least[i] < j->least_between)
            j->least_between = j->least[i];
    }
    j->measured += count;
    return glc_report(points->ctx, "scoring", j->measured, j->labeling->n);
}

static glc_status measure_cluster(job *j, int32_t cluster) {
    double weight = 0;
    for (size_t member = j->first[cluster]; member < j->rows->n;)
        GLC_TRY(measure_run(j, cluster, &member, &weight));
    if (weight == 0) return GLC_OK;
    j->clusters++;
    for (size_t i = 0; i < j->rows->n; i++) {
        row_state *state = &j->states[i];
        const double rest = weight - glc_weight(j->rows, i);
        if (j->labeling->labels[i] == cluster)
            state->own = rest > 0 ? state->sum / rest : NAN;
        else
            state->other = fmin(state->other, state->sum / weight);
        state->sum = 0;
    }
    return GLC_OK;
}

static double mean_silhouette(const job *j) {
    double sum = 0;
    double weight = 0;
    for (size_t i = 0; i < j->rows->n; i++) {
        if (j->labeling->labels[i] < 0) continue;
        const row_state *state = &j->states[i];
        const double silhouette = (state->other - state->own) / fmax(state->own, state->other);
        if (!isnan(silhouette)) sum += glc_weight(j->rows, i) * silhouette;
        weight += glc_weight(j->rows, i);
    }
    return sum / weight;
}

static glc_status run(job *j, glc_scores *scores) {
    list_members(j);
    for (size_t c = 0; c < j->labeling->k; c++) GLC_TRY(measure_cluster(j, (int32_t)c));
    scores->pairwise_rows = j->labeling->n;
    if (j->clusters < 2 || j->clusters == j->labeling->n) return GLC_OK;
    scores->silhouette = mean_silhouette(j);
    if (j->greatest_within > j->greatest_to_self)
        scores->dunn =
            glc_rule_length(j->rows->metric, (double)j->least_between / j->greatest_within);
    return GLC_OK;
}

glc_status glc_score_by_pairs(const glc_labeling *labeling, glc_scores *scores) {
    glc_context *ctx = labeling->points->ctx;
    const glc_rows *rows = labeling->points->rows;
    const size_t run_rows = glc_min(MAX_RUN, glc_div_up(MAX_RUN_VALUES, rows->d));
    job j = {.labeling = labeling,
             .rows = rows,
             .first = glc_alloc(ctx, labeling->k, sizeof *j.first),
             .next = glc_alloc(ctx, rows->n, sizeof *j.next),
             .states = glc_alloc(ctx, rows->n, sizeof *j.states),
             .run = glc_alloc(ctx, glc_min(run_rows, rows->n) * rows->d, sizeof *j.run),
             .run_rows = run_rows,
             .least_between = INFINITY};
    j.least = glc_alloc(ctx, 3 * rows->n, sizeof *j.least);
    glc_status status = GLC_ERR_MEMORY;
    if (j.first && j.next && j.states && j.run && j.least) {
        j.greatest = j.least + rows->n;
        j.sum = j.greatest + rows->n;
        status = run(&j, scores);
    }
    free(j.first);
    free(j.next);
    free(j.states);
    free(j.run);
    free(j.least);
    return status;
}
