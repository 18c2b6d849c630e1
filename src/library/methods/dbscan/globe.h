/* Haversine distance without trigonometry on the engines. The chord between two places grows with
 * their arc, so neighbors on the globe are Euclidean neighbors in space. Lengths are kilometers. */
#ifndef GLC_METHODS_DBSCAN_GLOBE_H
#define GLC_METHODS_DBSCAN_GLOBE_H

#include "library/data/data.h"

/* x, y and z for each kept row of degrees, as floats and as doubles. Free `*points` and the
 * doubles' values after a failure too. */
glc_status glc_globe_place(const glc_data *data, size_t latitude_column, float **points,
                           glc_doubles *doubles);

/* Half the way around or more gives a chord beyond all others. */
double glc_globe_chord(double arc);
double glc_globe_arc(double chord);

#endif
