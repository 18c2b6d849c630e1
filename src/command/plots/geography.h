/* What a column's name says of its place on a map. */
#ifndef GLC_COMMAND_PLOTS_GEOGRAPHY_H
#define GLC_COMMAND_PLOTS_GEOGRAPHY_H

typedef enum coordinate_kind { NO_COORDINATE = 0, LATITUDE, LONGITUDE } coordinate_kind;

/* Finds lat, latitude, lon, lng, long or longitude as a word of `name`, in any letter case, as in
 * pickup_lat, decimalLongitude or "Lat (deg)". `name` may be NULL. */
coordinate_kind coordinate_named(const char *name);

#endif
