/* What the page shows beyond the profiles, from one more pass over the table. Its size is bounded,
 * whatever the rows, columns and clusters. Nothing here comes from a column that was ignored.
 *
 * Arrays "by group" have `cluster_count + 1` entries: the clusters of `clusters`, then the whole.
 */
#ifndef GLC_COMMAND_PROFILE_DETAILS_H
#define GLC_COMMAND_PROFILE_DETAILS_H

#include "command/profile/profile.h"

enum {
    DETAIL_CLUSTERS = 30,    /* the largest */
    DETAIL_COLUMNS = 40,     /* of distributions, of mixes, and of an example's cells */
    DETAIL_BINS = 24,        /* at most */
    DETAIL_VALUES = 12,      /* of a mix; the rarer ones are counted together */
    DETAIL_EXAMPLES = 3,     /* typical rows of a cluster, and as many far ones */
    DETAIL_CELL_BYTES = 120, /* a longer text is cut, and ends in an ellipsis */
    DETAIL_SAMPLE = 4096     /* rows of a cluster behind its quartiles and bins */
};

/* One group's values in one column. All but the counts are NaN if it has none. */
typedef struct spread {
    uint64_t observed, missing; /* rows */
    double mean, least, greatest;
    double quartiles[3];
    double bins[DETAIL_BINS]; /* shares of the observed values, which sum to 1 */
} spread;

/* A column of numbers that was clustered. */
typedef struct distribution {
    size_t feature;
    const char *name;
    double deviation; /* for amount_text() */
    size_t bin_count;
    double low, high; /* of the equal bins. The outer two also take the few values beyond. */
    spread *groups;   /* by group */
} distribution;

/* How often each value of a column occurs. */
typedef struct mix {
    char *name;
    bool was_clustered; /* as a category; otherwise it was left out, or is --truth */
    size_t value_count; /* named here, the commonest first */
    char *values[DETAIL_VALUES];
    bool has_other, has_missing;
    /* By group: rows with each value, then at MIX_OTHER and MIX_MISSING. */
    uint64_t (*rows)[DETAIL_VALUES + 2];
    double (*shares)[DETAIL_VALUES + 2]; /* the same, as shares of the group's weight */
} mix;

enum { MIX_OTHER = DETAIL_VALUES, MIX_MISSING };

typedef struct example {
    uint64_t row;    /* among the table's rows, from 1 */
    uint64_t line;   /* of the file; 0 in a format without lines */
    double distance; /* from its cluster's center, after any scaling */
    char **cells;    /* `cell_count` of them, as the file spells them */
} example;

/* The nearest to the center first, and the farthest first. No row is in both. There are none
 * where the columns give no distance, as under --precomputed. */
typedef struct examples {
    size_t typical_count, farthest_count;
    example typical[DETAIL_EXAMPLES], farthest[DETAIL_EXAMPLES];
} examples;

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
    /* The clusters against --truth; `rows` is NULL without it. What the whole has beyond the
     * clusters' sum is noise, or in clusters too small to be listed. */
    mix truth;
} details;

/* The table must be rewindable. Free `out`, on failure too. */
bool details_compute(details *out, const profile *p, const settings *s, const glc_result *r,
                     io_error *error);

void details_free(details *all);

#endif
