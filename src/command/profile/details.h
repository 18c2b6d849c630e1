/* What the page shows beyond the profiles, from one more pass over the table. Its size is bounded,
 * whatever the rows, columns and clusters. Nothing here comes from a column that was ignored.
 *
 * Arrays "by group" have `cluster_count + 1` entries: the clusters of `clusters`, then the whole.
 */
#ifndef GLC_COMMAND_PROFILE_DETAILS_H
#define GLC_COMMAND_PROFILE_DETAILS_H

#include "command/profile/distributions.h"
#include "command/profile/examples.h"
#include "command/profile/mix.h"

enum {
    DETAIL_CLUSTERS = 30, /* the largest */
    DETAIL_COLUMNS = 40,  /* of distributions, of mixes, and of an example's cells */
};

/* All zero is empty. */
typedef struct details {
    size_t cluster_count;
    size_t clusters[DETAIL_CLUSTERS]; /* ascending */
    bool is_sampled;                  /* some quartiles and bins are from DETAIL_SAMPLE rows */
    /* In the file's order. Of too many columns, those are kept that set clusters apart. */
    size_t distribution_count, distributions_omitted;
    distribution distributions[DETAIL_COLUMNS];
    size_t mix_count, mixes_omitted;
    mix mixes[DETAIL_COLUMNS];
    size_t cell_count, cells_omitted;
    char *cell_names[DETAIL_COLUMNS];
    examples examples[DETAIL_CLUSTERS]; /* as `clusters` */
} details;

/* Lists the largest clusters in an empty `d`, for a caller that gathers the rest itself. */
void details_choose_clusters(details *d, size_t k, const uint64_t *sizes);

/* The cluster's group, or d->cluster_count if it has none. */
size_t details_group_of(const details *d, size_t cluster);

/* For such a caller: counts a cell of a row in cluster `label`, in a tally that starts as all zero.
 * Cells that agree for MIX_CELL_BYTES are one value. */
bool details_count_cell(const details *d, mix_tally *t, span cell, int32_t label, io_error *error);

/* Adds the column to `d`, if it is a mix. */
bool details_add_mix(details *d, const mix_tally *t, const char *name, io_error *error);

/* The table must be rewindable, unless `p` is of a sample, which gives no mixes. Free `out`, on
 * failure too. */
bool details_compute(details *out, const profile *p, const glc_result *r, io_error *error);

void details_free(details *all);

#endif
