/* What sets each cluster apart, in the input's units: the numbers behind the summary, --json and
 * the page. Means and shares are weighted, and never count a value that was filled in. "The whole"
 * is every row that was not dropped, so it includes noise. */
#ifndef GLC_COMMAND_PROFILE_PROFILE_H
#define GLC_COMMAND_PROFILE_PROFILE_H

#include "command/dataset/dataset.h"

#include <glcluster/result.h>

enum { PROFILE_TRAITS = 5 };

/* A column in which a cluster differs from the other rows. */
typedef struct trait {
    size_t feature;
    const char *column;   /* its name */
    const char *category; /* the value whose share is meant; NULL for a column of numbers */
    double mean, overall; /* in the cluster and in the whole; a share runs from 0 to 1 */
    double rest;          /* in all the other rows */
    double deviation;     /* of the whole */
    /* The cluster's mean less that of the other rows, in deviations; for a share, in halves. */
    double effect;
    uint64_t observed; /* the cluster's rows that have a value here */
} trait;

typedef struct cluster_profile {
    size_t cluster;
    uint64_t rows;
    double share;                 /* of the whole's rows */
    double weight_share;          /* of its weight; the same without weights */
    size_t trait_count;           /* 0 when nothing sets it apart */
    trait traits[PROFILE_TRAITS]; /* the strongest first, and at most one for a category */
} cluster_profile;

/* All zero is empty. */
typedef struct profile {
    const dataset *input;
    const glc_matrix *sample; /* these two are profile_compute_sample()'s, or NULL */
    const uint64_t *lines;
    size_t k, d; /* d is 0 where columns say nothing of a cluster, as under --precomputed */
    const uint64_t *sizes;
    uint64_t rows, noise; /* of the whole, and those of them in no cluster */
    bool is_weighted;
    size_t *by_size;             /* the k clusters, the largest first */
    double *means;               /* k x d; NaN where a cluster has no value */
    double *overall, *deviation; /* d, of the whole */
    /* Behind profile_of_cluster(). The last two are NULL where no value can be missing. */
    double *weights;         /* k + 1; the last is the whole's */
    double *observed_weight; /* (k + 1) x d */
    uint64_t *observed;      /* (k + 1) x d */
    char (*numbers)[12];     /* d, as text, for categories without a name; or NULL */
} profile;

/* Whether profile_compute() may read the table again, which must then be rewindable. */
bool profile_rereads(const settings *s);

/* At most one pass over the rows, in O(k d) memory. `input` and `r` must outlive the profile. Free
 * it, on failure too. */
bool profile_compute(profile *p, const dataset *input, const settings *s, const glc_result *r,
                     io_error *error);

/* The same from rows in memory, to which the `n` and `labels` of `r` belong. `lines` are
 * theirs in the file, or NULL. Both must outlive the profile. `input->data` may be NULL. */
bool profile_compute_sample(profile *p, const dataset *input, const settings *s,
                            const glc_result *r, const glc_matrix *rows, const uint64_t *lines,
                            io_error *error);

/* A cluster against the other rows in one column, however little they differ. Its `effect` is NaN
 * where either has no value, or the column is constant. */
trait profile_compare(const profile *p, size_t cluster, size_t feature);

/* O(d). */
cluster_profile profile_of_cluster(const profile *p, size_t cluster);

void profile_free(profile *p);

#endif
