/* A real glc_kmeans() run, as the raster engine's observer sees it. */
#ifndef GLC_LAB_LESSON_RECORD_H
#define GLC_LAB_LESSON_RECORD_H

#include "library/data/data.h"

#include <glcluster/kmeans.h>

#include <jansson.h>

enum { SAMPLE_MAX_ROWS = 1024 }; /* the least tile, so that there is never a second */

/* Bytes as a string in base64, or NULL without memory. */
json_t *json_of_bytes(const void *bytes, size_t size);

/* Fits `data`, which has at most SAMPLE_MAX_ROWS rows, and adds what happened to `recording`.
 * page/recording.js reads it. `*result` is yours, on failure too. */
glc_status record_run(glc_data *data, const glc_kmeans_options *options, json_t *recording,
                      glc_result **result);

#endif
