/* What a predicate means for values: their order, as in SQLite, and their distance. */
#ifndef GLC_METHODS_JOIN_VALUE_H
#define GLC_METHODS_JOIN_VALUE_H

#include "library/methods/join/query.h"

#include <glcluster/join.h>

/* Neither is missing. Yields GLC_RELATION_LESS, _EQUAL or _GREATER. */
glc_relation glc_value_order(glc_join_value a, glc_join_value b);

/* The order of abs(a - b) and `bound`, all finite numbers. Two integers subtract exactly; beside a
 * real, an integer is rounded first. Reals below 2^52 subtract as the decimals that they print as.
 */
glc_relation glc_distance_order(glc_join_value a, glc_join_value b, glc_join_value bound);

/* The nearest double to a number. */
double glc_value_real(glc_join_value number);

glc_join_value glc_value_of_constant(const glc_operand *constant);

#endif
