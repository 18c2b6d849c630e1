/* The mixes of text columns whose cells come from no table that could be read again: those beside
 * documents, and those of a stream's sample. */
#ifndef GLC_COMMAND_JOB_MIXES_H
#define GLC_COMMAND_JOB_MIXES_H

#include "command/profile/details.h"

enum { MIX_CELL_BYTES = 128 }; /* cells that agree so far are one value */

/* Counts a cell of a row in cluster `label`, in a tally that starts as all zero. */
bool mixes_count(const details *d, mix_tally *t, span cell, int32_t label, io_error *error);

/* Adds the column to `d`, if it is a mix. */
bool mixes_add(details *d, const mix_tally *t, const char *name, io_error *error);

#endif
