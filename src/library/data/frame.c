#include "library/data/frame.h"

#include "library/core/distance/rule.h"
#include "library/core/distance/sphere.h"
#include "library/core/options.h"
#include "library/data/matrix.h"
#include "library/os/threads.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A column this many times farther from zero than it is wide would lose 8 of float32's 24 bits. */
#define OFFSET_RATIO 256

/* 1 / unit, for a unit of 2^exponent or as near as doubles allow. */
static double inverse_of(int exponent) {
    return ldexp(1, exponent < -1000 ? 1000 : -exponent);
}

static glc_status copy_names(glc_context *ctx, glc_frame *frame, const char *const *names) {
    frame->names = glc_alloc(ctx, frame->d, sizeof *frame->names);
    if (!frame->names) return GLC_ERR_MEMORY;
    for (size_t j = 0; j < frame->d; j++) {
        if (!names[j]) return glc_fail(ctx, GLC_ERR_ARGUMENT, "column %zu's name is NULL", j + 1);
        GLC_TRY(glc_copy_text(ctx, names[j], &frame->names[j]));
    }
    return GLC_OK;
}

static bool has_categories(size_t d, const glc_data_options *options) {
    for (size_t j = 0; options->categories && j < d; j++)
        if (options->categories[j] != 0) return true;
    return false;
}

static const char *missing_name(glc_missing missing) {
    return missing == GLC_MISSING_MEAN ? "`GLC_MISSING_MEAN`" : "`GLC_MISSING_MEDIAN`";
}

glc_status glc_missing_resolve(glc_context *ctx, glc_missing *missing, glc_missing fitted,
                               const char *holder) {
    GLC_TRY(glc_options_check_enum(ctx, "missing", *missing, GLC_MISSING_MEDIAN));
    if (*missing == GLC_MISSING_AS_FITTED) *missing = fitted;
    if (*missing == fitted || !glc_missing_fills(*missing)) return GLC_OK;
    return glc_fail(ctx, GLC_ERR_ARGUMENT, "the %s holds no column %s; fit it with %s, or use %s",
                    holder, *missing == GLC_MISSING_MEAN ? "means" : "medians",
                    missing_name(*missing),
                    glc_missing_fills(fitted) ? missing_name(fitted) : "`GLC_MISSING_DROP`");
}

/* Such a frame may change rows' lengths, but never the angles between them. */
static bool keeps_angles(const glc_frame *frame) {
    return glc_metric_is_angular(frame->metric) && !frame->scaled;
}

static bool forbids_shift(const glc_frame *frame) {
    return glc_metric_moves_rows(frame->metric) && !frame->scaled;
}

glc_status glc_frame_check_metric(glc_context *ctx, size_t d, const glc_data_options *options) {
    if (options->metric != GLC_METRIC_RMSD) return GLC_OK;
    if (d % 3 != 0)
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "rmsd needs x, y and z for each atom, but the number of columns is %zu; "
                        "pass only the coordinates",
                        d);
    const char *bends = has_categories(d, options) ? "`categories`" : NULL;
    if (glc_missing_fills(options->missing)) bends = missing_name(options->missing);
    if (options->scale != GLC_SCALE_NONE) bends = "`scale`";
    if (!bends) return GLC_OK;
    return glc_fail(ctx, GLC_ERR_ARGUMENT,
                    "%s would bend the shapes that rmsd compares; leave it out", bends);
}

void glc_frame_set_metric(glc_frame *frame, glc_metric metric, glc_missing missing) {
    frame->metric = metric;
    frame->only_normalizes = keeps_angles(frame) && !glc_missing_fills(missing);
    frame->shift_given |= forbids_shift(frame);
    frame->unit_given |= frame->only_normalizes;
}

glc_status glc_frame_init(glc_context *ctx, glc_frame *frame, size_t d,
                          const glc_data_options *options) {
    const bool categorical = has_categories(d, options);
    *frame = (glc_frame){.d = d,
                         .scaled = options->scale != GLC_SCALE_NONE || categorical,
                         .shift_given = options->shift != NULL,
                         .unit_given = options->unit != 0,
                         .inverse_weight_unit = 1};
    if (!(options->unit >= 0) || isinf(options->unit))
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "unit is %g, expected a positive number",
                        options->unit);
    glc_frame_set_metric(frame, options->metric, options->missing);
    frame->columns = glc_alloc(ctx, d, sizeof *frame->columns);
    frame->numbers = glc_alloc(ctx, d, sizeof *frame->numbers);
    if (!frame->columns || !frame->numbers) return GLC_ERR_MEMORY;
    const double inverse_unit = options->unit != 0 ? inverse_of(ilogb(options->unit)) : 1;
    for (size_t j = 0; j < d; j++) {
        const double shift = options->shift ? options->shift[j] : 0;
        if (!isfinite(shift))
            return glc_fail(ctx, GLC_ERR_ARGUMENT, "shift %zu is %g, expected a finite number",
                            j + 1, shift);
        if (shift != 0 && forbids_shift(frame))
            return glc_fail(ctx, GLC_ERR_ARGUMENT,
                            "a shift would change the %s that %s measures; leave out `shift`",
                            keeps_angles(frame) ? "angles" : "shapes",
                            glc_metric_name(frame->metric));
        frame->columns[j] = (glc_frame_column){shift, inverse_unit, .gain = 1};
        frame->numbers[j] = options->numbers ? options->numbers[j] : (uint32_t)j + 1;
    }
    if (categorical) {
        frame->categories = glc_alloc(ctx, d, sizeof *frame->categories);
        if (!frame->categories) return GLC_ERR_MEMORY;
        memcpy(frame->categories, options->categories, d * sizeof *frame->categories);
    }
    if (options->note) GLC_TRY(glc_copy_text(ctx, options->note, &frame->note));
    return options->names ? copy_names(ctx, frame, options->names) : GLC_OK;
}

glc_status glc_frame_copy(glc_context *ctx, glc_frame *copy, const glc_frame *frame) {
    const glc_data_options options = {.names = (const char *const *)frame->names,
                                      .numbers = frame->numbers,
                                      .note = frame->note,
                                      .categories = frame->categories};
    GLC_TRY(glc_frame_init(ctx, copy, frame->d, &options));
    memcpy(copy->columns, frame->columns, frame->d * sizeof *frame->columns);
    copy->scaled = frame->scaled;
    copy->metric = frame->metric;
    copy->only_normalizes = frame->only_normalizes;
    copy->inverse_weight_unit = frame->inverse_weight_unit;
    if (!frame->extremes) return GLC_OK;
    copy->extremes = glc_alloc(ctx, 2 * frame->d, sizeof *copy->extremes);
    if (!copy->extremes) return GLC_ERR_MEMORY;
    memcpy(copy->extremes, frame->extremes, 2 * frame->d * sizeof *copy->extremes);
    return GLC_OK;
}

void glc_frame_free(glc_frame *frame) {
    for (size_t j = 0; frame->names && j < frame->d; j++) free(frame->names[j]);
    free(frame->names);
    free(frame->note);
    free(frame->numbers);
    free(frame->categories);
    free(frame->extremes);
    free(frame->columns);
}

/* Ordinary magnitudes keep unit 1. Small ones are brought near 1. Large ones are brought down no
 * further than needed, which leaves the most room below them, and 2^12 above for later rows. */
static double choose_inverse_unit(double magnitude) {
    if (magnitude > 0x1p40) return inverse_of(ilogb(fmin(magnitude, DBL_MAX)) - 39);
    if (magnitude > 0 && magnitude < 0x1p-16) return inverse_of(ilogb(magnitude));
    return 1;
}

/* The least and greatest finite values of columns `first` to `first + count - 1`. */
GLC_WIDE static void find_extremes(const glc_matrix *sample, size_t first, size_t count,
                                   double *restrict low, double *restrict high) {
    for (size_t j = 0; j < count; j++) {
        low[j] = INFINITY;
        high[j] = -INFINITY;
    }
    const glc_matrix x = *sample;
    for (size_t i = 0; i < x.n; i++)
        for (size_t j = 0; j < count; j++) {
            const double given = glc_matrix_at(&x, i, first + j);
            const double value = given + given * 0; /* NaN unless finite, and NaN never wins */
            low[j] = value < low[j] ? value : low[j];
            high[j] = value > high[j] ? value : high[j];
        }
}

/* Sets a column's shift, and returns its magnitude after that. */
static double choose_shift(const glc_frame *frame, glc_frame_column *column, glc_type type,
                           double low, double high) {
    if (low > high) return 0;
    /* Scaling would blow a double's rounding noise up to a full column; unshifted, it rounds away.
     */
    const bool noise = frame->scaled && high > low && high - low <= 2 * DBL_EPSILON * fabs(low);
    /* Floats have lost those bits already, and a shift would cost a copy. */
    if (!frame->shift_given && type == GLC_FLOAT64 && !noise &&
        fabs(low) > OFFSET_RATIO * (high - low))
        column->shift = low;
    return fmax(fabs(low - column->shift), fabs(high - column->shift));
}

enum { BAND = 128 }; /* columns that one thread scans at a time */

static unsigned band_threads(const glc_context *ctx, size_t n, size_t d) {
    return d > BAND ? glc_threads_for(ctx, n * d) : 1;
}

typedef struct band_job {
    glc_frame *frame;
    const glc_matrix *sample;
    double *greatest;
} band_job;

static void choose_band(void *user, size_t first, size_t end) {
    const band_job job = *(const band_job *)user;
    double largest = 0;
    const size_t count = end - first;
    double low[BAND];
    double high[BAND];
    find_extremes(job.sample, first, count, low, high);
    for (size_t j = 0; j < count; j++) {
        glc_frame_column *column = &job.frame->columns[first + j];
        const double magnitude = choose_shift(job.frame, column, job.sample->type, low[j], high[j]);
        if (!job.frame->unit_given) column->inverse_unit = choose_inverse_unit(magnitude);
        largest = fmax(largest, magnitude);
    }
    glc_parallel_lock();
    *job.greatest = fmax(*job.greatest, largest);
    glc_parallel_unlock();
}

void glc_frame_choose(const glc_context *ctx, glc_frame *frame, const glc_matrix *sample,
                      const double *weights) {
    if (frame->settled) return;
    double greatest = 0;
    const size_t open = frame->shift_given && frame->unit_given ? 0 : frame->d;
    glc_parallel_for(band_threads(ctx, sample->n, open), open, BAND, choose_band,
                     &(band_job){frame, sample, &greatest});
    if (!frame->unit_given && !frame->scaled)
        for (size_t j = 0; j < frame->d; j++)
            frame->columns[j].inverse_unit = choose_inverse_unit(greatest);

    double heaviest = 0;
    for (size_t i = 0; weights && i < sample->n; i++)
        if (isfinite(weights[i])) heaviest = fmax(heaviest, weights[i]);
    if (!frame->weight_unit_chosen) glc_frame_choose_weight_unit(frame, heaviest);
}

/* Weights are copied anyway, so the heaviest always goes where it leaves most room for light ones.
 */
void glc_frame_choose_weight_unit(glc_frame *frame, double heaviest) {
    frame->weight_unit_chosen = heaviest > 0;
    frame->inverse_weight_unit = heaviest > 0 ? inverse_of(ilogb(heaviest) - 20) : 1;
}

bool glc_frame_is_identity(const glc_frame *frame) {
    for (size_t j = 0; j < frame->d; j++)
        if (frame->columns[j].shift != 0 || frame->columns[j].inverse_unit != 1) return false;
    return !frame->scaled;
}

static glc_status refuse_value(glc_context *ctx, const glc_frame *frame,
                               const glc_source_row *source, size_t column) {
    const double value = source->values[column];
    const char *fault = "is too far from the other rows for float32; correct it, or process those "
                        "rows again with a larger `unit`";
    if (isinf(value)) fault = "is not a finite number";
    if (isnan(value))
        fault = "is a missing value; fill it in or, in data, use `GLC_MISSING_DROP` or "
                "`GLC_MISSING_MEAN`";
    return glc_fail(ctx, GLC_ERR_DATA, "%srow %" PRIu64 ", %s: %g %s", source->prefix,
                    source->number, glc_frame_label(frame, column).text, value, fault);
}

/* Fills cannot stand for a whole row. */
static bool is_fillable(const glc_frame *frame, const glc_source_row *source) {
    for (size_t j = 0; glc_missing_fills(source->missing) && j < frame->d; j++)
        if (!isnan(source->values[j])) return true;
    return false;
}

glc_status glc_frame_inspect_row(glc_context *ctx, const glc_frame *frame,
                                 const glc_source_row *source, bool *kept) {
    *kept = true;
    const bool fillable = is_fillable(frame, source);
    for (size_t j = 0; j < frame->d; j++) {
        if (isfinite(source->values[j])) continue;
        if (isinf(source->values[j]) || source->missing == GLC_MISSING_ERROR)
            return refuse_value(ctx, frame, source, j);
        *kept = fillable;
    }
    return GLC_OK;
}

/* Without a branch, for the rows that need no decision. False if this one may: the test is on
 * floats, which vectorizes, and so leaves the bound itself to glc_frame_holds(). */
static bool apply_to_plain_row(const glc_frame *frame, const double *values, float *working) {
    int plain = 1;
    for (size_t j = 0; j < frame->d; j++) {
        const float value = (float)glc_frame_in(&frame->columns[j], values[j]);
        plain &= fabsf(value) < GLC_HUGE;
        working[j] = glc_flush(value);
    }
    return plain;
}

static glc_status frame_and_scale(glc_context *ctx, const glc_frame *frame,
                                  const glc_source_row *source, float *working, bool *kept) {
    *kept = true;
    if (!frame->scaled && apply_to_plain_row(frame, source->values, working)) return GLC_OK;
    size_t faulty = frame->d;
    const bool fillable = is_fillable(frame, source);
    for (size_t j = frame->d; j-- > 0;) {
        const glc_frame_column *column = &frame->columns[j];
        double value = glc_frame_in(column, source->values[j]);
        if (isnan(value) && source->missing != GLC_MISSING_ERROR) {
            *kept = fillable;
            value = column->fill;
        }
        if (frame->scaled && glc_frame_holds(value))
            value = glc_frame_scale(column, glc_flush((float)value));
        if (glc_frame_holds(value))
            working[j] = glc_flush((float)value);
        else
            faulty = j;
    }
    return *kept && faulty < frame->d ? refuse_value(ctx, frame, source, faulty) : GLC_OK;
}

glc_status glc_frame_apply_row(glc_context *ctx, const glc_frame *frame,
                               const glc_source_row *source, float *working, bool *kept) {
    if (frame->only_normalizes) {
        GLC_TRY(glc_frame_inspect_row(ctx, frame, source, kept));
        *kept = *kept && glc_find_direction(frame->metric, source->values, frame->d, working);
        return GLC_OK;
    }
    GLC_TRY(frame_and_scale(ctx, frame, source, working, kept));
    if (glc_metric_is_angular(frame->metric))
        *kept = *kept && glc_turn_to_direction(frame->metric, working, frame->d);
    if (frame->metric == GLC_METRIC_RMSD && *kept) glc_center_atoms(working, frame->d);
    return GLC_OK;
}

double glc_frame_out(const glc_frame *frame, size_t column, double framed) {
    if (keeps_angles(frame)) return framed;
    const glc_frame_column *c = &frame->columns[column];
    const double value = framed / c->inverse_unit + c->shift;
    if (isfinite(value)) return value;
    return fmax(-DBL_MAX, fmin(value, DBL_MAX)); /* rounding may pass the last double */
}

double glc_frame_undo(const glc_frame *frame, size_t column, double working) {
    if (keeps_angles(frame)) return working;
    const glc_frame_column *c = &frame->columns[column];
    return glc_frame_out(frame, column, working / c->gain + c->origin);
}

int glc_frame_length_exponent(const glc_frame *frame) {
    const bool unitless = frame->scaled || glc_metric_is_angular(frame->metric);
    return unitless ? 0 : -ilogb(frame->columns[0].inverse_unit);
}

double glc_frame_undo_inertia(const glc_frame *frame, double inertia) {
    const int power = glc_metric_is_squared(frame->metric) ? 2 : 1;
    return ldexp(inertia,
                 power * glc_frame_length_exponent(frame) - ilogb(frame->inverse_weight_unit));
}

glc_column_label glc_frame_label(const glc_frame *frame, size_t column) {
    glc_column_label label;
    if (frame->names)
        (void)snprintf(label.text, sizeof label.text, "column \"%.60s\"", frame->names[column]);
    else
        (void)snprintf(label.text, sizeof label.text, "column %u", frame->numbers[column]);
    return label;
}
