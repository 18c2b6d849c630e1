/* Each cluster's values in some columns, as quartiles and bins. The extremes are of all its rows,
 * and the rest is from a sample of a large cluster. */
#ifndef GLC_COMMAND_PROFILE_DISTRIBUTIONS_H
#define GLC_COMMAND_PROFILE_DISTRIBUTIONS_H

#include "command/profile/profile.h"
#include "command/profile/rows.h"

enum {
    DETAIL_BINS = 24,    /* at most */
    DETAIL_SAMPLE = 4096 /* rows of a cluster behind its quartiles and bins */
};

/* One group's values in one column. All but the counts are NaN if it has none. */
typedef struct spread {
    uint64_t observed, missing; /* rows */
    double least, greatest;
    double quartiles[3];
    double bins[DETAIL_BINS]; /* shares of the observed values, which sum to 1 */
} spread;

/* A column of numbers that was clustered. */
typedef struct distribution {
    size_t feature;
    double deviation; /* for amount_text() */
    size_t bin_count;
    bool is_whole;    /* the bins are of whole numbers, and their edges lie halfway between two */
    double low, high; /* of the equal bins. The outer two also take the few values beyond. */
    spread *groups;   /* for each cluster that was asked for, and then the whole; for free() */
} distribution;

typedef struct sampler sampler;

/* `columns` come with their `feature`, and sampler_finish() completes them. They and `clusters`
 * must outlive the sampler. Destroy it, on failure too. */
bool sampler_create(const profile *p, const size_t *clusters, size_t cluster_count,
                    distribution *columns, size_t column_count, sampler **out, io_error *error);

/* Show it every row of the whole. `group` is a place in `clusters`, or -1. */
void sampler_add(sampler *s, const labeled_row *row, int group);

bool sampler_finish(sampler *s, bool *is_sampled, io_error *error);
void sampler_destroy(sampler *s);

#endif
