/* The steps that need every row: filling in missing values, and scaling columns. */
#ifndef GLC_DATA_SCALE_H
#define GLC_DATA_SCALE_H

#include "library/data/data.h"

/* Turns data->values from framed into working values, in place, and finds their range. */
glc_status glc_data_fill_and_scale(glc_data *data);

#endif
