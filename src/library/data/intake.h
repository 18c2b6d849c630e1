/* Rows on their way into a data set: checked, dropped or kept, and taken through the frame. */
#ifndef GLC_DATA_INTAKE_H
#define GLC_DATA_INTAKE_H

#include "library/data/data.h"

typedef struct glc_intake glc_intake;

/* Sets data->intake, for glc_intake_destroy() after a failure too. */
glc_status glc_intake_create(glc_data *data);
void glc_intake_destroy(glc_intake *intake);

glc_status glc_intake_append(glc_data *data, const glc_matrix *rows, const double *weights);

/* Leaves framed values in data->values, with NaN for the missing. */
glc_status glc_intake_finish(glc_data *data);

/* Uses all of `x` where it lies, if it needs no change; otherwise leaves the data set empty. */
glc_status glc_intake_borrow(glc_data *data, const glc_matrix *x, const double *weights);

/* For rows that are in place already: gives row i the weight weights[sources[i]]. */
glc_status glc_intake_pick_weights(glc_data *data, const double *weights, const size_t *sources);

#endif
