/* Welford's updates. Differences are taken of halves, and squares are counted in units of the
 * squared range, so that no double overflows. */
#include "library/methods/stream/statistics.h"

#include "library/data/categories.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* How far two columns' scales may part. Halving normal noise saves 2/pi of its variance, so from
 * 1.25 on it outweighs a column that holds two clusters. A range is no such steady measure: on
 * normal rows it keeps growing, by chance in one column sooner than in another. */
#define ZSCORE_TOLERANCE 1.25
#define MINMAX_TOLERANCE 1.5
#define FILL_TOLERANCE 0.25 /* in standard deviations */

typedef glc_column_statistics column;

static size_t size_for(size_t d) {
    return sizeof(glc_statistics) + d * sizeof(column);
}

glc_statistics *glc_statistics_create(glc_context *ctx, size_t d, glc_scale scale) {
    glc_statistics *s = glc_alloc(ctx, 1, size_for(d));
    if (s) *s = (glc_statistics){.d = d, .scale = scale};
    return s;
}

void glc_statistics_copy(glc_statistics *to, const glc_statistics *from) {
    memcpy(to, from, size_for(from->d));
}

static double half_range(const column *c) {
    return c->high / 2 - c->low / 2;
}

static void add_value(column *c, double value) {
    if (c->count++ == 0) c->low = c->high = c->mean = value;
    const double before = half_range(c);
    c->low = value < c->low ? value : c->low;
    c->high = value > c->high ? value : c->high;
    const double range = half_range(c);
    if (range == 0) return;
    if (range > before) c->squares *= (before / range) * (before / range);
    const double share = 1 / (double)c->count;
    const double step = value / 2 - c->mean / 2;
    c->mean += 2 * share * step;
    c->squares += (step / range) * (step / range) * (1 - share);
}

void glc_statistics_add(glc_statistics *s, const double *values) {
    s->rows++;
    for (size_t j = 0; j < s->d; j++)
        if (!isnan(values[j])) add_value(&s->columns[j], values[j]);
}

/* As for a data set, a double's rounding noise is no variation. */
static bool is_constant(const column *c) {
    return half_range(c) <= DBL_EPSILON * fabs(c->low);
}

static double deviation(const column *c, uint64_t rows) {
    return half_range(c) * (2 * sqrt(c->squares / (double)rows));
}

static double category_width(const glc_statistics *s, const glc_frame *frame, size_t first,
                             size_t size) {
    double variance = 0;
    for (const column *c = s->columns + first; c < s->columns + first + size; c++)
        variance += deviation(c, s->rows) * deviation(c, s->rows);
    return glc_category_width(s->scale, frame->metric, size, variance);
}

/* What the scale divides by, in framed units. A filled value lies at the mean. Columns are asked
 * for in order, and `shared` carries a category's width from its first indicator to the others. */
static double width(const glc_statistics *s, const glc_frame *frame, size_t j, double *shared) {
    const column *c = &s->columns[j];
    const double inverse_unit = frame->columns[j].inverse_unit;
    const size_t size = glc_category_size(frame, j);
    if (size > 0) *shared = category_width(s, frame, j, size);
    if (glc_is_indicator(frame, j)) return *shared * inverse_unit;
    if (s->scale == GLC_SCALE_NONE) return inverse_unit;
    if (is_constant(c)) return 0;
    return s->scale == GLC_SCALE_ZSCORE ? deviation(c, s->rows) * inverse_unit
                                        : half_range(c) * inverse_unit * 2;
}

static double origin(const glc_statistics *s, const glc_frame *frame, size_t j) {
    const glc_frame_column *to = &frame->columns[j];
    if (s->scale == GLC_SCALE_ZSCORE) return glc_frame_in(to, s->columns[j].mean);
    if (glc_is_indicator(frame, j)) return glc_frame_in(to, 0);
    return s->scale == GLC_SCALE_MINMAX ? glc_frame_in(to, s->columns[j].low) : 0;
}

void glc_statistics_set_scale(const glc_statistics *s, glc_frame *frame) {
    double shared = 0;
    for (size_t j = 0; j < s->d; j++) {
        glc_frame_column *to = &frame->columns[j];
        to->fill = glc_working_float(glc_frame_in(to, s->columns[j].mean));
        if (!frame->scaled) continue;
        const double divisor = width(s, frame, j, &shared);
        to->origin = divisor > 0 ? origin(s, frame, j) : to->fill;
        to->gain = isnormal(divisor) ? 1 / divisor : 1;
    }
}

glc_status glc_statistics_choose_frame(glc_context *ctx, const glc_statistics *s,
                                       glc_frame *frame) {
    for (size_t j = 0; j < s->d; j++)
        if (s->columns[j].count == 0)
            return glc_fail(ctx, GLC_ERR_DATA, "%s has no values; leave it out",
                            glc_frame_label(frame, j).text);
    double *extremes = glc_alloc(ctx, 2 * s->d, sizeof *extremes);
    if (!extremes) return GLC_ERR_MEMORY;
    for (size_t j = 0; j < s->d; j++) {
        extremes[j] = s->columns[j].low;
        extremes[s->d + j] = s->columns[j].high;
    }
    glc_frame_choose(ctx, frame, &(glc_matrix){extremes, 2, s->d, 0, GLC_FLOAT64}, NULL);
    free(extremes);
    for (size_t j = 0; j < s->d; j++)
        if (!glc_frame_holds(glc_frame_in(&frame->columns[j], s->columns[j].low)) ||
            !glc_frame_holds(glc_frame_in(&frame->columns[j], s->columns[j].high)))
            return glc_fail(
                ctx, GLC_ERR_DATA,
                "%s runs from %g to %g, too far for the given `unit`; raise it, or leave it out",
                glc_frame_label(frame, j).text, s->columns[j].low, s->columns[j].high);
    glc_statistics_set_scale(s, frame);
    return GLC_OK;
}

static glc_status check_fills(glc_context *ctx, const glc_statistics *s, const glc_frame *frame) {
    for (size_t j = 0; j < s->d; j++) {
        const column *c = &s->columns[j];
        const glc_frame_column *used = &frame->columns[j];
        if (c->count == s->rows || is_constant(c)) continue;
        const double error =
            fabs((double)glc_working_float(glc_frame_in(used, c->mean)) - used->fill);
        if (error <= FILL_TOLERANCE * deviation(c, c->count) * used->inverse_unit) continue;
        return glc_fail(ctx, GLC_ERR_UNSUPPORTED,
                        "the mean of the first rows no longer fits the missing values of %s: it "
                        "was %.6g, and is now %.6g",
                        glc_frame_label(frame, j).text,
                        used->fill / used->inverse_unit + used->shift, c->mean);
    }
    return GLC_OK;
}

/* Clusters do not change when all columns grow alike, so only the ratios count. */
glc_status glc_statistics_check_fit(glc_context *ctx, const glc_statistics *s,
                                    const glc_frame *frame) {
    double least = INFINITY;
    double most = 0;
    size_t narrowest = 0;
    size_t widest = 0;
    double shared = 0;
    for (size_t j = 0; j < s->d && frame->scaled; j++) {
        const double scaled = width(s, frame, j, &shared) * frame->columns[j].gain;
        if (scaled == 0) continue;
        narrowest = scaled < least ? j : narrowest;
        least = scaled < least ? scaled : least;
        widest = scaled > most ? j : widest;
        most = scaled > most ? scaled : most;
    }
    if (most <= least * (s->scale == GLC_SCALE_MINMAX ? MINMAX_TOLERANCE : ZSCORE_TOLERANCE))
        return check_fills(ctx, s, frame);
    return glc_fail(ctx, GLC_ERR_UNSUPPORTED,
                    "the scale of the first rows no longer fits: under it, %s spreads %.3g times "
                    "as widely as %s",
                    glc_frame_label(frame, widest).text, most / least,
                    glc_frame_label(frame, narrowest).text);
}

void glc_statistics_infer(glc_statistics *s, const glc_frame *frame, uint64_t rows) {
    s->rows = rows;
    for (size_t j = 0; j < s->d; j++) {
        const glc_frame_column *used = &frame->columns[j];
        const double fill = used->fill / used->inverse_unit + used->shift;
        column *c = &s->columns[j];
        *c = (column){rows, fill, fill, fill, 0};
        if (s->scale == GLC_SCALE_MINMAX) {
            c->low = glc_frame_undo(frame, j, 0);
            c->high = glc_frame_undo(frame, j, 1);
        } else if (s->scale == GLC_SCALE_ZSCORE) {
            const double radius = used->gain != 1; /* a constant column has gain 1 */
            *c = (column){rows, glc_frame_undo(frame, j, -radius), glc_frame_undo(frame, j, radius),
                          glc_frame_undo(frame, j, 0), radius * (double)rows / 4};
        }
    }
}

void glc_statistics_put(glc_writer *writer, const glc_statistics *s) {
    glc_put_u64(writer, s->rows);
    for (const column *c = s->columns; c < s->columns + s->d; c++) {
        glc_put_u64(writer, c->count);
        glc_put_double(writer, c->low);
        glc_put_double(writer, c->high);
        glc_put_double(writer, c->mean);
        glc_put_double(writer, c->squares);
    }
}

void glc_statistics_get(glc_reader *reader, glc_statistics *s) {
    s->rows = glc_get_u64(reader);
    for (column *c = s->columns; c < s->columns + s->d; c++) {
        c->count = glc_get_u64(reader);
        c->low = glc_get_double(reader);
        c->high = glc_get_double(reader);
        c->mean = glc_get_double(reader);
        c->squares = glc_get_double(reader);
        reader->damaged |= !(c->count <= s->rows && c->low <= c->high && isfinite(half_range(c)) &&
                             isfinite(c->mean) && isfinite(c->squares) && c->squares >= 0);
    }
}
