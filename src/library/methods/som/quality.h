/* How well a trained map fits its rows, and how far apart its neighbors are. */
#ifndef GLC_METHODS_SOM_QUALITY_H
#define GLC_METHODS_SOM_QUALITY_H

#include "library/methods/result.h"
#include "library/methods/som/grid.h"

/* Adds the glc_som_details to a result that has its nodes and labels, and is not yet completed.
 * `dist2` is each row's to its node. */
glc_status glc_som_judge(const glc_data *data, const glc_grid *grid, const float *dist2,
                         glc_full_result *result);

#endif
