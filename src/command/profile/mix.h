/* How often each value of a text column occurs in each cluster, counted in bounded memory. */
#ifndef GLC_COMMAND_PROFILE_MIX_H
#define GLC_COMMAND_PROFILE_MIX_H

#include "command/read/dictionary.h"

enum { MIX_VALUES = 30, MIX_OTHER = MIX_VALUES, MIX_MISSING, MIX_SLOTS };
enum { MIX_CELL_BYTES = 128 }; /* how much of a cell is kept, where no table holds it */

/* All zero is empty. */
typedef struct mix {
    char *name;
    size_t value_count; /* named here, the commonest first */
    char *values[MIX_VALUES];
    bool has_other, has_missing;
    /* For each group and then the whole: the rows with each value, and at MIX_OTHER and MIX_MISSING
     * those with a rarer one or none. */
    uint64_t (*rows)[MIX_SLOTS];
    double (*shares)[MIX_SLOTS]; /* the same, as shares of the group's weight */
} mix;

/* Zero it but for `groups`, use it, then free it. */
typedef struct mix_tally {
    size_t groups;
    dictionary values;
    struct mix_count *counts; /* groups + 1 for: no value, too many values, then each of `values` */
    size_t capacity;
} mix_tally;

/* An empty `value` is missing. A `group` of -1 counts in the whole alone. */
bool mix_tally_add(mix_tally *t, span value, int group, double weight, io_error *error);

/* False for a column of one value, and for names, which nearly all differ. */
bool mix_tally_is_mix(const mix_tally *t);

/* Names the MIX_VALUES commonest values. Free `out`, on failure too. */
bool mix_tally_finish(const mix_tally *t, const char *name, mix *out, io_error *error);

void mix_tally_free(mix_tally *t);
void mix_free(mix *m);

#endif
