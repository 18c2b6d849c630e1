/* The steps that need every row: filling in missing values, scaling columns and, under cosine or
 * Pearson, keeping the rows that have a direction, at length 1. */
#ifndef GLC_DATA_SCALE_H
#define GLC_DATA_SCALE_H

#include "library/data/data.h"

/* Turns data->values from framed into working values, in place. Finds their range, and
 * data->box. */
glc_status glc_data_fill_and_scale(glc_data *data);

/* For dense rows that are filled and scaled. Does nothing under another metric. */
glc_status glc_data_keep_directions(glc_data *data);

/* Tells of the rows of zeros: in a note, or in an error if no row is left. */
glc_status glc_data_report_zero_rows(const glc_data *data);

#endif
