/* --metric haversine, for the commands that put rows of degrees on the globe. */
#ifndef GLC_COMMAND_JOB_HAVERSINE_H
#define GLC_COMMAND_JOB_HAVERSINE_H

#include "command/job/job.h"

enum { METRIC_HAVERSINE = -1 }; /* beside those of glc_metric */

/* The command's variant of --metric. */
#define METRIC_OR_HAVERSINE                                                                        \
    {                                                                                              \
        OPTION_METRIC, CHOICES(METRICS_OF_VECTORS, {"haversine", METRIC_HAVERSINE}),               \
            .help = "Choose how rows are compared. cosine compares their directions, and pearson " \
                    "uses their correlation. haversine takes latitude and longitude in degrees, "  \
                    "and measures kilometers. Any other choice is a distance. A row that has no "  \
                    "direction or no correlation is labelled -1."                                  \
    }

/* Under haversine the data set holds plain degrees, which only the method puts on the globe. */
settings haversine_settings(const settings *given);

/* Sets the `haversine` of the method's options. The header says which column is which. If it does
 * not, latitude comes first. */
bool haversine_find_latitude(const job *j, uint32_t *haversine, io_error *error);

#endif
