/* The rows in double, for the decisions that float32 cannot make. The engines' floats filter, and
 * the host decides the close calls from these, so every engine still gives the same result. */
#ifndef GLC_DATA_DOUBLES_H
#define GLC_DATA_DOUBLES_H

#include "library/core/rows.h"
#include "library/data/frame.h"

typedef struct glc_doubles {
    bool wanted;
    /* The rows as they came and, once finished, the kept ones in working units. They are not
     * shifted, so their differences round as in any other program. NULL if the floats must do. */
    double *values;
    size_t n;
    double error; /* the farthest that rounding has moved a row, or its unit vector */
} glc_doubles;

glc_status glc_doubles_append(glc_context *ctx, glc_doubles *doubles, const glc_frame *frame,
                              const glc_matrix *rows);

/* Call it when the working floats are final. */
void glc_doubles_finish(glc_doubles *doubles, const glc_frame *frame, const glc_rows *rows,
                        const size_t *dropped_rows, size_t dropped_count);

/* The rule's dist2 of two of `rows`, in double: from `doubles`, or else from their floats. */
double glc_doubles_dist2(const glc_doubles *doubles, const glc_rows *rows, size_t a, size_t b);

/* The most by which the rule's distance can differ from one of this `length` in double. */
double glc_doubles_slack(const glc_doubles *doubles, const glc_rows *rows, double length);

/* Lowers the error to what matters for pairs within `length`, so that a far outlier or a mark such
 * as 1e30 does not leave every pair in doubt. `doubles` is a copy, for that length alone. */
glc_status glc_doubles_tighten(glc_context *ctx, glc_doubles *doubles, const glc_rows *rows,
                               double length);

#endif
