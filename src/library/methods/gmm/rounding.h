/* Values that were recorded in steps of q, such as whole numbers, each stand for a cell that wide.
 * No cell is likelier than 1, so a density above 1 / q tells nothing. Yet a component that shrinks
 * onto one value has far more, and BIC would add such components without end. */
#ifndef GLC_METHODS_GMM_ROUNDING_H
#define GLC_METHODS_GMM_ROUNDING_H

#include "library/data/data.h"
#include "library/methods/gmm/em.h"

/* The part of the rows' mean log-likelihood that such densities give. */
glc_status glc_mixture_excess(const glc_data *data, const glc_mixture *mixture, double *excess);

#endif
