/* The last step of a data set under cosine or Pearson: only rows that have a direction stay, at
 * length 1. */
#ifndef GLC_DATA_DIRECTIONS_H
#define GLC_DATA_DIRECTIONS_H

#include "library/data/data.h"

/* For dense rows that are filled and scaled. Does nothing under another metric. */
glc_status glc_data_keep_directions(glc_data *data);

/* Tells of the rows of zeros: in a note, or in an error if no row is left. */
glc_status glc_data_report_zero_rows(const glc_data *data);

#endif
