/* The frame: how users' numbers become working floats, and how centers get back.
 *
 *     framed  = float32((value - shift) / unit)      a missing value becomes `fill`
 *     working = float32((framed - origin) * gain)    only when the columns are scaled
 *
 * They are scaled under a `scale`, and whenever there are categories, which have their weights even
 * where the other columns keep their units.
 *
 * Both steps flush. The first is chosen from the first rows, the second from all of them.
 *
 * Under cosine a third step brings the row to length 1. Unless columns are scaled or filled, it is
 * the only one, so that a row's size never matters. Pearson centers the row first. Under RMSD the
 * third step moves the atoms to the origin. */
#ifndef GLC_DATA_FRAME_H
#define GLC_DATA_FRAME_H

#include "library/core/context.h"
#include "library/core/distance/rule.h"

#include <glcluster/data.h>

enum { GLC_FRAME_ROWS = 4096 };

typedef struct glc_frame_column {
    double shift;
    double inverse_unit; /* a power of two; the same in every column unless they are scaled */
    double origin, gain;
    float fill;
} glc_frame_column;

typedef struct glc_frame {
    size_t d;
    bool scaled;
    glc_metric metric;
    bool only_normalizes;
    bool shift_given, unit_given, weight_unit_chosen;
    bool settled;               /* chosen by all ranks, and not to be chosen again */
    double inverse_weight_unit; /* a power of two */
    glc_frame_column *columns;
    char **names;         /* NULL, or d */
    uint32_t *numbers;    /* the columns' places in their table */
    char *note;           /* NULL, or the caller's */
    uint32_t *categories; /* NULL without any, or d */
    double *extremes;     /* NULL, or as in glc_model: d least values, then d greatest */
} glc_frame;

static inline bool glc_missing_fills(glc_missing missing) {
    return missing == GLC_MISSING_MEAN || missing == GLC_MISSING_MEDIAN;
}

/* Whether a number, as from a file, is a rule that rows can be fitted with. */
static inline bool glc_missing_is_rule(uint32_t missing) {
    return missing <= GLC_MISSING_MEDIAN && missing != GLC_MISSING_AS_FITTED;
}

/* Checks the rule for rows that come after a fit, and resolves GLC_MISSING_AS_FITTED. `holder`
 * is what keeps the fills, such as "model". */
glc_status glc_missing_resolve(glc_context *ctx, glc_missing *missing, glc_missing fitted,
                               const char *holder);

/* Starts a frame from checked options. glc_frame_free() it, after a failure too. */
glc_status glc_frame_init(glc_context *ctx, glc_frame *frame, size_t d,
                          const glc_data_options *options);
glc_status glc_frame_copy(glc_context *ctx, glc_frame *copy, const glc_frame *frame);
void glc_frame_free(glc_frame *frame);

/* Fails if the metric cannot compare d columns that are scaled or filled like this. */
glc_status glc_frame_check_metric(glc_context *ctx, size_t d, const glc_data_options *options);

/* For a frame that knows whether it is scaled. */
void glc_frame_set_metric(glc_frame *frame, glc_metric metric, glc_missing missing);

/* Chooses the shifts and units that were not given. NaN and infinity are passed over. */
void glc_frame_choose(const glc_context *ctx, glc_frame *frame, const glc_matrix *sample,
                      const double *weights);

/* The unit of weight comes from the heaviest of the first rows or, if those weigh nothing, from the
 * first that does. */
void glc_frame_choose_weight_unit(glc_frame *frame, double heaviest);

bool glc_frame_is_identity(const glc_frame *frame);

static inline double glc_frame_in(const glc_frame_column *column, double value) {
    return (value - column->shift) * column->inverse_unit;
}

/* The range test of every path, made before rounding. NaN fails it. */
static inline bool glc_frame_holds(double framed) {
    return fabs(framed) <= GLC_HUGE;
}

static inline double glc_frame_scale(const glc_frame_column *column, float framed) {
    return (framed - column->origin) * column->gain;
}

/* A row that comes by itself: a start center, one to predict, or one of a stream. */
typedef struct glc_source_row {
    const double *values;
    uint64_t number;    /* for messages, */
    const char *prefix; /* which begin with this */
    glc_missing missing;
} glc_source_row;

/* Refuses infinity, and NaN where that is an error; tells whether the row is complete
 * enough to be kept. */
glc_status glc_frame_inspect_row(glc_context *ctx, const glc_frame *frame,
                                 const glc_source_row *source, bool *kept);

/* Takes it through every step, unless it is to be dropped, as a row without direction is. */
glc_status glc_frame_apply_row(glc_context *ctx, const glc_frame *frame,
                               const glc_source_row *source, float *working, bool *kept);

/* A framed value in the user's units. */
double glc_frame_out(const glc_frame *frame, size_t column, double framed);

/* A working coordinate in the user's units. */
double glc_frame_undo(const glc_frame *frame, size_t column, double working);

/* A working distance times 2 to this power is in the user's units. */
int glc_frame_length_exponent(const glc_frame *frame);

/* A sum of weight x dist2 in the user's units, which are the scaled ones if the columns are scaled.
 */
double glc_frame_undo_inertia(const glc_frame *frame, double inertia);

/* `column "height"` or `column 3`, for messages. */
typedef struct glc_column_label {
    char text[80];
} glc_column_label;
glc_column_label glc_frame_label(const glc_frame *frame, size_t column);

#endif
