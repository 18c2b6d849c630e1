#include "library/data/doubles.h"

#include "library/core/distance/rule.h"
#include "library/core/group.h"
#include "library/core/store.h"
#include "library/data/matrix.h"

#include <stdlib.h>
#include <string.h>

glc_status glc_doubles_append(glc_context *ctx, glc_doubles *doubles, const glc_frame *frame,
                              const glc_matrix *rows) {
    const bool floats_suffice =
        rows->type == GLC_FLOAT32 && !frame->scaled && !glc_metric_is_angular(frame->metric);
    if (!doubles->wanted || rows->n == 0 || floats_suffice || glc_has_ranks(ctx) ||
        frame->metric == GLC_METRIC_RMSD)
        return GLC_OK;
    GLC_TRY(glc_store_reserve(ctx, &doubles->values,
                              (doubles->n + rows->n) * rows->d * sizeof *doubles->values));
    for (size_t i = 0; i < rows->n; i++) {
        glc_store_pace(2 * rows->d * sizeof(double));
        glc_matrix_read_row(rows, i, doubles->values + doubles->n++ * rows->d);
    }
    return GLC_OK;
}

static double add_term(glc_metric metric, double sum, double difference) {
    if (metric == GLC_METRIC_MANHATTAN) return sum + fabs(difference);
    if (metric != GLC_METRIC_CHEBYSHEV) return sum + difference * difference;
    return fabs(difference) > sum ? fabs(difference) : sum;
}

/* Takes a row through the frame, and returns how far it is from its floats. */
static double frame_row(const glc_frame *frame, double *row, const float *rounded) {
    double apart = 0;
    for (size_t j = 0; j < frame->d; j++) {
        const glc_frame_column *column = &frame->columns[j];
        const double framed = isnan(row[j]) ? column->fill : glc_frame_in(column, row[j]);
        const double working = (framed - column->origin) * column->gain;
        if (frame->scaled)
            row[j] = working;
        else if (isnan(row[j]))
            row[j] = framed + column->shift * column->inverse_unit;
        else
            row[j] *= column->inverse_unit;
        apart = add_term(frame->metric, apart, working - rounded[j]);
    }
    return glc_rule_length(frame->metric, apart);
}

/* Brings a row near length 1 by a power of two, and centers it under Pearson. Returns how far its
 * unit vector is from its floats. */
static double turn_row(const glc_frame *frame, double *row, const float *rounded) {
    const size_t d = frame->d;
    double greatest = DBL_MIN;
    for (size_t j = 0; j < d; j++) greatest = fmax(greatest, fabs(row[j]));
    const double scale = ldexp(1, -ilogb(greatest));
    double sum = 0;
    for (size_t j = 0; j < d; j++) sum += row[j] *= scale;
    const double mean = frame->metric == GLC_METRIC_PEARSON ? sum / (double)d : 0;
    double squares = 0;
    for (size_t j = 0; j < d; j++) {
        row[j] -= mean;
        squares += row[j] * row[j];
    }
    double apart = 0;
    for (size_t j = 0; j < d; j++)
        apart = add_term(frame->metric, apart, row[j] / sqrt(squares) - rounded[j]);
    return sqrt(apart);
}

void glc_doubles_finish(glc_doubles *doubles, const glc_frame *frame, const glc_rows *rows,
                        const size_t *dropped_rows, size_t dropped_count) {
    const size_t d = rows->d;
    for (size_t i = 0, dropped = 0; doubles->values && i < rows->n; i++) {
        while (dropped < dropped_count && dropped_rows[dropped] == i + dropped) dropped++;
        glc_store_pace(d * (sizeof(double) + sizeof(float)));
        double *row = doubles->values + i * d;
        if (dropped > 0) memcpy(row, row + dropped * d, d * sizeof *row);
        double error = frame_row(frame, row, glc_row(rows, i));
        if (glc_metric_is_angular(frame->metric)) error = turn_row(frame, row, glc_row(rows, i));
        doubles->error = fmax(doubles->error, error);
    }
}

static inline double value_at(const glc_doubles *doubles, const glc_rows *rows, size_t i,
                              size_t j) {
    return doubles->values ? doubles->values[i * rows->d + j] : glc_row(rows, i)[j];
}

/* What is left of 1 - cos after rounding alone is 0, so that rows of one direction coincide. */
static double angular_distance(const glc_doubles *doubles, const glc_rows *rows, size_t a,
                               size_t b) {
    double xy = 0;
    double xx = 0;
    double yy = 0;
    for (size_t j = 0; j < rows->d; j++) {
        const double x = value_at(doubles, rows, a, j);
        const double y = value_at(doubles, rows, b, j);
        xy += x * y;
        xx += x * x;
        yy += y * y;
    }
    const double distance = 1 - xy / sqrt(xx * yy);
    return distance > (double)(rows->d + 4) * DBL_EPSILON ? distance : 0;
}

double glc_doubles_dist2(const glc_doubles *doubles, const glc_rows *rows, size_t a, size_t b) {
    if (glc_metric_is_angular(rows->metric)) return angular_distance(doubles, rows, a, b);
    double sum = 0;
    for (size_t j = 0; j < rows->d; j++)
        sum = add_term(rows->metric, sum,
                       value_at(doubles, rows, a, j) - value_at(doubles, rows, b, j));
    return sum;
}

double glc_doubles_slack(const glc_doubles *doubles, const glc_rows *rows, double length) {
    const double roundings = (double)(glc_groups(rows) + 8) * FLT_EPSILON;
    return 2 * doubles->error * (1 + roundings) +
           roundings * (glc_metric_is_angular(rows->metric) ? 1 : length);
}

typedef struct rounding {
    double exact;
    float rounded;
} rounding;

static int by_exact_value(const void *left, const void *right) {
    const rounding *a = left;
    const rounding *b = right;
    return (a->exact > b->exact) - (a->exact < b->exact);
}

/* The widest that a gap of up to `length` has become in a sorted column. Rounding keeps the order,
 * so the widest gap from each value is that to the last within its reach. */
static double widest_gap(const rounding *column, size_t n, double length) {
    double widest = 0;
    for (size_t low = 0, high = 0; low < n; low++) {
        while (high + 1 < n && column[high + 1].exact - column[low].exact <= length) high++;
        widest = fmax(widest, (double)column[high].rounded - column[low].rounded);
    }
    return widest;
}

glc_status glc_doubles_tighten(glc_context *ctx, glc_doubles *doubles, const glc_rows *rows,
                               double length) {
    if (doubles->error <= length || glc_metric_is_angular(rows->metric)) return GLC_OK;
    rounding *column = glc_alloc(ctx, rows->n, sizeof *column);
    if (!column) return GLC_ERR_MEMORY;
    double farthest = 0;
    for (size_t j = 0; j < rows->d; j++) {
        for (size_t i = 0; i < rows->n; i++)
            column[i] = (rounding){value_at(doubles, rows, i, j), glc_row(rows, i)[j]};
        qsort(column, rows->n, sizeof *column, by_exact_value);
        farthest = add_term(rows->metric, farthest, widest_gap(column, rows->n, length));
    }
    free(column);
    doubles->error =
        fmin(doubles->error, fmax(0, glc_rule_length(rows->metric, farthest) - length) / 2);
    return GLC_OK;
}
